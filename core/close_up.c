#include "core/close_up.h"

#include "models/base/memory.h"
#include "models/base/stats.h"

#include <math.h>
#include <stdlib.h>
#include "core/knob.h"

static int best_of(const Series *series, double sign) {
    int best = 0;
    for (int i = 1; i < series->count; i++)
        if (sign * series->values[i] > sign * series->values[best])
            best = i;
    return best;
}

static Series nearest_results(const Series *all, const Surrogate *whole, const double *centre, int count) {
    int width = all->width, *order = allocate(all->count, sizeof *order);
    double *nearness = allocate(all->count, sizeof *nearness);
    for (int d = 0; d < width; d++) {
        double length = surrogate_length(whole, d);
        for (int i = 0; i < all->count; i++)
            nearness[i] -= square((all->x[(size_t)i * width + d] - centre[d]) / length);
    }
    order_descending(nearness, all->count, order);
    Series near = {.width = width, .cols = all->cols};
    for (int i = 0; i < count; i++)
        series_add(&near, all->x + (size_t)order[i] * width, all->values[order[i]], all->trials[order[i]]);
    free(order);
    free(nearness);
    return near;
}

Surrogate *close_up_new(const Snapshot *snapshot) {
    const Series *all = &snapshot->results[0];
    const Surrogate *whole = snapshot->models[0];
    int width = all->width, count = (int)(KNOB(CUA, 3) * width + KNOB(CUB, 4));
    if (all->count < KNOB(CUMIN, 1.3) * count)
        return NULL;
    const double *centre = all->x + (size_t)best_of(all, whole->warp.sign) * width;
    Series near = nearest_results(all, whole, centre, count);
    double *corner = allocate(2 * width, sizeof *corner), *size = corner + width;
    for (int d = 0; d < width; d++) {
        double radius = 1e-6;
        for (int i = 0; i < count; i++)
            radius = fmax(radius, fabs(near.x[i * width + d] - centre[d]));
        radius *= KNOB(CURAD, 1);
        bool numeric = all->cols[d] == 1;
        corner[d] = numeric ? fmax(centre[d] - radius, fmin(centre[d], 0)) : 0;
        size[d] = numeric ? fmin(centre[d] + radius, fmax(centre[d], 1)) - corner[d] : 1;
    }
    Fitting fitting = {whole->warp.sign, .keep_shape = !KNOB(CUBEND, 0), .kernels_only = KNOB(CUQUICK, 1), .corner = corner, .size = size};
    Surrogate *close_up = series_varies(&near) ? surrogate_new(&near, fitting) : NULL;
    series_free(&near);
    free(corner);
    return close_up;
}
