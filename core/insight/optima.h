/* Where the optimum may be, and how good: functions drawn from the model, and the best point of
 * each that can be run. Function number i follows from the study's seed and i alone. Everything is
 * in the user's units. */
#pragma once

#include "core/surrogate/snapshot.h"

/* NULL if the study has one optimum to speak of; otherwise why not. Sampled optima and entropy.h
 * need that, and the outcome's model. */
const char *optima_unsuited(const Setup *setup);

/* A zeroed one is empty. */
typedef struct {
    int count;
    double *points; /* [count][space.count]: x* */
    double *values; /* [count]: f* */
} Optima;

void optima_free(Optima *optima);
/* Adds a copy of one. */
void optima_add(Optima *optima, const Space *space, const double *point, double value);

/* Adds those of functions `first` to `first + count - 1`. Stops early if `cancel`, which may be
 * NULL, is set, or if no point can be run. */
void optima_sample(const Snapshot *snapshot, int first, int count, const atomic_bool *cancel,
                   Optima *optima);

/* Function number `index` at points [count][space.count]. `optima` are those from number 0 on. */
void optima_function(const Snapshot *snapshot, const Optima *optima, int index,
                     const double *points, int count, double *values);

/* The value that no point that can be run, and keeps the outcomes' bounds, passes with probability
 * `share`; and the value that is expected of the incumbent. A cautious bound, for any objective
 * but a target. It needs HEADROOM_RESULTS results. */
double optima_ceiling(const Snapshot *snapshot, int outcome, double share, double *incumbent);
