#include "core/surrogate/trust_region.h"

#include "models/alpha/covariance.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

/* The share of the way to the farthest result that a step may go. */
static const double REACH = 0.7;

/* Scales and centres each of the map's outputs. A level of a category passes through as it is. */
static double *fit_box(double *map, const Dataset *near, const double *centre) {
    int width = near->width;
    for (int d = 0; d < width; d++) {
        if (near->cols[d] < 1)
            continue;
        double radius = 1e-6, middle = 0;
        for (int i = 0; i < near->count; i++) {
            double offset = 0;
            for (int a = 0; a < width; a++)
                offset += (near->x[i * width + a] - centre[a]) * map[a * width + d];
            radius = fmax(radius, fabs(offset));
        }
        for (int a = 0; a < width; a++) {
            map[a * width + d] /= 2 * REACH * radius;
            middle += centre[a] * map[a * width + d];
        }
        map[width * width + d] = 0.5 - middle;
    }
    return map;
}

double *trust_region_new(const Dataset *near, const double *centre) {
    double *map = allocate(near->width + 1, near->width * sizeof *map);
    for (int d = 0; d < near->width; d++)
        map[d * near->width + d] = 1;
    return fit_box(map, near, centre);
}

/* The second derivatives [width][width], in scratch, of the least curved quadratic through the
 * data. */
static double *fit_curvature(const Dataset *data) {
    int width = data->width, n = data->count;
    double *u = scratch(n * width, sizeof *u), *gram = scratch(n * n, sizeof *gram);
    double *weights = memcpy(scratch(n, sizeof *weights), data->y, n * sizeof *weights);
    for (int i = 0; i < n * width; i++)
        u[i] = 2 * data->x[i] - 1;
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

double *trust_region_turned(const double *straight, const Dataset *mapped, const Dataset *near,
                            const double *centre) {
    int width = near->width;
    ScratchMark mark = scratch_mark();
    double *axes = fit_curvature(mapped), *map = allocate(width + 1, width * sizeof *map);
    principal_axes(axes, width);
    for (int a = 0; a < width; a++)
        for (int d = 0; d < width; d++)
            map[a * width + d] = straight[a * width + a] * axes[d * width + a];
    scratch_release(mark);
    return fit_box(map, near, centre);
}

void trust_region_map(const double *map, int width, const double *x, int rows, double *mapped) {
    for (long at = 0; at < (long)rows * width; at += width)
        memcpy(mapped + at, map + width * width, width * sizeof *mapped);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, width, width, 1, x, width, map,
                width, 1, mapped, width);
}
