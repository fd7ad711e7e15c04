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

int trend_terms(const Scales *scales, const double *cols) {
    int terms = scales->width + scales->bands * HARMONICS;
    for (int d = 0; d < scales->width; d++)
        terms += cols[d] == 1;
    return terms;
}

/* One number's, by Chebyshev's recurrence. Their variance falls as the frequency rises. */
static void fill_harmonics(const float *log_band, double size, const double *x, long width,
                           int count, double *basis, long terms) {
    double heights[BANDS * HARMONICS];
    for (int k = 0; k < BANDS * HARMONICS; k++)
        heights[k] = size * sqrt(3 * expf(log_band[k / HARMONICS]) / (k + 3.0));
    for (long i = 0; i < count; i++) {
        double first = cos(M_PI * x[i * width]), before = first, last = 2 * first * first - 1;
        for (int k = 0; k < BANDS * HARMONICS; k++) {
            double next = 2 * first * last - before;
            before = last;
            last = next;
            basis[i * terms + k] = heights[k] * next;
        }
    }
}

void trend_basis(const Scales *scales, const double *cols, const double *x, int count,
                 double *basis) {
    long width = scales->width, terms = trend_terms(scales, cols), square_at = width;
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
            long band = (square_at++ - width) * BANDS;
            if (scales->bands)
                fill_harmonics(scales->log_band + band, size, x + first, width, count,
                               basis + terms - (scales->bands - band) * HARMONICS, terms);
            continue;
        }
        double level = sqrt(level_share(factors) + *effect++ / trend_of(scales, 0));
        for (long i = 0; i < count; i++)
            for (long d = first; d < end; d++)
                basis[i * terms + d] = level * (x[i * width + d] - cols[d]);
    }
}
