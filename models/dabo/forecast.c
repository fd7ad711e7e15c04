#include "models/dabo/forecast.h"

#include "models/nn/simd.h"

#include <assert.h>

void forecast_blend(Forecast *forecast, const Forecast *other, double share) {
    assert(forecast->count + other->count <= MOST_COMPONENTS);
    for (int k = 0; k < forecast->count; k++)
        forecast->weight[k] *= (float)(1 - share);
    for (int k = 0; k < other->count; k++, forecast->count++) {
        forecast->weight[forecast->count] = (float)share * other->weight[k];
        forecast->centre[forecast->count] = other->centre[k];
        forecast->scale[forecast->count] = other->scale[k];
    }
}

VECTORISED double forecast_above(const Forecast *forecast, double value) {
    if (value >= 1 || value < 0)
        return value < 0;
    float sum = 0, at = value;
#pragma omp simd reduction(+ : sum) simdlen(FORECAST_COMPONENTS)
    for (int k = 0; k < forecast->count; k++)
        sum += forecast->weight[k] /
               (1 + bounded_exp((at - forecast->centre[k]) / forecast->scale[k]));
    return sum;
}

VECTORISED double forecast_excess(const Forecast *forecast, double value) {
    float sum = 0, at = value;
#pragma omp simd reduction(+ : sum) simdlen(FORECAST_COMPONENTS)
    for (int k = 0; k < forecast->count; k++) {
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
