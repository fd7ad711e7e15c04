#include "models/dabo/difficulty.h"

#include "models/nn/simd.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

enum { NEIGHBOURS = 10, LANES = 32 };

const int LEVEL_FEATURES[] = {FEATURE_SPAN, FEATURE_VARIANCE, FEATURE_IMPROVEMENT,
                              DIFFICULTY_FEATURES};
const char *const LEVEL_NAMES[] = {"task", "configuration", "curve"};
const char *const FEATURE_NAMES[] = {"span",  "diversity",   "rate spread", "variance",
                                     "slope", "improvement", "volatility",  "saturation"};
static const float FLOORS[] = {1e-2f, 1e-3f, 1e-4f, 1e-5f, 1e-2f, 1e-3f, 1e-3f, 1};

float feature_compress(DifficultyFeature feature, float value) {
    return asinhf(value / FLOORS[feature]);
}

float feature_expand(DifficultyFeature feature, float compressed) {
    return sinhf(compressed) * FLOORS[feature];
}

/* A value of each of several curves. Warping is serial along a curve, so vectors run across. */
typedef float Lanes[LANES];

/* ends[j] becomes the cost of warping all of `a` onto the first j + 1 points of each lane. */
VECTORISED static void warp(const float *a, int length, Lanes *b, int longest, Lanes *ends) {
    for (int j = 0; j < longest; j++)
#pragma omp simd
        for (int k = 0; k < LANES; k++)
            ends[j][k] = INFINITY;
    for (int i = 0; i < length; i++) {
        Lanes corner, left;
        for (int k = 0; k < LANES; k++) {
            corner[k] = i ? INFINITY : 0;
            left[k] = INFINITY;
        }
        for (int j = 0; j < longest; j++)
#pragma omp simd
            for (int k = 0; k < LANES; k++) {
                float above = ends[j][k];
                left[k] = fabsf(a[i] - b[j][k]) + min_float(min_float(above, corner[k]), left[k]);
                corner[k] = above;
                ends[j][k] = left[k];
            }
    }
}

/* Sums the distances from the curves order[first..first + LANES) to all that come after each. */
static double warp_group(const Curves *curves, const int *order, int first) {
    int lanes = min_int(LANES, curves->count - first);
    Lanes group[GRID_POINTS] = {0}, ends[GRID_POINTS];
    for (int k = 0; k < lanes; k++)
        for (int j = 0; j < curves->length[order[first + k]]; j++)
            group[j][k] = curves_y(curves, order[first + k])[j];
    double sum = 0;
    for (int other = first + 1; other < curves->count; other++) {
        warp(curves_y(curves, order[other]), curves->length[order[other]], group,
             curves->length[order[first]], ends);
        for (int k = 0; k < min_int(lanes, other - first); k++) {
            int length = curves->length[order[first + k]];
            sum += ends[length - 1][k] / length;
        }
    }
    return sum;
}

double mean_warping_distance(const Curves *started) {
    int count = started->count;
    ScratchMark mark = scratch_mark();
    /* Longest first, so that the curves of a group are alike in length. */
    double *lengths = scratch(count, sizeof *lengths), sum = 0;
    int *order = scratch(count, sizeof *order);
    for (int i = 0; i < count; i++)
        lengths[i] = started->length[i];
    order_descending(lengths, count, order);
    for (int first = 0; first < count; first += LANES)
        sum += warp_group(started, order, first);
    scratch_release(mark);
    return count > 1 ? 2 * sum / count / (count - 1) : 0;
}

void task_features(const Curves *started, float *features) {
    ScratchMark mark = scratch_mark();
    double *rates = scratch(started->count, sizeof *rates);
    float low = 1, high = 0;
    for (int i = 0; i < started->count; i++) {
        const float *y = curves_y(started, i);
        float last = y[started->length[i] - 1];
        low = min_float(low, last);
        high = max_float(high, last);
        rates[i] = (last - y[0]) / started->length[i];
    }
    features[FEATURE_SPAN] = high - low;
    features[FEATURE_DIVERSITY] = mean_warping_distance(started);
    features[FEATURE_RATE_SPREAD] = deviation_of(rates, started->count);
    scratch_release(mark);
}

void config_features(const Curves *started, const float *latest, const float *point, int self,
                     float *features) {
    double squares[NEIGHBOURS + 1], values[NEIGHBOURS + 1];
    int found = 0;
    for (int i = 0; i < started->count; i++) {
        if (i == self)
            continue;
        const float *x = curves_x(started, i);
        float distance = 0;
        for (int d = 0; d < started->dims; d++)
            distance += (x[d] - point[d]) * (x[d] - point[d]);
        int at = found;
        for (; at > 0 && squares[at - 1] > distance; at--) {
            squares[at] = squares[at - 1];
            values[at] = values[at - 1];
        }
        squares[at] = distance;
        values[at] = latest[i];
        found = min_int(found + 1, NEIGHBOURS);
    }
    features[FEATURE_VARIANCE] = features[FEATURE_SLOPE] = 0;
    double mean = found ? mean_of(values, found) : 0;
    for (int i = 0; i < found; i++) {
        features[FEATURE_VARIANCE] += square(values[i] - mean) / found;
        features[FEATURE_SLOPE] += fabs(values[i] - mean) / (sqrt(squares[i]) + 0.01) / found;
    }
}

void curve_features(const float *y, int length, float *features) {
    features[FEATURE_IMPROVEMENT] = features[FEATURE_VOLATILITY] = features[FEATURE_SATURATION] = 0;
    if (length < 2)
        return;
    double steps[GRID_POINTS], sum = y[0];
    for (int i = 1; i < length; i++) {
        steps[i - 1] = y[i] - y[i - 1];
        sum += y[i];
    }
    double last = y[length - 1], total = last - y[0];
    double recent = last - y[length - 1 - max_int(1, length / 5)];
    features[FEATURE_IMPROVEMENT] = total / length;
    features[FEATURE_VOLATILITY] = deviation_of(steps, length - 1) / (sum / length + 0.01);
    features[FEATURE_SATURATION] = clamp(1 - fabs(recent) / (fabs(total) + 1e-3), 0, 1);
}
