/* The actions that mark trials, or overrule what runs next. */
#include "sessions/actions/actions.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/results.h"
#include "sessions/store/change.h"

#include <stdlib.h>

typedef struct {
    ActionKind kind;
    const int *trials;
    int count;
    const char *note;
    int to_epoch;
} Correction;

static bool wrong_status(const Trial *trial, const char *rule, Error *error) {
    return fail(error, "trial %d is %s, and %s", trial->id, trial_status_name(trial->status), rule);
}

static bool drop(Trial *trial, Error *error) {
    if (trial->status != TRIAL_PENDING && trial->status != TRIAL_FROZEN)
        return wrong_status(trial, "only a pending or frozen one can be dropped", error) ||
               advise(error, REMEDY_EXCLUDE, "to set its result aside", "%d", trial->id);
    trial->status = TRIAL_DROPPED;
    return true;
}

static bool thaw(const Setup *setup, Trial *trial, int to_epoch, Error *error) {
    bool pending = trial->status == TRIAL_PENDING;
    if (trial->status == TRIAL_DIVERGED || trial->epochs_run == setup->epochs)
        return wrong_status(trial, "has no epochs left to run", error);
    if (!to_epoch)
        to_epoch = min_int(max_int(trial->epochs_run, pending ? trial->to_epoch : 0) +
                               max_int(setup->epochs / 10, 1),
                           setup->epochs);
    if (to_epoch <= trial->epochs_run || to_epoch > setup->epochs)
        return fail_usage(error, "trial %d can run until an epoch from %d to %d", trial->id,
                          trial->epochs_run + 1, setup->epochs);
    if (pending && to_epoch == trial->to_epoch)
        return true;
    trial->status = TRIAL_PENDING;
    trial->to_epoch = to_epoch;
    free(trial->reason);
    trial->reason = duplicate_text("Thawed by hand.");
    return true;
}

static bool freeze(const Setup *setup, Trial *trial, Error *error) {
    if (trial->status != TRIAL_PENDING)
        return wrong_status(trial, "only a pending one can be frozen", error);
    trial_pause(setup, trial);
    return true;
}

static bool correct(const Setup *setup, const Correction *correction, Trial *trial, Error *error) {
    switch (correction->kind) {
    case ACTION_DROP:
        return drop(trial, error);
    case ACTION_THAW:
        return thaw(setup, trial, correction->to_epoch, error);
    case ACTION_FREEZE:
        return freeze(setup, trial, error);
    case ACTION_NOTE:
        free(trial->note);
        trial->note = *correction->note ? duplicate_text(correction->note) : NULL;
        return true;
    default:
        trial->excluded = correction->kind == ACTION_EXCLUDE;
        return true;
    }
}

static bool decide_correction(Change *change, const Study *study, void *context, Error *error) {
    static const char *const VERBS[ACTION_KIND_COUNT] = {
        [ACTION_EXCLUDE] = "excluded", [ACTION_INCLUDE] = "included",
        [ACTION_DROP] = "dropped",     [ACTION_THAW] = "thawed",
        [ACTION_FREEZE] = "froze",     [ACTION_NOTE] = "removed the note of"};
    const Correction *correction = context;
    ActionKind kind = correction->kind;
    if ((kind == ACTION_THAW || kind == ACTION_FREEZE) && !study->setup.epochs)
        return fail(error, "this study has no epochs, so nothing in it is frozen or thawed");
    Summary which = trials_phrase(correction->trials, correction->count);
    change_describe(change, "%s %s", VERBS[kind], which.text);
    for (int i = 0; i < correction->count; i++) {
        Trial *trial = change_trial(change, correction->trials[i], error);
        if (!trial || !correct(&study->setup, correction, trial, error))
            return false;
        if (kind == ACTION_THAW)
            change_describe(change, "thawed %s until epoch %d", which.text, trial->to_epoch);
        else if (kind == ACTION_NOTE && trial->note)
            change_describe(change, "noted on %s: %s", which.text, trial->note);
    }
    return true;
}

static bool take_correction(Session *session, Correction *correction, Error *error) {
    return session_change(session, correction->kind, decide_correction, correction, error);
}

bool action_exclude(Session *session, const int *trials, int count, bool excluded, Error *error) {
    Correction correction = {
        .kind = excluded ? ACTION_EXCLUDE : ACTION_INCLUDE, .trials = trials, .count = count};
    return take_correction(session, &correction, error);
}

bool action_note(Session *session, int trial, const char *text, Error *error) {
    Correction correction = {.kind = ACTION_NOTE, .trials = &trial, .count = 1, .note = text};
    return take_correction(session, &correction, error);
}

bool action_drop(Session *session, const int *trials, int count, Error *error) {
    Correction correction = {.kind = ACTION_DROP, .trials = trials, .count = count};
    return take_correction(session, &correction, error);
}

bool action_thaw(Session *session, int trial, int to_epoch, Error *error) {
    Correction correction = {
        .kind = ACTION_THAW, .trials = &trial, .count = 1, .to_epoch = to_epoch};
    return take_correction(session, &correction, error);
}

bool action_freeze(Session *session, int trial, Error *error) {
    Correction correction = {.kind = ACTION_FREEZE, .trials = &trial, .count = 1};
    return take_correction(session, &correction, error);
}
