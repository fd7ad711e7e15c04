/* What a model expects of one trial, in the user's units. */
#pragma once

#include "models/alpha/bars.h"

#include <math.h>

typedef struct {
    int trial, epoch;    /* with epochs: the run, or 0 for a new one, and the epoch; otherwise 0 */
    double mean, median; /* without epochs they are one, and noise is left out */
    double low, high;    /* the central 90%; no wider than a point if the value is measured */
    /* One measurement: its central 90%, and its bars with ascending borders. */
    double measured_low, measured_high;
    double borders[VALUE_BARS + 1], mass[VALUE_BARS];
    /* The chance of a new best is `others` times the mass from better_low to better_high. */
    double better, others, better_low, better_high;
    double best; /* the result to beat; NAN if there is none */
    /* The chance that it works and keeps the outcomes' bounds. With epochs, that it keeps the other
     * outcomes', or NAN if they have none. */
    double success;
} Prediction;

/* Of a value that is measured or computed. It has no bars or chances. */
static inline Prediction prediction_exact(int trial, int epoch, double value) {
    return (Prediction){.trial = trial,
                        .epoch = epoch,
                        .mean = value,
                        .median = value,
                        .low = value,
                        .high = value,
                        .measured_low = value,
                        .measured_high = value,
                        .better = NAN,
                        .best = NAN,
                        .success = NAN};
}
