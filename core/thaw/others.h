/* The outcomes beside the curve, such as a latency or a parameter count, in the user's units.
 *
 * A computed one is exact. A measured one goes on from a run's latest value, changing as it has
 * in the runs that got further. A run without a value gets it from the α-PFN's
 * kernels, fitted to the runs that have one. Any threads may share these. */
#pragma once

#include "core/study/study.h"
#include "core/surrogate/surrogate.h"

typedef struct OtherOutcomes OtherOutcomes;

/* Borrows both. Runs end at epoch `span`. */
OtherOutcomes *others_fit(const Study *study, const Encoding *encoding, int span);
void others_free(OtherOutcomes *others);

/* NULL if the outcome can be forecast; otherwise why not. */
const char *others_unready(const OtherOutcomes *others, int outcome);
/* Of the runs' values as they should be at the end. NULL if it is computed, or does not vary. */
const Surrogate *others_surrogate(const OtherOutcomes *others, int outcome);

/* The median and the central 90%, within the outcome's limits. */
typedef struct {
    double median, low, high;
} OtherForecast;

/* These are for the run or, if that is NULL, for a new one at `point`. */
OtherForecast others_forecast(const OtherOutcomes *others, int outcome, const Trial *run,
                              const double *point, int epoch);
/* The chance that all of them are within their bounds at that epoch. */
double others_chance(const OtherOutcomes *others, const Trial *run, const double *point, int epoch);
