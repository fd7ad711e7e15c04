#include "ui/present/chart/heatmap.h"

#include "models/support/stats.h"

#include <math.h>

double heatmap_sample(const Axis *axis, int index, int count) {
    if (axis_has_cells(axis))
        return round(axis_value(axis, (index + 0.5) / count));
    return clamp(axis_value(axis, count > 1 ? index / (count - 1.0) : 0.5), axis->low, axis->high);
}

static double sample_index(const Axis *axis, double share, int count) {
    return axis_has_cells(axis) ? min_int((int)(share * count), count - 1) : share * (count - 1);
}

double heatmap_tone(const Heatmap *map, double share) {
    double even = map->reversed ? 1 - share : share;
    double skewed = even / (1 + map->skew * (1 - even));
    if (map->wanted.low >= map->wanted.high)
        return skewed;
    double value = axis_value(&map->scale, share);
    return value >= map->wanted.low && value <= map->wanted.high ? 0.6 + 0.4 * skewed
                                                                 : 0.3 * skewed;
}

static double tone_of(const Heatmap *map, double value) {
    double share = axis_share(&map->scale, value);
    return heatmap_tone(map, share > 0 ? fmin(share, 1) : 0);
}

void heatmap_balance(Heatmap *map) {
    enum { BINS = 256 }; /* Sorting would take much of a frame. */
    int counts[BINS] = {0}, count = 0, bin = 0;
    map->skew = 0;
    for (int i = 0; i < map->rows * map->columns; i++)
        if (!isnan(map->values[i])) {
            counts[min_int((int)(tone_of(map, map->values[i]) * BINS), BINS - 1)]++;
            count++;
        }
    for (int below = counts[0]; count && below <= count / 2;)
        below += counts[++bin];
    /* This moves the median, within limits, into the second quarter of the ramp. */
    double median = count ? clamp((bin + 0.5) / BINS, 0.16, 0.97) : 0.5,
           wanted = clamp(median, 0.25, 0.5);
    map->skew = (median / wanted - 1) / (1 - median);
}

/* From at[1] to at[2], by Catmull and Rom's cubic, but never beyond those two: a picture must show
 * no peak that the values lack. Beside a gap it is a straight line, or the one value there is. */
static double interpolate(const double at[4], double t) {
    if (isnan(at[1]) || isnan(at[2]))
        return isnan(at[1]) ? at[2] : at[1];
    double rise = at[2] - at[1];
    double first = isnan(at[0]) ? rise : (at[2] - at[0]) / 2,
           second = isnan(at[3]) ? rise : (at[3] - at[1]) / 2;
    double value =
        at[1] + t * (first + t * (3 * rise - 2 * first - second + t * (first + second - 2 * rise)));
    return rise > 0 ? clamp(value, at[1], at[2]) : clamp(value, at[2], at[1]);
}

static double sample_at(const Heatmap *map, int column, int row) {
    bool inside = column >= 0 && column < map->columns && row >= 0 && row < map->rows;
    return inside ? map->values[row * map->columns + column] : NAN;
}

/* Whether at least half of the weight of the samples round it has a value. Unlike the nearest
 * sample's say, this gives a slanting constraint a straight edge. */
static bool is_defined(const Heatmap *map, double column, double row) {
    double weight = 0;
    for (int y = (int)row; y <= (int)row + 1; y++)
        for (int x = (int)column; x <= (int)column + 1; x++)
            weight +=
                isnan(sample_at(map, x, y)) ? 0 : (1 - fabs(x - column)) * (1 - fabs(y - row));
    return weight >= 0.5;
}

double heatmap_tone_at(const Heatmap *map, const Axis *x, const Axis *y, double across, double up) {
    double column = sample_index(x, across, map->columns), row = sample_index(y, up, map->rows);
    if (!is_defined(map, column, row))
        return NAN;
    double in_rows[4];
    for (int i = 0; i < 4; i++) {
        double near[4];
        for (int k = 0; k < 4; k++)
            near[k] = sample_at(map, (int)column - 1 + k, (int)row - 1 + i);
        in_rows[i] = interpolate(near, column - (int)column);
    }
    return tone_of(map, interpolate(in_rows, row - (int)row));
}
