#include "ui/present/maps/front.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

bool is_set_aside(const Setup *setup, const Trial *trial) {
    TrialStanding standing = trial_standing(setup, trial);
    return standing == STANDING_AWAITS ||
           (standing == STANDING_COUNTS && !point_in_context(&setup->space, trial->point));
}

void mark_uncounted(Chart *chart, const Study *study, const Trial *trial, double x, double y) {
    const Setup *setup = &study->setup;
    Pen pen = {.name = "cannot be the best", .ink = INK_DIM, .marker = L'×'};
    if (trial_standing(setup, trial) == STANDING_MISSES_BOUND)
        pen = PEN(.name = "out of spec", .ink = INK_BAD, .marker = L'⊘');
    else if (is_set_aside(setup, trial))
        pen = point_in_context(&setup->space, trial->point)
                  ? PEN(.name = "awaits a value", .ink = INK_WARN, .marker = L'○')
                  : PEN(.name = "of another context", .ink = INK_DIM, .marker = L'·');
    chart_point(chart, pen, x, y, trial->id);
}

Axis axis_of_results(const Outcome *outcome, const double *values, int count) {
    Axis axis = axis_of_outcome(outcome, values, count), linear = axis_empty(false);
    int shown = 0, crowded = 0;
    for (int i = 0; axis.log && i < count; i++)
        axis_include(&linear, values[i] <= axis.high ? values[i] : NAN);
    for (int i = 0; axis.log && i < count; i++) {
        shown += values[i] <= axis.high;
        crowded += values[i] < linear.high / 8;
    }
    if (2 * crowded >= shown)
        return axis;
    linear = axis_padded(linear, 0.04);
    linear.name = axis.name;
    return linear;
}

/* All of the front, and the other results unless they lie so far off as to flatten it. At most a
 * fifth are left off for that. Fills values[study->count]. */
static Axis objective_axis(const Study *study, const TrialFlags *flags, int objective,
                           double *values) {
    const Outcome *outcome = &study->setup.outcomes[objective];
    double *near = allocate(study->count, sizeof *near);
    Axis front = axis_empty(false);
    int count = 0;
    for (int i = 0; i < study->count; i++) {
        values[i] = near[count] = trial_result(&study->setup, &study->trials[i], objective, NULL);
        count += isfinite(values[i]);
        axis_include(&front, flags[i].leading ? values[i] : NAN);
    }
    sort_ascending(near, count);
    int first = 0, end = count;
    double reach = front.low < front.high ? (front.high - front.low) * 0.75 : INFINITY;
    while (outcome->goal == GOAL_MAXIMIZE && first < count / 5 && near[first] < front.low - reach)
        first++;
    while (outcome->goal == GOAL_MINIMIZE && count - end < count / 5 &&
           near[end - 1] > front.high + reach)
        end--;
    Axis axis = axis_of_results(outcome, near + first, end - first);
    axis_include(&axis, front.low);
    axis_include(&axis, front.high);
    free(near);
    return axis_padded(axis, 0.01);
}

/* The edge of all that the front beats, from left to right, and a wash from there to the worst. */
static void shade_beaten(Chart *chart, const Outcome *outcomes, FrontLook look, const double *xs,
                         const double *ys, int count) {
    bool rightwards = outcomes[look.across].goal == GOAL_MAXIMIZE,
         upwards = outcomes[look.up].goal == GOAL_MAXIMIZE;
    int *order = allocate(count, sizeof *order), corners = 2 * count;
    double *x = allocate(corners, 3 * sizeof *x), *y = x + corners, *worst = y + corners;
    order_descending(xs, count, order);
    for (int n = 0; n < count; n++) {
        int own = order[count - 1 - n], neighbour = n + (rightwards ? -1 : 1);
        double end = neighbour < 0        ? chart->x.low
                     : neighbour == count ? chart->x.high
                                          : xs[order[count - 1 - neighbour]];
        x[2 * n] = fmin(xs[own], end);
        x[2 * n + 1] = fmax(xs[own], end);
        y[2 * n] = y[2 * n + 1] = ys[own];
        worst[2 * n] = worst[2 * n + 1] = upwards ? chart->y.low : chart->y.high;
    }
    if (!look.unshaded)
        chart_band(chart, PEN(.ink = INK_GOOD, .wash = WASH_EDGE), x, upwards ? worst : y,
                   upwards ? y : worst, corners);
    chart_line(chart, PEN(.ink = INK_GOOD), x, y, corners);
    free(x);
    free(order);
}

Chart *front_chart(const Study *study, const TrialFlags *flags, FrontLook look) {
    enum { MOST_NUMBERED = 16 };
    const Outcome *outcomes = study->setup.outcomes;
    double *x = allocate(study->count, 2 * sizeof *x), *y = x + study->count;
    Axis across = objective_axis(study, flags, look.across, x);
    Chart *chart = chart_new(across, objective_axis(study, flags, look.up, y));
    chart_specification(chart, &outcomes[look.across], ALONG_X);
    chart_specification(chart, &outcomes[look.up], ALONG_Y);
    int members = 0, placed = 0;
    for (int i = 0; i < study->count; i++) {
        members += flags[i].leading;
        if (!flags[i].eligible)
            mark_uncounted(chart, study, &study->trials[i], x[i], y[i]);
        else if (!flags[i].leading)
            chart_point(chart,
                        PEN(.name = "beaten", .ink = INK_DIM, .marker = look.crowded ? 0 : L'•'),
                        x[i], y[i], study->trials[i].id);
    }
    for (int i = 0; i < study->count; i++) {
        int id = study->trials[i].id;
        if (!flags[i].leading)
            continue;
        bool numbered = look.numbered && members <= MOST_NUMBERED;
        chart_point(chart,
                    PEN(.name = "front", .ink = INK_GOOD, .marker = L'●',
                        .label = numbered ? phrase_of("%d", id).text : NULL),
                    x[i], y[i], id);
        x[placed] = x[i];
        y[placed++] = y[i];
    }
    /* A target folds its axis, and with a third objective a member may look beaten in this pair. */
    if (setup_objectives(&study->setup) == 2 && outcomes[0].goal != GOAL_TARGET &&
        outcomes[1].goal != GOAL_TARGET)
        shade_beaten(chart, outcomes, look, x, y, placed);
    if (look.selected)
        chart_point(chart, PEN(.ink = INK_STRONG, .marker = L'◆', .strong = true),
                    trial_result(&study->setup, look.selected, look.across, NULL),
                    trial_result(&study->setup, look.selected, look.up, NULL), look.selected->id);
    free(x);
    return chart;
}
