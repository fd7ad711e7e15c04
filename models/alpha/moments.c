#include "models/alpha/moments.h"

#include "models/alpha/covariance.h"
#include "models/nn/simd.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <string.h>

VECTORISED static void subtract_squares(const double *whitened, long count, long rows,
                                        double *unit) {
    for (long i = 0; i < count; i++)
#pragma omp simd
        for (long r = 0; r < rows; r++)
            unit[r] -= whitened[i * rows + r] * whitened[i * rows + r];
    for (long r = 0; r < rows; r++)
        unit[r] = unit[r] < 1e-9 ? 1e-9 : unit[r];
}

VECTORISED void take_roots(const double *r2, long count, float *distance) {
#pragma omp simd
    for (long i = 0; i < count; i++)
        distance[i] = sqrtf(max_float((float)r2[i], 0));
}

void pool_kernels(const Regression *regression, KernelMoments *o, Depth depth) {
    for (int r = 0; r < o->rows; r++) {
        double mean = 0, variance = 0;
        for (int k = 0; k < regression->kernel_count; k++)
            mean += regression->kernels[k].probability * o->means[k][r];
        for (int k = 0; depth != MEANS && k < regression->kernel_count; k++) {
            const KernelSolution *kernel = &regression->kernels[k];
            variance += kernel->probability *
                        (o->units[k][r] * kernel->signal + square(o->means[k][r] - mean));
        }
        o->mean[r] = mean;
        o->spread[r] = sqrt(variance);
    }
}

/* Fills in the heights and the prior's mean, and leaves its functions in `unexplained`. */
static void begin_prior(const Prior *prior, const double *x, KernelMoments *o) {
    o->heights = numbers(o->rows);
    o->unexplained = numbers((size_t)prior->count * o->rows);
    prior->evaluate(prior->context, x, o->rows, o->unexplained, o->heights);
    memset(o->mean, 0, o->rows * sizeof(double));
    cblas_dgemv(CblasRowMajor, CblasTrans, prior->count, o->rows, 1, o->unexplained, o->rows,
                prior->weights, 1, 1, o->mean, 1);
}

double *weight_doubts(const Prior *prior, const double *unexplained, int rows) {
    size_t size = (size_t)prior->count * rows;
    double *doubts = memcpy(numbers(size), unexplained, size * sizeof(double));
    cblas_dtrmm(CblasRowMajor, CblasLeft, CblasLower, CblasTrans, CblasNonUnit, prior->count, rows,
                1, prior->factor, prior->count, doubts, rows);
    return doubts;
}

static void finish_prior(const Regression *regression, KernelMoments *o) {
    const Prior *prior = regression->data.prior;
    o->doubts = weight_doubts(prior, o->unexplained, o->rows);
    for (int r = 0; r < o->rows; r++) {
        double variance = cblas_ddot(prior->count, o->doubts + r, o->rows, o->doubts + r, o->rows);
        for (int k = 0; k < regression->kernel_count; k++) {
            o->means[k][r] += o->mean[r];
            o->units[k][r] += variance / regression->kernels[k].signal;
        }
    }
}

KernelMoments predict_kernels(const Regression *regression, const double *x, int rows, Depth depth,
                              float *distance) {
    int n = regression->data.count, width = regression->data.width;
    long pairs = (long)n * rows, terms = regression->terms;
    KernelMoments o = {.rows = rows,
                       .basis = numbers(rows * terms),
                       .stretched = numbers(rows * (width + 2L)),
                       .whitened = numbers(pairs),
                       .incumbent_shares = numbers(rows),
                       .mean = numbers(rows),
                       .spread = numbers(rows)};
    const Prior *prior = regression->data.prior;
    /* For a mean alone, the trend's coefficients do the work of its products. */
    bool by_coefficients = depth == MEANS && !prior;
    double *cross = o.whitened, *products = by_coefficients ? cross : numbers(pairs),
           *lengths = numbers(rows);
    trend_basis(regression->scales, regression->data.cols, x, rows, o.basis);
    if (!by_coefficients)
        inner_products(regression->basis, n, o.basis, rows, terms, products);
    for (long r = 0; r < rows; r++)
        lengths[r] = cblas_ddot(terms, o.basis + r * terms, 1, o.basis + r * terms, 1);
    if (prior)
        begin_prior(prior, x, &o);
    /* Kernel 0 comes last, so that its arrays are the ones left. */
    for (int k = regression->kernel_count - 1; k >= 0; k--) {
        const KernelSolution *kernel = &regression->kernels[k];
        o.means[k] = memset(numbers(rows), 0, rows * sizeof(double));
        o.units[k] = memset(numbers(rows), 0, rows * sizeof(double));
        if (depth != EVERYTHING && kernel->probability < 1e-12 && (k || (!prior && depth != LINKS)))
            continue;
        stretch_points(x, rows, width, kernel->weight, o.stretched);
        stretched_distances(kernel->stretched, n, o.stretched, rows, width, cross);
        if (!k && distance)
            take_roots(cross, pairs, distance);
        covariances(k, cross, products, by_coefficients ? 0 : kernel->variances.trend, pairs);
        if (by_coefficients)
            cblas_dgemv(CblasRowMajor, CblasNoTrans, rows, terms, 1, o.basis, terms, kernel->trend,
                        1, 1, o.means[k], 1);
        if (prior)
            apply_heights(cross, regression->heights, n, o.heights, rows);
        if (prior && !k)
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, prior->count, rows, n, -1,
                        regression->solved_functions, n, cross, rows, 1, o.unexplained, rows);
        cblas_dgemv(CblasRowMajor, CblasTrans, n, rows, 1, cross, rows, kernel->alpha, 1, 1,
                    o.means[k], 1);
        if (!k && distance) {
            memset(o.incumbent_shares, 0, rows * sizeof(double));
            cblas_dgemv(CblasRowMajor, CblasTrans, n, rows, 1, cross, rows,
                        regression->incumbent_share, 1, 1, o.incumbent_shares, 1);
        }
        if (depth == MEANS)
            continue;
        cblas_dtrsm(CblasRowMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, n, rows, 1,
                    kernel->factor, n, cross, rows);
        for (int r = 0; r < rows; r++)
            o.units[k][r] = 2 + kernel->variances.trend * lengths[r];
        if (prior)
            for (int r = 0; r < rows; r++)
                o.units[k][r] = 1 + (o.units[k][r] - 1) * square(o.heights[r]);
        subtract_squares(cross, n, rows, o.units[k]);
    }
    if (prior)
        finish_prior(regression, &o);
    pool_kernels(regression, &o, depth);
    return o;
}
