/* Where the optimum may be, and how good. Functions drawn from the kernels propose their best
 * points that can be run, and optima are drawn from those as the base PFN believes (belief.h).
 * Everything is in the user's units. */
#pragma once

#include "core/surrogate/snapshot.h"

/* NULL if the study has one optimum to speak of; otherwise why not. Sampled optima and entropy.h
 * need that, and the outcome's model. */
const char *optima_unsuited(const Setup *setup);

/* They are drawn in groups, each of which spreads evenly over the quantiles of f*. */
enum { OPTIMA_GROUP = 64 };

typedef struct {
    int function;     /* the number of the one that peaks at x* */
    double unlimited; /* f* as the networks have it, which know nothing of an outcome's limits */
} OptimumOrigin;

/* A zeroed one is empty. */
typedef struct {
    int count;
    double *points;         /* [count][space.count]: x* */
    double *values;         /* [count]: f* */
    OptimumOrigin *origins; /* [count] */
} Optima;

Optima optima_copy(const Optima *optima, const Space *space);
void optima_free(Optima *optima);

/* Adds a group, which follows from the study and its number alone. Adds none if `cancel`, which may
 * be NULL, is set, or if no point can be run. */
void optima_sample(const Snapshot *snapshot, int group, const atomic_bool *cancel, Optima *optima);

/* A function that has the index-th optimum, at points [count][space.count]. */
void optima_function(const Snapshot *snapshot, const Optima *optima, int index,
                     const double *points, int count, double *values);

/* The value that no point that can be run, and keeps the outcomes' bounds, passes with probability
 * `share`; and the value that is expected of the incumbent. A cautious bound, for any objective
 * but a target. It needs HEADROOM_RESULTS results. */
double optima_ceiling(const Snapshot *snapshot, int outcome, double share, double *incumbent);
