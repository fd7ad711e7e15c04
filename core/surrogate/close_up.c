#include "core/surrogate/fitted.h"

#include "models/alpha/covariance.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RESULTS = 150, MOST_COLUMNS = 40 };
/* The share of the way to the farthest result that a step may go. */
static const double REACH = 0.7;

static int best_of(const Series *series, double sign) {
    int best = 0;
    for (int i = 1; i < series->count; i++)
        if (sign * series->values[i] > sign * series->values[best])
            best = i;
    return best;
}

static Series nearest_results(const Series *all, const Surrogate *whole, const double *centre,
                              int count) {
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
        series_add(&near, all->x + (size_t)order[i] * width, all->values[order[i]],
                   all->trials[order[i]]);
    free(order);
    free(nearness);
    return near;
}

/* Scales each of the lens's outputs so that the view reaches most of the way to the farthest
 * result, with the centre in the middle. A level of a category passes through as it is. */
static void focus(double *lens, const Series *near, const double *centre) {
    int width = near->width;
    for (int d = 0; d < width; d++) {
        if (near->cols[d] < 1)
            continue;
        double radius = 1e-6, middle = 0;
        for (int i = 0; i < near->count; i++) {
            double offset = 0;
            for (int a = 0; a < width; a++)
                offset += (near->x[i * width + a] - centre[a]) * lens[a * width + d];
            radius = fmax(radius, fabs(offset));
        }
        for (int a = 0; a < width; a++) {
            lens[a * width + d] /= 2 * REACH * radius;
            middle += centre[a] * lens[a * width + d];
        }
        lens[width * width + d] = 0.5 - middle;
    }
}

/* The second derivatives [width][width], in scratch, of the least curved quadratic through the
 * model's values, in the model's own view. */
static double *fit_curvature(const Surrogate *model) {
    const Series *seen = &model->series;
    int width = seen->width, n = seen->count;
    double *u = scratch(n * width, sizeof *u), *gram = scratch(n * n, sizeof *gram);
    double *weights = scratch(n, sizeof *weights), middle = warp_invert(&model->warp, 0) / 2;
    for (int i = 0; i < n; i++) /* unbent, as a smooth peak is quadratic in the user's units */
        weights[i] = (warp_invert(&model->warp, seen->values[i]) / 2 - middle) / model->warp.unit *
                     model->warp.sign;
    for (int i = 0; i < n * width; i++)
        u[i] = 2 * seen->x[i] - 1;
    inner_products(u, n, u, n, width, gram);
    for (int i = 0; i < n * n; i++) /* The constant and the slope come nearly free. */
        gram[i] = 100 + 10 * gram[i] + square(gram[i]);
    factorise(gram, n, &(double){1e-4});
    solve_factor(gram, n, weights);
    double *curvature = scratch(width * width, sizeof *curvature);
    for (int a = 0; a < width * width; a++) {
        curvature[a] = 0;
        for (int i = 0; i < n; i++)
            curvature[a] += weights[i] * u[i * width + a / width] * u[i * width + a % width];
    }
    return curvature;
}

/* The kernels' scales and trend follow the columns, so a valley that runs across the parameters is
 * hard for them. This turns the lens until such a valley runs along one. */
static void turn(double *lens, const Surrogate *straight) {
    int width = straight->series.width;
    ScratchMark mark = scratch_mark();
    double *axes = fit_curvature(straight);
    principal_axes(axes, width);
    for (int a = 0; a < width; a++) {
        double size = lens[a * width + a];
        for (int d = 0; d < width; d++)
            lens[a * width + d] = size * axes[d * width + a];
    }
    scratch_release(mark);
}

Surrogate *snapshot_fit_local(const Snapshot *snapshot) {
    const Series *all = &snapshot->results[0];
    const Surrogate *whole = snapshot->models[0];
    /* A few more results than a quadratic has terms, or what there is if that gives the slopes. */
    int width = all->width, ample = min_int((width + 1) * (width + 2) / 2 + 3, MOST_RESULTS);
    int count = min_int(ample, all->count * 85 / 100);
    if (width > MOST_COLUMNS || count < min_int(ample, 2 * width + 5))
        return NULL;
    const double *centre = all->x + (size_t)best_of(all, whole->warp.sign) * width;
    Series near = nearest_results(all, whole, centre, count);
    double *lens = allocate(width + 1, width * sizeof *lens);
    for (int d = 0; d < width; d++)
        lens[d * width + d] = 1;
    focus(lens, &near, centre);
    Fitting fitting = {whole->warp.sign, .kernels_only = true, .lens = lens};
    Surrogate *close_up = series_varies(&near) ? surrogate_new(&near, fitting) : NULL;
    if (close_up && width > 1 && mean_of(all->cols, width) == 1) {
        turn(lens, close_up);
        focus(lens, &near, centre);
        Surrogate *turned = surrogate_new(&near, fitting);
        /* The turn was fitted to these same values, so it pays a nat for each column. */
        bool better = turned->evidence > close_up->evidence + width;
        surrogate_free(better ? close_up : turned);
        close_up = better ? turned : close_up;
    }
    series_free(&near);
    free(lens);
    return close_up;
}
