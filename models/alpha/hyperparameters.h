/* The kernels' length scales, noise and trend, and what follows directly from them. */
#pragma once

#include "models/alpha/network.h"

enum { MOST_CATEGORIES = 256 };
/* A number's main effect may ripple, by cosines of 3 to 16 half-waves over its axis. Each band of
 * those has a variance of its own. */
enum { BANDS = 2, HARMONICS = 7, MOST_BANDS = 16 * BANDS };

/* Logarithms, relative to unit signal variance. */
typedef struct {
    int width;
    float *log_weight; /* [KERNELS][width]: inverse squared length scales */
    float log_noise[KERNELS], log_trend[KERNELS];
    float effects[MOST_CATEGORIES]; /* no logarithms: each category's variance among its levels */
    int bands;                      /* 0, or BANDS for each number */
    float log_band[MOST_BANDS];     /* relative to the trend's variance */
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
 * each level, then a square of each number, and last the bands' harmonics. */
int trend_terms(const Scales *scales, const double *cols);
void trend_basis(const Scales *scales, const double *cols, const double *x, int count,
                 double *basis);

/* The columns of the number or category that starts at `first`. */
int factor_width(const double *cols, int width, int first);
/* The square of a level's feature in the trend, before any main effect. */
double level_share(double factors);
