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
    bool queue;
    bool replaces; /* values that the trial has already */
    Typed typed;
};

static bool has_result(const TypedResult *result) {
    return result->entry->failed || result->typed.value_count || result->typed.curve_count;
}

static void apply_labels(const Typed *typed, Trial *trial) {
    for (int i = 0; i < typed->label_count; i++)
        trial_set_label(trial, typed->labels[i].name, typed->labels[i].text);
}

static bool apply_settings(const Space *space, const Typed *typed, Trial *trial, Error *error) {
    apply_labels(typed, trial);
    if (!typed->setting_count)
        return true;
    double point[MAX_PARAMS];
    memcpy(point, trial->point, space->count * sizeof *point);
    if (!entry_point(space, typed, point, error))
        return false;
    trial_move(space, trial, point);
    return true;
}

static bool refuse_second(const Outcome *outcome, const Trial *trial, double old, const char *text,
                          Error *error) {
    return fail(error, "trial %d has %s=%s already", trial->id, outcome->name,
                number_exact(old).text) ||
           advise(error, REMEDY_EDIT, "to correct it", "%d %s=%s", trial->id, outcome->name, text);
}

/* Outcomes that are not typed stay as they are. A dash is a value that is still awaited. */
static bool apply_values(const Setup *setup, const TypedResult *result, Trial *trial,
                         Error *error) {
    if (result->entry->failed && result->typed.value_count)
        return fail_usage(error, "a trial has values or has failed, not both; one measurement "
                                 "that went wrong is NAME=failed");
    double values[MAX_OUTCOMES];
    trial_results(setup, trial, values);
    bool any = false;
    for (int i = 0; i < setup->outcome_count; i++) {
        const Outcome *outcome = &setup->outcomes[i];
        const char *text = result->typed.values[i];
        bool dash = text && !strcmp(text, "-") && (result->replaces || setup->outcome_count > 1);
        if (text && !dash && (*text || !result->replaces)) {
            double value;
            if (!entry_value(text, &value, error) || !outcome_check_value(outcome, value, error))
                return false;
            if (isfinite(values[i]) && !result->replaces)
                return refuse_second(outcome, trial, values[i], text, error);
            values[i] = isfinite(value) ? value : INFINITY;
        } else if (text && result->replaces) {
            values[i] = NAN;
        }
        any = any || (!isnan(values[i]) && !outcome_is_computed(outcome));
    }
    trial_finish(setup, trial, result->entry->failed ? NULL : values);
    if (!any && !result->entry->failed)
        trial->status = TRIAL_PENDING;
    return true;
}

static bool check_curve(const Outcome *outcome, const double *values, int count, Error *error) {
    for (int i = 0; i < count; i++)
        if (!outcome_check_value(outcome, values[i], error))
            return false;
    return true;
}

/* The values start at the epoch that an edit names, or else end at the last one that was run. */
static bool set_other_curve(const Setup *setup, const TypedResult *result, int outcome,
                            Trial *trial, Error *error) {
    const char *name = setup->outcomes[outcome].name;
    const double *values = result->typed.other_curves[outcome];
    int count = result->typed.other_counts[outcome], told = result->typed.curve_count;
    int first = result->epoch ? result->epoch : trial->epochs_run - count + 1;
    if (told && count != told && count != 1)
        return fail_usage(error,
                          "%s has %d values for %d epoch%s; give one for each, with - where there "
                          "is none, or only the last",
                          name, count, told, plural(told));
    if (first < 1 || first + count - 1 > trial->epochs_run)
        return fail_usage(error,
                          "%s has more values than trial %d has epochs; give them with those of %s",
                          name, trial->id, setup->outcomes[0].name);
    for (int i = 0; i < count; i++) {
        OutcomeCurve curve = trial_curve(trial, outcome);
        int at = first_not_below(curve.points, curve.count, sizeof(CurvePoint), first + i);
        bool known = at < curve.count && curve.points[at].epoch == first + i;
        if (known && !result->replaces && !isnan(values[i]))
            return fail(error, "trial %d has %s at epoch %d already", trial->id, name, first + i) ||
                   advise(error, REMEDY_EDIT, "to correct it", "%d %s=VALUE", trial->id, name);
        if (result->replaces || !known)
            trial_set_curve_value(trial, outcome, first + i, values[i]);
    }
    return check_curve(&setup->outcomes[outcome], values, count, error);
}

static bool apply_other_curves(const Setup *setup, const TypedResult *result, Trial *trial,
                               Error *error) {
    for (int i = 1; i < setup->outcome_count; i++) {
        if (result->typed.other_counts[i] && !set_other_curve(setup, result, i, trial, error))
            return false;
        /* An edit may have made it diverge earlier. */
        OutcomeCurve *curve = trial->other_curves ? &trial->other_curves[i] : &(OutcomeCurve){0};
        while (curve->count && curve->points[curve->count - 1].epoch > trial->epochs_run)
            curve->count--;
    }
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
    else if (count && (trial->status != TRIAL_PENDING || trial->epochs_run >= trial->to_epoch))
        trial_pause(setup, trial);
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
    else if (trial->status == TRIAL_DIVERGED && count && last == trial->epochs_run)
        trial_pause(setup, trial);
    return true;
}

static bool apply_result(const Setup *setup, const TypedResult *result, Trial *trial,
                         Error *error) {
    if (!setup->epochs)
        return apply_values(setup, result, trial, error);
    return check_curve(setup->outcomes, result->typed.curve, result->typed.curve_count, error) &&
           (result->replaces ? edit_epochs : apply_epochs)(setup, result, trial, error) &&
           apply_other_curves(setup, result, trial, error);
}

static void describe(Change *change, const Setup *setup, const char *verb, const Trial *trial,
                     bool with_settings, const Typed *typed) {
    char *with = with_settings ? point_write(&setup->space, trial->point) : duplicate_text("");
    for (int i = 0; i < typed->label_count; i++) {
        char *longer = format_text("%s%s%s=%s", with, *with ? " " : "", typed->labels[i].name,
                                   typed->labels[i].text);
        free(with);
        with = longer;
    }
    change_describe(change, "%s trial %d: %s%s%s", verb, trial->id, trial_phrase(setup, trial).text,
                    *with ? ", with " : "", with);
    free(with);
}

/* Labels and context can be told by themselves; other settings come with a result. */
static bool has_observations(const Setup *setup, const Typed *typed) {
    bool any = typed->label_count;
    for (int i = 0; i < setup->space.count; i++)
        any = any || (typed->settings[i] && setup->space.params[i].context);
    return any;
}

static bool can_be_told(const Setup *setup, const TypedResult *result, const Trial *trial) {
    if (trial->status == TRIAL_PENDING || trial->status == TRIAL_FROZEN)
        return true;
    if (result->entry->failed || result->typed.curve_count)
        return false;
    if (setup->epochs || !result->typed.value_count)
        return result->typed.value_count || has_observations(setup, &result->typed);
    return setup->outcome_count > 1 && trial_takes_values(setup, trial);
}

static bool apply_tell(Change *change, const Setup *setup, TypedResult *result, Error *error) {
    Trial *trial = change_trial(change, result->trial, error);
    const Entry *entry = result->entry;
    if (!trial || (!entry->run && !lease_check_idle(change_session(change), trial->id, error)))
        return false;
    if (!can_be_told(setup, result, trial))
        return fail(error, "trial %d is not pending (%s)", trial->id,
                    trial_phrase(setup, trial).text) ||
               (!setup->epochs &&
                advise(error, REMEDY_EDIT, "to correct it", "%d VALUE", trial->id));
    if (!has_result(result) && !has_observations(setup, &result->typed))
        return fail_usage(error, "give a value for %s, or say that trial %d failed",
                          setup->outcomes[first_measured(setup)].name, trial->id);
    if (entry->whole_run && trial->status == TRIAL_PENDING)
        trial->to_epoch = setup->epochs;
    if (!apply_settings(&setup->space, &result->typed, trial, error) ||
        (has_result(result) && !apply_result(setup, result, trial, error)))
        return false;
    change_by_run(change, entry->run);
    if (entry->run && trial->status != TRIAL_PENDING)
        lease_let_go(change_session(change), entry->run, trial->id);
    if (entry->note)
        trial_add_note(trial, entry->note);
    trial->seconds += entry->seconds;
    describe(change, setup, "told", trial, result->typed.setting_count, &result->typed);
    return true;
}

static bool apply_add(Change *change, const Setup *setup, TypedResult *result, Error *error) {
    double point[MAX_PARAMS];
    for (int i = 0; i < setup->space.count; i++)
        point[i] = NAN;
    if (!entry_point(&setup->space, &result->typed, point, error))
        return false;
    if (result->queue && has_result(result))
        return fail_usage(error, "a queued trial is still to be run, so it takes no result");
    Trial *trial = change_add(change, point);
    trial->queued = result->queue;
    result->trial = trial->id;
    apply_labels(&result->typed, trial);
    if (!has_result(result))
        trial->to_epoch = setup->epochs;
    else if (!apply_result(setup, result, trial, error))
        return false;
    describe(change, setup, result->queue ? "queued" : "added", trial, true, &result->typed);
    return true;
}

static bool apply_edit(Change *change, const Setup *setup, TypedResult *result, Error *error) {
    Trial *trial = change_trial(change, result->trial, error);
    if (!trial || !lease_check_idle(change_session(change), trial->id, error))
        return false;
    if (result->epoch && !setup->epochs)
        return fail_usage(error, "this study has no epochs");
    if (!has_result(result) && !result->typed.setting_count && !result->typed.label_count)
        return fail_usage(error, "give the values or settings that trial %d should have",
                          trial->id);
    Summary before = trial_phrase(setup, trial);
    if (!apply_settings(&setup->space, &result->typed, trial, error) ||
        (has_result(result) && !apply_result(setup, result, trial, error)))
        return false;
    if (result->typed.setting_count || result->typed.label_count)
        describe(change, setup, "edited", trial, result->typed.setting_count, &result->typed);
    else if (result->typed.curve_count)
        change_describe(change, "edited trial %d from epoch %d", trial->id, result->epoch);
    else
        change_describe(change, "edited trial %d: %s, was %s", trial->id,
                        trial_phrase(setup, trial).text, before.text);
    return true;
}

static bool decide_typed(Change *change, const Study *study, void *context, Error *error) {
    (void)study;
    TypedResult *result = context;
    Words settings = result->entry->settings;
    const Setup *setup = change_add_levels(change, result->entry->values, error)
                             ? change_add_levels(change, settings, error)
                             : NULL;
    if (!setup)
        return false;
    for (int i = 0; i < settings.count; i++)
        if (!strchr(settings.items[i], '='))
            return fail_usage(error, "'%.100s' is not NAME=VALUE", settings.items[i]);
    return entry_sort(setup, result->entry->values, &result->typed, error) &&
           entry_sort(setup, settings, &result->typed, error) &&
           result->apply(change, setup, result, error);
}

static bool save_typed(Session *session, ActionKind kind, TypedResult *result, Error *error) {
    bool ok = session_change(session, kind, decide_typed, result, error);
    typed_free(&result->typed);
    return ok;
}

bool action_tell(Session *session, int trial, const Entry *entry, Error *error) {
    return save_typed(session, ACTION_TELL,
                      &(TypedResult){.apply = apply_tell, .entry = entry, .trial = trial}, error);
}

static bool add(Session *session, const Entry *entry, bool queue, int *id, Error *error) {
    TypedResult result = {.apply = apply_add, .entry = entry, .queue = queue};
    bool ok = save_typed(session, ACTION_ADD, &result, error);
    if (ok && id)
        *id = result.trial;
    return ok;
}

bool action_add(Session *session, Words words, bool failed, int *id, Error *error) {
    return add(session, &(Entry){.values = words, .failed = failed}, false, id, error);
}

bool action_add_queued(Session *session, Words words, int *id, Error *error) {
    return add(session, &(Entry){.values = words}, true, id, error);
}

bool action_edit(Session *session, int trial, const Entry *entry, int epoch, Error *error) {
    TypedResult result = {
        .apply = apply_edit, .entry = entry, .trial = trial, .epoch = epoch, .replaces = true};
    return save_typed(session, ACTION_EDIT, &result, error);
}

static bool decide_measure(Change *change, const Study *study, void *context, Error *error) {
    Trial *trial = change_trial(change, *(const int *)context, error);
    if (!trial || !trial_measure(change, trial, error))
        return false;
    describe(change, &study->setup, "measured", trial, false, &(Typed){0});
    return true;
}

bool action_measure(Session *session, int trial, Error *error) {
    return session_change(session, ACTION_TELL, decide_measure, &trial, error);
}
