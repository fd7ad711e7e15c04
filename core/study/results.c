#include "core/study/results.h"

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

bool trial_outside(const Setup *setup, const Trial *trial) {
    for (int i = 0; i < setup->space.count; i++)
        if (!param_contains(&setup->space.params[i], trial->point[i]))
            return true;
    return false;
}

static double trial_merit(const Setup *setup, const Trial *trial, int outcome) {
    if (!trial_counts(setup, trial))
        return -INFINITY;
    return outcome_merit(&setup->outcomes[outcome], trial_result(setup, trial, outcome, NULL));
}

const Trial *study_best(const Study *study, int outcome) {
    const Trial *best = NULL;
    double top = -INFINITY;
    for (int i = 0; i < study->count; i++) {
        double merit = trial_merit(&study->setup, &study->trials[i], outcome);
        if (merit > top) {
            top = merit;
            best = &study->trials[i];
        }
    }
    return best;
}

typedef struct {
    double merits[MAX_OBJECTIVES];
    int index;
} Standing;

static int compare_standings(const void *left, const void *right) {
    const Standing *a = left, *b = right;
    for (int i = 0; i < MAX_OBJECTIVES; i++)
        if (a->merits[i] != b->merits[i])
            return a->merits[i] < b->merits[i] ? 1 : -1;
    return 0;
}

/* For a that sorts before b or with it. */
static bool beats(const Standing *a, const Standing *b) {
    return a->merits[1] >= b->merits[1] && a->merits[2] >= b->merits[2] && compare_standings(a, b);
}

int study_front(const Study *study, bool *on_front) {
    Standing *standings = allocate(study->count, sizeof *standings);
    int count = 0, front = 0, objectives = setup_objectives(&study->setup);
    for (int i = 0; i < study->count; i++) {
        on_front[i] = false;
        standings[count].index = i;
        for (int k = 0; k < objectives; k++)
            standings[count].merits[k] = trial_merit(&study->setup, &study->trials[i], k);
        count += standings[count].merits[0] > -INFINITY;
    }
    /* In this order only an earlier member of the front can beat a trial. */
    qsort(standings, count, sizeof *standings, compare_standings);
    for (int i = 0; i < count; i++) {
        int rival = front - 1;
        while (rival >= 0 && !beats(&standings[rival], &standings[i]))
            rival--;
        if (rival < 0) {
            on_front[standings[i].index] = true;
            standings[front++] = standings[i];
        }
    }
    free(standings);
    return front;
}

void study_replicates(const Study *study, int outcome, Replicates *replicates) {
    PointSet points = {.width = study->setup.space.count};
    Replicates *groups = allocate(study->count, sizeof *groups);
    for (int i = 0; i < study->count; i++) {
        Replicates *group = &groups[point_set_add(&points, study->trials[i].point)];
        double value = trial_result(&study->setup, &study->trials[i], outcome, NULL);
        if (isnan(value) || study->trials[i].excluded)
            continue;
        double surprise = value - group->mean; /* Welford's update; `spread` sums squares. */
        group->mean += surprise / ++group->count;
        group->spread += surprise * (value - group->mean);
    }
    for (int i = 0; i < study->count; i++) {
        replicates[i] = groups[point_set_find(&points, study->trials[i].point)];
        replicates[i].spread = sqrt(replicates[i].spread / max_int(1, replicates[i].count - 1));
    }
    free(groups);
    point_set_free(&points);
}
