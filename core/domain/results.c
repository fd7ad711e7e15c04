#include "core/domain/results.h"

#include "core/domain/constraints.h"
#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

static const double LIKE_CONTEXT = 0.1; /* of the range */

/* The last point up to that epoch, or else the first: a size may be told only once. */
static CurvePoint curve_at(OutcomeCurve curve, int epoch) {
    if (!curve.count)
        return (CurvePoint){0, NAN};
    int after = first_not_below(curve.points, curve.count, sizeof(CurvePoint), epoch + 1);
    return curve.points[max_int(0, after - 1)];
}

static bool others_hold_at(const Setup *setup, const Trial *trial, int epoch) {
    for (int i = 1; trial->other_curves && i < setup->outcome_count; i++) {
        double value = curve_at(trial_curve(trial, i), epoch).value;
        if (value < setup->outcomes[i].low || value > setup->outcomes[i].high)
            return false;
    }
    return true;
}

static CurvePoint curve_result(const Setup *setup, const Trial *trial) {
    const Outcome *metric = &setup->outcomes[0];
    CurvePoint best = trial->curve[trial->curve_count - 1];
    bool best_holds = others_hold_at(setup, trial, best.epoch);
    for (int i = trial->curve_count - 2; !setup->last_epoch && i >= 0; i--) {
        CurvePoint point = trial->curve[i];
        bool better = outcome_merit(metric, point.value) >= outcome_merit(metric, best.value);
        bool holds = (better || !best_holds) && others_hold_at(setup, trial, point.epoch);
        if (holds == best_holds ? better : holds) {
            best = point;
            best_holds = holds;
        }
    }
    return best;
}

static bool is_measured(const Setup *setup, const Trial *trial) {
    if (!setup->epochs)
        return trial->status == TRIAL_DONE;
    return trial->curve_count && !(setup->last_epoch && trial->status == TRIAL_DIVERGED);
}

double trial_result(const Setup *setup, const Trial *trial, int outcome, int *epoch) {
    CurvePoint result = {0, NAN};
    if (is_measured(setup, trial)) {
        if (!setup->epochs || setup->outcomes[outcome].formula)
            result.value = trial->values[outcome];
        else if (!outcome)
            result = curve_result(setup, trial);
        else
            result = curve_at(trial_curve(trial, outcome), curve_result(setup, trial).epoch);
    }
    if (epoch)
        *epoch = result.epoch;
    return result.value;
}

bool result_awaited(const Setup *setup, const Trial *trial, int outcome) {
    return is_measured(setup, trial) && !trial->excluded && !setup->outcomes[outcome].formula &&
           trial->states[outcome] == VALUE_PLAIN &&
           isnan(trial_result(setup, trial, outcome, NULL));
}

double outcome_utmost(const Outcome *outcome) {
    return outcome->goal == GOAL_TARGET
               ? outcome->target
               : outcome_clamp(outcome, outcome->goal == GOAL_MINIMIZE ? -INFINITY : INFINITY);
}

TrialStanding trial_standing(const Setup *setup, const Trial *trial) {
    if (trial->excluded || !is_measured(setup, trial))
        return STANDING_NONE;
    bool awaits = false, failed = false;
    for (int i = 0; i < setup->outcome_count; i++) {
        const Outcome *outcome = &setup->outcomes[i];
        if (outcome_is_tracked(outcome))
            continue;
        double value = trial_result(setup, trial, i, NULL);
        if (value < outcome->low || value > outcome->high)
            return STANDING_MISSES_BOUND;
        if (isnan(value))
            *(result_awaited(setup, trial, i) ? &awaits : &failed) = true;
    }
    return failed ? STANDING_NONE : awaits ? STANDING_AWAITS : STANDING_COUNTS;
}

bool trial_counts(const Setup *setup, const Trial *trial) {
    return trial_standing(setup, trial) == STANDING_COUNTS;
}

static bool is_like(const Param *param, double value) {
    if (isnan(param->now) || value == param->now)
        return true;
    if (param->kind == PARAM_CATEGORY || !isfinite(param->high - param->low))
        return false;
    double apart = fabs(param_to_unit(param, value) - param_to_unit(param, param->now));
    return apart <= LIKE_CONTEXT * (1 + 1e-9);
}

bool point_in_context(const Space *space, const double *point) {
    for (int i = 0; i < space->count; i++)
        if (space->params[i].context && !is_like(&space->params[i], point[i]) &&
            param_applies(space, i, point))
            return false;
    return true;
}

/* A listed number is met as closely as people hit it: 41 passes for 40, but not for 20 or 60. */
static bool is_offered(const Param *param, double value) {
    if (isnan(value) || !param_contains(param, value))
        return false;
    if (param->kind != PARAM_ORDERED)
        return true;
    double listed = param_snap(param, value);
    return fabs(value - listed) <= fmin(0.05 * fabs(listed), 0.1 * (param->high - param->low));
}

bool trial_outside(const Setup *setup, const Trial *trial) {
    const Space *space = &setup->space;
    for (int i = 0; i < space->count; i++)
        if (!space->params[i].context && !is_offered(&space->params[i], trial->point[i]) &&
            param_applies(space, i, trial->point))
            return true;
    return false;
}

static bool in_space(const Setup *setup, Constraints *constraints, const Trial *trial) {
    return !trial_outside(setup, trial) &&
           (!constraints || constraints_nearly_hold(constraints, trial->point));
}

void study_in_space(const Study *study, bool *inside) {
    Constraints *constraints = constraints_new(&study->setup, &(Error){0});
    for (int i = 0; i < study->count; i++)
        inside[i] = in_space(&study->setup, constraints, &study->trials[i]);
    constraints_free(constraints);
}

void study_eligible(const Study *study, bool *eligible) {
    study_in_space(study, eligible);
    for (int i = 0; i < study->count; i++)
        eligible[i] = eligible[i] && trial_counts(&study->setup, &study->trials[i]) &&
                      point_in_context(&study->setup.space, study->trials[i].point);
}

static double trial_merit(const Setup *setup, const Trial *trial, int outcome) {
    return outcome_merit(&setup->outcomes[outcome], trial_result(setup, trial, outcome, NULL));
}

/* By the first objective in which they differ. So the best of equals is on the front. */
static bool wins_tie(const Setup *setup, const Trial *trial, const Trial *rival) {
    for (int k = 0; k < setup_objectives(setup); k++)
        if (trial_merit(setup, trial, k) != trial_merit(setup, rival, k))
            return trial_merit(setup, trial, k) > trial_merit(setup, rival, k);
    return false;
}

/* The trials that could be the best, or those that fall short of that in just one way. */
typedef struct {
    bool awaiting, outside, other_context;
} Contenders;

/* The best of them, if it beats `rival`, which may be NULL. */
static const Trial *best_among(const Study *study, int outcome, Contenders among,
                               const Trial *rival) {
    const Setup *setup = &study->setup;
    Constraints *constraints = constraints_new(setup, &(Error){0});
    const Trial *best = NULL;
    double top = rival ? trial_merit(setup, rival, outcome) : -INFINITY;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        double merit = trial_merit(setup, trial, outcome);
        if ((merit > top || (best && merit == top && wins_tie(setup, trial, best))) &&
            trial_standing(setup, trial) == (among.awaiting ? STANDING_AWAITS : STANDING_COUNTS) &&
            point_in_context(&setup->space, trial->point) != among.other_context &&
            in_space(setup, constraints, trial) != among.outside) {
            top = merit;
            best = trial;
        }
    }
    constraints_free(constraints);
    return best;
}

const Trial *study_best(const Study *study, int outcome) {
    return best_among(study, outcome, (Contenders){0}, NULL);
}

const Trial *study_best_outside(const Study *study, int outcome) {
    return best_among(study, outcome, (Contenders){.outside = true}, study_best(study, outcome));
}

const Trial *study_best_awaiting(const Study *study, int outcome) {
    return best_among(study, outcome, (Contenders){.awaiting = true}, study_best(study, outcome));
}

const Trial *study_best_elsewhere(const Study *study, int outcome) {
    return best_among(study, outcome, (Contenders){.other_context = true},
                      study_best(study, outcome));
}

typedef struct {
    double merits[MAX_OBJECTIVES];
    int index;
} MeritRow;

static int compare_rows(const void *left, const void *right) {
    const MeritRow *a = left, *b = right;
    for (int i = 0; i < MAX_OBJECTIVES; i++)
        if (a->merits[i] != b->merits[i])
            return a->merits[i] < b->merits[i] ? 1 : -1;
    return 0;
}

/* Each row's place, from 1, by its second merit: the best first, and earlier rows before equals. */
static int *rank_by_second(const MeritRow *rows, int count) {
    double *seconds = allocate(count, sizeof *seconds);
    int *order = allocate(count, sizeof *order), *ranks = allocate(count, sizeof *ranks);
    for (int i = 0; i < count; i++)
        seconds[i] = rows[i].merits[1];
    order_descending(seconds, count, order);
    for (int i = 0; i < count; i++)
        ranks[order[i]] = i + 1;
    free(seconds);
    free(order);
    return ranks;
}

int study_front(const Study *study, bool *on_front) {
    MeritRow *rows = allocate(study->count, sizeof *rows);
    int count = 0, front = 0, objectives = setup_objectives(&study->setup);
    study_eligible(study, on_front);
    for (int i = 0; i < study->count; i++) {
        rows[count].index = i;
        for (int k = 0; k < objectives; k++)
            rows[count].merits[k] = trial_merit(&study->setup, &study->trials[i], k);
        count += on_front[i];
        on_front[i] = false;
    }
    /* In this order only an earlier row can beat a trial. A Fenwick tree gives the best third merit
     * among those that are as good in the second. */
    qsort(rows, count, sizeof *rows, compare_rows);
    int *ranks = rank_by_second(rows, count);
    double *thirds = allocate(count + 1, sizeof *thirds);
    for (int i = 0; i <= count; i++)
        thirds[i] = NAN;
    for (int i = 0; i < count; i++) {
        bool beaten = false;
        for (int at = ranks[i]; at; at -= at & -at)
            beaten |= thirds[at] >= rows[i].merits[2];
        for (int at = ranks[i]; !beaten && at <= count; at += at & -at)
            thirds[at] = fmax(thirds[at], rows[i].merits[2]);
        bool equal = i && !compare_rows(&rows[i - 1], &rows[i]);
        front += on_front[rows[i].index] = equal ? on_front[rows[i - 1].index] : !beaten;
    }
    free(ranks);
    free(thirds);
    free(rows);
    return front;
}

void study_replicates(const Study *study, int outcome, Replicates *replicates) {
    PointSet points = {.width = study->setup.space.count};
    Replicates *groups = allocate(study->count, sizeof *groups);
    for (int i = 0; i < study->count; i++) {
        Replicates *group = &groups[point_set_add(&points, study->trials[i].point)];
        double value = trial_result(&study->setup, &study->trials[i], outcome, NULL);
        if (isnan(value) || study->trials[i].excluded || study->trials[i].status != TRIAL_DONE)
            continue;
        /* Welford's update, with `spread` the root of the sum of squares so that none overflows. */
        double change = value - group->mean;
        group->mean += change / ++group->count;
        group->spread = hypot(group->spread, change * sqrt(1 - 1.0 / group->count));
    }
    for (int i = 0; i < study->count; i++) {
        replicates[i] = groups[point_set_find(&points, study->trials[i].point)];
        replicates[i].spread /= sqrt(max_int(1, replicates[i].count - 1));
    }
    free(groups);
    point_set_free(&points);
}

int study_count_results(const Study *study, int outcome) {
    int count = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        count += !trial->excluded && !isnan(trial_result(&study->setup, trial, outcome, NULL));
    return count;
}

int study_epochs_spent(const Study *study) {
    int spent = 0;
    for (int i = 0; i < study->count; i++)
        spent += study->trials[i].epochs_spent;
    return spent;
}
