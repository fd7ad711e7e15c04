#include "core/close_up.h"

#include "models/alpha/covariance.h"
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

extern void dsyev_(const char *job, const char *half, const int *size, double *matrix,
                   const int *stride, double *values, double *work, const int *work_size, int *info,
                   size_t job_length, size_t half_length);

/* Scales each of the lens's outputs so that the results span [0, 1] with the centre in the middle. */
static void focus(double *lens, const Series *near, const double *centre) {
    int width = near->width;
    for (int d = 0; d < width; d++) {
        double radius = 1e-6, middle = 0;
        for (int i = 0; i < near->count; i++) {
            double offset = 0;
            for (int a = 0; a < width; a++)
                offset += (near->x[i * width + a] - centre[a]) * lens[a * width + d];
            radius = fmax(radius, fabs(offset));
        }
        for (int a = 0; a < width; a++) {
            lens[a * width + d] /= 2 * radius * KNOB(CURAD, 0.7);
            middle += centre[a] * lens[a * width + d];
        }
        lens[width * width + d] = 0.5 - middle;
    }
}

static double turn(double *lens, const Series *near, const double *centre) {
    int width = near->width, n = near->count, work_size = 8 * width, info;
    double *u = scratch(n * width, sizeof *u), *gram = scratch(n * n, sizeof *gram), *alpha = scratch(n, sizeof *alpha);
    double mean = mean_of(near->values, n), spread = deviation_of(near->values, n), ridge = KNOB(RIDGE, 1e-4);
    double *length = scratch(n, sizeof *length);
    for (int i = 0; i < n; i++) {
        alpha[i] = (near->values[i] - mean) / spread;
        length[i] = 0;
        for (int d = 0; d < width; d++)
            length[i] += square(u[i * width + d] = 2 * (near->x[i * width + d] - centre[d]) * lens[d * width + d]);
    }
    inner_products(u, n, u, n, width, gram);
    for (int i = 0; i < n * n; i++)
        gram[i] = 100 + 10 * gram[i] + square(gram[i]);
    for (int i = 0; i < n; i++)
        gram[i * n + i] += KNOB(CUBIC, 0) * pow(length[i], 3);
    factorise(gram, n, &ridge);
    solve_factor(gram, n, alpha);
    invert_factor(gram, n);
    double miss = 0;
    for (int i = 0; i < n; i++)
        miss += square(alpha[i] / gram[i * n + i]) / n;
    if (miss > KNOB(MISS, 1e9))
        return miss;
    double *axes = scratch(width * width + width + work_size, sizeof *axes), *sizes = axes + width * width;
    for (int a = 0; a < width * width; a++) {
        axes[a] = 0;
        for (int i = 0; i < n; i++)
            axes[a] += alpha[i] * u[i * width + a / width] * u[i * width + a % width];
    }
    dsyev_("V", "U", &width, axes, &width, sizes, sizes + width, &work_size, &info, 1, 1);
    for (int a = 0; a < width; a++) {
        double size = lens[a * width + a];
        for (int d = 0; d < width; d++)
            lens[a * width + d] = size * axes[d * width + a];
    }
    focus(lens, near, centre);
    return miss;
}

Surrogate *close_up_new(const Snapshot *snapshot) {
    const Series *all = &snapshot->results[0];
    const Surrogate *whole = snapshot->models[0];
    int width = all->width, count = (int)fmin(KNOB(CUSHARE, 0.85) * all->count, (width + 1) * (width + 2) / 2 + KNOB(CUB, 3));
    if (count < fmin(2 * width + KNOB(CUMIN, 5), (width + 1) * (width + 2) / 2 + KNOB(CUB, 3)))
        return NULL;
    const double *centre = all->x + (size_t)best_of(all, whole->warp.sign) * width;
    Series near = nearest_results(all, whole, centre, count);
    double *lens = allocate(width + 1, width * sizeof *lens);
    for (int d = 0; d < width; d++)
        lens[d * width + d] = 1;
    focus(lens, &near, centre);
    ScratchMark mark = scratch_mark();
    Fitting fitting = {whole->warp.sign, .keep_shape = !KNOB(CUBEND, 1), .kernels_only = true, .lens = lens};
    Surrogate *close_up = series_varies(&near) ? surrogate_new(&near, fitting) : NULL;
    if (close_up && KNOB(TURN, 1) && turn(lens, &near, centre) <= KNOB(MISS, 1e9)) {
        Surrogate *turned = surrogate_new(&near, fitting);
        bool better = turned->evidence > close_up->evidence + KNOB(TURNCOST, 1) * width;
        surrogate_free(better ? close_up : turned);
        close_up = better ? turned : close_up;
    }
    scratch_release(mark);
    series_free(&near);
    free(lens);
    return close_up;
}
