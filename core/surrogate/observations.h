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

static inline const double *observed_point(const Observations *observations, int index) {
    return observations->points + (long)index * observations->width;
}
