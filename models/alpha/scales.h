/* The first stage: learned layers that infer the kernels' scales, so that nothing is fitted.
 * Four rounds read the marginal likelihood's gradient and update one token per column.
 *
 * A real category mostly acts by itself, far more than those that the networks were trained on. So
 * each also has a main effect, whose variance the same rounds estimate. */
#pragma once

#include "models/alpha/network.h"
#include "models/alpha/prior.h"

/* Where observations stand for others too: [count] means, and how many each is a mean of. */
typedef struct {
    double *y, *counts;
} Pooled;

/* To be maximised. */
typedef struct {
    int count, width;
    const double *cols; /* [width]: 1 for a number, 1/levels for a level of a category */
    const double *x;    /* [count][width], about the unit cube */
    const double *y;    /* [count], standardised */
    double noise;       /* its standard deviation if that is known; 0 to infer it */
    /* Only a regression heeds these three. */
    const Prior *prior; /* NULL for none */
    Pooled pooled;      /* zeroed for none */
    bool one_kernel;    /* solve kernel 0 alone */
    bool as_trained;    /* without main effects */
} Dataset;

/* What a regression is to pass through, and how many observations each of those is worth. */
static inline const double *dataset_targets(const Dataset *data) {
    return data->pooled.y ? data->pooled.y : data->y;
}

static inline double dataset_weight(const Dataset *data, long i) {
    return data->pooled.counts ? data->pooled.counts[i] : 1;
}

enum { MOST_CATEGORIES = 256 };

/* Logarithms, relative to unit signal variance. */
typedef struct {
    int width;
    float *log_weight; /* [KERNELS][width]: inverse squared length scales */
    float log_noise[KERNELS], log_trend[KERNELS];
    float effects[MOST_CATEGORIES]; /* no logarithms: each category's variance among its levels */
    float odds[KERNELS];            /* the kernels' prior log odds */
    float state[2 * KERNEL_STATE];  /* a summary for the transformer */
} Scales;

/* Costs about 4 count^3 operations. */
Scales *scales_infer(const KernelLayers *layers, const Dataset *data);
void scales_free(Scales *scales);

/* The noise's variance, as a share of the signal's, that keeps a Gram matrix solvable. */
static const double LEAST_NOISE = 1e-6;

/* One kernel's values, within the ranges that training kept to. */
typedef struct {
    double noise, trend;
} Variances;

Variances scales_values(const Scales *scales, int kernel, double *weight);

/* The features [count][trend_terms()] of the additive trend: a slope of each number or an effect of
 * each level, and then a square of each number. */
int trend_terms(const double *cols, int width);
void trend_basis(const Scales *scales, const double *cols, const double *x, int count,
                 double *basis);
