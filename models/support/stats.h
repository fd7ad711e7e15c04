/* Small numeric helpers that several layers share. */
#pragma once

static inline int min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int max_int(int a, int b) {
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high) {
    return max_int(low, min_int(value, high));
}

static inline double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static inline double square(double value) {
    return value * value;
}

double mean_of(const double *values, int count);
/* The population standard deviation. */
double deviation_of(const double *values, int count);
/* Pearson's; NAN if either is constant. */
double correlation_of(const double *a, const double *b, int count);
void sort_ascending(double *values, int count);
/* Interpolated; `sorted` is ascending and not empty. */
double quantile_of(const double *sorted, int count, double share);
/* order[0] is the index of the largest value. Ties keep their order. No NaN. */
void order_descending(const double *values, int count, int *order);
/* The 95th percentile of a standard normal. */
static const double Z_95 = 1.6448536;
/* P(Z <= z) for a standard normal Z. */
double normal_below(double z);
/* E[max(Z + z, 0)]. */
double normal_excess(double z);
/* Seconds on a monotonic clock. */
double seconds_now(void);
