/* What a solved regression holds. */
#pragma once

#include "models/alpha/scales.h"

#include <math.h>

typedef struct {
    double *weight;      /* [width] */
    Variances variances; /* relative to the signal's */
    double *stretched;   /* the observations, as stretch_points() gives them */
    double *factor;      /* [count][count] */
    double *alpha;       /* [count]: the Gram matrix's inverse times y */
    double *trend;       /* [terms]: the trend's fitted coefficients */
    double signal, probability;
} KernelSolution;

/* Read-only once made. */
typedef struct {
    Dataset data;         /* borrowed */
    const Scales *scales; /* borrowed */
    int kernel_count;     /* KERNELS, or 1 */
    KernelSolution kernels[KERNELS];
    int terms;       /* of the trend */
    double *basis;   /* [count][terms] */
    double evidence; /* the best kernel's log marginal likelihood, less a constant */
    double noise;    /* standard deviation */
    double *fitted;  /* [count]: the mean at each observation */
    int incumbent;   /* the observation with the highest mean */
    double incumbent_spread, incumbent_unit;
    double *incumbent_share; /* [count]: the incumbent's column of kernel 0's inverse */
    double *residual;        /* [count]: y less the prior's mean */
    /* With a prior: its heights [count], its functions [prior->count][count], and those times
     * kernel 0's inverse. */
    double *heights, *functions, *solved_functions;
} Regression;

/* The noise's variance in one observation, for unit signal. */
static inline double noise_at(const Regression *regression, const KernelSolution *kernel, long i) {
    return fmax(kernel->variances.noise / dataset_weight(&regression->data, i), LEAST_NOISE);
}
