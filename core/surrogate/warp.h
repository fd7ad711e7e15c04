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
    double bend;            /* as warp_fit() was given it */
    double pivot, softness; /* the bend is a logarithm of the distance from `pivot` */
    WarpEnd ends[2];        /* the worst value and the best */
    double mean, deviation;
} Warp;

/* What matters in an outcome's values. */
typedef struct {
    double sign;    /* -1 if less is better, else 1 */
    bool two_sided; /* a very high value is as bad as a very low one */
    /* Such as bounds and a target: values on either side of these must stay well apart. */
    const double *thresholds;
    int threshold_count;
} Preference;

/* `values` must not all be equal. A `bend` above 0 spreads out the good end, as the logarithm of a
 * loss does; one below 0 spreads out the bad end; 0 leaves the shape alone. */
Warp warp_fit(const double *values, int count, Preference preference, double bend);

/* The straight map that takes `middle` to 0, and a `spread` further on to 1. */
Warp warp_linear(double middle, double spread, double sign);

double warp_apply(const Warp *warp, double value);
double warp_invert(const Warp *warp, double seen);
/* Whether the value is worse than the bulk by about a hundred times its range, or more. */
bool warp_is_wild(const Warp *warp, double value);
/* The logarithm of the bend's and the standardisation's slope, to compare bends by likelihood. */
double warp_log_slope(const Warp *warp, double value);

/* Each of sign * values, ascending, and halved so that no difference of two overflows. The caller
 * frees the array. */
double *sorted_halves(const double *values, int count, double sign);
/* The best value, by `sign`, if it leads the others by so much that it may be a slip; or NAN. */
double find_suspect(const double *values, int count, double sign);
/* Whether `bad` is far below the values from `low` to `high`, and far larger in size. */
bool lies_apart(double bad, double low, double high);
