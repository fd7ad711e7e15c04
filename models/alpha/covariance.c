#include "models/alpha/covariance.h"

#include "models/nn/simd.h"
#include "models/support/memory.h"

#include <assert.h>
#include <cblas.h>
#include <lapack.h> /* Column-major, so its upper triangle is our lower one. */
#include <string.h>

void stretch_points(const double *x, int count, int width, const double *weight,
                    double *stretched) {
    ScratchMark mark = scratch_mark();
    double *root = scratch(width, sizeof *root);
    for (int d = 0; d < width; d++)
        root[d] = sqrt(weight[d]);
    for (int i = 0; i < count; i++, x += width, stretched += width + 2) {
        double length = 0;
        for (int d = 0; d < width; d++) {
            stretched[d] = (x[d] - 0.5) * root[d];
            length += stretched[d] * stretched[d];
        }
        stretched[width] = length;
        stretched[width + 1] = 1;
    }
    scratch_release(mark);
}

void inner_products(const double *keys, int key_count, const double *points, int rows, int width,
                    double *products) {
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, key_count, rows, width, 1, keys, width,
                points, width, 0, products, rows);
}

void stretched_distances(const double *keys, int key_count, const double *points, int rows,
                         int width, double *r2) {
    ScratchMark mark = scratch_mark();
    int stride = width + 2;
    double *paired = scratch((size_t)rows * stride, sizeof *paired);
    for (long at = 0; at < (long)rows * stride; at += stride) {
        for (int d = 0; d < width; d++)
            paired[at + d] = -2 * points[at + d];
        paired[at + width] = 1;
        paired[at + width + 1] = points[at + width];
    }
    inner_products(keys, key_count, paired, rows, stride, r2);
    scratch_release(mark);
}

VECTORISED void find_least_rows(const double *r2, int key_count, int rows, int *keys) {
    ScratchMark mark = scratch_mark();
    double *least = memcpy(scratch(rows, sizeof *least), r2, rows * sizeof *least);
    memset(keys, 0, rows * sizeof *keys);
    for (int i = 0; i < key_count; i++, r2 += rows)
#pragma omp simd
        for (int r = 0; r < rows; r++) {
            keys[r] = r2[r] < least[r] ? i : keys[r];
            least[r] = r2[r] < least[r] ? r2[r] : least[r];
        }
    scratch_release(mark);
}

/* Round-off can leave a squared distance below zero, and vector exp is slow on underflow. */
static inline double scaled_distance(double r2, double factor) {
    return sqrt(factor * (r2 < 0 ? 0 : r2 > 1e4 ? 1e4 : r2) + 1e-12);
}

VECTORISED void covariances(KernelKind kind, double *r2, const double *trend_products, double trend,
                            long count) {
    if (kind == RBF) {
#pragma omp simd
        for (long i = 0; i < count; i++)
            r2[i] = exp(-0.5 * (r2[i] > 400 ? 400 : r2[i])) + 1 + trend * trend_products[i];
        return;
    }
    double factor = kind == MATERN_52 ? 5 : 3, bend = kind == MATERN_52 ? 1.0 / 3 : 0;
#pragma omp simd
    for (long i = 0; i < count; i++) {
        double r = scaled_distance(r2[i], factor);
        r2[i] = (1 + r + bend * r * r) * exp(-r) + 1 + trend * trend_products[i];
    }
}

VECTORISED void apply_heights(double *covariances, const double *key_heights, int key_count,
                              const double *heights, int rows) {
    for (int i = 0; i < key_count; i++, covariances += rows)
#pragma omp simd
        for (int r = 0; r < rows; r++)
            covariances[r] = 1 + (covariances[r] - 1) * key_heights[i] * heights[r];
}

VECTORISED void matern_and_slopes(double *r2, const double *trend_products, double trend,
                                  long count, double *slopes) {
#pragma omp simd
    for (long i = 0; i < count; i++) {
        double r = scaled_distance(r2[i], 5), decay = exp(-r);
        slopes[i] = 5.0 / 6 * (1 + r) * decay;
        r2[i] = (1 + r + 1.0 / 3 * r * r) * decay + 1 + trend * trend_products[i];
    }
}

/* Copies the upper triangle to the lower, or the reverse. */
static void mirror(double *matrix, long count, bool upwards) {
    for (long i = 0; i < count; i++)
        for (long j = 0; j < i; j++)
            matrix[upwards ? j * count + i : i * count + j] =
                matrix[upwards ? i * count + j : j * count + i];
}

double try_factorise(double *gram, int count) {
    int info;
    LAPACK_dpotrf("U", &count, gram, &count, &info);
    double log_determinant = info ? NAN : 0;
    for (long i = 0; !info && i < count; i++)
        log_determinant += 2 * log(gram[i * count + i]);
    return log_determinant;
}

double factorise(double *gram, int count, double *noise) {
    ScratchMark mark = scratch_mark();
    double *diagonal = scratch(count, sizeof *diagonal), log_determinant;
    cblas_dcopy(count, gram, count + 1, diagonal, 1);
    for (;; *noise *= 10) {
        assert(isfinite(*noise));
        for (long i = 0; i < count; i++)
            gram[i * count + i] = diagonal[i] + *noise;
        log_determinant = try_factorise(gram, count);
        if (!isnan(log_determinant))
            break;
        mirror(gram, count, false);
    }
    scratch_release(mark);
    return log_determinant;
}

void invert_factor(double *factor, int count) {
    int info; /* A factor's diagonal is positive, so this cannot fail. */
    LAPACK_dpotri("U", &count, factor, &count, &info);
    mirror(factor, count, true);
}

void solve_factor(const double *factor, int count, double *b) {
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, count, factor, count, b, 1);
    cblas_dtrsv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, count, factor, count, b, 1);
}

void principal_axes(double *matrix, int size) {
    ScratchMark mark = scratch_mark();
    int work_size = 8 * size, info;
    double *values = scratch(size + work_size, sizeof *values);
    LAPACK_dsyev("V", "U", &size, matrix, &size, values, values + size, &work_size, &info);
    scratch_release(mark);
}
