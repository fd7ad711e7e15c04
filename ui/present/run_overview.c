#include "ui/present/run_overview.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 4096 };

/* Where no run can be the best, those that come nearest lead. */
static void rank_runs(RunOverview *overview, const Study *study) {
    const Setup *setup = &study->setup;
    double *merits = allocate(study->count, sizeof *merits);
    int *order = allocate(study->count, sizeof *order), placed = 0, short_runs = 0;
    study_in_space(study, overview->sidelined);
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        double result = trial_result(setup, trial, 0, NULL);
        merits[i] = isnan(result) ? -INFINITY : outcome_merit(&setup->outcomes[0], result);
        overview->sidelined[i] =
            !isnan(result) && (!overview->sidelined[i] || trial->excluded ||
                               !point_in_context(&setup->space, trial->point) ||
                               trial_standing(setup, trial) == STANDING_MISSES_BOUND);
        if (trial->excluded)
            merits[i] = -INFINITY;
        overview->furthest = max_int(overview->furthest, trial->epochs_run);
        short_runs += 4 * trial->epochs_run < setup->epochs;
    }
    order_descending(merits, study->count, order);
    for (int pass = 0; pass < 3; pass++) {
        for (int i = 0; i < study->count; i++)
            if (pass == (merits[order[i]] == -INFINITY ? 2 : overview->sidelined[order[i]]))
                overview->order[placed++] = order[i];
        if (pass < 2 && !overview->leaders)
            overview->leaders = min_int(placed, MOST_LEADERS);
    }
    overview->mostly_short = 2 * short_runs >= study->count;
    free(order);
    free(merits);
}

/* An even sample of the values of the first `runs` in order, after that share of each one's epochs.
 * Returns how many. A computed outcome has no curve, and gives its one value. */
static int sample_values(const RunOverview *overview, const Study *study, int runs, double skipped,
                         double *values, Axis *range) {
    long total = 0, seen = 0;
    int count = 0;
    for (int i = 0; i < runs; i++)
        total +=
            max_int(trial_curve(&study->trials[overview->order[i]], overview->outcome).count, 1);
    *range = axis_empty(false);
    for (int i = 0; i < runs; i++) {
        const Trial *trial = &study->trials[overview->order[i]];
        OutcomeCurve curve = trial_curve(trial, overview->outcome);
        for (int k = (int)(skipped * curve.count); k < max_int(curve.count, 1); k++) {
            double value = curve.count
                               ? curve.points[k].value
                               : trial_result(&study->setup, trial, overview->outcome, NULL);
            if (isnan(value) || trial->excluded)
                continue;
            axis_include(range, value);
            if (seen++ % (total / MOST_SAMPLES + 1) == 0)
                values[count++] = value;
        }
    }
    sort_ascending(values, count);
    return count;
}

/* From the best result to where all but the worst `left_off` of the sampled values lie. */
static Axis range_without_worst(const RunOverview *overview, const Outcome *outcome,
                                const double *sorted, int count, double left_off) {
    Axis range = overview->contest;
    int cut = (int)(left_off * count);
    if (count)
        axis_include(&range, sorted[outcome->goal == GOAL_MINIMIZE ? count - 1 - cut : cut]);
    return range;
}

/* A leader is one only in name if it lies far beyond the spread of the best run's own curve, and
 * of the leaders before it. */
static void measure_contest(RunOverview *overview, const Study *study) {
    enum { FAR = 100 };
    Axis seen = axis_empty(false);
    overview->contest = axis_empty(false);
    for (int i = 0; i < overview->leaders; i++) {
        const Trial *trial = &study->trials[overview->order[i]];
        double result = trial_result(&study->setup, trial, 0, NULL);
        double scale = fmax(seen.high - seen.low, fmax(fabs(seen.low), fabs(seen.high)));
        if (i && scale > 0 && fabs(result - seen.low) > FAR * scale) {
            overview->leaders = i;
            break;
        }
        axis_include(&overview->contest, result);
        axis_include(&seen, result);
        axis_include(&seen, trial->curve_count ? trial->curve[0].value : NAN);
    }
}

static void measure_objective(RunOverview *overview, const Study *study, double *values) {
    const Outcome *outcome = &study->setup.outcomes[0];
    Axis all, unused;
    measure_contest(overview, study);
    int count = sample_values(overview, study, overview->leaders, 0.4, values, &unused);
    overview->ranges[ZOOM_LEADERS] = range_without_worst(overview, outcome, values, count, 0.1);
    count = sample_values(overview, study, overview->leaders, 0, values, &unused);
    Axis usual = range_without_worst(overview, outcome, values, count, 0);
    Axis tame = axis_of_outcome(outcome, values, count); /* A leader may have blown up since. */
    usual.low = fmin(fmax(usual.low, tame.low), overview->contest.low);
    usual.high = fmax(fmin(usual.high, tame.high), overview->contest.high);
    /* The other runs get what they need, up to as much again. */
    count = sample_values(overview, study, study->count, 0, values, &all);
    Axis most = range_without_worst(overview, outcome, values, count, 0.08);
    Axis room = usual.low < usual.high ? axis_padded(usual, 1) : usual;
    axis_include(&usual, clamp(most.low, room.low, room.high));
    axis_include(&usual, clamp(most.high, room.low, room.high));
    /* A run that cannot be the best may have done better. */
    axis_include(&usual,
                 clamp(outcome->goal == GOAL_MINIMIZE ? all.low : all.high, room.low, room.high));
    overview->ranges[ZOOM_USUAL] = usual;
    overview->ranges[ZOOM_ALL] = all;
    overview->any_value = count;
}

static void measure_other(RunOverview *overview, const Study *study, double *values) {
    const Outcome *outcome = &study->setup.outcomes[overview->outcome];
    Axis *ranges = overview->ranges;
    sample_values(overview, study, overview->leaders, 0, values, &ranges[ZOOM_LEADERS]);
    int count = sample_values(overview, study, study->count, 0, values, &ranges[ZOOM_ALL]);
    Axis tame = axis_of_outcome(outcome, values, count);
    ranges[ZOOM_USUAL] = (Axis){.low = fmax(tame.low, ranges[ZOOM_ALL].low),
                                .high = fmin(tame.high, ranges[ZOOM_ALL].high)};
    if (ranges[ZOOM_LEADERS].low > ranges[ZOOM_LEADERS].high)
        ranges[ZOOM_LEADERS] = ranges[ZOOM_USUAL];
    overview->any_value = count;
}

RunOverview run_overview(const Study *study, int outcome) {
    RunOverview overview = {.outcome = outcome,
                            .order = allocate(study->count, sizeof(int)),
                            .sidelined = allocate(study->count, sizeof(bool))};
    double values[MOST_SAMPLES];
    rank_runs(&overview, study);
    (outcome ? measure_other : measure_objective)(&overview, study, values);
    if (setup_objectives(&study->setup) > 1)
        study_front(study, overview.on_front = allocate(study->count, sizeof(bool)));
    return overview;
}

void run_overview_free(RunOverview *overview) {
    free(overview->order);
    free(overview->sidelined);
    free(overview->on_front);
    *overview = (RunOverview){0};
}
