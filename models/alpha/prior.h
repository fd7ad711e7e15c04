/* What a regression believes before its observations, where that is more than its kernels do:
 *
 *     f(x) = Σ weight[i] · function[i](x) + height(x) · (a draw from the kernel)
 *
 * The weights are uncertain, and what is known of them already takes in the observations. This is
 * universal kriging (Rasmussen and Williams, section 2.7). */
#pragma once

#include <stdbool.h>

typedef struct {
    int count; /* of the functions */
    /* Fills values [count][rows] and heights [rows], at x [rows][width]. */
    void (*evaluate)(const void *context, const double *x, int rows, double *values,
                     double *heights);
    const void *context;
    double *weights; /* [count]: their means */
    double *factor;  /* [count][count]: their covariance's Cholesky factor, in the lower triangle */
    double signal;   /* the variance that is expected of the kernel */
    /* The last observation is none. It only marks a point for the transformer to improve on. */
    bool placeholder;
} Prior;
