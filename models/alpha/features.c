#include "models/alpha/features.h"

#include "models/alpha/covariance.h"
#include "models/alpha/moments.h"
#include "models/nn/simd.h"
#include "models/support/stats.h"

#include <cblas.h>

/* Features 14 to 16: how near the faces of the cube a point is, plainly and by importance. */
static void describe_edges(const Regression *regression, const double *x, int rows,
                           float *features) {
    const Dataset *data = &regression->data;
    const double *weight = regression->kernels[0].weight;
    double factors = data->width * mean_of(data->cols, data->width);
    double total = data->width * mean_of(weight, data->width);
    for (int r = 0; r < rows; r++, x += data->width) {
        double plain = 0, weighted = 0, sharp = 0;
        for (int d = 0; d < data->width; d++) {
            /* Training saw no point outside the cube, where the eighth power would explode. */
            double edge = data->cols[d] == 1 ? clamp(square(2 * x[d] - 1), 0, 1) : 0;
            plain += edge;
            weighted += edge * weight[d];
            sharp += square(square(square(edge))) * weight[d];
        }
        features[r] = (float)(3 * plain / factors - 1);
        features[rows + r] = (float)(3 * weighted / total - 1);
        features[2 * rows + r] = (float)(2 * sharp / total);
    }
}

/* The features, each before its squashing. */
VECTORISED static void gather_features(const Regression *regression, const KernelMoments *o,
                                       const double *observed, const float *distance,
                                       float *features) {
    int rows = o->rows;
    const KernelSolution *kernels = regression->kernels;
    float *f[POINT_FEATURES];
    for (int i = 0; i < POINT_FEATURES; i++)
        f[i] = features + i * rows;
    for (int r = 0; r < rows; r++) {
        double mean = o->mean[r], spread = o->spread[r],
               gap = mean - regression->fitted[regression->incumbent];
        bool seen = observed && !isnan(observed[r]);
        f[0][r] = mean;
        f[1][r] = spread;
        f[2][r] = spread / regression->noise;
        f[3][r] = gap / spread;
        f[4][r] = gap / regression->incumbent_spread;
        f[5][r] = gap / 0.3;
        for (int kind = 0; kind < KERNELS; kind++) {
            int k = min_int(kind, regression->kernel_count - 1); /* a lone one stands for all */
            f[6 + kind][r] = (o->means[k][r] - mean) / spread;
            f[9 + kind][r] = o->units[k][r] * kernels[k].signal / square(spread);
        }
        f[12][r] = seen;
        f[13][r] = seen ? (observed[r] - mean) / regression->noise : 0;
        f[17][r] = f[18][r] = distance[(long)regression->incumbent * rows + r] + 0.01f;
        f[19][r] =
            clamp(noise_at(regression, kernels, regression->incumbent) * o->incumbent_shares[r] /
                      sqrt(o->units[0][r] * regression->incumbent_unit),
                  -1, 1);
        f[20][r] = 2 * kernels[RBF].probability;
        f[21][r] = 2 * kernels[MATERN_32].probability;
    }
    for (long i = 0; i < regression->data.count; i++)
#pragma omp simd
        for (int r = 0; r < rows; r++)
            f[18][r] = min_float(f[18][r], distance[i * rows + r] + 0.01f);
}

VECTORISED static void squash_features(float *features, int rows) {
    /* a: asinh, h: half of asinh, l: half of log, and - for none. */
    static const char SQUASH[POINT_FEATURES + 1] = "allahaaaalll-a---ll---";
    for (int i = 0; i < POINT_FEATURES; i++, features += rows) {
        float factor = SQUASH[i] == 'a' ? 1 : 0.5f;
        if (SQUASH[i] == '-')
            continue;
        if (SQUASH[i] == 'l') {
#pragma omp simd
            for (int r = 0; r < rows; r++)
                features[r] = factor * logf(features[r]);
            continue;
        }
#pragma omp simd
        for (int r = 0; r < rows; r++)
            features[r] = factor * asinhf(features[r]);
    }
}

/* Kernel 0's posterior correlation with x*, and the distance to it. */
static void link_to_optimum(const Regression *regression, const KernelMoments *o,
                            const double *optimum, PointFeatures *inputs) {
    int n = regression->data.count, width = regression->data.width, rows = o->rows;
    KernelMoments there = predict_kernels(regression, optimum, 1, EVERYTHING, NULL);
    double *link = inputs->link = numbers(rows), *products = numbers(rows);
    stretched_distances(there.stretched, 1, o->stretched, rows, width, link);
    take_roots(link, rows, inputs->distance);
    inner_products(there.basis, 1, o->basis, rows, regression->terms, products);
    covariances(MATERN_52, link, products, regression->kernels[0].variances.trend, rows);
    if (regression->data.prior) {
        apply_heights(link, there.heights, 1, o->heights, rows);
        cblas_dgemv(CblasRowMajor, CblasTrans, regression->data.prior->count, rows,
                    1 / regression->kernels[0].signal, o->doubts, rows, there.doubts, 1, 1, link,
                    1);
    }
    cblas_dgemv(CblasRowMajor, CblasTrans, n, rows, -1, o->whitened, rows, there.whitened, 1, 1,
                link, 1);
    for (int r = 0; r < rows; r++)
        link[r] = clamp(link[r] / sqrt(o->units[0][r] * there.units[0][0]), -1, 1);
}

PointFeatures regression_features(const Regression *regression, const double *x,
                                  const double *observed, int rows, const double *optimum) {
    PointFeatures inputs = {.rows = rows,
                            .features = scratch(POINT_FEATURES * rows, sizeof(float)),
                            .distance =
                                scratch((regression->data.count + 1L) * rows, sizeof(float))};
    KernelMoments o = predict_kernels(regression, x, rows, EVERYTHING, inputs.distance + rows);
    inputs.mean = o.mean;
    inputs.spread = o.spread;
    gather_features(regression, &o, observed, inputs.distance + rows, inputs.features);
    describe_edges(regression, x, rows, inputs.features + 14 * rows);
    squash_features(inputs.features, rows);
    for (int r = 0; r < rows; r++)
        inputs.distance[r] = 1;
    if (optimum)
        link_to_optimum(regression, &o, optimum, &inputs);
    return inputs;
}
