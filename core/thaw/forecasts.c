#include "core/thaw/forecasts.h"

#include "models/support/stats.h"

#include <math.h>

/* The share at each end that is too thin and long to draw, and is added to the bar at that end. */
static const double TAIL = 0.005;

/* The user's value that the forecast stays below with probability `share`. */
static double value_at(const MetricScale *scale, const Forecast *forecast, double share) {
    return scale_from_unit(scale, forecast_quantile(forecast, scale->sign > 0 ? share : 1 - share));
}

EpochForecast forecast_summary(const MetricScale *scale, const Forecast *forecast, int epoch) {
    return (EpochForecast){
        .epoch = epoch,
        .mean = scale_from_unit(scale, forecast_mean(forecast)),
        .low = value_at(scale, forecast, 0.05),
        .lower = value_at(scale, forecast, 0.25),
        .median = value_at(scale, forecast, 0.5),
        .upper = value_at(scale, forecast, 0.75),
        .high = value_at(scale, forecast, 0.95),
    };
}

EpochForecast forecast_certain(int epoch, double value) {
    EpochForecast certain = {.epoch = epoch, .mean = value, .median = value};
    certain.low = certain.lower = certain.upper = certain.high = value;
    return certain;
}

/* The bars are equal on the model's scale, since a loss may span decades, except that the border
 * nearest to the threshold is moved onto it. */
void forecast_bars(const MetricScale *scale, const Forecast *forecast, double threshold,
                   double *borders, double *mass) {
    double high = fmax(forecast_quantile(forecast, 1 - TAIL), scale->lowest + 1e-4);
    double low = clamp(forecast_quantile(forecast, TAIL), scale->lowest, high - 1e-4);
    /* A chance that is large enough to print needs a bar of its own beyond the threshold. */
    if (forecast_above(forecast, threshold) >= 0.001)
        high = clamp(threshold + (threshold - low) / THAW_BARS, high, fmax(high, 1));
    bool crossed = low < threshold && threshold < high;
    int nearest = (int)clamp(round(THAW_BARS * (threshold - low) / (high - low)), 1, THAW_BARS - 1);
    double before = 0;
    for (int i = 0; i <= THAW_BARS; i++) {
        double place = crossed && i == nearest ? threshold : low + (high - low) * i / THAW_BARS;
        double below = i == THAW_BARS ? 1
                       : i            ? fmax(1 - forecast_above(forecast, place), before)
                                      : 0;
        borders[scale->sign > 0 ? i : THAW_BARS - i] = scale_from_unit(scale, place);
        if (i)
            mass[scale->sign > 0 ? i - 1 : THAW_BARS - i] = below - before;
        before = below;
    }
}
