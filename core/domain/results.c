#include "core/domain/results.h"

#include "core/domain/constraints.h"
#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

double trial_result(const Setup *setup, const Trial *trial, int outcome, int *epoch) {
    if (epoch)
        *epoch = 0;
    if (!setup->epochs)
        return trial->status == TRIAL_DONE ? trial->values[outcome] : NAN;
    if (!trial->curve_count || (setup->last_epoch && trial->status == TRIAL_DIVERGED))
        return NAN;
    const Outcome *metric = &setup->outcomes[0];
    CurvePoint best = trial->curve[trial->curve_count - 1];
    for (int i = trial->curve_count - 2; !setup->last_epoch && i >= 0; i--)
        if (outcome_merit(metric, trial->curve[i].value) >= outcome_merit(metric, best.value))
            best = trial->curve[i];
    if (epoch)
        *epoch = best.epoch;
    return best.value;
}

bool trial_counts(const Setup *setup, const Trial *trial) {
    for (int i = 0; i < setup->outcome_count; i++) {
        double value = trial_result(setup, trial, i, NULL);
        if (!(value >= setup->outcomes[i].low && value <= setup->outcomes[i].high))
            return false;
    }
    return !trial->excluded;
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
        if (!is_offered(&space->params[i], trial->point[i]) &&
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
        eligible[i] = eligible[i] && trial_counts(&study->setup, &study->trials[i]);
}

static double trial_merit(const Setup *setup, const Trial *trial, int outcome) {
    if (!trial_counts(setup, trial))
        return -INFINITY;
    return outcome_merit(&setup->outcomes[outcome], trial_result(setup, trial, outcome, NULL));
}

/* The index of the best trial that counts, or -1. With `anywhere`, inside today's space or not. */
static int best_index(const Study *study, int outcome, bool anywhere) {
    const Setup *setup = &study->setup;
    Constraints *constraints = anywhere ? NULL : constraints_new(setup, &(Error){0});
    int best = -1;
    double top = -INFINITY;
    for (int i = 0; i < study->count; i++) {
        double merit = trial_merit(setup, &study->trials[i], outcome);
        if (merit > top && (anywhere || in_space(setup, constraints, &study->trials[i]))) {
            top = merit;
            best = i;
        }
    }
    constraints_free(constraints);
    return best;
}

const Trial *study_best(const Study *study, int outcome) {
    int best = best_index(study, outcome, false);
    return best < 0 ? NULL : &study->trials[best];
}

const Trial *study_best_outside(const Study *study, int outcome) {
    int top = best_index(study, outcome, true), best = best_index(study, outcome, false);
    if (top == best)
        return NULL;
    double merit = best < 0 ? -INFINITY : trial_merit(&study->setup, &study->trials[best], outcome);
    return trial_merit(&study->setup, &study->trials[top], outcome) > merit ? &study->trials[top]
                                                                            : NULL;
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

/* For a that sorts before b or with it. */
static bool beats(const MeritRow *a, const MeritRow *b) {
    return a->merits[1] >= b->merits[1] && a->merits[2] >= b->merits[2] && compare_rows(a, b);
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
    /* In this order only an earlier member of the front can beat a trial. */
    qsort(rows, count, sizeof *rows, compare_rows);
    for (int i = 0; i < count; i++) {
        int rival = front - 1;
        while (rival >= 0 && !beats(&rows[rival], &rows[i]))
            rival--;
        if (rival < 0) {
            on_front[rows[i].index] = true;
            rows[front++] = rows[i];
        }
    }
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

int study_epochs_spent(const Study *study) {
    int spent = 0;
    for (int i = 0; i < study->count; i++)
        spent += study->trials[i].epochs_spent;
    return spent;
}
