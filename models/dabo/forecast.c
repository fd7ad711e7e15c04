#include "models/dabo/forecast.h"

#include "models/base/stats.h"
#include "models/nn/simd.h"

VECTORISED double forecast_above(const Forecast *forecast, double value) {
    if (value >= 1 || value < 0)
        return value < 0;
    float sum = 0, at = value;
#pragma omp simd reduction(+ : sum) simdlen(FORECAST_COMPONENTS)
    for (int k = 0; k < FORECAST_COMPONENTS; k++)
        sum += forecast->weight[k] /
               (1 + bounded_exp((at - forecast->centre[k]) / forecast->scale[k]));
    return sum;
}

VECTORISED double forecast_excess(const Forecast *forecast, double value) {
    float sum = 0, at = value;
#pragma omp simd reduction(+ : sum) simdlen(FORECAST_COMPONENTS)
    for (int k = 0; k < FORECAST_COMPONENTS; k++) {
        float centre = forecast->centre[k], scale = forecast->scale[k];
        float tails = log1pf(bounded_exp(-fabsf(centre - at) / scale)) -
                      log1pf(bounded_exp(-fabsf(centre - 1) / scale));
        sum += forecast->weight[k] * (max_float(min_float(centre, 1) - at, 0) + scale * tails);
    }
    return max_float(sum, 0);
}

double forecast_mean(const Forecast *forecast) {
    return forecast_excess(forecast, 0);
}

double forecast_quantile(const Forecast *forecast, double share) {
    double low = 0, high = 1;
    while (high - low > 1e-7) {
        double middle = (low + high) / 2;
        if (forecast_above(forecast, middle) > 1 - share)
            low = middle;
        else
            high = middle;
    }
    return (low + high) / 2;
}

double forecast_log_density(const Forecast *forecast, double value) {
    double bar = clamp(floor(value * FORECAST_BARS), 0, FORECAST_BARS - 1), mass = 0;
    for (int k = 0; k < FORECAST_COMPONENTS; k++) {
        double width = 1.0 / FORECAST_BARS / forecast->scale[k];
        double low = (bar - (double)forecast->centre[k] * FORECAST_BARS) * width;
        /* As a product, since a difference of two probabilities would lose the far tails. */
        double above = 1 / (1 + exp(low)), below = 1 / (1 + exp(-low - width));
        mass += forecast->weight[k] * (bar == 0                   ? below
                                       : bar == FORECAST_BARS - 1 ? above
                                                                  : above * below * -expm1(-width));
    }
    return log(fmax(mass, 1e-300) * FORECAST_BARS);
}
