/* Observations as the networks take them. */
#pragma once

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
