/* The DA-PFN's forecast of one value: a mixture of logistics, whose tails count as 0 and 1. */
#pragma once

/* The network was trained to read the mixture as FORECAST_BARS equal bars. */
enum { FORECAST_COMPONENTS = 8, FORECAST_BARS = 1000 };

typedef struct {
    float weight[FORECAST_COMPONENTS], centre[FORECAST_COMPONENTS], scale[FORECAST_COMPONENTS];
} Forecast;

/* P(f > value). */
double forecast_above(const Forecast *forecast, double value);
/* E[max(f - value, 0)], for a value in [0, 1]. */
double forecast_excess(const Forecast *forecast, double value);
double forecast_mean(const Forecast *forecast);
double forecast_quantile(const Forecast *forecast, double share);
