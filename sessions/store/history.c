#include "sessions/store/history.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void free_setup_version(SetupVersion *version) {
    if (version->keeps_candidates)
        version->setup.candidates = NULL;
    setup_free(&version->setup);
    free(version->name);
    free(version);
}

void history_cut(StudyHistory *history, int position) {
    while (history->trial_count && history->trials[history->trial_count - 1].position > position)
        trial_free(&history->trials[--history->trial_count].trial);
    while (history->setup_count && history->setups[history->setup_count - 1]->position > position)
        free_setup_version(history->setups[--history->setup_count]);
    while (history->position > position)
        free(history->steps[--history->position].action.summary);
    int flips = history_flips_after(history, position);
    if (flips == history->flip_count)
        return;
    history->flip_count = flips;
    bool *live = history_live_at(history, position);
    for (int i = 1; i <= position; i++)
        history->steps[i - 1].action.live = live[i];
    free(live);
}

void history_free(StudyHistory *history) {
    history_cut(history, 0);
    free(history->steps);
    free(history->flips);
    free(history->setups);
    free(history->trials);
    *history = (StudyHistory){0};
}

/* Adding */

/* Leaves the copy's candidates to the caller. */
static Setup copy_but_candidates(const Setup *setup) {
    Setup bare = *setup, copy;
    bare.candidates = NULL;
    setup_copy(&copy, &bare);
    return copy;
}

static size_t candidates_size(const Setup *setup) {
    return (size_t)setup->candidate_count * setup->space.count * sizeof(double);
}

SetupVersion *history_add_setup(StudyHistory *history, int source, const char *name,
                                const Setup *setup, const SetupVersion *previous) {
    SetupVersion *version = allocate(1, sizeof *version);
    size_t size = candidates_size(setup);
    *version = (SetupVersion){
        .position = history->position + 1,
        .source = source,
        .name = duplicate_text(name),
        .setup = copy_but_candidates(setup),
        .keeps_candidates = previous && size == candidates_size(&previous->setup) &&
                            (!size || !memcmp(setup->candidates, previous->setup.candidates, size)),
        .previous = previous,
    };
    if (size)
        version->setup.candidates = version->keeps_candidates
                                        ? previous->setup.candidates
                                        : duplicate(setup->candidates, size, 1);
    /* A new outcome may come from another study, whose numbers mean nothing here. */
    int known = previous ? previous->setup.outcome_count : 0, last = known;
    for (int i = 0; i < setup->outcome_count; i++)
        if (!setup->outcomes[i].number || setup->outcomes[i].number > known)
            version->setup.outcomes[i].number = ++last;
    APPEND(history->setups, history->setup_count, version);
    return version;
}

void version_add_epoch(TrialVersion *version, int outcome, CurvePoint point) {
    Trial *trial = &version->trial;
    if (outcome && !trial->other_curves)
        trial->other_curves = allocate(MAX_OUTCOMES, sizeof(OutcomeCurve));
    if (outcome)
        APPEND(trial->other_curves[outcome].points, trial->other_curves[outcome].count, point);
    else
        APPEND(trial->curve, trial->curve_count, point);
}

static bool add_differences(TrialVersion *version, int outcome, OutcomeCurve now,
                            OutcomeCurve old) {
    bool any = false;
    for (int i = 0, j = 0; i < now.count || j < old.count;) {
        int epoch = min_int(i < now.count ? now.points[i].epoch : INT_MAX,
                            j < old.count ? old.points[j].epoch : INT_MAX);
        bool has = i < now.count && now.points[i].epoch == epoch;
        bool had = j < old.count && old.points[j].epoch == epoch;
        double value = has ? now.points[i++].value : NAN;
        if (value != (had ? old.points[j++].value : NAN)) {
            version_add_epoch(version, outcome, (CurvePoint){epoch, value});
            any = true;
        }
    }
    return any;
}

static Trial without_curves(Trial trial) {
    trial.curve = NULL;
    trial.curve_count = 0;
    trial.other_curves = NULL;
    return trial;
}

bool history_add_trial(StudyHistory *history, const SetupVersion *under, const Trial *trial,
                       const Trial *before) {
    TrialVersion version = {.position = history->position + 1, .under = under};
    Trial bare = without_curves(*trial);
    trial_copy(&version.trial, &bare, under->setup.space.count);
    for (int i = 0; i < under->setup.outcome_count; i++)
        if (outcome_is_computed(&under->setup.outcomes[i]))
            version.trial.values[i] = NAN;
    bool differ = false;
    for (int i = 0; i < under->setup.outcome_count; i++)
        differ |= add_differences(&version, i, trial_curve(trial, i),
                                  before ? trial_curve(before, i) : (OutcomeCurve){0});
    APPEND(history->trials, history->trial_count, version);
    return differ;
}

void history_add_action(StudyHistory *history, ActionKind kind, const char *summary, int run) {
    Action action = {.time = time(NULL),
                     .kind = kind,
                     .summary = duplicate_text(summary),
                     .run = run,
                     .live = true};
    HistoryStep step = {.action = action};
    if (history->position) {
        step.setup = history->steps[history->position - 1].setup;
        step.last_trial = history->steps[history->position - 1].last_trial;
    }
    for (int i = history_setups_after(history, history->position); i < history->setup_count; i++)
        if (!history->setups[i]->source)
            step.setup = history->setups[i];
    for (int i = history_trials_after(history, history->position); i < history->trial_count; i++)
        if (!history->trials[i].under->source)
            step.last_trial = max_int(step.last_trial, history->trials[i].trial.id);
    APPEND(history->steps, history->position, step);
}

/* Looking up */

int history_flips_after(const StudyHistory *history, int position) {
    return first_not_below(history->flips, history->flip_count, sizeof(Flip), position + 1);
}

int history_trials_after(const StudyHistory *history, int position) {
    return first_not_below(history->trials, history->trial_count, sizeof(TrialVersion),
                           position + 1);
}

int history_setups_after(const StudyHistory *history, int position) {
    int index = history->setup_count;
    while (index && history->setups[index - 1]->position > position)
        index--;
    return index;
}

static int compare_to_version(const void *id, const void *item) {
    const TrialVersion *version = item;
    return version->under->source ? -1 : *(const int *)id - version->trial.id;
}

bool history_touches(const StudyHistory *history, int position, int trial) {
    int first = history_trials_after(history, position - 1);
    int count = history_trials_after(history, position) - first;
    return count && bsearch(&trial, &history->trials[first], count, sizeof(TrialVersion),
                            compare_to_version);
}

bool *history_live_at(const StudyHistory *history, int position) {
    bool *live = memset(allocate(position + 1, sizeof *live), true, position + 1);
    for (int i = 0; i < history->flip_count && history->flips[i].position <= position; i++)
        live[history->flips[i].target] = history->flips[i].live;
    return live;
}

/* Replaying */

static StudySource *find_source(const Study *study, int number) {
    for (int i = 0; i < study->source_count; i++)
        if (study->sources[i].number == number)
            return &study->sources[i];
    return NULL;
}

static void apply_source(Study *study, const SetupVersion *version) {
    StudySource *old = find_source(study, version->source);
    if (old) {
        free(old->name);
        study_free(old->study);
        memmove(old, old + 1, (study->sources + --study->source_count - old) * sizeof *old);
    }
    if (!version->name)
        return;
    Setup setup;
    setup_copy(&setup, &version->setup);
    APPEND(study->sources, study->source_count,
           (StudySource){.number = version->source,
                         .name = duplicate_text(version->name),
                         .study = study_new(&setup)});
}

static void apply_setup(Study *study, const SetupVersion *version) {
    Setup setup = copy_but_candidates(&version->setup);
    if (version->keeps_candidates) {
        setup.candidates = study->setup.candidates;
        study->setup.candidates = NULL;
    } else if (setup.candidate_count) {
        setup.candidates = duplicate(version->setup.candidates, candidates_size(&setup), 1);
    }
    study_replace_setup(study, &setup);
}

static void note_stint(Study *study, const Trial *old, const Trial *trial) {
    /* A stint that is asked and trained in one action is never pending, but it moves the stop. */
    bool pending = trial->status == TRIAL_PENDING;
    bool moved = trial->to_epoch != old->to_epoch, was_pending = old->status == TRIAL_PENDING;
    /* One that runs past its stop is still the same stint. */
    bool overran = moved && was_pending && old->to_epoch && trial->epochs_run > old->epochs_run;
    if (!overran && (moved || (pending && !was_pending)))
        study_add_stint(study, trial->id, pending ? trial->epochs_run : old->epochs_run,
                        trial->to_epoch, trial->reason);
    for (int i = study->stint_count - 1; (overran || trial->seconds > old->seconds) && i >= 0; i--)
        if (study->stints[i].trial == trial->id) {
            study->stints[i].seconds += fmax(trial->seconds - old->seconds, 0);
            study->stints[i].to_epoch = trial->to_epoch;
            break;
        }
}

static void apply_trial(Study *study, const Trial *version) {
    Trial *trial = study_place(study, version->id), old = *trial, bare = without_curves(*version);
    if (version->to_epoch)
        note_stint(study, &old, version);
    trial_copy(trial, &bare, study->setup.space.count);
    trial->curve = old.curve;
    trial->curve_count = old.curve_count;
    trial->other_curves = old.other_curves;
    if (old.point) {
        old = without_curves(old);
        trial_free(&old);
    }
    for (int outcome = 0; study->setup.epochs && outcome < study->setup.outcome_count; outcome++) {
        OutcomeCurve changed = trial_curve(version, outcome), curve;
        for (const CurvePoint *at = changed.points; changed.count--; at++)
            trial_set_curve_value(trial, outcome, at->epoch, at->value);
        while ((curve = trial_curve(trial, outcome)).count &&
               curve.points[curve.count - 1].epoch > trial->epochs_run)
            trial_set_curve_value(trial, outcome, curve.points[curve.count - 1].epoch, NAN);
    }
}

/* Applies the live actions after `from`, up to `until`. A NULL `live` means all of them. */
static bool apply(const StudyHistory *history, int from, int until, const bool *live,
                  Study *study) {
    const SetupVersion *current = from ? history->steps[from - 1].setup : NULL;
    int setups = history_setups_after(history, from), trials = history_trials_after(history, from);
    for (int position = from + 1; position <= until; position++) {
        bool applies = !live || live[position];
        for (; setups < history->setup_count && history->setups[setups]->position == position;
             setups++) {
            const SetupVersion *version = history->setups[setups];
            if (!applies)
                continue;
            if (version->source)
                apply_source(study, version);
            else if (version->previous != current)
                return false;
            else
                apply_setup(study, current = version);
        }
        for (; trials < history->trial_count && history->trials[trials].position == position;
             trials++) {
            const TrialVersion *version = &history->trials[trials];
            if (!applies)
                continue;
            if (version->under->source)
                apply_trial(find_source(study, version->under->source)->study, &version->trial);
            else if (version->under != current)
                return false;
            else
                apply_trial(study, &version->trial);
        }
    }
    study_derive(study);
    for (int i = 0; i < study->source_count; i++)
        study_derive(study->sources[i].study);
    return true;
}

Study *history_replay(const StudyHistory *history, int position) {
    Study *study = study_new(&(Setup){0});
    bool *live = history_live_at(history, position);
    bool fits = apply(history, 0, position, live, study);
    free(live);
    if (fits)
        return study;
    study_free(study);
    return NULL;
}

void history_advance(const StudyHistory *history, int position, Study *study) {
    apply(history, position, history->position, NULL, study);
}

bool lacks_checkpoint(ActionKind kind, const Trial *before, const Trial *trial, bool moved) {
    if (!before)
        return trial->no_checkpoint || (kind == ACTION_IMPORT && trial->epochs_run);
    /* Whoever trains it further has a checkpoint. */
    if ((kind == ACTION_TELL || kind == ACTION_REPORT) && trial->epochs_run > before->epochs_run)
        return false;
    return trial->no_checkpoint ||
           ((kind == ACTION_EDIT || kind == ACTION_IMPORT) && before->epochs_run && moved);
}
