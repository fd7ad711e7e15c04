#include "sessions/actions/results.h"

#include "core/study/problems.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void trial_finish(const Setup *setup, Trial *trial, const double *values) {
    bool done = false;
    for (int i = 0; values && i < setup->outcome_count; i++)
        done = done || (isfinite(values[i]) && !setup->outcomes[i].formula);
    for (int i = 0; i < setup->outcome_count; i++) {
        double value = done && !setup->outcomes[i].formula ? values[i] : NAN;
        trial->values[i] = isinf(value) ? NAN : value;
        trial->states[i] = isinf(value) ? VALUE_FAILED : VALUE_PLAIN;
    }
    trial->status = done ? TRIAL_DONE : TRIAL_FAILED;
}

void trial_results(const Setup *setup, const Trial *trial, double *values) {
    for (int i = 0; i < setup->outcome_count; i++)
        values[i] = trial->states[i] == VALUE_FAILED ? INFINITY : trial->values[i];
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
        if (!setup->outcomes[i].formula && !trial_awaits(setup, trial, i))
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
    if (setup->epochs || trial->status != TRIAL_DONE)
        say(&phrase, "%s", trial_status_name(trial->status));
    else
        say_values(&phrase, setup, trial);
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
