#include "sessions/actions/results.h"

#include "core/study/problems.h"
#include "core/thaw/stopping.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void trial_finish(const Setup *setup, Trial *trial, const double *values) {
    int measured = 0, known = 0, failed = 0, failed_objectives = 0;
    for (int i = 0; values && i < setup->outcome_count; i++) {
        if (outcome_is_computed(&setup->outcomes[i]))
            continue;
        measured++;
        known += isfinite(values[i]);
        failed += isinf(values[i]) != 0;
        failed_objectives += isinf(values[i]) && outcome_is_objective(&setup->outcomes[i]);
    }
    bool wholly = !known && (!failed || failed == measured);
    for (int i = 0; i < setup->outcome_count; i++) {
        double value = wholly || outcome_is_computed(&setup->outcomes[i]) ? NAN : values[i];
        trial->values[i] = isinf(value) ? NAN : value;
        trial->states[i] = isinf(value) ? VALUE_FAILED : VALUE_PLAIN;
    }
    trial->status = known ? TRIAL_DONE : wholly || failed_objectives ? TRIAL_FAILED : TRIAL_PENDING;
}

bool trial_takes_values(const Setup *setup, const Trial *trial) {
    bool partly = false;
    for (int i = 0; i < setup->outcome_count; i++)
        partly = partly || trial->states[i] == VALUE_FAILED;
    return trial->status == TRIAL_PENDING || trial->status == TRIAL_DONE ||
           (trial->status == TRIAL_FAILED && partly);
}

void trial_results(const Setup *setup, const Trial *trial, double *values) {
    for (int i = 0; i < setup->outcome_count; i++)
        values[i] = trial->states[i] == VALUE_FAILED ? INFINITY : trial->values[i];
}

void trial_add_note(Trial *trial, const char *text) {
    char *before = trial->note;
    trial->note = format_text("%s%s%s", before ?: "", before ? "; " : "", text);
    free(before);
}

void trial_note_values(const Setup *setup, Trial *trial, const double *values) {
    for (int i = 0; i < setup->outcome_count; i++) {
        if (!isfinite(values[i]) || setup->outcomes[i].formula)
            continue;
        char *before = trial->note;
        trial->note = format_text("%s%s%s was %s", before ? before : "", before ? "; " : "",
                                  setup->outcomes[i].name, number_exact(values[i]).text);
        free(before);
    }
}

void trial_pause(const Setup *setup, Trial *trial) {
    trial->status = trial->epochs_run == setup->epochs ? TRIAL_DONE : TRIAL_FROZEN;
}

bool trial_measure(Change *change, Trial *trial, Error *error) {
    const Setup *setup = &session_study(change_session(change))->setup;
    if (setup->epochs ? !change_demo(change) : !setup->problem)
        return fail(error, "this study has no built-in objective, so its results must be told");
    if (trial->status != TRIAL_PENDING)
        return fail(error, "trial %d is not pending", trial->id);
    if (setup->epochs)
        replay_train(setup, trial, curve_demo_source(change_demo(change)));
    else
        trial_finish(setup, trial, (double[MAX_OUTCOMES]){problem_measure(setup, trial)});
    return true;
}

const Setup *change_add_levels(Change *change, Words words, Error *error) {
    const Setup *setup = change_working_setup(change);
    if (!entry_has_new_levels(&setup->space, words))
        return setup;
    Setup *wider = change_setup(change);
    return entry_add_levels(session_study(change_session(change)), &wider->space, words, error)
               ? wider
               : NULL;
}

__attribute__((format(printf, 2, 3))) static void say(Summary *phrase, const char *format, ...) {
    size_t used = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, format, arguments);
    va_end(arguments);
}

/* What was typed or reported is repeated exactly; what cairn computed itself need not be. */
static Numeral numeral_of(const Setup *setup, double value) {
    return setup->problem ? number_rounded(value, 6) : number_exact(value);
}

static void say_values(Summary *phrase, const Setup *setup, const Trial *trial) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (!setup->outcomes[i].formula &&
            (!isnan(trial->values[i]) || trial->states[i] == VALUE_FAILED))
            say(phrase, "%s%s=%s", *phrase->text ? " " : "", setup->outcomes[i].name,
                isnan(trial->values[i]) ? "failed" : numeral_of(setup, trial->values[i]).text);
    for (int i = 0, awaited = 0; i < setup->outcome_count; i++)
        if (trial_awaits(setup, trial, i))
            say(phrase, "%s%s", awaited++ ? ", " : "; awaiting ", setup->outcomes[i].name);
}

Summary trial_phrase(const Setup *setup, const Trial *trial) {
    Summary phrase = {""};
    if (trial->curve_count) {
        CurvePoint last = trial->curve[trial->curve_count - 1];
        say(&phrase, "%s=%s at epoch %d, ", setup->outcomes[0].name,
            numeral_of(setup, last.value).text, last.epoch);
    }
    for (int i = 1; setup->epochs && i < setup->outcome_count; i++) {
        OutcomeCurve curve = trial_curve(trial, i);
        if (curve.count && !outcome_is_computed(&setup->outcomes[i]))
            say(&phrase, "%s=%s, ", setup->outcomes[i].name,
                numeral_of(setup, curve.points[curve.count - 1].value).text);
    }
    if (!setup->epochs)
        say_values(&phrase, setup, trial);
    if (setup->epochs || trial->status != TRIAL_DONE)
        say(&phrase, "%s%s", !setup->epochs && *phrase.text ? "; " : "",
            trial_status_name(trial->status));
    if (setup->epochs && trial->status == TRIAL_PENDING)
        say(&phrase, " until epoch %d", trial->to_epoch);
    return phrase;
}

Summary trials_phrase(const int *ids, int count) {
    Summary phrase = {""};
    bool unbroken = count > 2;
    for (int i = 1; i < count; i++)
        unbroken = unbroken && ids[i] == ids[i - 1] + 1;
    say(&phrase, count == 1 ? "trial" : "trials");
    if (unbroken)
        say(&phrase, " %d to %d", ids[0], ids[count - 1]);
    for (int i = 0; !unbroken && i < count; i++)
        say(&phrase, "%s %d", i ? "," : "", ids[i]);
    return phrase;
}

int first_measured(const Setup *setup) {
    int outcome = 0;
    while (outcome + 1 < setup->outcome_count && outcome_is_computed(&setup->outcomes[outcome]))
        outcome++;
    return outcome;
}

char *trial_reason_to_stop(const Study *study, const Request *request, int trial,
                           int granted_epochs) {
    const Trial *run = study_find(study, trial);
    if (!run || run->epochs_run < granted_epochs)
        return NULL;
    return thaw_reason_to_stop(study, request, trial);
}
