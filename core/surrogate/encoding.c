#include "core/surrogate/encoding.h"

#include "core/study/computed.h"
#include "models/alpha/covariance.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More descriptors than this are reduced to their principal components. */
enum { MAX_COMPONENTS = 6 };
/* So few, where a formula reads them, are taken for a price list and not modelled. */
enum { MOST_PRICE_COLUMNS = 2 };
/* The networks answer well for results this far outside the bounds, and with NaN at 10,000. */
static const double FARTHEST = 20;

/* Descriptors [count][descriptor_count] in standard deviations; 0 where a level has none. */
static double *standardised(const Param *param) {
    int width = param->descriptor_count;
    double *z = allocate(param->count, width * sizeof *z),
           *column = allocate(param->count, sizeof *z);
    for (int d = 0; d < width; d++) {
        int known = 0;
        for (int i = 0; i < param->count; i++)
            if (param->levels[i].descriptors)
                column[known++] = param->levels[i].descriptors[d];
        double mean = mean_of(column, known), spread = deviation_of(column, known);
        for (int i = 0; spread > 1e-12 * fabs(mean) && isfinite(spread) && i < param->count; i++)
            if (param->levels[i].descriptors)
                z[i * width + d] = (param->levels[i].descriptors[d] - mean) / spread;
    }
    free(column);
    return z;
}

/* Replaces the first MAX_COMPONENTS columns of z [count][width] by its principal components. */
static void rotate_to_components(double *z, int count, int width) {
    double *axes = allocate(width * width, sizeof *axes);
    for (int i = 0; i < count; i++)
        for (int a = 0; a < width; a++)
            for (int b = 0; b <= a; b++)
                axes[a * width + b] += z[i * width + a] * z[i * width + b];
    principal_axes(axes, width);
    for (int i = 0; i < count; i++) {
        double scores[MAX_COMPONENTS] = {0};
        for (int c = 0; c < MAX_COMPONENTS; c++)
            for (int a = 0; a < width; a++)
                scores[c] += z[i * width + a] * axes[(width - 1 - c) * width + a];
        memcpy(z + i * width, scores, sizeof scores);
    }
    free(axes);
}

/* Each level's descriptors, scaled to [0, 1]: [count][*width]. NULL if they tell no levels apart.
 */
static double *describe_levels(const Param *param, int *width) {
    int stride = param->descriptor_count, count = param->count;
    double *z = standardised(param), *codes = NULL;
    if (stride > MAX_COMPONENTS)
        rotate_to_components(z, count, stride);
    *width = min_int(stride, MAX_COMPONENTS);
    for (int d = 0; d < *width; d++) {
        double low = INFINITY, high = -INFINITY;
        for (int i = 0; i < count; i++) {
            low = fmin(low, z[i * stride + d]);
            high = fmax(high, z[i * stride + d]);
        }
        if (high - low < 1e-6)
            continue;
        codes = codes ? codes : allocate(count, *width * sizeof *codes);
        for (int i = 0; i < count; i++)
            codes[i * *width + d] = (z[i * stride + d] - low) / (high - low);
    }
    free(z);
    return codes;
}

/* The number's own axis, unless most of the points need one that is over twice as long. */
static Param covering_axis(const Space *space, int p, const double *points, int count) {
    const Param *param = &space->params[p];
    Param axis = {.low = param->low, .high = param->high, .log = param->log}, wide = axis;
    double *values = allocate(count, sizeof *values);
    int known = 0, outside = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        double value = values[known] = points[i * space->count + p];
        outside += value < axis.low || value > axis.high;
        known += axis.log ? value > 0 : !isnan(value);
    }
    if (outside && known) {
        /* A slip must not stretch it, but a single value has no axis to fall back on. */
        int slips = min_int(1 + known / 20, (known - 1) / 2);
        slips = axis.low == axis.high && outside <= 2 * slips ? 0 : slips;
        sort_ascending(values, known);
        wide.low = fmin(axis.low, values[slips]);
        wide.high = fmax(axis.high, values[known - 1 - slips]);
    }
    free(values);
    if (axis.low == axis.high)
        wide.log = wide.low > 0 && wide.high > 100 * wide.low;
    return param_to_unit(&wide, axis.high) - param_to_unit(&wide, axis.low) < 0.5 ? wide : axis;
}

/* What an encoding is made for. */
typedef struct {
    const double *points;
    int count;
    const Observations *sources;
    int source_count;
    bool in_formula[MAX_PARAMS];
} EncodingNeeds;

static void widen_axis(Param *axis, const double *values, int count, size_t stride) {
    for (int i = 0; i < count; i++) {
        axis->low = fmin(axis->low, values[i * stride]);
        axis->high = fmax(axis->high, values[i * stride]);
    }
}

/* A context's bounds may be infinite or unknown, so its axis holds whatever values there are. */
static Param context_axis(const Space *space, int p, const EncodingNeeds *needs) {
    const Param *param = &space->params[p];
    Param axis = {.low = isfinite(param->low) ? param->low : NAN,
                  .high = isfinite(param->high) ? param->high : NAN};
    if (needs->count)
        widen_axis(&axis, needs->points + p, needs->count, space->count);
    for (int s = 0; s < needs->source_count; s++)
        if (needs->sources[s].count)
            widen_axis(&axis, needs->sources[s].points + p, needs->sources[s].count, space->count);
    axis.log = param->log && axis.low > 0;
    return axis.low < axis.high ? axis : (Param){0};
}

/* Takes over codes [levels][width], and puts a column for each level before them. */
static double *prefix_levels(double *codes, int levels, int width) {
    double *both = allocate(levels, (levels + width) * sizeof *both), *row = both;
    for (int i = 0; i < levels; i++, row += levels + width) {
        row[i] = 1;
        memcpy(row + levels, codes + i * width, width * sizeof *row);
    }
    free(codes);
    return both;
}

static void add_columns(Encoding *encoding, int p, const EncodingNeeds *needs) {
    const Space *space = encoding->space;
    const Param *param = &space->params[p];
    Param *axis = &encoding->axes[p];
    if (param->kind != PARAM_CATEGORY)
        *axis = param->context ? context_axis(space, p, needs)
                               : covering_axis(space, p, needs->points, needs->count);
    int numbers = axis->low < axis->high, levels = 0;
    double *codes = NULL;
    if (param->descriptor_count > (needs->in_formula[p] ? MOST_PRICE_COLUMNS : 0))
        codes = describe_levels(param, &numbers);
    if (param->kind == PARAM_CATEGORY && (!codes || needs->in_formula[p])) {
        levels = param->count > 1 ? param->count : 0;
        numbers = codes ? numbers : 0;
    }
    encoding->codes[p] = codes && levels ? prefix_levels(codes, levels, numbers) : codes;
    for (int i = 0; i < levels + numbers; i++)
        APPEND(encoding->cols, encoding->width, i < levels ? 1.0 / levels : 1);
    encoding->first[p + 1] = encoding->width;
}

static Encoding *encoding_for(const Space *space, const EncodingNeeds *needs) {
    Encoding *encoding = allocate(1, sizeof *encoding);
    encoding->space = space;
    encoding->first = allocate(space->count + 1, sizeof *encoding->first);
    encoding->codes = allocate(space->count, sizeof *encoding->codes);
    encoding->axes = allocate(space->count, sizeof *encoding->axes);
    for (int p = 0; p < space->count; p++)
        add_columns(encoding, p, needs);
    if (!encoding->width)
        APPEND(encoding->cols, encoding->width, 1);
    return encoding;
}

Encoding *encoding_of_setup(const Setup *setup, const Observations *results,
                            const Observations *sources, int source_count) {
    EncodingNeeds needs = {.points = results->points,
                           .count = results->count,
                           .sources = sources,
                           .source_count = source_count};
    Computed *computed = setup_has_computed(setup) ? computed_new(setup, &(Error){0}) : NULL;
    for (int k = 0; computed && k < setup->outcome_count; k++)
        for (int p = 0; setup->outcomes[k].formula && p < setup->space.count; p++)
            needs.in_formula[p] |= computed_uses(computed, k, p);
    computed_free(computed);
    return encoding_for(&setup->space, &needs);
}

Encoding *encoding_new(const Space *space) {
    return encoding_for(space, &(EncodingNeeds){0});
}

double encoding_span(const Encoding *encoding, int p) {
    const Param *param = &encoding->space->params[p], *axis = &encoding->axes[p];
    return param->kind == PARAM_CATEGORY || !isfinite(param->high - param->low)
               ? 1
               : param_to_unit(param, axis->high) - param_to_unit(param, axis->low);
}

void encoding_free(Encoding *encoding) {
    if (!encoding)
        return;
    for (int p = 0; p < encoding->space->count; p++)
        free(encoding->codes[p]);
    free(encoding->codes);
    free(encoding->first);
    free(encoding->cols);
    free(encoding->axes);
    free(encoding);
}

/* A parameter that does not apply sits in the middle, equally far from all its values. */
static void encode_value(const Encoding *encoding, int p, double value, double *x) {
    const Param *param = &encoding->space->params[p];
    int columns = encoding->first[p + 1] - encoding->first[p];
    for (int i = 0; isnan(value) && i < columns; i++)
        x[i] = fmin(0.5, encoding->cols[encoding->first[p] + i]);
    if (!columns || isnan(value))
        return;
    if (encoding->codes[p])
        memcpy(x, encoding->codes[p] + (int)value * columns, columns * sizeof *x);
    else if (param->kind == PARAM_CATEGORY)
        x[(int)value] = 1;
    else
        *x = clamp(param_to_unit(&encoding->axes[p], value), -FARTHEST, 1 + FARTHEST);
}

void encode(const Encoding *encoding, const double *points, int count, double *x) {
    int params = encoding->space->count;
    memset(x, 0, sizeof *x * count * encoding->width);
    for (size_t i = 0; i < (size_t)count; i++)
        for (int p = 0; p < params; p++)
            encode_value(encoding, p, points[i * params + p],
                         x + i * encoding->width + encoding->first[p]);
}
