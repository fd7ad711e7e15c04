#include "core/study/study.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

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
