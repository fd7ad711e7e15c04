/* The third stage: the transformer. Queries affect neither the observations nor each other, so a
 * Context keeps the observations' keys and values, and any threads may then query it. */
#pragma once

#include "models/alpha/bars.h"
#include "models/alpha/regression.h"

/* What the base PFN is told of the optimum. */
typedef struct {
    const double *x; /* NULL if its place is not told */
    double f;        /* NAN if its value is not told */
} Optimum;

typedef struct Context Context;

/* Borrows the regression. The transformer attends to its first `keys` observations. `optimum` is
 * NULL for the α-PFN, and is given (and copied) for the base PFN. */
Context *context_new(const Pfn *network, const Regression *regression, int keys,
                     const Optimum *optimum);
void context_free(Context *context);

/* [HEADROOM_BARS]: the distribution of f* - f(incumbent). */
const float *context_headroom(const Context *context);

/* x is [rows][width]. Works on the calling thread. */
void context_predict(const Context *context, const double *x, int rows, PfnOutput *predictions);
