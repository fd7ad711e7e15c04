#include "ui/present/run_overview.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 4096 };

typedef enum { TIER_FRONT, TIER_ELIGIBLE, TIER_SIDELINED, TIER_NO_RESULT, TIERS } Tier;

static Tier tier_of(const RunOverview *overview, int index, double merit) {
    return merit == -INFINITY                                ? TIER_NO_RESULT
           : overview->sidelined[index]                      ? TIER_SIDELINED
           : overview->on_front && overview->on_front[index] ? TIER_FRONT
                                                             : TIER_ELIGIBLE;
}

/* Where no run can be the best, those that come nearest lead. */
static void rank_runs(RunOverview *overview, const Study *study) {
    const Setup *setup = &study->setup;
    double *merits = allocate(study->count, sizeof *merits);
    int *order = allocate(study->count, sizeof *order), placed = 0;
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
        overview->second_furthest =
            max_int(overview->second_furthest, min_int(overview->furthest, trial->epochs_run));
        overview->furthest = max_int(overview->furthest, trial->epochs_run);
    }
    order_descending(merits, study->count, order);
    for (Tier tier = 0; tier < TIERS; tier++) {
        for (int i = 0; i < study->count; i++)
            if (tier == tier_of(overview, order[i], merits[order[i]]))
                overview->order[placed++] = order[i];
        if (tier != TIER_FRONT && tier != TIER_NO_RESULT && !overview->leaders)
            overview->leaders = min_int(placed, MOST_LEADERS);
    }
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
 * of the leaders before it. A third that is much younger is no match for the first two. */
static void measure_contest(RunOverview *overview, const Study *study) {
    enum { FAR = 100, PODIUM = 3 };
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
        if (i + 1 < PODIUM || (i < PODIUM && trial->epochs_run >= overview->furthest / 2))
            overview->podium = overview->contest;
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
    /* The other runs get what they need, up to half as much again. */
    count = sample_values(overview, study, study->count, 0, values, &all);
    Axis most = range_without_worst(overview, outcome, values, count, 0.08);
    Axis room = usual.low < usual.high ? axis_padded(usual, 0.5) : usual;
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
    if (setup_objectives(&study->setup) > 1)
        study_front(study, overview.on_front = allocate(study->count, sizeof(bool)));
    rank_runs(&overview, study);
    (outcome ? measure_other : measure_objective)(&overview, study, values);
    return overview;
}

void run_overview_free(RunOverview *overview) {
    free(overview->order);
    free(overview->sidelined);
    free(overview->on_front);
    *overview = (RunOverview){0};
}

double measure_stints(const Study *study, int *lengths) {
    int *reached = allocate(study->count, sizeof *reached);
    double total = 0;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        reached[i] = trial->status == TRIAL_PENDING ? trial->to_epoch : trial->epochs_run;
    }
    for (int i = study->stint_count - 1; i >= 0; i--) {
        const Stint *stint = &study->stints[i];
        int *end = &reached[study_find(study, stint->trial) - study->trials];
        total += lengths[i] = max_int(min_int(stint->to_epoch, *end) - stint->from_epoch, 0);
        *end = stint->from_epoch;
    }
    free(reached);
    return total;
}
