#include "ui/present/progress_chart.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "ui/present/maps/front.h"
#include "ui/present/spending_chart.h"

#include <math.h>
#include <stdlib.h>

static Axis value_axis(const Study *study, int index, const double *values, ProgressLook look) {
    const Outcome *outcome = &study->setup.outcomes[index];
    const Trial *best = outcome_is_objective(outcome) ? study_best(study, index) : NULL;
    Axis axis = axis_of_outcome(outcome, values, study->count), wanted = axis_of_wanted(outcome);
    for (int i = 0; i < look.cold_count; i++)
        axis_include(&axis, look.cold[i]);
    axis_include(&axis, look.ceiling);
    if (best) {
        axis_include(&axis, values[best - study->trials]);
    } else { /* What is asked for may lie beyond every result. */
        axis_include(&axis, wanted.low);
        axis_include(&axis, wanted.high);
    }
    axis_include(&axis, outcome->goal == GOAL_TARGET ? outcome->target : NAN);
    return axis_padded(axis, 0.02);
}

static void draw_results(Chart *chart, const Study *study, int outcome, const double *values,
                         const bool *eligible, int room) {
    const Outcome *goal = &study->setup.outcomes[outcome];
    bool less_is_better = goal->goal == GOAL_MINIMIZE;
    Pen counted = {.name = "result", .ink = INK_DIM, .marker = study->count <= room ? L'•' : 0};
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        if (trial->status == TRIAL_FAILED && !trial->excluded && isnan(values[i]))
            chart_point(chart, PEN(.name = "failed", .ink = INK_BAD, .marker = L'×'), trial->id,
                        less_is_better ? chart->y.high : chart->y.low, trial->id);
        else if (!outcome_is_objective(goal)) /* Only its own bounds bear on its picture. */
            chart_point(chart,
                        values[i] < goal->low || values[i] > goal->high
                            ? PEN(.name = "out of spec", .ink = INK_BAD,
                                  .marker = counted.marker ? L'⊘' : 0)
                            : counted,
                        trial->id, values[i], trial->id);
        else if (eligible[i])
            chart_point(chart, counted, trial->id, values[i], trial->id);
        else if (study->count <= 2 * room)
            mark_uncounted(chart, study, trial, trial->id, values[i]);
        else if (trial_standing(&study->setup, trial) == STANDING_MISSES_BOUND)
            chart_point(chart, PEN(.name = "out of spec", .ink = INK_BAD), trial->id, values[i],
                        trial->id);
        else
            chart_point(chart, PEN(.name = "cannot be the best", .ink = INK_FAINT), trial->id,
                        values[i], trial->id);
    }
}

int best_so_far(const Study *study, int outcome, double *trials, double *values) {
    const Outcome *goal = &study->setup.outcomes[outcome];
    bool *eligible = allocate(study->count, sizeof *eligible);
    study_eligible(study, eligible);
    int count = 0;
    for (int i = 0; i < study->count; i++) {
        double value =
            eligible[i] ? trial_result(&study->setup, &study->trials[i], outcome, NULL) : NAN;
        if (!isnan(value) &&
            (!count || outcome_merit(goal, value) > outcome_merit(goal, values[count - 1]))) {
            trials[count] = study->trials[i].id;
            values[count++] = value;
        }
    }
    free(eligible);
    if (!count)
        return 0;
    trials[count] = study->trials[study->count - 1].id;
    values[count] = values[count - 1];
    return count + 1;
}

Axis axis_of_trials(const Study *study) {
    return (Axis){
        .high = fmax(study->trials[study->count - 1].id + 1, 5), .whole = true, .name = "trial"};
}

static void draw_best(Chart *chart, const Study *study, int outcome, const Trial *best) {
    double *x = allocate(study->count + 1, 2 * sizeof *x), *y = x + study->count + 1;
    int count = best_so_far(study, outcome, x, y);
    chart_steps(chart, PEN(.name = "best so far", .ink = INK_GOOD, .strong = true), x, y, count);
    chart_point(chart, PEN(.name = "best", .ink = INK_GOOD, .marker = L'★'), best->id, y[count - 1],
                best->id);
    free(x);
}

static void draw_cold(Chart *chart, const double *cold, int count) {
    double *trials = allocate(count, sizeof *trials);
    for (int i = 0; i < count; i++)
        trials[i] = i + 1;
    chart_steps(chart, PEN(.name = "cold start", .ink = INK_DIM), trials, cold, count);
    chart_point(chart, PEN(.ink = INK_DIM, .marker = L'●'), count, cold[count - 1], 0);
    free(trials);
}

static Chart *chart_by_trial(const Study *study, int outcome, const double *values, Axis scale,
                             ProgressLook look) {
    const Outcome *goal = &study->setup.outcomes[outcome];
    const Trial *best = outcome_is_objective(goal) ? study_best(study, outcome) : NULL;
    bool *eligible = allocate(study->count, sizeof *eligible);
    study_eligible(study, eligible);
    Chart *chart = chart_new(axis_of_trials(study), scale);
    chart_rule(chart, PEN(.name = "cautious bound", .ink = INK_MODEL), ALONG_Y, look.ceiling);
    chart_specification(chart, goal, ALONG_Y);
    draw_results(chart, study, outcome, values, eligible, look.room);
    if (look.cold_count)
        draw_cold(chart, look.cold, look.cold_count);
    if (best)
        draw_best(chart, study, outcome, best);
    if (look.selected && eligible[look.selected - study->trials] && look.selected != best)
        chart_point(chart, PEN(.name = "selected", .ink = INK_STRONG, .marker = L'●'),
                    look.selected->id, values[look.selected - study->trials], look.selected->id);
    free(eligible);
    return chart;
}

Chart *progress_chart(const Study *study, int outcome, ProgressLook look) {
    if (!study_count_results(study, outcome))
        return NULL;
    double *values = allocate(study->count, sizeof *values);
    for (int i = 0; i < study->count; i++)
        values[i] = study->trials[i].excluded
                        ? NAN
                        : trial_result(&study->setup, &study->trials[i], outcome, NULL);
    Axis scale = value_axis(study, outcome, values, look);
    /* Runs take turns, so an early one may have reached its result last. */
    Chart *chart = outcome || look.cold_count ? NULL : spending_chart(study, scale);
    chart = chart ?: chart_by_trial(study, outcome, values, scale, look);
    free(values);
    return chart;
}
