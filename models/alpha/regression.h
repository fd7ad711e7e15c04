/* The second stage: three kernel regressions, pooled by their evidence. */
#pragma once

#include "models/alpha/scales.h"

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

/* The scales may come from a subset of the observations. Costs about count^3 operations. */
Regression *regression_new(const Scales *scales, const Dataset *data);
void regression_free(Regression *regression);
/* Its `evidence` alone. */
double regression_evidence(const Scales *scales, const Dataset *data);

/* The noise-free value at x [rows][width]. Leaving out `spread` saves the count^2 part. */
void regression_predict(const Regression *regression, const double *x, int rows, double *mean,
                        double *spread);

/* The same, and each point's link [rows][regression_link_size()]: all that it takes to correlate
 * it with another point, at a cost that is linear in the observations. */
int regression_link_size(const Regression *regression);
void regression_link(const Regression *regression, const double *x, int rows, double *mean,
                     double *spread, double *links);
/* Kernel 0's posterior correlations [key_count][rows] between two sets of links. */
void regression_correlations(const Regression *regression, const double *keys, int key_count,
                             const double *links, int rows, double *correlations);

/* What each of the prior's functions adds to the mean at one point, beyond what the observations
 * alone would give: shifts [prior->count]. */
void regression_shifts(const Regression *regression, const double *x, double *shifts);

/* Each observation's mean and standard deviation, noise included, given all the others. */
void regression_held_out(const Regression *regression, double *mean, double *spread);
