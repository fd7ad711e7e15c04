#include "sessions/actions/results.h"

#include "core/study/problems.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void trial_finish(const Setup *setup, Trial *trial, const double *values) {
    bool done = values;
    for (int i = 0; done && i < setup->outcome_count; i++)
        done = isfinite(values[i]);
    for (int i = 0; i < setup->outcome_count; i++)
        trial->values[i] = done ? values[i] : NAN;
    trial->status = done ? TRIAL_DONE : TRIAL_FAILED;
}

void trial_note_values(const Setup *setup, Trial *trial, const double *values) {
    for (int i = 0; i < setup->outcome_count; i++) {
        if (!isfinite(values[i]))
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
        for (int i = 0; i < setup->outcome_count; i++)
            say(&phrase, "%s%s=%s", i ? " " : "", setup->outcomes[i].name,
                numeral_of(setup, trial->values[i]).text);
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
