#include "ui/tui/words.h"

#include "core/simulation/replay.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

void phrase_add(Phrase *phrase, const char *format, ...) {
    size_t used = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, format, arguments);
    va_end(arguments);
}

Phrase goal_phrase(const Setup *setup) {
    Phrase phrase = {0};
    for (int i = 0; i < setup_objectives(setup); i++) {
        const Outcome *outcome = &setup->outcomes[i];
        phrase_add(&phrase, "%s", i ? ", " : "");
        if (outcome->goal == GOAL_TARGET)
            phrase_add(&phrase, "%s → %s", outcome->name, number_exact(outcome->target).text);
        else
            phrase_add(&phrase, "%s %s", outcome->goal == GOAL_MAXIMIZE ? "maximize" : "minimize",
                       outcome->name);
    }
    return phrase;
}

Phrase count_phrase(const Study *study) {
    Phrase phrase = {0};
    if (study->setup.epochs) {
        int spent = study_epochs_spent(study);
        phrase_add(&phrase, "%d run%s, %d epoch%s", study->count, study->count == 1 ? "" : "s",
                   spent, spent == 1 ? "" : "s");
        return phrase;
    }
    phrase_add(&phrase, "%d done", study_count(study, TRIAL_DONE));
    for (TrialStatus status = 0; status < TRIAL_STATUS_COUNT; status++) {
        int count = study_count(study, status);
        if (count && status != TRIAL_DONE && status != TRIAL_DROPPED)
            phrase_add(&phrase, ", %d %s", count, trial_status_name(status));
    }
    return phrase;
}

Phrase stint_phrase(int from_epoch, int to_epoch, bool named) {
    Phrase phrase = {0};
    bool several = to_epoch > from_epoch + 1;
    phrase_add(&phrase, "%s%d", !named ? "" : several ? "epochs " : "epoch ", from_epoch + 1);
    if (several)
        phrase_add(&phrase, "–%d", to_epoch);
    return phrase;
}

const char *reason_text(const char *reason) {
    return reason ? reason : "Your own choice.";
}

Phrase age_phrase(int64_t then) {
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
    double seconds = (double)time(NULL) - (double)then;
    Phrase phrase = {0};
    if (seconds < MINUTE)
        phrase_add(&phrase, "just now");
    else if (seconds < HOUR)
        phrase_add(&phrase, "%.0f min ago", floor(seconds / MINUTE));
    else if (seconds < 2 * DAY)
        phrase_add(&phrase, "%.0f h ago", floor(seconds / HOUR));
    else
        phrase_add(&phrase, "%.0f days ago", floor(seconds / DAY));
    return phrase;
}

Numeral value_numeral(double value) {
    enum { TYPED_DIGITS = 11, SHOWN_DIGITS = 5 };
    if (isnan(value))
        return (Numeral){""};
    return round_digits(value, TYPED_DIGITS) == value ? number_exact(value)
                                                      : number_rounded(value, SHOWN_DIGITS);
}

const char *budget_unit(const Study *study) {
    return study->setup.epochs ? "epochs" : "evaluations";
}

Numeral duration_numeral(double seconds) {
    Numeral text;
    int whole = (int)seconds;
    if (whole < 3600)
        snprintf(text.text, sizeof text.text, "%d:%02d", whole / 60, whole % 60);
    else
        snprintf(text.text, sizeof text.text, "%d:%02d:%02d", whole / 3600, whole / 60 % 60,
                 whole % 60);
    return text;
}

Ink status_ink(TrialStatus status) {
    static const Ink INKS[TRIAL_STATUS_COUNT] = {
        [TRIAL_PENDING] = INK_WARN,  [TRIAL_DONE] = INK_GOOD,   [TRIAL_FAILED] = INK_BAD,
        [TRIAL_DROPPED] = INK_FAINT, [TRIAL_FROZEN] = INK_BLUE, [TRIAL_DIVERGED] = INK_BAD};
    return INKS[status];
}

Ink acquisition_ink(Acquisition acquisition) {
    static const Ink INKS[ACQUISITION_COUNT] = {
        [ACQUISITION_AUTO] = INK_BRIGHT,    [ACQUISITION_PES] = INK_BLUE,
        [ACQUISITION_MES] = INK_VIOLET,     [ACQUISITION_JES] = INK_ORANGE,
        [ACQUISITION_EI] = INK_GOOD,        [ACQUISITION_RANDOM] = INK_BAD,
        [ACQUISITION_DC_MFPI] = INK_ORANGE, [ACQUISITION_MFPI_RANDOM] = INK_BLUE,
        [ACQUISITION_HALVING] = INK_GOOD,
    };
    return INKS[acquisition];
}

Phrase acquisition_title(Acquisition acquisition) {
    Phrase phrase = {0};
    phrase_add(&phrase, "%s", acquisition_name(acquisition));
    if (acquisition >= ACQUISITION_PES && acquisition <= ACQUISITION_EI)
        for (char *letter = phrase.text; *letter; letter++)
            *letter = (char)toupper(*letter);
    return phrase;
}
