/* The map between an outcome's values and what the network sees: standardised, more is better.
 * It is monotone, so quantiles and chances carry over to the user's units exactly. */
#pragma once

#include <stdbool.h>

typedef struct {
    double scaled, squeezed; /* before and after the fence and the bend */
    double slope;            /* of the first against the second, beyond this end */
} WarpEnd;

typedef struct {
    double sign;            /* -1 if less is better */
    double origin, unit;    /* first to about [-1, 1], so that no later step overflows */
    double floor, ceiling;  /* beyond these, distances count by their logarithm */
    double pivot, softness; /* the bend is a logarithm of the distance from `pivot` */
    WarpEnd ends[2];        /* the worst value and the best */
    double mean, deviation;
} Warp;

/* `values` must not all be equal. A `bend` above 0 spreads out the good end, as the logarithm of a
 * loss does; one below 0 spreads out the bad end; 0 leaves the shape alone. */
Warp warp_fit(const double *values, int count, double sign, double bend);

double warp_apply(const Warp *warp, double value);
double warp_invert(const Warp *warp, double seen);
/* The logarithm of the bend's and the standardisation's slope, to compare bends by likelihood. */
double warp_log_slope(const Warp *warp, double value);

/* Values at or beyond these limits are penalties and suspects (see snapshot.h). The limits are
 * in sign * value, and infinite if there is no such value. */
typedef struct {
    double penalty, suspect;
} Extremes;

Extremes find_extremes(const double *values, int count, double sign);
