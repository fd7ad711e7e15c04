#include "core/study.h"

#include "core/constraints.h"
#include "core/point_set.h"
#include "models/base/memory.h"
#include "models/base/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Study *study_new(Setup *setup) {
    Study *study = allocate(1, sizeof *study);
    study_replace_setup(study, setup);
    return study;
}

Study *study_copy(const Study *study) {
    Study *copy = allocate(1, sizeof *copy);
    setup_copy(&copy->setup, &study->setup);
    for (; copy->count < study->count; copy->count++) {
        copy->trials = grow(copy->trials, copy->count, sizeof(Trial));
        trial_copy(&copy->trials[copy->count], &study->trials[copy->count],
                   study->setup.space.count);
    }
    for (const Stint *stint = study->stints; copy->stint_count < study->stint_count; stint++)
        study_add_stint(copy, stint->trial, stint->from_epoch, stint->to_epoch, stint->reason);
    return copy;
}

void study_free(Study *study) {
    if (!study)
        return;
    for (int i = 0; i < study->count; i++)
        trial_free(&study->trials[i]);
    for (int i = 0; i < study->stint_count; i++)
        free(study->stints[i].reason);
    setup_free(&study->setup);
    free(study->trials);
    free(study->stints);
    free(study);
}

static double *widen(double *point, int known, const Space *space) {
    point = reallocate(point, space->count, sizeof *point);
    for (int i = known; i < space->count; i++)
        point[i] = space->params[i].backfill;
    for (int i = known; i < space->count; i++)
        if (!param_applies(space, i, point))
            point[i] = NAN;
    return point;
}

void study_replace_setup(Study *study, Setup *setup) {
    int known = study->setup.space.count;
    for (int i = 0; known < setup->space.count && i < study->count; i++) {
        Trial *trial = &study->trials[i];
        trial->point = widen(trial->point, known, &setup->space);
        if (trial->planned)
            trial->planned = widen(trial->planned, known, &setup->space);
    }
    setup_free(&study->setup);
    study->setup = *setup;
    *setup = (Setup){0};
}

/* Bisects ascending items that start with an int, as a Trial and a CurvePoint do. */
static int first_not_below(const void *items, int count, size_t size, int key) {
    int low = 0, high = count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (*(const int *)((const char *)items + middle * size) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int place_of(const Study *study, int id) {
    return first_not_below(study->trials, study->count, sizeof(Trial), id);
}

Trial *study_add(Study *study, int id, const double *point) {
    Trial fresh = {.id = id, .point = duplicate(point, study->setup.space.count, sizeof *point)};
    for (int i = 0; i < MAX_OUTCOMES; i++)
        fresh.values[i] = NAN;
    int place = place_of(study, id);
    study->trials = grow(study->trials, study->count, sizeof fresh);
    Trial *trial = &study->trials[place];
    memmove(trial + 1, trial, (study->count++ - place) * sizeof fresh);
    *trial = fresh;
    return trial;
}

void study_add_stint(Study *study, int trial, int from_epoch, int to_epoch, const char *reason) {
    APPEND(study->stints, study->stint_count,
           (Stint){trial, from_epoch, to_epoch, duplicate_text(reason)});
}

Trial *study_find(const Study *study, int id) {
    int place = place_of(study, id);
    return place < study->count && study->trials[place].id == id ? &study->trials[place] : NULL;
}

int study_count(const Study *study, TrialStatus status) {
    int count = 0;
    for (int i = 0; i < study->count; i++)
        count += study->trials[i].status == status;
    return count;
}

void trial_copy(Trial *to, const Trial *from, int params) {
    *to = *from;
    to->point = duplicate(from->point, params, sizeof(double));
    to->planned = from->planned ? duplicate(from->planned, params, sizeof(double)) : NULL;
    to->note = duplicate_text(from->note);
    to->reason = duplicate_text(from->reason);
    to->curve = NULL;
    for (to->curve_count = 0; to->curve_count < from->curve_count;)
        APPEND(to->curve, to->curve_count, from->curve[to->curve_count]);
}

void trial_free(Trial *trial) {
    free(trial->point);
    free(trial->planned);
    free(trial->note);
    free(trial->reason);
    free(trial->curve);
    *trial = (Trial){0};
}

void trial_move(const Space *space, Trial *trial, const double *point) {
    if (!trial->planned && (trial->reason || trial->status == TRIAL_PENDING))
        trial->planned = duplicate(trial->point, space->count, sizeof *point);
    memcpy(trial->point, point, space->count * sizeof *point);
    if (trial->planned && point_equal(space, trial->planned, point)) {
        free(trial->planned);
        trial->planned = NULL;
    }
}

void trial_set_epoch(Trial *trial, int epoch, double value) {
    int place = first_not_below(trial->curve, trial->curve_count, sizeof(CurvePoint), epoch);
    bool known = place < trial->curve_count && trial->curve[place].epoch == epoch;
    if (isnan(value)) {
        if (known)
            memmove(&trial->curve[place], &trial->curve[place + 1],
                    (--trial->curve_count - place) * sizeof(CurvePoint));
        return;
    }
    if (!known) {
        trial->curve = grow(trial->curve, trial->curve_count, sizeof(CurvePoint));
        memmove(&trial->curve[place + 1], &trial->curve[place],
                (trial->curve_count++ - place) * sizeof(CurvePoint));
    }
    trial->curve[place] = (CurvePoint){epoch, value};
}

const char *trial_status_name(TrialStatus status) {
    static const char *const NAMES[] = {"pending", "done",   "failed",
                                        "dropped", "frozen", "diverged"};
    return NAMES[status];
}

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

void study_strays(const Study *study, bool *strays) {
    Constraints *constraints = constraints_new(&study->setup, &(Error){0});
    for (int i = 0; i < study->count; i++)
        strays[i] = constraints && !constraints_nearly_hold(constraints, study->trials[i].point);
    constraints_free(constraints);
}

bool point_strays(const Setup *setup, const double *point) {
    bool strays;
    study_strays(
        &(Study){.setup = *setup, .trials = &(Trial){.point = (double *)point}, .count = 1},
        &strays);
    return strays;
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
