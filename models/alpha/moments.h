/* Each kernel's prediction, and their pool. */
#pragma once

#include "models/alpha/solution.h"
#include "models/support/memory.h"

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
/* Sets the mean, and unless MEANS the spread, from the kernels' own. */
void pool_kernels(const Regression *regression, KernelMoments *o, Depth depth);
/* `doubts` [prior->count][rows], in scratch: each column's squares sum to a variance. */
double *weight_doubts(const Prior *prior, const double *unexplained, int rows);
void take_roots(const double *r2, long count, float *distance);

static inline double *numbers(size_t count) {
    return scratch(count, sizeof(double));
}
