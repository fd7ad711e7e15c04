#include "ui/present/specification.h"

#include "core/domain/results.h"
#include "ui/present/axis.h"

#include <math.h>
#include <stdlib.h>

bool has_specification(const Outcome *outcome) {
    Axis wanted = axis_of_wanted(outcome);
    return isfinite(wanted.low) || isfinite(wanted.high);
}

double specification_shortfall(const Outcome *outcome, double value) {
    Axis wanted = axis_of_wanted(outcome);
    return fmax(0, fmax(wanted.low - value, value - wanted.high));
}

bool meets_specification(const Outcome *outcome, double value) {
    return !isnan(value) && !specification_shortfall(outcome, value);
}

Numeral summary_numeral(const Outcome *outcome, double value) {
    Numeral rounded = number_rounded(value, 5);
    return meets_specification(outcome, strtod(rounded.text, NULL)) ==
                   meets_specification(outcome, value)
               ? rounded
               : result_numeral(outcome, value);
}

Phrase specification_phrase(const Outcome *outcome) {
    Axis wanted = axis_of_wanted(outcome);
    Phrase phrase = {0}, range = range_phrase(wanted.low, wanted.high);
    if (outcome->goal == GOAL_MAXIMIZE || outcome->goal == GOAL_MINIMIZE)
        phrase = phrase_of("as %s as possible", outcome->goal == GOAL_MAXIMIZE ? "high" : "low");
    else if (outcome->goal == GOAL_TARGET && !outcome->has_range)
        phrase = phrase_of("as near to %s as possible", number_exact(outcome->target).text);
    phrase_join(&phrase, range.text);
    return *phrase.text ? phrase : phrase_of("none; only tracked");
}

OutcomeTally outcome_tally(const Study *study, int outcome) {
    OutcomeTally tally = {.least = INFINITY, .most = -INFINITY};
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        double value = trial->excluded ? NAN : trial_result(&study->setup, trial, outcome, NULL);
        tally.least = fmin(tally.least, value);
        tally.most = fmax(tally.most, value);
        tally.results += !isnan(value);
        tally.met += meets_specification(&study->setup.outcomes[outcome], value);
    }
    return tally;
}
