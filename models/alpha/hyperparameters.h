/* The kernels' length scales, noise and trend, and what follows directly from them. */
#pragma once

#include "models/alpha/network.h"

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

/* The columns of the number or category that starts at `first`. */
int factor_width(const double *cols, int width, int first);
/* The square of a level's feature in the trend, before any main effect. */
double level_share(double factors);
