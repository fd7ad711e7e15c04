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
        return phrase_of(outcome->has_range ? "target %s=%s..%s" : "target %s=%s", outcome->name,
                         number_exact(outcome->target).text,
                         number_exact(outcome->target_end).text);
    static const char *const VERBS[] = {
        [GOAL_MAXIMIZE] = "maximize", [GOAL_MINIMIZE] = "minimize", [GOAL_BOUND] = "measure"};
    return phrase_of("%s %s",
                     outcome_is_tracked(outcome)                       ? "track"
                     : outcome->formula && outcome->goal == GOAL_BOUND ? "keep"
                                                                       : VERBS[outcome->goal],
                     outcome->name);
}

Phrase range_phrase(double low, double high) {
    if (isfinite(low) && isfinite(high))
        return phrase_of("from %s to %s", number_exact(low).text, number_exact(high).text);
    return isfinite(low)    ? phrase_of("at least %s", number_exact(low).text)
           : isfinite(high) ? phrase_of("at most %s", number_exact(high).text)
                            : (Phrase){0};
}

Phrase outcome_phrase(const Outcome *outcome) {
    Phrase phrase = aim_phrase(outcome), bounds = range_phrase(outcome->low, outcome->high);
    phrase_add(&phrase, *bounds.text ? ", %s" : "", bounds.text);
    return phrase;
}

Phrase point_context_phrase(const Space *space, const double *point) {
    Phrase phrase = {0};
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        double value = point ? point[i] : param->now;
        if (param->context && !isnan(value))
            phrase_add(&phrase, "%s%s=%s", *phrase.text ? " " : "", param->name,
                       param_write(param, value, &(Numeral){0}));
    }
    return phrase;
}

Phrase context_phrase(const Space *space) {
    return point_context_phrase(space, NULL);
}

Phrase hunch_phrase(const Space *space, const Hunch *hunch) {
    const Param *param = &space->params[hunch->param];
    return phrase_of(hunch->low < hunch->high ? "%s=%s..%s" : "%s=%s", param->name,
                     param_write(param, hunch->low, &(Numeral){0}),
                     param_write(param, hunch->high, &(Numeral){0}));
}

Phrase trial_awaited_phrase(const Setup *setup, const Trial *trial, bool tracked) {
    Phrase phrase = {0};
    for (int i = 0; i < setup->outcome_count; i++)
        if (result_awaited(setup, trial, i) &&
            (tracked || !outcome_is_tracked(&setup->outcomes[i])))
            phrase_add(&phrase, "%s%s", *phrase.text ? " and " : "", setup->outcomes[i].name);
    return phrase;
}

Phrase outcome_awaited_phrase(const Study *study, int outcome) {
    enum { MOST_STRETCHES = 6 };
    Phrase list = {0};
    int count = 0, listed = 0, stretches = 0;
    for (int first = 0; first < study->count; first++) {
        const Trial *trials = study->trials;
        if (!result_awaited(&study->setup, &trials[first], outcome))
            continue;
        int last = first;
        while (last + 1 < study->count && trials[last + 1].id == trials[last].id + 1 &&
               result_awaited(&study->setup, &trials[last + 1], outcome))
            last++;
        count += last - first + 1;
        if (stretches++ < MOST_STRETCHES) {
            phrase_add(&list, last > first ? "%s%d–%d" : "%s%d", listed ? ", " : "",
                       trials[first].id, trials[last].id);
            listed = count;
        }
        first = last;
    }
    phrase_add(&list, count > listed ? " and %d more" : "", count - listed);
    return count ? phrase_of("trial%s %s", plural(count), list.text) : list;
}

Phrase awaited_phrase(const Study *study) {
    Phrase phrase = {0};
    for (int i = 0; i < study->setup.outcome_count; i++) {
        Phrase trials = outcome_awaited_phrase(study, i);
        if (*trials.text)
            phrase_join(&phrase,
                        phrase_of("%s for %s", study->setup.outcomes[i].name, trials.text).text);
    }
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

static Phrase result_phrase(const Study *study, const Trial *trial, int outcome) {
    if (!trial || outcome >= setup_objectives(&study->setup))
        return (Phrase){0};
    return phrase_of("%s in trial %d",
                     value_numeral(trial_result(&study->setup, trial, outcome, NULL)).text,
                     trial->id);
}

Phrase better_outside_phrase(const Study *study, int outcome) {
    return result_phrase(study, study_best_outside(study, outcome), outcome);
}

Phrase better_awaiting_phrase(const Study *study, int outcome) {
    const Trial *trial = study_best_awaiting(study, outcome);
    Phrase phrase = result_phrase(study, trial, outcome);
    if (*phrase.text)
        phrase_add(&phrase, ", which awaits %s",
                   trial_awaited_phrase(&study->setup, trial, false).text);
    return phrase;
}

const char *no_best_text(const Study *study) {
    const Setup *setup = &study->setup;
    bool any = false, here = false, awaits = false, failed = false;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        bool measured = false, like = point_in_context(&setup->space, trial->point);
        for (int i = 0; i < setup->outcome_count; i++)
            measured |= !isnan(trial_result(setup, trial, i, NULL));
        TrialStanding standing = trial_standing(setup, trial);
        any |= measured;
        here |= measured && like;
        awaits |= like && standing == STANDING_AWAITS;
        failed |= like && measured && !trial->excluded && standing == STANDING_NONE;
    }
    return !any                             ? "no results yet"
           : !here                          ? "no result is from a like context"
           : awaits                         ? "no result in spec has all its values yet"
           : study_best_outside(study, 0)   ? "no result in spec lies in today's space"
           : study_best_elsewhere(study, 0) ? "no result in spec is from a like context"
           : failed ? "every result is excluded, misses a bound or has a failed measurement"
                    : "every result is excluded or misses a bound";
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

Numeral result_numeral(const Outcome *outcome, double value) {
    enum { COMPUTED_DIGITS = 10 };
    return number_exact(outcome->formula ? round_digits(value, COMPUTED_DIGITS) : value);
}

const char *missing_text(const Setup *setup, const Trial *trial, int outcome) {
    return result_awaited(setup, trial, outcome)    ? "awaited"
           : trial->states[outcome] == VALUE_FAILED ? "failed"
                                                    : "";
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
