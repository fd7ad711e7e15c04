#include "core/surrogate/extremes.h"

#include "core/surrogate/warp.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_PENALTY = 999; /* in size */

double observed_value(const Trial *trial, int outcome) {
    return trial->status == TRIAL_DONE && !trial->excluded ? trial->values[outcome] : NAN;
}

double outcome_sign(const Outcome *outcome) {
    bool capped = outcome->goal == GOAL_BOUND && isfinite(outcome->high);
    return outcome->goal == GOAL_MINIMIZE || capped ? -1 : 1;
}

/* 999, 9999 and so on, or a power of ten from 100,000. */
static bool looks_made_up(double size) {
    double power = pow(10, round(log10(size)));
    return size == power - 1 || (power >= 1e5 && fabs(size / power - 1) < 1e-12);
}

/* The least bad of the penalties on the side that `sign` makes the bad one, or NAN. Honest values
 * can lie far apart, as an impurity's do when a side reaction sets in, so a gap is not enough. */
static double find_penalty(const double *values, int count, double sign, double target) {
    bool large = false;
    for (int i = 0; i < count; i++)
        large |= fabs(values[i]) >= LEAST_PENALTY;
    if (!large) /* the usual case, which needs no sorting */
        return NAN;
    double *sorted = sorted_halves(values, count, sign), penalty = NAN;
    for (int i = 1; i < count; i++) {
        double bad = sorted[i - 1], size = 2 * fabs(bad);
        double low = fmin(sorted[i], sign * target / 2);
        double high = fmax(sorted[count - 1], sign * target / 2);
        if (size < LEAST_PENALTY || !lies_apart(bad, low, high) ||
            (bad != sorted[0] && 4 * i > count))
            continue;
        bool repeated = i >= 3 && bad == sorted[i - 3];
        bool absurd = fabs(bad) / 1e6 > fmax(fabs(low), fabs(high));
        if (looks_made_up(size) || (high > low && (repeated || absurd)))
            penalty = 2 * sign * bad;
    }
    free(sorted);
    return penalty;
}

Extremes extremes_find(const Study *study, int outcome) {
    const Outcome *about = &study->setup.outcomes[outcome];
    double *values = allocate(study->count, sizeof *values), sign = outcome_sign(about);
    int count = 0;
    for (int i = 0; i < study->count; i++) {
        values[count] = observed_value(&study->trials[i], outcome);
        count += !isnan(values[count]);
    }
    count = outcome_is_computed(about) ? 0 : count; /* A formula makes no slips. */
    /* However far a value breaks a bound, that is what the bound's model has to learn. */
    Extremes extremes = {.low = NAN, .high = NAN, .suspect = NAN};
    double target = about->goal == GOAL_TARGET ? about->target : NAN;
    if (about->goal == GOAL_MAXIMIZE || about->goal == GOAL_TARGET)
        extremes.low = find_penalty(values, count, 1, target);
    if (about->goal == GOAL_MINIMIZE || about->goal == GOAL_TARGET)
        extremes.high = find_penalty(values, count, -1, target);
    /* A penalty would widen the range that a suspect is judged by. */
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (extremes_flag(&extremes, values[i]) == VALUE_USUAL)
            values[kept++] = values[i];
    if (about->goal != GOAL_TARGET)
        extremes.suspect = find_suspect(values, kept, sign);
    free(values);
    return extremes;
}

ValueFlag extremes_flag(const Extremes *extremes, double value) {
    if (value <= extremes->low || value >= extremes->high)
        return VALUE_PENALTY;
    return value == extremes->suspect ? VALUE_SUSPECT : VALUE_USUAL;
}

void study_flags(const Study *study, ValueFlag *flags) {
    for (int i = 0; i < study->count; i++)
        flags[i] = VALUE_USUAL;
    for (int k = 0; k < study->setup.outcome_count; k++) {
        Extremes extremes = extremes_find(study, k);
        for (int i = 0; i < study->count; i++)
            if (flags[i] == VALUE_USUAL)
                flags[i] = extremes_flag(&extremes, observed_value(&study->trials[i], k));
    }
}
