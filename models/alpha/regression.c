#include "models/alpha/regression.h"

#include "models/alpha/covariance.h"
#include "models/alpha/moments.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <assert.h>
#include <cblas.h>
#include <stdlib.h>
#include <string.h>

/* Below this many observations, waking a thread costs more than a solve. */
enum { PARALLEL_SOLVES = 128 };
/* How many observations a prior's signal is worth. */
enum { PRIOR_WEIGHT = 8 };

typedef struct {
    Regression *regression;
    double evidence[KERNELS];
} SolvePass;

/* Fills the factor's lower triangle with the Gram matrix, a band of rows at a time. */
static void fill_gram(Regression *regression, int k) {
    enum { BAND = 32 };
    KernelSolution *kernel = &regression->kernels[k];
    const Prior *prior = regression->data.prior;
    long n = regression->data.count, width = regression->data.width;
    ScratchMark mark = scratch_mark();
    double *band = numbers(BAND * n), *products = numbers(BAND * n);
    for (long first = 0; first < n; first += BAND) {
        long rows = min_int(BAND, n - first), end = first + rows;
        stretched_distances(kernel->stretched + first * (width + 2), rows, kernel->stretched, end,
                            width, band);
        inner_products(regression->basis + first * regression->terms, rows, regression->basis, end,
                       regression->terms, products);
        covariances(k, band, products, kernel->variances.trend, rows * end);
        if (prior)
            apply_heights(band, regression->heights + first, rows, regression->heights, end);
        for (long i = first; i < end; i++) {
            memcpy(kernel->factor + i * n, band + (i - first) * end, (i + 1) * sizeof *band);
            kernel->factor[i * n + i] += noise_at(regression, kernel, i);
        }
    }
    scratch_release(mark);
    if (prior && prior->placeholder)
        kernel->factor[n * n - 1] += 1e9;
}

/* Finds the factor, alpha and the signal at the kernel's variances, and returns its evidence. */
static double solve_gram(Regression *regression, int k) {
    const Prior *prior = regression->data.prior;
    KernelSolution *kernel = &regression->kernels[k];
    long n = regression->data.count;
    double log_determinant;
    for (;; kernel->variances.noise *= 10) {
        assert(isfinite(kernel->variances.noise));
        fill_gram(regression, k);
        log_determinant = try_factorise(kernel->factor, n);
        if (!isnan(log_determinant))
            break;
    }
    solve_factor(kernel->factor, n,
                 memcpy(kernel->alpha, regression->residual, n * sizeof(double)));
    double misfit = cblas_ddot(n, kernel->alpha, 1, regression->residual, 1);
    kernel->signal = prior ? (PRIOR_WEIGHT * prior->signal + misfit) / (PRIOR_WEIGHT + n - 1)
                           : (1 + misfit) / (1 + n);
    return -0.5 * (n * log(kernel->signal) + log_determinant);
}

static void solve_kernel(void *context, int k) {
    SolvePass *pass = context;
    Regression *regression = pass->regression;
    const Dataset *data = &regression->data;
    KernelSolution *kernel = &regression->kernels[k];
    long n = data->count, width = data->width;
    kernel->weight = allocate(width, sizeof(double));
    kernel->stretched = allocate(n * (width + 2), sizeof(double));
    kernel->factor = reallocate(NULL, n * n, sizeof(double));
    kernel->alpha = allocate(n, sizeof(double));
    kernel->variances = scales_values(regression->scales, k, kernel->weight);
    stretch_points(data->x, n, width, kernel->weight, kernel->stretched);
    pass->evidence[k] = solve_gram(regression, k);
    /* The noise is held as a share of the signal, which in turn depends on it. */
    for (int round = 0; data->noise && round < 4; round++) {
        double share = LEAST_NOISE + square(data->noise) / kernel->signal;
        if (fabs(log(share / kernel->variances.noise)) < 0.1)
            break;
        kernel->variances.noise = share;
        pass->evidence[k] = solve_gram(regression, k);
    }
    kernel->trend = allocate(regression->terms, sizeof(double));
    cblas_dgemv(CblasRowMajor, CblasTrans, n, regression->terms, kernel->variances.trend,
                regression->basis, regression->terms, kernel->alpha, 1, 1, kernel->trend, 1);
}

static void weigh_kernels(Regression *regression, const double *evidence) {
    double log_odds[KERNELS];
    regression->evidence = -INFINITY;
    for (int k = 0; k < regression->kernel_count; k++) {
        log_odds[k] = regression->scales->odds[k] + evidence[k] / 2;
        regression->evidence = fmax(regression->evidence, evidence[k]);
    }
    for (int k = 0; k < regression->kernel_count; k++) {
        KernelSolution *kernel = &regression->kernels[k];
        double rivals = 0;
        for (int other = 0; other < regression->kernel_count; other++)
            rivals += exp(log_odds[other] - log_odds[k]);
        kernel->probability = 1 / rivals;
        regression->noise += kernel->probability * kernel->variances.noise * kernel->signal;
        /* At an observation the mean is y less its share of the noise. */
        for (int i = 0; i < regression->data.count; i++)
            regression->fitted[i] -=
                kernel->probability * noise_at(regression, kernel, i) * kernel->alpha[i];
    }
    regression->noise = sqrt(regression->noise);
}

static void find_incumbent(Regression *regression) {
    const Dataset *data = &regression->data;
    for (int i = 1; i < data->count; i++)
        if (regression->fitted[i] > regression->fitted[regression->incumbent])
            regression->incumbent = i;
    regression->incumbent_share = allocate(data->count, sizeof(double));
    regression->incumbent_share[regression->incumbent] = 1;
    solve_factor(regression->kernels[0].factor, data->count, regression->incumbent_share);
    ScratchMark mark = scratch_mark();
    KernelMoments there = predict_kernels(
        regression, data->x + (long)regression->incumbent * data->width, 1, EVERYTHING, NULL);
    regression->incumbent_spread = there.spread[0];
    regression->incumbent_unit = there.units[0][0];
    scratch_release(mark);
}

static void subtract_prior(Regression *regression) {
    const Dataset *data = &regression->data;
    const Prior *prior = data->prior;
    int n = data->count;
    regression->heights = allocate(n, sizeof(double));
    regression->functions = allocate(prior->count, n * sizeof(double));
    prior->evaluate(prior->context, data->x, n, regression->functions, regression->heights);
    cblas_dgemv(CblasRowMajor, CblasTrans, prior->count, n, -1, regression->functions, n,
                prior->weights, 1, 1, regression->residual, 1);
}

static void solve_functions(Regression *regression) {
    long n = regression->data.count, count = regression->data.prior->count;
    regression->solved_functions = duplicate(regression->functions, count, n * sizeof(double));
    for (long i = 0; i < count; i++)
        solve_factor(regression->kernels[0].factor, n, regression->solved_functions + i * n);
}

static Regression *solve_kernels(const Scales *scales, const Dataset *data) {
    int n = data->count, terms = trend_terms(scales, data->cols);
    Regression *regression = allocate(1, sizeof *regression);
    *regression = (Regression){.data = *data,
                               .scales = scales,
                               .kernel_count = data->one_kernel ? 1 : KERNELS,
                               .terms = terms,
                               .basis = allocate(n, terms * sizeof(double)),
                               .fitted = duplicate(dataset_targets(data), n, sizeof(double)),
                               .residual = duplicate(dataset_targets(data), n, sizeof(double))};
    if (data->prior)
        subtract_prior(regression);
    trend_basis(scales, data->cols, data->x, n, regression->basis);
    SolvePass pass = {.regression = regression};
    if (n >= PARALLEL_SOLVES)
        parallel_for(regression->kernel_count, solve_kernel, &pass);
    for (int k = 0; n < PARALLEL_SOLVES && k < regression->kernel_count; k++)
        solve_kernel(&pass, k);
    weigh_kernels(regression, pass.evidence);
    return regression;
}

double regression_evidence(const Scales *scales, const Dataset *data) {
    Regression *regression = solve_kernels(scales, data);
    double evidence = regression->evidence;
    regression_free(regression);
    return evidence;
}

Regression *regression_new(const Scales *scales, const Dataset *data) {
    Regression *regression = solve_kernels(scales, data);
    if (data->prior)
        solve_functions(regression);
    find_incumbent(regression);
    return regression;
}

void regression_free(Regression *regression) {
    if (!regression)
        return;
    for (int k = 0; k < KERNELS; k++) {
        free(regression->kernels[k].weight);
        free(regression->kernels[k].stretched);
        free(regression->kernels[k].factor);
        free(regression->kernels[k].alpha);
        free(regression->kernels[k].trend);
    }
    free(regression->basis);
    free(regression->fitted);
    free(regression->residual);
    free(regression->heights);
    free(regression->functions);
    free(regression->solved_functions);
    free(regression->incumbent_share);
    free(regression);
}

void regression_predict(const Regression *regression, const double *x, int rows, double *mean,
                        double *spread) {
    ScratchMark mark = scratch_mark();
    KernelMoments o = predict_kernels(regression, x, rows, spread ? SPREADS : MEANS, NULL);
    memcpy(mean, o.mean, rows * sizeof *mean);
    if (spread)
        memcpy(spread, o.spread, rows * sizeof *spread);
    scratch_release(mark);
}

/* A link is these numbers, and then the parts below. */
enum { LINK_HEIGHT, LINK_SCALE, LINK_LENGTH, LINK_STRETCHED };

/* Where each part starts: the trend's features, the whitened covariances and the doubts. */
typedef struct {
    int basis, whitened, doubts, size;
} LinkLayout;

static LinkLayout link_layout(const Regression *regression) {
    const Dataset *data = &regression->data;
    LinkLayout at = {.basis = LINK_STRETCHED + data->width};
    at.whitened = at.basis + regression->terms;
    at.doubts = at.whitened + data->count;
    at.size = at.doubts + (data->prior ? data->prior->count : 0);
    return at;
}

int regression_link_size(const Regression *regression) {
    return link_layout(regression).size;
}

void regression_link(const Regression *regression, const double *x, int rows, double *mean,
                     double *spread, double *links) {
    long width = regression->data.width, terms = regression->terms;
    LinkLayout at = link_layout(regression);
    ScratchMark mark = scratch_mark();
    KernelMoments o = predict_kernels(regression, x, rows, LINKS, NULL);
    memcpy(mean, o.mean, rows * sizeof *mean);
    memcpy(spread, o.spread, rows * sizeof *spread);
    for (long r = 0; r < rows; r++, links += at.size) {
        const double *stretched = o.stretched + r * (width + 2);
        links[LINK_HEIGHT] = o.heights ? o.heights[r] : 1;
        links[LINK_SCALE] = 1 / sqrt(o.units[0][r]);
        links[LINK_LENGTH] = stretched[width];
        memcpy(links + LINK_STRETCHED, stretched, width * sizeof *links);
        memcpy(links + at.basis, o.basis + r * terms, terms * sizeof *links);
        cblas_dcopy(regression->data.count, o.whitened + r, rows, links + at.whitened, 1);
        if (at.size > at.doubts)
            cblas_dcopy(at.size - at.doubts, o.doubts + r, rows, links + at.doubts, 1);
    }
    scratch_release(mark);
}

/* One of the numbers of each link, in scratch. */
static double *link_column(const double *links, int rows, int size) {
    double *column = numbers(rows);
    cblas_dcopy(rows, links, size, column, 1);
    return column;
}

/* Adds `factor` times the inner products of one part of the links. */
static void add_link_products(const double *keys, int key_count, const double *links, int rows,
                              int size, int length, double factor, double *sums) {
    if (key_count == 1) /* dgemm would first copy all the links */
        cblas_dgemv(CblasRowMajor, CblasNoTrans, rows, length, factor, links, size, keys, 1, 1,
                    sums, 1);
    else
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, key_count, rows, length, factor, keys,
                    size, links, size, 1, sums, rows);
}

void regression_correlations(const Regression *regression, const double *keys, int key_count,
                             const double *links, int rows, double *correlations) {
    const KernelSolution *kernel = &regression->kernels[0];
    LinkLayout at = link_layout(regression);
    long size = at.size, pairs = (long)key_count * rows;
    ScratchMark mark = scratch_mark();
    double *products = memset(numbers(pairs), 0, pairs * sizeof *products);
    for (long i = 0; i < key_count; i++)
        for (long r = 0; r < rows; r++)
            correlations[i * rows + r] =
                keys[i * size + LINK_LENGTH] + links[r * size + LINK_LENGTH];
    add_link_products(keys + LINK_STRETCHED, key_count, links + LINK_STRETCHED, rows, size,
                      regression->data.width, -2, correlations);
    add_link_products(keys + at.basis, key_count, links + at.basis, rows, size, regression->terms,
                      1, products);
    covariances(MATERN_52, correlations, products, kernel->variances.trend, pairs);
    if (regression->data.prior) {
        apply_heights(correlations, link_column(keys + LINK_HEIGHT, key_count, size), key_count,
                      link_column(links + LINK_HEIGHT, rows, size), rows);
        add_link_products(keys + at.doubts, key_count, links + at.doubts, rows, size,
                          size - at.doubts, 1 / kernel->signal, correlations);
    }
    add_link_products(keys + at.whitened, key_count, links + at.whitened, rows, size,
                      regression->data.count, -1, correlations);
    for (long i = 0; i < key_count; i++)
        for (long r = 0; r < rows; r++)
            correlations[i * rows + r] *=
                keys[i * size + LINK_SCALE] * links[r * size + LINK_SCALE];
    scratch_release(mark);
}

void regression_shifts(const Regression *regression, const double *x, double *shifts) {
    const Prior *prior = regression->data.prior;
    ScratchMark mark = scratch_mark();
    KernelMoments o = predict_kernels(regression, x, 1, MEANS, NULL);
    for (int i = 0; o.unexplained && i < prior->count; i++)
        shifts[i] = prior->weights[i] * o.unexplained[i];
    scratch_release(mark);
}

/* An observation also drew the prior's weights towards itself, by its leverage, which is undone. */
static void hold_out_of_weights(const Regression *regression, KernelMoments *o) {
    const Prior *prior = regression->data.prior;
    const double *doubts = weight_doubts(prior, regression->solved_functions, o->rows);
    for (int i = 0; i < o->rows; i++) {
        double y = regression->data.y[i],
               leverage = cblas_ddot(prior->count, doubts + i, o->rows, doubts + i, o->rows) *
                          o->units[0][i] / regression->kernels[0].signal;
        double left = fmax(1 - leverage, 0.25);
        o->mean[i] = y - (y - o->mean[i]) / left;
        o->spread[i] /= sqrt(left);
    }
}

void regression_held_out(const Regression *regression, double *mean, double *spread) {
    long n = regression->data.count;
    ScratchMark mark = scratch_mark();
    KernelMoments o = {.rows = n, .mean = mean, .spread = spread};
    double *inverse = reallocate(NULL, n * n, sizeof *inverse);
    for (int k = 0; k < regression->kernel_count; k++) {
        const KernelSolution *kernel = &regression->kernels[k];
        invert_factor(memcpy(inverse, kernel->factor, n * n * sizeof *inverse), n);
        o.means[k] = numbers(n);
        o.units[k] = numbers(n);
        for (long i = 0; i < n; i++) { /* Rasmussen and Williams, equation 5.12 */
            o.units[k][i] = 1 / inverse[i * n + i];
            o.means[k][i] =
                dataset_targets(&regression->data)[i] - kernel->alpha[i] * o.units[k][i];
            o.units[k][i] += kernel->variances.noise - noise_at(regression, kernel, i);
        }
    }
    pool_kernels(regression, &o, SPREADS);
    if (regression->data.prior)
        hold_out_of_weights(regression, &o);
    free(inverse);
    scratch_release(mark);
}
