/* The parts of a regression's prediction, which its features are made from. */
#pragma once

#include "models/alpha/regression.h"
#include "models/support/memory.h"

#include <math.h>

/* The kernels' separate posteriors at some points. The arrays are scratch, [rows] unless said. */
typedef struct {
    int rows;
    double *basis;     /* [rows][terms] */
    double *stretched; /* by kernel 0 */
    double *means[KERNELS];
    double *units[KERNELS]; /* variances for unit signal */
    double *whitened;       /* [count][rows]: kernel 0's covariances, solved by its factor */
    double *incumbent_shares;
    double *mean, *spread; /* pooled */
    /* With a prior. `unexplained` [prior->count][rows] is what the observations do not foretell of
     * each function, and `doubts` is that through the weights' factor. */
    double *heights, *unexplained, *doubts;
} KernelMoments;

typedef enum { MEANS, SPREADS, LINKS, EVERYTHING } Depth;

/* `distance` [count][rows] is filled for EVERYTHING, if it is not NULL. */
KernelMoments predict_kernels(const Regression *regression, const double *x, int rows, Depth depth,
                              float *distance);
void take_roots(const double *r2, long count, float *distance);

static inline double *numbers(size_t count) {
    return scratch(count, sizeof(double));
}

/* The noise's variance in one observation, for unit signal. */
static inline double noise_at(const Regression *regression, const KernelSolution *kernel, long i) {
    return fmax(kernel->variances.noise / dataset_weight(&regression->data, i), LEAST_NOISE);
}

/* Fills the factor's lower triangle with the Gram matrix, a band of rows at a time. */
