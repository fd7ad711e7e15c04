/* The DA-PFN's forecasts in the user's units. */
#pragma once

#include "core/thaw/scale.h"
#include "models/dabo/forecast.h"

typedef struct {
    int epoch;
    double mean;
    double low, lower, median, upper, high; /* the 5, 25, 50, 75 and 95% points, ascending */
} EpochForecast;

EpochForecast forecast_summary(const MetricScale *scale, const Forecast *forecast, int epoch);
/* A value that has been measured. */
EpochForecast forecast_certain(int epoch, double value);

enum { THAW_BARS = 64 };

/* Fills borders[THAW_BARS + 1], ascending, and mass[THAW_BARS], which sums to 1. The mass beyond
 * `threshold`, a place on the model's scale, is the chance of passing it. */
void forecast_bars(const MetricScale *scale, const Forecast *forecast, double threshold,
                   double *borders, double *mass);
