#include "models/alpha/hyperparameters.h"

#include "models/support/stats.h"

#include <math.h>

static double trend_of(const Scales *scales, int kernel) {
    return exp(fmin(scales->log_trend[kernel], 5));
}

Variances scales_values(const Scales *scales, int kernel, double *weight) {
    /* fmin also turns a NaN, from unsound weights, into a number that can be solved with. */
    for (int d = 0; d < scales->width; d++)
        weight[d] = exp(9 * fmin(tanh(scales->log_weight[kernel * scales->width + d] / 9.0), 1));
    return (Variances){.noise = LEAST_NOISE + exp(fmin(scales->log_noise[kernel], 5)),
                       .trend = trend_of(scales, kernel)};
}

int factor_width(const double *cols, int width, int first) {
    int end = first + 1;
    while (end < width && cols[end] == cols[first] && (end - first + 0.5) * cols[first] < 1)
        end++;
    return end - first;
}

double level_share(double factors) {
    return 2.25 / factors;
}

int trend_terms(const double *cols, int width) {
    int terms = width;
    for (int d = 0; d < width; d++)
        terms += cols[d] == 1;
    return terms;
}

void trend_basis(const Scales *scales, const double *cols, const double *x, int count,
                 double *basis) {
    long width = scales->width, terms = trend_terms(cols, width), square_at = width;
    double factors = width * mean_of(cols, width), size = 1 / sqrt(factors);
    const float *effect = scales->effects;
    for (long first = 0, end; first < width; first = end) {
        end = first + factor_width(cols, width, first);
        if (cols[first] == 1) {
            for (long i = 0; i < count; i++) {
                double u = (x[i * width + first] - 0.5) * sqrt(12);
                basis[i * terms + first] = size * u;
                basis[i * terms + square_at] = size * (u * u - 1);
            }
            square_at++;
            continue;
        }
        double level = sqrt(level_share(factors) + *effect++ / trend_of(scales, 0));
        for (long i = 0; i < count; i++)
            for (long d = first; d < end; d++)
                basis[i * terms + d] = level * (x[i * width + d] - cols[d]);
    }
}
