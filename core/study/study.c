#include "core/study/study.h"

#include "core/study/computed.h"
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

static Study *copy_own(const Study *study) {
    Study *copy = allocate(1, sizeof *copy);
    setup_copy(&copy->setup, &study->setup);
    for (; copy->count < study->count; copy->count++) {
        copy->trials = grow(copy->trials, copy->count, sizeof(Trial));
        trial_copy(&copy->trials[copy->count], &study->trials[copy->count],
                   study->setup.space.count);
    }
    for (int i = 0; i < study->stint_count; i++) {
        APPEND(copy->stints, copy->stint_count, study->stints[i]);
        copy->stints[i].reason = duplicate_text(study->stints[i].reason);
    }
    return copy;
}

Study *study_copy(const Study *study) {
    Study *copy = copy_own(study);
    for (int i = 0; i < study->source_count; i++) {
        const StudySource *source = &study->sources[i];
        APPEND(copy->sources, copy->source_count,
               (StudySource){.number = source->number,
                             .name = duplicate_text(source->name),
                             .study = copy_own(source->study)});
    }
    return copy;
}

static void free_own(Study *study) {
    for (int i = 0; i < study->count; i++)
        trial_free(&study->trials[i]);
    for (int i = 0; i < study->stint_count; i++)
        free(study->stints[i].reason);
    setup_free(&study->setup);
    free(study->trials);
    free(study->stints);
    free(study->sources);
    free(study);
}

void study_free(Study *study) {
    if (!study)
        return;
    for (int i = 0; i < study->source_count; i++) {
        free(study->sources[i].name);
        free_own(study->sources[i].study);
    }
    free_own(study);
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

/* from[i] is the index that outcome i had, or -1 if it is new. The first keeps its curve. */
static void reorder_outcomes(Trial *trial, const int *from, int count) {
    Trial old = *trial;
    OutcomeCurve curves[MAX_OUTCOMES] = {0};
    for (int i = 0; i < count; i++) {
        trial->values[i] = from[i] < 0 ? NAN : old.values[from[i]];
        trial->states[i] = from[i] < 0 ? VALUE_PLAIN : old.states[from[i]];
        if (from[i] > 0)
            curves[i] = trial_curve(&old, from[i]);
    }
    if (trial->other_curves)
        memcpy(trial->other_curves, curves, sizeof curves);
}

static void follow_outcomes(Study *study, const Setup *setup) {
    int from[MAX_OUTCOMES];
    bool moved = false;
    for (int i = 0; i < setup->outcome_count; i++) {
        int number = setup->outcomes[i].number;
        from[i] = number ? setup_outcome_index(&study->setup, number) : i;
        moved |= from[i] != i;
    }
    for (int i = 0; moved && i < study->count; i++)
        reorder_outcomes(&study->trials[i], from, setup->outcome_count);
}

void study_replace_setup(Study *study, Setup *setup) {
    follow_outcomes(study, setup);
    for (int k = 0; k < setup->outcome_count; k++) /* for study_derive() to work out again */
        for (int i = 0; setup->outcomes[k].formula && i < study->count; i++) {
            study->trials[i].values[k] = NAN;
            study->trials[i].states[k] = VALUE_PLAIN;
        }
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

int first_not_below(const void *items, int count, size_t size, int key) {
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
    /* Most changes are to the newest trial, or add the next. */
    int last = study->count - 1;
    if (last >= 0 && id >= study->trials[last].id)
        return last + (id > study->trials[last].id);
    return first_not_below(study->trials, study->count, sizeof(Trial), id);
}

Trial *study_place(Study *study, int id) {
    int place = place_of(study, id);
    if (place < study->count && study->trials[place].id == id)
        return &study->trials[place];
    study->trials = grow(study->trials, study->count, sizeof(Trial));
    Trial *trial = &study->trials[place];
    memmove(trial + 1, trial, (study->count++ - place) * sizeof *trial);
    *trial = (Trial){.id = id};
    return trial;
}

Trial *study_add(Study *study, int id, const double *point) {
    Trial *trial = study_place(study, id);
    trial->point = duplicate(point, study->setup.space.count, sizeof *point);
    for (int i = 0; i < MAX_OUTCOMES; i++)
        trial->values[i] = NAN;
    return trial;
}

void study_add_stint(Study *study, int trial, int from_epoch, int to_epoch, const char *reason) {
    APPEND(study->stints, study->stint_count,
           (Stint){.trial = trial,
                   .from_epoch = from_epoch,
                   .to_epoch = to_epoch,
                   .reason = duplicate_text(reason)});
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

bool study_has_values(const Study *study, int param) {
    bool any = !isnan(study->setup.space.params[param].backfill);
    for (int i = 0; !any && i < study->count; i++)
        any = !isnan(study->trials[i].point[param]);
    return any;
}

static bool gives_context(const Trial *trial, int param) {
    return trial->status != TRIAL_DROPPED && !isnan(trial->point[param]);
}

void study_set_context(Study *study, int index, double value) {
    Param *param = &study->setup.space.params[index];
    param->now = value;
    if (param->kind == PARAM_CATEGORY)
        return;
    if (!param->widened) {
        param->stated_low = param->low;
        param->stated_high = param->high;
        param->widened = true;
    }
    /* fmin() and fmax() pass over NAN. */
    double low = fmin(isinf(param->stated_low) ? NAN : param->stated_low, value);
    double high = fmax(isinf(param->stated_high) ? NAN : param->stated_high, value);
    for (int i = 0; i < study->count; i++)
        if (gives_context(&study->trials[i], index)) {
            low = fmin(low, study->trials[i].point[index]);
            high = fmax(high, study->trials[i].point[index]);
        }
    if (isnan(low))
        low = high = 0;
    double margin = low < high ? 0 : low ? fabs(low) / 10 : 1;
    param->low = low - margin;
    param->high = high + margin;
    param->log = param->log && param->low > 0;
}

static void derive_values(Study *study) {
    const Setup *setup = &study->setup;
    Computed *computed = NULL;
    for (int k = 0; k < setup->outcome_count; k++)
        for (int i = 0; setup->outcomes[k].formula && i < study->count; i++) {
            Trial *trial = &study->trials[i];
            if (!isnan(trial->values[k]) || (trial->status != TRIAL_DONE && !trial->curve_count))
                continue;
            if (!computed && !(computed = computed_new(setup, &(Error){0})))
                return;
            trial->values[k] = computed_value(computed, k, trial->point);
        }
    computed_free(computed);
}

void study_derive(Study *study) {
    for (int i = 0; i < study->setup.space.count; i++) {
        if (!study->setup.space.params[i].context)
            continue;
        int latest = study->count - 1;
        while (latest >= 0 && !gives_context(&study->trials[latest], i))
            latest--;
        study_set_context(study, i, latest < 0 ? NAN : study->trials[latest].point[i]);
    }
    derive_values(study);
}

bool trial_awaits(const Setup *setup, const Trial *trial, int outcome) {
    return !setup->epochs && trial->status == TRIAL_DONE && isnan(trial->values[outcome]) &&
           trial->states[outcome] == VALUE_PLAIN && !setup->outcomes[outcome].formula;
}

bool trial_is_complete(const Setup *setup, const Trial *trial) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (isnan(trial->values[i]) && !outcome_is_tracked(&setup->outcomes[i]))
            return false;
    return true;
}

void trial_copy(Trial *to, const Trial *from, int params) {
    *to = *from;
    to->point = duplicate(from->point, params, sizeof(double));
    to->planned = from->planned ? duplicate(from->planned, params, sizeof(double)) : NULL;
    to->note = duplicate_text(from->note);
    to->reason = duplicate_text(from->reason);
    to->origin = duplicate_text(from->origin);
    to->curve =
        to->curve_count ? duplicate(from->curve, from->curve_count, sizeof(CurvePoint)) : NULL;
    to->other_curves = from->other_curves ? allocate(MAX_OUTCOMES, sizeof(OutcomeCurve)) : NULL;
    for (int i = 1; to->other_curves && i < MAX_OUTCOMES; i++) {
        OutcomeCurve curve = from->other_curves[i];
        to->other_curves[i] =
            (OutcomeCurve){duplicate(curve.points, curve.count, sizeof(CurvePoint)), curve.count};
    }
    to->labels = to->label_count ? allocate(to->label_count, sizeof(TrialLabel)) : NULL;
    for (int i = 0; i < to->label_count; i++)
        to->labels[i] = (TrialLabel){duplicate_text(from->labels[i].name),
                                     duplicate_text(from->labels[i].text)};
}

void trial_free(Trial *trial) {
    free(trial->point);
    free(trial->planned);
    free(trial->note);
    free(trial->reason);
    free(trial->origin);
    free(trial->curve);
    for (int i = 1; trial->other_curves && i < MAX_OUTCOMES; i++)
        free(trial->other_curves[i].points);
    free(trial->other_curves);
    for (int i = 0; i < trial->label_count; i++) {
        free(trial->labels[i].name);
        free(trial->labels[i].text);
    }
    free(trial->labels);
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

static void set_point(CurvePoint **points, int *count, int epoch, double value) {
    int place = first_not_below(*points, *count, sizeof(CurvePoint), epoch);
    bool known = place < *count && (*points)[place].epoch == epoch;
    if (isnan(value)) {
        if (known)
            memmove(*points + place, *points + place + 1, (--*count - place) * sizeof(CurvePoint));
        return;
    }
    if (!known) {
        *points = grow(*points, *count, sizeof(CurvePoint));
        memmove(*points + place + 1, *points + place, ((*count)++ - place) * sizeof(CurvePoint));
    }
    (*points)[place] = (CurvePoint){epoch, value};
}

void trial_set_epoch(Trial *trial, int epoch, double value) {
    set_point(&trial->curve, &trial->curve_count, epoch, value);
}

void trial_set_curve_value(Trial *trial, int outcome, int epoch, double value) {
    if (!outcome) {
        trial_set_epoch(trial, epoch, value);
        return;
    }
    if (!trial->other_curves)
        trial->other_curves = allocate(MAX_OUTCOMES, sizeof(OutcomeCurve));
    OutcomeCurve *curve = &trial->other_curves[outcome];
    set_point(&curve->points, &curve->count, epoch, value);
}

OutcomeCurve trial_curve(const Trial *trial, int outcome) {
    if (!outcome)
        return (OutcomeCurve){trial->curve, trial->curve_count};
    return trial->other_curves ? trial->other_curves[outcome] : (OutcomeCurve){0};
}

static TrialLabel *find_label(const Trial *trial, const char *name) {
    for (int i = 0; i < trial->label_count; i++)
        if (!strcmp(trial->labels[i].name, name))
            return &trial->labels[i];
    return NULL;
}

const char *trial_label(const Trial *trial, const char *name) {
    const TrialLabel *label = find_label(trial, name);
    return label ? label->text : NULL;
}

void trial_set_label(Trial *trial, const char *name, const char *text) {
    TrialLabel *label = find_label(trial, name), old = label ? *label : (TrialLabel){0};
    if (text && *text && label)
        *label = (TrialLabel){duplicate_text(name), duplicate_text(text)};
    else if (text && *text)
        APPEND(trial->labels, trial->label_count,
               (TrialLabel){duplicate_text(name), duplicate_text(text)});
    else if (label)
        memmove(label, label + 1, (trial->labels + --trial->label_count - label) * sizeof *label);
    free(old.name);
    free(old.text);
}

const char *trial_status_name(TrialStatus status) {
    static const char *const NAMES[] = {"pending", "done",   "failed",
                                        "dropped", "frozen", "diverged"};
    return NAMES[status];
}
