/* The actions that take typed results: tell, add and edit. */
#include "sessions/actions/actions.h"

#include "models/support/memory.h"
#include "sessions/actions/results.h"
#include "sessions/store/leases.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct TypedResult TypedResult;

struct TypedResult {
    bool (*apply)(Change *change, const Setup *setup, TypedResult *result, Error *error);
    const Entry *entry;
    int trial, epoch;
    Typed typed;
};

static bool has_result(const TypedResult *result) {
    return result->entry->failed || result->typed.value_count || result->typed.curve_count;
}

static bool apply_settings(const Space *space, const Typed *typed, Trial *trial, Error *error) {
    if (!typed->setting_count)
        return true;
    double point[MAX_PARAMS];
    memcpy(point, trial->point, space->count * sizeof *point);
    if (!entry_point(space, typed, point, error))
        return false;
    trial_move(space, trial, point);
    return true;
}

/* Outcomes that are not typed keep their values. One failed measurement fails the trial. */
static bool apply_values(const Setup *setup, const TypedResult *result, Trial *trial,
                         Error *error) {
    double values[MAX_OUTCOMES];
    const char *missing = NULL;
    bool failed = result->entry->failed;
    if (failed && result->typed.value_count)
        return fail_usage(error, "a trial has values or has failed, not both");
    for (int i = 0; i < setup->outcome_count; i++) {
        const char *text = result->typed.values[i];
        values[i] = trial->values[i];
        if (text && !entry_value(text, &values[i], error))
            return false;
        failed = failed || (text && !isfinite(values[i]));
        if (!text && !missing && isnan(values[i]))
            missing = setup->outcomes[i].name;
    }
    if (missing && !failed)
        return fail_usage(
            error, "%s has no value; the study measures, in order: %s", missing,
            name_list(&setup->outcomes[0].name, sizeof(Outcome), setup->outcome_count).text);
    if (failed && !result->entry->failed)
        trial_note_values(setup, trial, values);
    trial_finish(setup, trial, failed ? NULL : values);
    return true;
}

/* Sets the typed values from epoch `first` on. Returns whether they end in divergence, which
 * becomes the trial's last epoch. */
static bool set_epochs(const Typed *typed, int first, Trial *trial) {
    int last = first + typed->curve_count - 1;
    bool diverged = typed->curve_count && isinf(typed->curve[typed->curve_count - 1]);
    for (int i = 0; i < typed->curve_count - diverged; i++)
        trial_set_epoch(trial, first + i, typed->curve[i]);
    if (diverged) {
        while (trial->curve_count && trial->curve[trial->curve_count - 1].epoch >= last)
            trial->curve_count--;
        trial->epochs_run = last;
        trial->status = TRIAL_DIVERGED;
    }
    return diverged;
}

static bool apply_epochs(const Setup *setup, const TypedResult *result, Trial *trial,
                         Error *error) {
    int count = result->typed.curve_count, first = trial->epochs_run + 1;
    if (count > setup->epochs - trial->epochs_run)
        return fail_usage(error, "%d values are too many: %d of a run's %d epochs are left", count,
                          setup->epochs - trial->epochs_run, setup->epochs);
    trial->epochs_run += count;
    trial->epochs_spent += count;
    if (set_epochs(&result->typed, first, trial))
        return true;
    if (result->entry->failed)
        trial->status = TRIAL_FAILED;
    else if (trial->status != TRIAL_PENDING || trial->epochs_run >= trial->to_epoch)
        trial_pause(setup, trial);
    return true;
}

static bool apply_result(const Setup *setup, const TypedResult *result, Trial *trial,
                         Error *error) {
    return (setup->epochs ? apply_epochs : apply_values)(setup, result, trial, error);
}

static void describe(Change *change, const Setup *setup, const char *verb, const Trial *trial,
                     bool with_settings) {
    char *settings = with_settings ? point_write(&setup->space, trial->point) : NULL;
    change_describe(change, "%s trial %d: %s%s%s", verb, trial->id, trial_phrase(setup, trial).text,
                    settings ? ", with " : "", settings ? settings : "");
    free(settings);
}

static bool apply_tell(Change *change, const Setup *setup, TypedResult *result, Error *error) {
    Trial *trial = change_trial(change, result->trial, error);
    if (!trial || !lease_check_idle(change_session(change), trial->id, error))
        return false;
    if (trial->status != TRIAL_PENDING && trial->status != TRIAL_FROZEN)
        return fail(error, "trial %d is not pending (%s)", trial->id,
                    trial_phrase(setup, trial).text) ||
               (!setup->epochs &&
                advise(error, REMEDY_EDIT, "to correct it", "%d VALUE", trial->id));
    if (!has_result(result))
        return fail_usage(error, "give a value for %s, or say that trial %d failed",
                          setup->outcomes[0].name, trial->id);
    if (!apply_settings(&setup->space, &result->typed, trial, error) ||
        !apply_result(setup, result, trial, error))
        return false;
    describe(change, setup, "told", trial, result->typed.setting_count);
    return true;
}

static bool apply_add(Change *change, const Setup *setup, TypedResult *result, Error *error) {
    double point[MAX_PARAMS];
    for (int i = 0; i < setup->space.count; i++)
        point[i] = NAN;
    if (!entry_point(&setup->space, &result->typed, point, error))
        return false;
    Trial *trial = change_add(change, point);
    result->trial = trial->id;
    if (!has_result(result))
        trial->to_epoch = setup->epochs;
    else if (!apply_result(setup, result, trial, error))
        return false;
    describe(change, setup, "added", trial, true);
    return true;
}

static bool edit_epochs(const Setup *setup, const TypedResult *result, Trial *trial, Error *error) {
    int count = result->typed.curve_count, last = result->epoch - 1 + count;
    if (count && result->epoch < 1)
        return fail_usage(error, "say which epoch the first value is for");
    if (count && last > trial->epochs_run)
        return fail(error, "trial %d has run %d epochs", trial->id, trial->epochs_run) ||
               advise(error, REMEDY_TELL, "to give it more", "%d VALUE", trial->id);
    if (set_epochs(&result->typed, result->epoch, trial))
        return true;
    if (result->entry->failed)
        trial->status = TRIAL_FAILED;
    else if (trial->status == TRIAL_DIVERGED && last == trial->epochs_run)
        trial_pause(setup, trial);
    return true;
}

static bool apply_edit(Change *change, const Setup *setup, TypedResult *result, Error *error) {
    Trial *trial = change_trial(change, result->trial, error);
    if (!trial || !lease_check_idle(change_session(change), trial->id, error))
        return false;
    if (result->epoch && !setup->epochs)
        return fail_usage(error, "this study has no epochs");
    if (!has_result(result) && !result->typed.setting_count)
        return fail_usage(error, "give the values or settings that trial %d should have",
                          trial->id);
    Summary before = trial_phrase(setup, trial);
    if (!apply_settings(&setup->space, &result->typed, trial, error) ||
        (has_result(result) &&
         !(setup->epochs ? edit_epochs : apply_values)(setup, result, trial, error)))
        return false;
    if (result->typed.setting_count)
        describe(change, setup, "edited", trial, true);
    else if (result->typed.curve_count)
        change_describe(change, "edited trial %d from epoch %d", trial->id, result->epoch);
    else
        change_describe(change, "edited trial %d: %s, was %s", trial->id,
                        trial_phrase(setup, trial).text, before.text);
    return true;
}

static bool decide_typed(Change *change, const Study *study, void *context, Error *error) {
    TypedResult *result = context;
    const Setup *setup = &study->setup;
    Words settings = result->entry->settings;
    for (int i = 0; i < settings.count; i++)
        if (!strchr(settings.items[i], '='))
            return fail_usage(error, "'%.100s' is not NAME=VALUE", settings.items[i]);
    return entry_sort(setup, result->entry->values, &result->typed, error) &&
           entry_sort(setup, settings, &result->typed, error) &&
           result->apply(change, setup, result, error);
}

static bool save_typed(Session *session, ActionKind kind, TypedResult *result, Error *error) {
    bool ok = session_change(session, kind, decide_typed, result, error);
    free(result->typed.curve);
    return ok;
}

bool action_tell(Session *session, int trial, const Entry *entry, Error *error) {
    return save_typed(session, ACTION_TELL,
                      &(TypedResult){.apply = apply_tell, .entry = entry, .trial = trial}, error);
}

bool action_add(Session *session, Words words, bool failed, int *id, Error *error) {
    TypedResult result = {.apply = apply_add, .entry = &(Entry){.values = words, .failed = failed}};
    bool ok = save_typed(session, ACTION_ADD, &result, error);
    if (ok && id)
        *id = result.trial;
    return ok;
}

bool action_edit(Session *session, int trial, const Entry *entry, int epoch, Error *error) {
    TypedResult result = {.apply = apply_edit, .entry = entry, .trial = trial, .epoch = epoch};
    return save_typed(session, ACTION_EDIT, &result, error);
}

static bool decide_measure(Change *change, const Study *study, void *context, Error *error) {
    Trial *trial = change_trial(change, *(const int *)context, error);
    if (!trial || !trial_measure(change, trial, error))
        return false;
    describe(change, &study->setup, "measured", trial, false);
    return true;
}

bool action_measure(Session *session, int trial, Error *error) {
    return session_change(session, ACTION_TELL, decide_measure, &trial, error);
}
