#include "ui/present/prediction_words.h"

#include "core/domain/check.h"
#include "models/support/memory.h"
#include "ui/present/axis.h"

#include <math.h>
#include <stdlib.h>

Phrase chance_phrase(double chance) {
    return chance >= 0.995  ? phrase_of("over 99%%")
           : chance < 0.005 ? phrase_of("under 1%%")
                            : phrase_of("%.0f%%", 100 * chance);
}

Numeral prediction_number(const Prediction *prediction, double value) {
    if (prediction->low == prediction->high)
        return value_numeral(value);
    /* The far side of the range may be a long tail. */
    double half = fmin(prediction->high - prediction->median, prediction->median - prediction->low);
    return number_on_scale(value, half > 0 ? 2 * half : prediction->high - prediction->low);
}

Phrase prediction_phrase(const Outcome *outcome, const Prediction *prediction) {
    if (outcome->formula)
        return phrase_of("%s (computed)", isnan(prediction->median)
                                              ? "undefined"
                                              : result_numeral(outcome, prediction->median).text);
    if (prediction->low == prediction->high)
        return phrase_of("%s", number_exact(prediction->median).text);
    return phrase_of("%s (90%%: %s to %s)", prediction_number(prediction, prediction->median).text,
                     prediction_number(prediction, prediction->low).text,
                     prediction_number(prediction, prediction->high).text);
}

Phrase forecast_phrase(const Outcome *outcome, const Prediction *prediction) {
    return phrase_of("At epoch %d, %s about %s.", prediction->epoch, outcome->name,
                     prediction_phrase(outcome, prediction).text);
}

static void add_value(Sentences *sentences, const Outcome *outcome, const Prediction *prediction) {
    double value = prediction->median;
    if (outcome->formula && isnan(value))
        sentences_add(sentences, "The formula of %s gives no number here.", outcome->name);
    else if (outcome->formula)
        sentences_add(
            sentences, "Computed %s %s%s.", outcome->name, result_numeral(outcome, value).text,
            value < outcome->low || value > outcome->high ? ", which misses its bound" : "");
    else if (prediction->epoch)
        sentences_add(sentences, "%s", forecast_phrase(outcome, prediction).text);
    else if (outcome->has_noise && !outcome->noise)
        sentences_add(sentences, "Predicted %s %s.", outcome->name,
                      prediction_phrase(outcome, prediction).text);
    else
        sentences_add(sentences, "Predicted %s %s (90%%: %s to %s; a single measurement %s to %s).",
                      outcome->name, prediction_number(prediction, value).text,
                      prediction_number(prediction, prediction->low).text,
                      prediction_number(prediction, prediction->high).text,
                      prediction_number(prediction, prediction->measured_low).text,
                      prediction_number(prediction, prediction->measured_high).text);
}

/* What prediction->better is the chance of. */
static Phrase event_words(const Setup *setup, const Outcome *outcome, const double *point,
                          const Prediction *prediction) {
    bool outside =
        trial_outside(setup, &(Trial){.point = (double *)point}) || point_violates(setup, point);
    if (outcome->goal == GOAL_TARGET && outcome->has_range &&
        !outcome_merit(outcome, prediction->best))
        return phrase_of("a result in spec with %s %s", outcome->name,
                         range_phrase(outcome->target, outcome->target_end).text);
    if (outcome->goal == GOAL_BOUND)
        return phrase_of("a result in spec");
    if (isnan(prediction->best))
        return phrase_of("a result that works and is in spec");
    Phrase name = phrase_of(setup_objectives(setup) > 1 ? " %s" : "", outcome->name);
    return phrase_of(outside ? "beating the best%s, from outside today's space,"
                     : !point_in_context(&setup->space, point)
                         ? "beating the best%s, from another context,"
                         : "a new best%s",
                     name.text);
}

Sentences prediction_sentences(const Setup *setup, int index, const double *point,
                               const Prediction *prediction) {
    const Outcome *outcome = &setup->outcomes[index];
    Sentences sentences = {0};
    add_value(&sentences, outcome, prediction);
    if (!isnan(prediction->better) && !outcome_is_tracked(outcome) &&
        !(outcome->formula && outcome->goal == GOAL_BOUND))
        sentences_add(&sentences, "The chance of %s is %s.",
                      event_words(setup, outcome, point, prediction).text,
                      chance_phrase(prediction->better).text);
    return sentences;
}

Phrase risk_phrase(const Prediction *prediction) {
    if (!(prediction->success < 0.95))
        return (Phrase){0};
    return phrase_of("The chance that it neither fails nor breaks an outcome's bound is %s.",
                     chance_phrase(prediction->success).text);
}
