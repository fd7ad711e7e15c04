#include "ui/present/axis.h"

#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_CELLS = 12 };
/* Keeps the span of any two values finite. */
static const double LARGEST = 1e300;

Axis axis_empty(bool log) {
    return (Axis){INFINITY, -INFINITY, .log = log};
}

void axis_include(Axis *axis, double value) {
    if (!isfinite(value) || (axis->log && value <= 0))
        return;
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

Axis axis_padded(Axis axis, double share) {
    if (axis.low > axis.high)
        axis.low = axis.high = axis.log;
    if (axis.low == axis.high) {
        double reach = axis.low == 0 ? 1 : fabs(axis.low) / 2;
        axis.low -= reach;
        axis.high += reach;
    }
    double low = axis_value(&axis, -share), high = axis_value(&axis, 1 + share);
    if (isfinite(low) && isfinite(high)) {
        axis.low = low;
        axis.high = high;
    }
    return axis;
}

/* A search crowds its results at a bound or a target, so their quartiles say nothing of what is
 * wild. The range takes in each next value until a gap is far wider than all that it holds. */
static void spread_to_gaps(const double *sorted, int count, Axis *range) {
    static const double WIDEST_GAP = 8;
    int first = 0, last = count - 1;
    while (first < last && sorted[first] < range->low)
        first++;
    while (first < last && sorted[last] > range->high)
        last--;
    for (int held = 0; held < last - first;) {
        double gap = WIDEST_GAP * (sorted[last] - sorted[first]);
        held = last - first;
        first -= first > 0 && sorted[first] - sorted[first - 1] <= gap;
        last += last + 1 < count && sorted[last + 1] - sorted[last] <= gap;
    }
    axis_include(range, sorted[first]);
    axis_include(range, sorted[last]);
}

Axis axis_of_outcome(const Outcome *outcome, const double *values, int count) {
    bool clip_low = outcome->goal != GOAL_MINIMIZE, clip_high = outcome->goal != GOAL_MAXIMIZE;
    enum { SAMPLES = 2048 }; /* enough for quartiles, and quick to sort in every frame */
    double sample[SAMPLES] = {0};
    Axis all = axis_empty(false);
    int kept = 0;
    for (int i = 0, seen = 0; i < count; i++)
        if (isfinite(values[i])) {
            double value = clamp(values[i], -LARGEST, LARGEST);
            axis_include(&all, value);
            if (seen++ % (count / SAMPLES + 1) == 0)
                sample[kept++] = value;
        }
    sort_ascending(sample, kept);
    double lower = quantile_of(sample, max_int(kept, 1), 0.25),
           upper = quantile_of(sample, max_int(kept, 1), 0.75);
    bool by_ratio = all.low > 0 && upper > 100 * all.low;
    /* An end that is never clipped is the good one, and the way to it counts as spread too. */
    double spread = fmax(upper - lower, !clip_low    ? lower - all.low
                                        : !clip_high ? all.high - upper
                                                     : 0);
    double reach = by_ratio ? 1e4 * upper : spread > 0 ? 8 * spread : INFINITY;
    Axis usual = {.low = lower - reach, .high = upper + reach};
    if (clip_low && clip_high && kept)
        spread_to_gaps(sample, kept, &usual);
    Axis axis = axis_empty(by_ratio && clip_high);
    for (int i = 0; i < count; i++)
        if (isfinite(values[i]) && !(clip_high && values[i] > usual.high) &&
            !(clip_low && values[i] < usual.low))
            axis_include(&axis, clamp(values[i], -LARGEST, LARGEST));
    axis.name = outcome->name;
    return axis_padded(axis, 0.05);
}

Axis axis_of_wanted(const Outcome *outcome) {
    bool ranged = outcome->goal == GOAL_TARGET && outcome->has_range;
    return (Axis){.low = fmax(outcome->low, ranged ? outcome->target : NAN),
                  .high = fmin(outcome->high, ranged ? outcome->target_end : NAN)};
}

Axis axis_limited(Axis axis, const Outcome *outcome) {
    Axis cut = axis;
    cut.low = fmax(axis.low, outcome->least);
    cut.high = fmin(axis.high, outcome->most);
    return outcome->has_limits && cut.low < cut.high ? cut : axis;
}

bool spans_decades(double least, double usual) {
    return least > 0 && usual >= 30 * least;
}

Axis axis_of_param(const Param *param) {
    double choices = param_choices(param);
    if (param->kind != PARAM_RANGE || (choices > 0 && choices <= MOST_CELLS))
        return (Axis){-0.5, choices - 0.5, .choices = param, .name = param->name};
    return axis_padded((Axis){param->low, param->high, .log = param->log, .whole = param->step == 1,
                              .name = param->name},
                       0);
}

Axis axis_of_labels(const char *const *labels, int count) {
    return (Axis){.low = -0.5, .high = max_int(count, 1) - 0.5, .labels = count ? labels : NULL};
}

bool axis_has_cells(const Axis *axis) {
    return axis->choices || axis->labels;
}

const char *axis_cell_text(const Axis *axis, double place, Numeral *numeral) {
    return axis->labels ? axis->labels[(int)clamp(round(place), 0, axis->high - 0.5)]
                        : param_write(axis->choices, axis_setting(axis, place), numeral);
}

const char *axis_scale_name(const Axis *axis) {
    return axis->log ? "log" : axis->knee > 0 ? "asinh" : NULL;
}

double axis_place(const Axis *axis, double value) {
    if (!axis->choices)
        return value;
    if (axis->choices->kind != PARAM_CATEGORY && param_contains(axis->choices, value))
        value = param_snap(axis->choices, value);
    for (int i = 0; i < axis->high; i++)
        if (param_choice(axis->choices, i) == value)
            return i;
    return NAN;
}

double axis_setting(const Axis *axis, double place) {
    if (!axis->choices)
        return place;
    return param_choice(axis->choices, clamp(round(place), 0, axis->high - 0.5));
}

static double bent(const Axis *axis, double value) {
    return asinh((value - axis->origin) / axis->knee);
}

/* Halves keep the difference of huge values finite. */
double axis_share(const Axis *axis, double value) {
    if (axis->log)
        return (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low));
    if (axis->knee > 0) {
        double low = bent(axis, axis->low);
        return (bent(axis, value) - low) / (bent(axis, axis->high) - low);
    }
    return (value / 2 - axis->low / 2) / (axis->high / 2 - axis->low / 2);
}

double axis_value(const Axis *axis, double share) {
    if (axis->log)
        return exp((1 - share) * log(axis->low) + share * log(axis->high));
    if (axis->knee > 0)
        return axis->origin + axis->knee * sinh((1 - share) * bent(axis, axis->low) +
                                                share * bent(axis, axis->high));
    return (1 - share) * axis->low + share * axis->high;
}

Numeral number_on_scale(double value, double scale) {
    double digits = scale > 0 && value ? ceil(log10(fabs(value) / scale)) + 2 : 3;
    return number_rounded(value, (int)clamp(digits, 3, 15));
}

Numeral number_within(double value, double detail) {
    double digits = floor(log10(fabs(value))) - floor(log10(detail)) + 1;
    return number_rounded(value, isfinite(digits) ? (int)clamp(digits, 1, 15) : 4);
}

static void add_tick(Ticks *ticks, double value, const char *label) {
    if (ticks->count == MAX_TICKS)
        return;
    ticks->values[ticks->count] = value;
    snprintf(ticks->labels[ticks->count++], sizeof *ticks->labels, "%s", label);
}

/* The least of 1, 2 and 5 times a power of ten that is not below `least`. */
static double round_step(double least) {
    double power = pow(10, floor(log10(least))), ratio = least / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static void linear_ticks(const Axis *axis, int wanted, Ticks *ticks) {
    double step = round_step(axis->high / wanted - axis->low / wanted);
    step = axis->whole ? fmax(step, 1) : step;
    double first = ceil(axis->low / step - 1e-9);
    for (int i = 0; i < MAX_TICKS && (first + i) * step <= axis->high + 1e-9 * step; i++) {
        double value = (first + i) * step + 0.0;
        add_tick(ticks, value, number_within(value, step).text);
    }
}

static void log_ticks(const Axis *axis, int wanted, Ticks *ticks) {
    static const double WITHIN_DECADE[] = {1, 2, 5};
    double decades = log10(axis->high) - log10(axis->low);
    int stride = (int)ceil(decades / wanted), each = 3 * decades <= wanted ? 3 : 1;
    for (int power = (int)floor(log10(axis->low)); power <= log10(axis->high) + 1e-9; power++)
        for (int i = 0; i < each && power % stride == 0; i++) {
            double value = WITHIN_DECADE[i] * pow(10, power);
            if (fabs(axis_share(axis, value) - 0.5) <= 0.5 + 1e-9)
                add_tick(ticks, value, number_rounded(value, 2).text);
        }
}

/* 0, and 1 and 3 times each power of ten beyond the knee, on either side. */
static void asinh_ticks(const Axis *axis, int wanted, Ticks *ticks) {
    int first = (int)ceil(2 * log10(axis->knee)), steps = MAX_TICKS / 2;
    double last = -INFINITY;
    for (int i = -steps; i <= steps; i++) {
        int half_decades = first + abs(i) - 1;
        double size = pow(10, floor(half_decades / 2.0)) * (half_decades % 2 ? 3 : 1);
        double value = i ? copysign(size, i) : 0, share = axis_share(axis, value);
        double gap = fmin(share - last, i ? fabs(share - axis_share(axis, 0)) : INFINITY);
        if (share >= 0 && share <= 1 && (!i || gap * wanted >= 0.8)) {
            add_tick(ticks, value, number_rounded(value, 1).text);
            last = share;
        }
    }
}

/* The roundest number in each of `wanted` equal parts, away from its ends. */
static void spaced_ticks(const Axis *axis, int wanted, Ticks *ticks) {
    for (int i = 0; i < wanted; i++) {
        double low = axis_value(axis, (i + 0.3) / wanted),
               high = axis_value(axis, (i + 0.7) / wanted);
        double step = 10 * round_step(high - low);
        while (ceil(low / step) * step > high)
            step = round_step(step / 2.6);
        double value = ceil(low / step) * step + 0.0;
        if (isfinite(value))
            add_tick(ticks, value, number_within(value, step).text);
    }
}

void axis_ticks(const Axis *axis, int wanted, Ticks *ticks) {
    ticks->count = 0;
    wanted = clamp_int(wanted, 1, MAX_TICKS - 1);
    if (!(axis->low < axis->high) || !isfinite(axis->low) || !isfinite(axis->high))
        return;
    if (axis_has_cells(axis)) {
        int count = (int)(axis->high + 0.5), stride = (count + wanted - 1) / wanted;
        Numeral numeral;
        for (int i = 0; i < count; i += stride)
            add_tick(ticks, i, axis_cell_text(axis, i, &numeral));
        return;
    }
    /* One label alone gives no scale. */
    for (int more = wanted; ticks->count < 2 && more <= wanted + 4; more++) {
        ticks->count = 0;
        (axis->log && axis->high >= 10 * axis->low ? log_ticks
         : axis->knee > 0 && axis->origin          ? spaced_ticks
         : axis->knee > 0                          ? asinh_ticks
                                                   : linear_ticks)(axis, more, ticks);
    }
}
