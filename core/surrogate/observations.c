#include "core/surrogate/observations.h"

#include "models/support/memory.h"

#include <stdlib.h>
#include <string.h>

void observations_add(Observations *observations, const double *point, double value, int id) {
    size_t size = observations->width * sizeof *point, count = observations->count;
    observations->points = grow(observations->points, count, size);
    observations->ids = grow(observations->ids, count, sizeof id);
    memcpy(observations->points + count * observations->width, point, size);
    observations->ids[count] = id;
    APPEND(observations->values, observations->count, value);
}

void observations_free(Observations *observations) {
    free(observations->points);
    free(observations->values);
    free(observations->ids);
}

bool observations_vary(const Observations *observations) {
    for (int i = 1; i < observations->count; i++)
        if (observations->values[i] / 2 != observations->values[0] / 2) /* as warp.c sees them */
            return true;
    return false;
}
