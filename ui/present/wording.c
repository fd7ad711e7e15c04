#include "ui/present/wording.h"

#include "core/domain/results.h"
#include "ui/present/advice.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

Phrase phrase_of(const char *format, ...) {
    Phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

void phrase_add(Phrase *phrase, const char *format, ...) {
    size_t used = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + used, sizeof phrase->text - used, format, arguments);
    va_end(arguments);
}

void phrase_join(Phrase *phrase, const char *text) {
    if (*text)
        phrase_add(phrase, "%s%s", *phrase->text ? "; " : "", text);
}

static Phrase aim_phrase(const Outcome *outcome) {
    if (outcome->goal == GOAL_TARGET)
        return phrase_of("target %s=%s", outcome->name, number_exact(outcome->target).text);
    static const char *const VERBS[] = {
        [GOAL_MAXIMIZE] = "maximize", [GOAL_MINIMIZE] = "minimize", [GOAL_BOUND] = "measure"};
    return phrase_of("%s %s", VERBS[outcome->goal], outcome->name);
}

Phrase outcome_phrase(const Outcome *outcome) {
    Phrase phrase = aim_phrase(outcome);
    if (isfinite(outcome->low))
        phrase_add(&phrase, ", at least %s", number_exact(outcome->low).text);
    if (isfinite(outcome->high))
        phrase_add(&phrase, ", at most %s", number_exact(outcome->high).text);
    return phrase;
}

Phrase goal_phrase(const Setup *setup) {
    Phrase phrase = {0};
    for (int i = 0; i < setup_objectives(setup); i++)
        phrase_add(&phrase, "%s%s", i ? ", " : "", aim_phrase(&setup->outcomes[i]).text);
    return phrase;
}

Phrase statuses_phrase(const Study *study) {
    Phrase phrase = phrase_of("%d trial%s", study->count, plural(study->count));
    for (int status = 0, listed = 0; status < TRIAL_STATUS_COUNT; status++)
        if (study_count(study, status))
            phrase_add(&phrase, "%s %d %s", listed++ ? "," : ":", study_count(study, status),
                       trial_status_name(status));
    return phrase;
}

Phrase count_phrase(const Study *study) {
    if (study->setup.epochs) {
        int spent = study_epochs_spent(study);
        return phrase_of("%d run%s, %d epoch%s", study->count, plural(study->count), spent,
                         plural(spent));
    }
    Phrase phrase = phrase_of("%d done", study_count(study, TRIAL_DONE));
    for (TrialStatus status = 0; status < TRIAL_STATUS_COUNT; status++) {
        int count = study_count(study, status);
        if (count && status != TRIAL_DONE && status != TRIAL_DROPPED)
            phrase_add(&phrase, ", %d %s", count, trial_status_name(status));
    }
    return phrase;
}

Phrase better_outside_phrase(const Study *study, int outcome) {
    const Trial *trial =
        outcome < setup_objectives(&study->setup) ? study_best_outside(study, outcome) : NULL;
    if (!trial)
        return (Phrase){0};
    return phrase_of("%s in trial %d",
                     value_numeral(trial_result(&study->setup, trial, outcome, NULL)).text,
                     trial->id);
}

const char *no_best_text(const Study *study) {
    if (study_best_outside(study, 0))
        return "no result in spec lies in today's space";
    for (int i = 0; i < study->count; i++)
        if (!isnan(trial_result(&study->setup, &study->trials[i], 0, NULL)))
            return "every result is excluded or misses a bound";
    return "no results yet";
}

Phrase error_phrase(const Error *error) {
    char *text = advice_text(error, &(Audience){0});
    Phrase phrase = phrase_of("%s", text);
    free(text);
    return phrase;
}

Phrase stint_phrase(int from_epoch, int to_epoch, bool named) {
    if (to_epoch > from_epoch + 1)
        return phrase_of("%s%d–%d", named ? "epochs " : "", from_epoch + 1, to_epoch);
    return phrase_of("%s%d", named ? "epoch " : "", from_epoch + 1);
}

const char *reason_text(const char *reason) {
    return reason ? reason : "Your own choice.";
}

Phrase age_phrase(int64_t then) {
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
    double seconds = (double)time(NULL) - (double)then;
    return seconds < MINUTE    ? phrase_of("just now")
           : seconds < HOUR    ? phrase_of("%.0f min ago", floor(seconds / MINUTE))
           : seconds < 2 * DAY ? phrase_of("%.0f h ago", floor(seconds / HOUR))
                               : phrase_of("%.0f days ago", floor(seconds / DAY));
}

Numeral value_numeral(double value) {
    enum { TYPED_DIGITS = 11, SHOWN_DIGITS = 5 };
    if (isnan(value))
        return (Numeral){""};
    return round_digits(value, TYPED_DIGITS) == value ? number_exact(value)
                                                      : number_rounded(value, SHOWN_DIGITS);
}

const char *setting_text(const Param *param, double value, int digits, Numeral *numeral) {
    bool continuous = param->kind == PARAM_RANGE && !param->step;
    return param_write(param, continuous ? round_digits(value, digits) : value, numeral);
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

Phrase acquisition_title(Acquisition acquisition) {
    Phrase phrase = phrase_of("%s", acquisition_name(acquisition));
    if (acquisition_scores(acquisition))
        for (char *letter = phrase.text; *letter; letter++)
            *letter = (char)toupper(*letter);
    return phrase;
}
