/* What a surrogate is fitted to: settings and one value at each, in the user's units. */
#pragma once

#include <stdbool.h>

/* Start from (Observations){.width = space.count}. */
typedef struct {
    int width, count;
    double *points; /* [count][width] */
    double *values; /* [count], finite */
    int *ids;       /* [count]: the owner's number for each, such as its trial's */
} Observations;

void observations_add(Observations *observations, const double *point, double value, int id);
void observations_free(Observations *observations);
/* Whether two of the values differ, without which there is nothing to model. */
bool observations_vary(const Observations *observations);

/* The standard deviation among repeats at one point; 0 if there are none. */
double observations_repeatability(const Observations *all);
/* Up to `most` of them: the best by `sign` that is not yet kept, then three at random, in turn.
 * `merge` counts a point once if its values are all equal, which would pass for proof that there
 * is no noise. Unless `claims`[count] is NULL, every other best is by that, while it is finite. */
Observations observations_thin(const Observations *all, double sign, const double *claims, int most,
                               bool merge);

static inline const double *observed_point(const Observations *observations, int index) {
    return observations->points + (long)index * observations->width;
}

/* `count` of them at random, by their ids alone. count <= all->count. */
Observations observations_sample(const Observations *all, int count);
