/* The DA-PFN's forecast of one value: a mixture of logistics, whose tails count as 0 and 1. */
#pragma once

/* The network gives FORECAST_COMPONENTS, and was trained to read them as FORECAST_BARS equal bars.
 */
enum { FORECAST_COMPONENTS = 8, FORECAST_BARS = 1000 };
enum { MOST_COMPONENTS = 2 * FORECAST_COMPONENTS };

typedef struct {
    int count;
    float weight[MOST_COMPONENTS], centre[MOST_COMPONENTS], scale[MOST_COMPONENTS];
} Forecast;

/* Gives `other` that share of the forecast. They have no more than MOST_COMPONENTS in all. */
void forecast_blend(Forecast *forecast, const Forecast *other, double share);

/* P(f > value). */
double forecast_above(const Forecast *forecast, double value);
/* E[max(f - value, 0)], for a value in [0, 1]. */
double forecast_excess(const Forecast *forecast, double value);
double forecast_mean(const Forecast *forecast);
double forecast_quantile(const Forecast *forecast, double share);
