#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

/* The values times this are about 1 in size at most, so their squares neither overflow nor
 * vanish. It is a power of two, and so changes no digit. */
static double safe_scale(const double *values, int count) {
    double largest = 0;
    int exponent;
    for (int i = 0; i < count; i++)
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    frexp(largest, &exponent);
    return ldexp(1, -clamp_int(exponent, -1000, 1000));
}

double mean_of(const double *values, int count) {
    double sum = 0, mean = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    for (int i = 0; !isfinite(sum) && i < count; i++)
        mean += values[i] / count;
    return isfinite(sum) ? sum / count : mean;
}

double deviation_of(const double *values, int count) {
    double scale = safe_scale(values, count), mean = mean_of(values, count) * scale, sum = 0;
    for (int i = 0; i < count; i++)
        sum += square(values[i] * scale - mean);
    return sqrt(sum / count) / scale;
}

static int compare_values(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_ascending(double *values, int count) {
    qsort(values, count, sizeof *values, compare_values);
}

/* In halves, so that the difference does not overflow. */
double quantile_of(const double *sorted, int count, double share) {
    double place = share * (count - 1);
    int below = (int)place, above = min_int(below + 1, count - 1);
    return 2 * (sorted[below] / 2 + (place - below) * (sorted[above] / 2 - sorted[below] / 2));
}

static int compare_indices(const void *left, const void *right, void *context) {
    const double *values = context;
    int a = *(const int *)left, b = *(const int *)right;
    return values[a] == values[b] ? a - b : compare_values(&values[b], &values[a]);
}

void order_descending(const double *values, int count, int *order) {
    for (int i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_indices, (void *)values);
}

double normal_below(double z) {
    return 0.5 * erfc(-z * M_SQRT1_2);
}

double normal_excess(double z) {
    double density = exp(-0.5 * z * z) / sqrt(2 * M_PI);
    /* Far below zero the two terms cancel, so take the asymptote. */
    return z < -6 ? density / (z * z + 3) : density + z * normal_below(z);
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double correlation_of(const double *a, const double *b, int count) {
    double mean_a = mean_of(a, count), mean_b = mean_of(b, count), sum = 0;
    double deviation_a = deviation_of(a, count), deviation_b = deviation_of(b, count);
    for (int i = 0; i < count; i++)
        sum += (a[i] - mean_a) / deviation_a * ((b[i] - mean_b) / deviation_b);
    return sum / count;
}
