#include "models/alpha/likelihood.h"

#include "models/alpha/covariance.h"
#include "models/nn/simd.h"
#include "models/support/memory.h"

#include <cblas.h>
#include <string.h>

static double *numbers(size_t count) {
    return scratch(count, sizeof(double));
}

void trend_products(const Scales *scales, const Dataset *data, double *products) {
    ScratchMark mark = scratch_mark();
    long terms = trend_terms(scales, data->cols);
    double *basis = numbers(data->count * terms);
    trend_basis(scales, data->cols, data->x, data->count, basis);
    inner_products(basis, data->count, basis, data->count, terms, products);
    scratch_release(mark);
}

Likelihood likelihood_solve(const Scales *scales, const Dataset *data, const double *products) {
    long n = data->count, width = data->width;
    Likelihood p = {.data = data,
                    .weight = numbers(width),
                    .slope = numbers(n * n),
                    .inverse = numbers(n * n),
                    .alpha = memcpy(numbers(n), data->y, n * sizeof(double))};
    double *stretched = numbers(n * (width + 2));
    p.variances = scales_values(scales, MATERN_52, p.weight);
    stretch_points(data->x, n, width, p.weight, stretched);
    stretched_distances(stretched, n, stretched, n, width, p.inverse);
    matern_and_slopes(p.inverse, products, p.variances.trend, n * n, p.slope);
    p.log_determinant = factorise(p.inverse, n, &p.variances.noise);
    solve_factor(p.inverse, n, p.alpha);
    invert_factor(p.inverse, n);
    p.signal = (1 + cblas_ddot(n, p.alpha, 1, data->y, 1)) / (1 + n);
    cblas_dscal(n, 1 / sqrt(p.signal), p.alpha, 1);
    return p;
}

VECTORISED static void multiply_elements(double *a, const double *b, long count) {
#pragma omp simd
    for (long i = 0; i < count; i++)
        a[i] *= b[i];
}

/* For each point, the sums over the others of pairs[i][j] by[j] times 1, then each x[j], and then
 * each square if `degree` is 2: [count][1 + degree * width], in scratch. `by` may be NULL for 1. */
static double *weighted_moments(const Dataset *data, const double *pairs, const double *by,
                                int degree) {
    long n = data->count, width = data->width, terms = 1 + degree * width;
    double *powers = numbers(n * terms), *moments = numbers(n * terms);
    for (long j = 0; j < n; j++) {
        double *row = powers + j * terms;
        const double *x = data->x + j * width;
        row[0] = by ? by[j] : 1;
        for (long d = 0; d < width; d++)
            row[1 + d] = row[0] * x[d];
        for (long d = 0; degree == 2 && d < width; d++)
            row[1 + width + d] = row[1 + d] * x[d];
    }
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, terms, n, 1, pairs, n, powers, terms,
                0, moments, terms);
    return moments;
}

void likelihood_moves(const Likelihood *p, double *moves, int stride) {
    long width = p->data->width;
    ScratchMark mark = scratch_mark();
    const double *row = weighted_moments(p->data, p->slope, p->alpha, 2), *x = p->data->x;
    for (long i = 0; i < p->data->count; i++, row += 1 + 2 * width, x += width)
        for (long d = 0; d < width; d++)
            moves[i * stride + d] =
                -p->weight[d] * (x[d] * (x[d] * row[0] - 2 * row[1 + d]) + row[1 + width + d]);
    scratch_release(mark);
}

/* For each column, -weight/2 times the sum over pairs of by[i] by[j] slope[i][j] (x[i] - x[j])^2.
 */
static void sum_over_pairs(const Likelihood *p, const double *by, double *sums) {
    long width = p->data->width;
    ScratchMark mark = scratch_mark();
    const double *row = weighted_moments(p->data, p->slope, by, 1), *x = p->data->x;
    memset(sums, 0, width * sizeof *sums);
    for (long i = 0; i < p->data->count; i++, row += 1 + width, x += width)
        for (long d = 0; d < width; d++)
            sums[d] += p->weight[d] * (by ? by[i] : 1) * x[d] * (row[1 + d] - row[0] * x[d]);
    scratch_release(mark);
}

void likelihood_gradients(Likelihood *p, double *fits, double *costs) {
    sum_over_pairs(p, p->alpha, fits);
    multiply_elements(p->slope, p->inverse, (long)p->data->count * p->data->count);
    sum_over_pairs(p, NULL, costs);
}
