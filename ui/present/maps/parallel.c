#include "ui/present/maps/parallel.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/maps/choice.h"
#include "ui/present/maps/front.h"
#include "ui/present/wording.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_AXES = 24, MOST_LEADERS = 5, MOST_LINES = 400 };

ParallelLines parallel_lines(const Study *study, int outcome, int most) {
    const Setup *setup = &study->setup;
    bool *leads = allocate(study->count, sizeof *leads), front = setup_objectives(setup) > 1;
    double *merits = allocate(study->count, sizeof *merits);
    int *trials = allocate(2 * (size_t)study->count, sizeof *trials),
        *order = trials + study->count;
    int count = 0, judge = outcome < setup_objectives(setup) ? outcome : 0;
    if (front)
        study_front(study, leads);
    else
        study_eligible(study, leads);
    for (int i = 0; i < study->count; i++) {
        trials[count] = i;
        merits[count] = outcome_merit(&setup->outcomes[judge],
                                      trial_result(setup, &study->trials[i], judge, NULL));
        count += !isnan(merits[count]) && !study->trials[i].excluded;
    }
    order_descending(merits, count, order);
    ParallelLines lines = {.results = count};
    int leaders = 0, most_leaders = front ? count : clamp_int(count / 5, 1, MOST_LEADERS);
    for (int n = 0; n < count; n++) {
        bool *leader = &leads[trials[order[n]]];
        leaders += *leader = *leader && leaders < most_leaders;
    }
    most = min_int(most, MOST_LINES);
    int room = front ? min_int(leaders, max_int(most * 2 / 3, most - (count - leaders))) : leaders;
    for (int leading = 0; leading < 2; leading++) {
        int all = leading ? leaders : count - leaders;
        int kept = clamp_int(leading ? room : most - room, 1, max_int(all, 1));
        for (int n = count - 1, seen = 0, taken = 0; n >= 0; n--) {
            int i = trials[order[n]];
            /* Evenly from the worst to the best, and both of those. */
            if (leads[i] != leading || seen++ < (long)taken * (all - 1) / max_int(kept - 1, 1))
                continue;
            taken++;
            APPEND(lines.items, lines.count,
                   (ParallelLine){.trial = i,
                                  .leading = leading,
                                  .misses_bound = trial_standing(setup, &study->trials[i]) ==
                                                  STANDING_MISSES_BOUND});
        }
    }
    free(trials);
    free(merits);
    free(leads);
    return lines;
}

typedef struct {
    int param, outcome; /* one is -1 */
    Axis axis;
    bool flipped;
    bool beyond[2]; /* lines end past its low end, and past its high end */
} Coordinate;

static Coordinate outcome_coordinate(const Study *study, const ParallelLines *lines,
                                     const Trial *singled, int index) {
    const Outcome *outcome = &study->setup.outcomes[index];
    double values[MOST_LINES + MOST_LEADERS] = {0};
    int count = min_int(lines->count, COUNT_OF(values));
    for (int i = 0; i < count; i++)
        values[i] = trial_result(
            &study->setup, &study->trials[lines->items[lines->count - 1 - i].trial], index, NULL);
    Axis padded = axis_of_results(outcome, values, count), axis = axis_empty(padded.log);
    for (int i = 0; i < count; i++)
        axis_include(&axis, values[i] >= padded.low && values[i] <= padded.high ? values[i] : NAN);
    if (singled)
        axis_include(&axis, trial_result(&study->setup, singled, index, NULL));
    axis = axis_padded(axis, 0);
    axis.name = outcome->name;
    Coordinate coordinate = {
        .param = -1, .outcome = index, .axis = axis, .flipped = outcome->goal == GOAL_MINIMIZE};
    for (int i = 0; i < count; i++) {
        double share = axis.log && values[i] <= 0 ? -1 : axis_share(&axis, values[i]);
        coordinate.beyond[0] |= share < -1e-9;
        coordinate.beyond[1] |= share > 1 + 1e-9;
    }
    return coordinate;
}

/* The parameters that matter most are next to the outcomes. */
static int find_coordinates(const Study *study, const ParallelLines *lines, ParallelLook look,
                            Coordinate *coordinates) {
    const Setup *setup = &study->setup;
    int declared[MAX_PARAMS + 1], params = 0, objectives = setup_objectives(setup), count = 0;
    params_by_importance(&setup->space, NULL, declared);
    const int *order = look.order ?: declared;
    int outcomes = objectives + (look.outcome >= objectives);
    while (order[params] >= 0 && params < max_int(min_int(look.most_axes, MOST_AXES) - outcomes, 1))
        params++;
    for (int n = 0; n < params; n++) {
        int i = order[look.order ? params - 1 - n : n];
        coordinates[count++] =
            (Coordinate){.param = i, .outcome = -1, .axis = axis_of_param(&setup->space.params[i])};
    }
    for (int k = 0; k < outcomes; k++)
        coordinates[count++] = outcome_coordinate(study, lines, look.point ? NULL : look.trial,
                                                  k < objectives ? k : look.outcome);
    return count;
}

static double height_of(const Coordinate *coordinate, double value) {
    const Axis *axis = &coordinate->axis;
    double share = clamp(axis_share(axis, axis_place(axis, value)), 0, 1);
    return coordinate->flipped ? 1 - share : share;
}

/* `trial` may be NULL. */
static void draw_line(Chart *chart, Pen pen, const Setup *setup, const Coordinate *coordinates,
                      const double *point, const Trial *trial) {
    double x[MOST_AXES], y[MOST_AXES];
    int count = 0;
    for (int i = 0; i < chart->x.high; i++) {
        const Coordinate *at = &coordinates[i];
        x[count] = i;
        y[count] = height_of(at, at->param >= 0 ? point[at->param]
                                 : trial        ? trial_result(setup, trial, at->outcome, NULL)
                                                : NAN);
        if (pen.marker)
            chart_point(chart, PEN(.ink = pen.ink, .marker = pen.marker), i, y[count], 0);
        count += !isnan(y[count]); /* It passes by a parameter that does not apply. */
    }
    pen.marker = 0;
    chart_line(chart, pen, x, y, count);
}

/* A category has no ends, so it gives the level that is singled out. */
static void label_ends(Chart *chart, const Coordinate *coordinate, int place, const double *point) {
    const Axis *axis = &coordinate->axis;
    if (axis->choices && axis->choices->kind == PARAM_CATEGORY) {
        Phrase level = phrase_of(
            "%s", point ? param_write(axis->choices, point[coordinate->param], &(Numeral){0}) : "");
        chart_text(chart, PEN(.ink = INK_STRONG, .label = level.text), place, chart->y.high);
        return;
    }
    for (int top = 0; top < 2; top++) {
        bool high = top != coordinate->flipped;
        double end = axis_setting(axis, high ? axis->high : axis->low);
        Phrase text = phrase_of("%s%s",
                                !coordinate->beyond[high] ? ""
                                : high                    ? ">="
                                                          : "<=",
                                number_on_scale(end, axis->log ? 0 : axis->high - axis->low).text);
        if (axis->log && top)
            phrase_add(&text, " log");
        chart_text(chart, PEN(.ink = INK_FAINT, .label = text.text), place,
                   top ? chart->y.high : chart->y.low);
    }
}

Chart *parallel_chart(const Study *study, const ParallelLines *lines, ParallelLook look) {
    Coordinate coordinates[MOST_AXES] = {0};
    const char *names[MOST_AXES];
    int count = find_coordinates(study, lines, look, coordinates);
    for (int i = 0; i < count; i++)
        names[i] = coordinates[i].axis.name;
    Axis x = axis_of_labels(names, count);
    x.name = "";
    Chart *chart = chart_new(x, (Axis){.low = -look.margin, .high = 1 + look.margin});
    const double *point = look.point ?: look.trial ? look.trial->point : NULL;
    for (int i = 0; i < count; i++) {
        chart_segment(chart, PEN(.ink = INK_FAINT), i, 0, i, 1);
        label_ends(chart, &coordinates[i], i, point);
    }
    for (const ParallelLine *line = lines->items; line < lines->items + lines->count; line++) {
        const Trial *trial = &study->trials[line->trial];
        Pen pen = {.ink = line->leading        ? INK_GOOD
                          : line->misses_bound ? ink_washed(INK_BAD, WASH_DEEP)
                                               : INK_BORDER,
                   .strong = line->leading};
        draw_line(chart, pen, &study->setup, coordinates, trial->point, trial);
    }
    if (point)
        draw_line(chart, PEN(.ink = INK_STRONG, .marker = L'●', .strong = true), &study->setup,
                  coordinates, point, look.point ? NULL : look.trial);
    return chart;
}
