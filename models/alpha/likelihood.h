/* Kernel 0's marginal likelihood at given scales, and what its gradients are made of. */
#pragma once

#include "models/alpha/dataset.h"
#include "models/alpha/hyperparameters.h"

/* Arrays are scratch. */
typedef struct {
    const Dataset *data;
    double *weight; /* [width] */
    Variances variances;
    /* [count][count]: minus the kernel's derivative by squared distance; the Gram's inverse. */
    double *slope, *inverse;
    double *alpha; /* [count]: inverse · y, for unit signal */
    double signal, log_determinant;
} Likelihood;

/* The products [count][count] of the trend's basis. */
void trend_products(const Scales *scales, const Dataset *data, double *products);

Likelihood likelihood_solve(const Scales *scales, const Dataset *data, const double *products);

/* The Gram matrix's derivative by each column's log weight, times alpha: rows of `stride`. */
void likelihood_moves(const Likelihood *p, double *moves, int stride);

/* The gradient by each log weight is a gain in fit less a cost in complexity: both [width]. Uses up
 * the slopes. */
void likelihood_gradients(Likelihood *p, double *fits, double *costs);
