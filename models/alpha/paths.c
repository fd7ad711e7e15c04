#include "models/alpha/paths.h"

#include "models/alpha/covariance.h"
#include "models/nn/simd.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <stdlib.h>

enum { WAVES = 320, BAND = 64 };

struct Path {
    const Regression *regression;
    KernelKind kind;
    double *waves; /* [WAVES][width + 2]: frequencies, 0 and a phase, to suit stretch_points() */
    double heights[WAVES];
    double constant;
    double *trend;   /* [regression->terms] */
    double *weights; /* of the regression's prior, if it has one */
    double *update;  /* [count]: the Gram matrix's inverse times what the prior draw missed */
};

static KernelKind draw_kernel(const Regression *regression, Random *random) {
    double left = random_uniform(random);
    int kind = 0;
    while (kind < regression->kernel_count - 1 &&
           (left -= regression->kernels[kind].probability) >= 0)
        kind++;
    return kind;
}

/* A Matérn spectrum is a normal one divided by the root of a chi-squared variable. Close to the
 * observations all of the doubt comes from its rare high frequencies, so the variable is spread
 * evenly over its logarithm and each wave is weighted by the density there. */
static double wave_stretch(KernelKind kind, double place, double *weight) {
    double freedom = kind == MATERN_52 ? 5 : 3, chi2 = exp(3.4 - 12 * place);
    *weight = kind == RBF ? 1 : pow(chi2, freedom / 2) * exp(-chi2 / 2);
    return kind == RBF ? 1 : sqrt(freedom / chi2);
}

static void draw_prior(Path *path, Random *random) {
    const KernelSolution *kernel = &path->regression->kernels[path->kind];
    int width = path->regression->data.width;
    for (int i = 0; i < WAVES; i++) {
        double *wave = path->waves + i * (width + 2);
        double stretch =
            wave_stretch(path->kind, (i + random_uniform(random)) / WAVES, &path->heights[i]);
        for (int d = 0; d < width; d++)
            wave[d] = stretch * random_normal(random);
        wave[width + 1] = 2 * M_PI * random_uniform(random);
    }
    double total = WAVES * mean_of(path->heights, WAVES);
    for (int i = 0; i < WAVES; i++)
        path->heights[i] = sqrt(2 * kernel->signal * path->heights[i] / total);
    path->constant = sqrt(kernel->signal) * random_normal(random);
    for (int d = 0; d < path->regression->terms; d++)
        path->trend[d] = sqrt(kernel->signal * kernel->variances.trend) * random_normal(random);
}

static double *draw_weights(const Prior *prior, Random *random) {
    double *weights = allocate(prior->count, sizeof *weights);
    for (int i = 0; i < prior->count; i++)
        weights[i] = random_normal(random);
    cblas_dtrmv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, prior->count, prior->factor,
                prior->count, weights, 1);
    cblas_daxpy(prior->count, 1, prior->weights, 1, weights, 1);
    return weights;
}

/* Turns the kernel's draw into the prior's. Returns the heights, in scratch. */
static double *apply_prior(const Path *path, const double *x, int rows, double *values) {
    const Prior *prior = path->regression->data.prior;
    double *heights = scratch((prior->count + 1L) * rows, sizeof(double)),
           *functions = heights + rows;
    prior->evaluate(prior->context, x, rows, functions, heights);
    for (int r = 0; r < rows; r++)
        values[r] = path->constant + heights[r] * (values[r] - path->constant) +
                    cblas_ddot(prior->count, functions + r, rows, path->weights, 1);
    return heights;
}

VECTORISED static double sum_waves(const double *heights, const double *angles) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < WAVES; i++)
        sum += heights[i] * cos(angles[i]);
    return sum;
}

static void band_values(const Path *path, const double *x, int rows, double *values) {
    const Regression *regression = path->regression;
    const KernelSolution *kernel = &regression->kernels[path->kind];
    int count = regression->data.count, width = regression->data.width;
    ScratchMark mark = scratch_mark();
    double *stretched = scratch(rows * (width + 2L), sizeof(double));
    double *basis = scratch(rows, regression->terms * sizeof(double));
    double *angles = scratch(rows, sizeof(double[WAVES]));
    stretch_points(x, rows, width, kernel->weight, stretched);
    trend_basis(regression->scales, regression->data.cols, x, rows, basis);
    inner_products(stretched, rows, path->waves, WAVES, width + 2, angles);
    inner_products(basis, rows, path->trend, 1, regression->terms, values);
    for (int r = 0; r < rows; r++)
        values[r] += path->constant + sum_waves(path->heights, angles + r * WAVES);
    const double *heights = path->weights ? apply_prior(path, x, rows, values) : NULL;
    if (path->update) {
        double *cross = scratch(2L * count * rows, sizeof(double)), *trends = cross + count * rows;
        stretched_distances(kernel->stretched, count, stretched, rows, width, cross);
        inner_products(regression->basis, count, basis, rows, regression->terms, trends);
        covariances(path->kind, cross, trends, kernel->variances.trend, (long)count * rows);
        if (heights)
            apply_heights(cross, regression->heights, count, heights, rows);
        cblas_dgemv(CblasRowMajor, CblasTrans, count, rows, 1, cross, rows, path->update, 1, 1,
                    values, 1);
    }
    scratch_release(mark);
}

void path_values(const Path *path, const double *x, int rows, double *values) {
    long width = path->regression->data.width;
    for (int first = 0; first < rows; first += BAND)
        band_values(path, x + first * width, min_int(BAND, rows - first), values + first);
}

Path *path_new(const Regression *regression, Random *random) {
    const Dataset *data = &regression->data;
    Path *path = allocate(1, sizeof *path);
    *path = (Path){.regression = regression,
                   .kind = draw_kernel(regression, random),
                   .waves = allocate(data->width + 2, sizeof(double[WAVES])),
                   .trend = allocate(regression->terms, sizeof(double))};
    draw_prior(path, random);
    path->weights = data->prior ? draw_weights(data->prior, random) : NULL;
    const KernelSolution *kernel = &regression->kernels[path->kind];
    double *missed = allocate(data->count, sizeof *missed);
    double noise = sqrt(kernel->signal * kernel->variances.noise);
    path_values(path, data->x, data->count, missed);
    for (int i = 0; i < data->count; i++)
        missed[i] = dataset_targets(data)[i] - missed[i] -
                    noise * random_normal(random) / sqrt(dataset_weight(data, i));
    solve_factor(kernel->factor, data->count, missed);
    path->update = missed;
    return path;
}

void path_free(Path *path) {
    if (!path)
        return;
    free(path->waves);
    free(path->trend);
    free(path->weights);
    free(path->update);
    free(path);
}
