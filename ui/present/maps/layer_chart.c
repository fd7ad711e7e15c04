#include "ui/present/maps/layer_chart.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

const LayerStyle LOOKS[] = {
    [LAYER_MEAN] = {.title = "Predicted", .ramp = RAMP_VALUE, .ink = INK_MODEL},
    [LAYER_SPREAD] = {.title = "Uncertainty", .ramp = RAMP_GREY, .ink = INK_TEXT},
    [LAYER_TRUTH] = {.title = "Truth", .ramp = RAMP_VALUE, .ink = INK_GOAL},
    [LAYER_IN_SPEC] = {.title = "In spec", .brief = "chance", .ramp = RAMP_MODEL, .ink = INK_MODEL},
    [GAIN_PES] = {.title = "PES",
                  .brief = "where the best is",
                  .about = "where the best is",
                  .ramp = RAMP_PES,
                  .ink = INK_PES},
    [GAIN_MES] = {.title = "MES",
                  .brief = "how good it is",
                  .about = "how good the best is",
                  .ramp = RAMP_MES,
                  .ink = INK_MES},
    [GAIN_JES] = {.title = "JES",
                  .brief = "where and how good",
                  .about = "where the best is and how good",
                  .ramp = RAMP_JES,
                  .ink = INK_JES},
    [LAYER_EI] = {.title = "EI", .brief = "gain on the best", .ramp = RAMP_EI, .ink = INK_EI},
    [LAYER_IN_USE] = {.title = "EI", .brief = "the rule in use", .ramp = RAMP_EI, .ink = INK_EI},
};

Axis specified_range(const Outcome *outcome) {
    Axis wanted = axis_of_wanted(outcome);
    return isfinite(wanted.low) || isfinite(wanted.high) ? wanted : (Axis){0};
}

static const Outcome *outcome_of(SliceLayer of) {
    return &of.study->setup.outcomes[of.slice ? of.slice->cut.outcome : of.cut->outcome];
}

static int outcome_index(SliceLayer of) {
    return (int)(outcome_of(of) - of.study->setup.outcomes);
}

static bool of_values(SliceLayer of) {
    return of.layer == LAYER_MEAN || of.layer == LAYER_TRUTH;
}

/* The prediction and the truth are then compared, and so share their colours. */
static bool has_truth(SliceLayer of) {
    return of_values(of) && of.slice && of.slice->cut.truth;
}

static bool is_reversed(SliceLayer of) {
    return of_values(of) && outcome_of(of)->goal == GOAL_MINIMIZE;
}

static bool is_line(SliceLayer of) {
    return of.cut->up < 0;
}

/* In so few rows of cells, washes and stray dots only blur a line. */
static bool is_low(SliceLayer of) {
    return of.cell_rows && of.cell_rows <= 6;
}

/* A slice that is out of date keeps its own zoom, so that marks still lie where they should. */
static const SliceSpec *frame_of(SliceLayer of) {
    return of.slice ? &of.slice->cut : of.cut;
}

static void include_layer(Axis *axis, const Slice *slice, Layer layer) {
    for (int i = 0; slice && i < slice->count; i++)
        axis_include(axis, slice->layers[layer][slice->places[i]]);
}

bool layer_holds(SliceLayer of, const double *point) {
    const Space *space = &of.study->setup.space;
    /* The one held part of a mixture follows from the others, so the slice is the whole space. */
    if (!of.cut->ternary && of.slice && of.slice->mixture &&
        space->count - context_count(space) == 2 + !is_line(of))
        return point_in_context(space, point);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        double held = of.cut->through[i], value = point[i];
        if (!cut_has_axis(of.cut, i) && !isnan(value) && value != held &&
            (param->kind == PARAM_CATEGORY ||
             fabs(param_to_unit(param, value) - param_to_unit(param, held)) >
                 (param->context ? 0.1 : ldexp(0.12, -of.cut->zoom))))
            return false;
    }
    return true;
}

static bool is_shown(SliceLayer of, const double *point) {
    return cut_shows(frame_of(of), &of.study->setup.space, point);
}

/* Trials are searched in every frame. */
static const Trial *oldest_shown(const Study *study) {
    return study->trials + max_int(study->count - 1000, 0);
}

/* A line's axis also holds the results and the band, but not so much of either that a penalty or a
 * long tail flattens the rest. */
static Axis widen_for_line(SliceLayer of, Axis scale) {
    Axis band = axis_empty(false);
    include_layer(&band, of.slice, LAYER_LOW);
    include_layer(&band, of.slice, LAYER_HIGH);
    Axis believed =
        band.low <= band.high ? axis_padded(band, 1) : (Axis){.low = -INFINITY, .high = INFINITY};
    int outcome = outcome_index(of);
    for (const Trial *trial = oldest_shown(of.study); trial < of.study->trials + of.study->count;
         trial++) {
        double value = trial->values[outcome];
        if (value >= believed.low && value <= believed.high && !trial->excluded &&
            (value < scale.low || value > scale.high) && layer_holds(of, trial->point) &&
            is_shown(of, trial->point))
            axis_include(&scale, value);
    }
    Axis most = axis_padded(scale, 0.6);
    axis_include(&scale, fmax(band.low, most.low));
    axis_include(&scale, fmin(band.high, most.high));
    return axis_limited(axis_padded(scale, 0.04), outcome_of(of));
}

static const char *scale_name(SliceLayer of) {
    if (of_values(of))
        return outcome_of(of)->name;
    if (of.layer == LAYER_SPREAD)
        return of.slice && of.slice->modelled ? "standard deviation" : "distance to a trial";
    return is_gain(of.layer)           ? "gain in nats"
           : of.layer == LAYER_EI      ? "expected improvement"
           : of.layer == LAYER_IN_SPEC ? "chance of being in spec"
                                       : "score";
}

Axis layer_range(SliceLayer of) {
    Axis range = axis_empty(false);
    if (of.slice && (of.slice->modelled || of.layer != LAYER_MEAN))
        include_layer(&range, of.slice, of.layer);
    return range;
}

/* So that the brightest colour is the best that can be had. */
static Axis in_spec_range(SliceLayer of) {
    const Slice *slice = of.slice;
    Axis range = axis_empty(false);
    for (const int *at = slice->places; at < slice->places + slice->count; at++)
        axis_include(
            &range, slice->layers[LAYER_IN_SPEC][*at] < 0.5 ? NAN : slice->layers[LAYER_MEAN][*at]);
    return range.low < range.high ? range : layer_range(of);
}

Axis layer_scale(SliceLayer of) {
    Axis scale = layer_is_veiled(of) ? in_spec_range(of) : layer_range(of);
    if (has_truth(of)) {
        include_layer(&scale, of.slice, LAYER_TRUTH);
        include_layer(&scale, of.slice->modelled ? of.slice : NULL, LAYER_MEAN);
    }
    if (of_values(of))
        scale = is_line(of) ? widen_for_line(of, scale) : axis_padded(scale, 0);
    else if (of.layer == LAYER_IN_SPEC || !(scale.high > 0))
        scale = (Axis){.high = 1};
    else /* On a line, the peak keeps clear of the border. */
        scale = (Axis){.high = scale.high * (is_line(of) ? 1.05 : 1)};
    scale.name = scale_name(of);
    return scale;
}

Chart *layer_chart(SliceLayer of, Axis scale) {
    return cut_chart(frame_of(of), &of.study->setup.space, scale);
}

void layer_locate(SliceLayer of, const Chart *chart, const double *point, double *x, double *y) {
    cut_locate(frame_of(of), &of.study->setup.space, point, x, y);
    if (!is_line(of))
        return;
    const Slice *slice = of.slice;
    double share = clamp(axis_share(&chart->x, *x), 0, 1);
    *y = chart->y.low;
    if (slice && slice->modelled && !isnan(share))
        *y = slice->layers[of.layer][min_int((int)(share * slice->columns), slice->columns - 1)];
    if (!of_values(of) && *y < 0)
        *y = 0;
}

void layer_mark(SliceLayer of, Chart *chart, const double *point, Pen pen, int trial) {
    double x, y;
    layer_locate(of, chart, point, &x, &y);
    pen.strong = true;
    if (is_shown(of, point))
        chart_point(chart, pen, x, y, trial);
}

static Pen result_pen(SliceLayer of, const Trial *trial, bool near) {
    if (!near)
        return PEN(.name = "result off this slice", .ink = INK_FAINT, .marker = L'·');
    if (of.layer != LAYER_MEAN && of.layer != LAYER_IN_SPEC)
        return PEN(.name = "result", .ink = INK_STRONG, .marker = L'•');
    return trial_standing(&of.study->setup, trial) == STANDING_MISSES_BOUND
               ? PEN(.name = "out of spec", .ink = INK_BAD, .marker = L'⊘')
               : PEN(.name = "result", .ink = INK_STRONG, .marker = L'●');
}

static void mark_trial(SliceLayer of, Chart *chart, const Trial *trial) {
    int outcome = outcome_index(of);
    bool near = layer_holds(of, trial->point);
    bool failed = trial->status != TRIAL_DONE || trial->states[outcome] == VALUE_FAILED;
    double x, y, value = trial->values[outcome];
    Pen failure = {.name = "failed", .ink = INK_BAD, .marker = L'×'};
    cut_locate(frame_of(of), &of.study->setup.space, trial->point, &x, &y);
    if (trial->status == TRIAL_PENDING)
        layer_mark(of, chart, trial->point, PEN(.name = "pending", .ink = INK_WARN, .marker = L'○'),
                   trial->id);
    else if (trial->excluded || trial->status == TRIAL_DROPPED)
        return;
    else if (result_awaited(&of.study->setup, trial, outcome))
        layer_mark(of, chart, trial->point,
                   PEN(.name = "awaited", .ink = INK_WARN, .marker = near ? L'○' : L'·'),
                   trial->id);
    else if (!is_line(of))
        layer_mark(of, chart, trial->point, failed ? failure : result_pen(of, trial, near),
                   trial->id);
    else if (failed)
        chart_point(chart, failure, x, chart->y.low, trial->id);
    else if (of_values(of) &&
             (near || (!is_low(of) && value >= chart->y.low && value <= chart->y.high)))
        chart_point(chart, result_pen(of, trial, near), x, value, trial->id);
}

static void mark_latest(SliceLayer of, Chart *chart, int most, bool near) {
    const Trial *end = of.study->trials + of.study->count, *first = end;
    while (first > oldest_shown(of.study) && most > 0) {
        first--;
        most -= layer_holds(of, first->point) == near && is_shown(of, first->point);
    }
    for (const Trial *trial = first; trial < end; trial++)
        if (layer_holds(of, trial->point) == near && is_shown(of, trial->point))
            mark_trial(of, chart, trial);
}

void layer_mark_trials(SliceLayer of, Chart *chart, int most) {
    /* In the table of the same levels, a dot means that nothing was tried. */
    if (!axis_has_cells(&chart->x) || !axis_has_cells(&chart->y))
        mark_latest(of, chart, most / 2, false);
    mark_latest(of, chart, most, true);
}

void layer_peak(SliceLayer of, double *x, double *y) {
    const Slice *slice = of.slice;
    const double *values = slice->layers[of.layer];
    int peak = 0;
    for (int i = 0; i < slice->rows * slice->columns; i++)
        if (isnan(values[peak]) ||
            (is_reversed(of) ? values[i] < values[peak] : values[i] > values[peak]))
            peak = i;
    *x = *y = NAN;
    if (isnan(values[peak]))
        return;
    *x = slice->across[peak % slice->columns];
    *y = is_line(of) ? fmax(values[peak], 0)
                     : heatmap_sample(&slice->y, peak / slice->columns, slice->rows);
}

void layer_mark_cursor(SliceLayer of, Chart *chart) {
    double x, y;
    cut_locate(frame_of(of), &of.study->setup.space, of.cut->through, &x, &y);
    if (is_line(of) || !isnan(y))
        chart_cursor(chart, x, y);
}

static const Pen MEAN = {.name = "predicted", .ink = INK_MODEL, .strong = true},
                 INTERVAL = {.name = "central 90%", .ink = INK_MODEL, .wash = WASH_PALE};

/* A band and a line across each choice's cell, with gaps between. */
static void draw_cells(const Slice *slice, Chart *chart) {
    for (int i = 0; i < slice->columns; i++) {
        double x = slice->across[i], ends[] = {x - 0.38, x + 0.38};
        double low = slice->layers[LAYER_LOW][i], high = slice->layers[LAYER_HIGH][i],
               mean = slice->layers[LAYER_MEAN][i];
        chart_band(chart, INTERVAL, ends, (double[]){low, low}, (double[]){high, high}, 2);
        chart_segment(chart, MEAN, ends[0], mean, ends[1], mean);
    }
}

static void draw_prediction(SliceLayer of, Chart *chart) {
    const Slice *slice = of.slice;
    chart_line(chart, PEN(.name = "truth", .ink = INK_GOAL), slice->across,
               slice->layers[LAYER_TRUTH], slice->columns);
    if (slice->modelled && slice->x.choices) {
        draw_cells(slice, chart);
    } else if (slice->modelled) {
        chart_band(chart, INTERVAL, slice->across, slice->layers[LAYER_LOW],
                   slice->layers[LAYER_HIGH], slice->columns);
        chart_line(chart, MEAN, slice->across, slice->layers[LAYER_MEAN], slice->columns);
    }
    chart_specification(chart, outcome_of(of), ALONG_Y);
}

/* In one row of cells, a fill has twice as many heights as a line. */
static void draw_amounts(SliceLayer of, Chart *chart, Axis scale) {
    const Slice *slice = of.slice;
    double amounts[LINE_SAMPLES], floor[LINE_SAMPLES] = {0};
    for (int i = 0; i < slice->columns; i++) /* A gain may be estimated as slightly negative. */
        amounts[i] = clamp(slice->layers[of.layer][i], 0, INFINITY);
    Pen pen = {.name = of.layer < RULE_LAYERS ? LOOKS[of.layer].title : scale.name,
               .ink = LOOKS[of.layer].ink};
    if (!is_low(of) || axis_has_cells(&slice->x))
        chart_area(chart, pen, slice->across, amounts, slice->columns);
    else if (of.cell_rows > 1)
        chart_line(chart, pen, slice->across, amounts, slice->columns);
    else
        chart_band(chart, PEN(.ink = pen.ink, .wash = WASH_DEEP), slice->across, floor, amounts,
                   slice->columns);
}

static void draw_curve(SliceLayer of, Chart *chart, Axis scale) {
    const Slice *slice = of.slice;
    if (of_values(of))
        draw_prediction(of, chart);
    else
        draw_amounts(of, chart, scale);
    for (int i = 0; i < slice->columns; i++)
        if (isnan(slice->layers[LAYER_MEAN][i]))
            chart_point(chart, PEN(.ink = INK_FAINT, .marker = L'╱'), slice->across[i],
                        chart->y.low, 0);
}

/* Marching squares, at an even chance. */
static void outline_in_spec(const Slice *slice, Chart *chart) {
    static const int ROUND[][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    const double *chances = slice->layers[LAYER_IN_SPEC];
    double *xs = allocate((size_t)12 * slice->rows * slice->columns, sizeof *xs);
    double *ys = xs + (size_t)6 * slice->rows * slice->columns;
    int count = 0;
    for (int cell = 0; cell < (slice->rows - 1) * slice->columns; cell++) {
        int column = cell % slice->columns, row = cell / slice->columns, crossings = 0;
        for (int side = 0; side < 4 && column + 1 < slice->columns; side++) {
            const int *a = ROUND[side], *b = ROUND[side + 1];
            double from = chances[cell + a[0] + a[1] * slice->columns] - 0.5,
                   to = chances[cell + b[0] + b[1] * slice->columns] - 0.5, t = from / (from - to);
            if (isnan(from + to) || (from < 0) == (to < 0))
                continue;
            xs[count] =
                axis_value(&slice->x, (column + a[0] + t * (b[0] - a[0])) / (slice->columns - 1));
            ys[count++] =
                axis_value(&slice->y, (row + a[1] + t * (b[1] - a[1])) / (slice->rows - 1));
            if (++crossings % 2 == 0)
                ys[count++] = NAN;
        }
        count -= crossings % 2;
    }
    chart_line(chart, PEN(.name = "edge of the in-spec region", .ink = INK_BAD, .strong = true), xs,
               ys, count);
    free(xs);
}

static bool has_other_bounds(SliceLayer of) {
    const Setup *setup = &of.study->setup;
    for (int k = 0; k < setup->outcome_count; k++)
        if (k != outcome_index(of) && outcome_has_bounds(&setup->outcomes[k]))
            return true;
    return false;
}

bool layer_is_veiled(SliceLayer of) {
    const Slice *slice = of.slice;
    if (of.layer != LAYER_MEAN || is_line(of) || !slice || !slice->modelled ||
        outcome_of(of)->formula || !has_other_bounds(of))
        return false;
    for (int i = 0; i < slice->count; i++)
        if (slice->layers[LAYER_IN_SPEC][slice->places[i]] < 0.5)
            return true;
    return false;
}

/* In muted greys, which keep the surface's shape. */
static void veil_out_of_spec(SliceLayer of, Chart *chart) {
    const Slice *slice = of.slice;
    Heatmap whole = {.scale = axis_padded(layer_range(of), 0), .reversed = is_reversed(of)};
    double *tones = allocate((size_t)slice->rows * slice->columns, sizeof *tones);
    for (int i = 0; i < slice->rows * slice->columns; i++)
        tones[i] = slice->layers[LAYER_IN_SPEC][i] < 0.5
                       ? 0.1 + 0.3 * heatmap_tone(&whole, axis_share(&whole.scale,
                                                                     slice->layers[LAYER_MEAN][i]))
                       : NAN;
    chart_map(chart, &(Heatmap){.values = tones,
                                .columns = slice->columns,
                                .rows = slice->rows,
                                .scale = {.high = 1},
                                .ramp = RAMP_GREY,
                                .no_hatching = true});
    free(tones);
}

/* Late in a search, improvement is expected only in a speck or a thin ridge. */
static bool is_concentrated(SliceLayer of, double peak) {
    int bright = 0;
    for (int i = 0; i < of.slice->count; i++)
        bright += of.slice->layers[of.layer][of.slice->places[i]] > peak / 20;
    return (of.layer == LAYER_EI || of.layer == LAYER_IN_USE) && bright &&
           bright < of.slice->count / 25;
}

/* Where the parts' own ranges or a constraint cut into the triangle, its sides are still shown. */
static void draw_missing_sides(const Slice *slice, Chart *chart) {
    enum { STEPS = PLANE_SAMPLES - 1, AROUND = 3 * STEPS + 1 };
    double x[AROUND], y[AROUND];
    for (int i = 0; i < AROUND; i++) {
        int row = i <= STEPS ? 0 : STEPS - abs(i - 2 * STEPS),
            column = i <= STEPS ? 2 * i : 3 * STEPS - i;
        int place = (slice->rows - PLANE_SAMPLES + row) * slice->columns + column;
        x[i] = slice->across[column];
        y[i] = isnan(slice->layers[LAYER_MEAN][place]) ? (double)row / STEPS : NAN;
    }
    chart_line(chart, PEN(.ink = INK_FAINT), x, y, AROUND);
}

static void draw_surface(SliceLayer of, Chart *chart, Axis scale, bool colour_bar) {
    const Slice *slice = of.slice;
    bool measured = slice->modelled || of.layer == LAYER_TRUTH || of.layer == LAYER_IN_USE;
    Heatmap map = {.values = slice->layers[of.layer],
                   .columns = slice->columns,
                   .rows = slice->rows,
                   .scale = scale,
                   .ramp = LOOKS[of.layer].ramp,
                   .reversed = is_reversed(of),
                   .no_hatching = of.cut->ternary,
                   .no_colour_bar = !colour_bar || !measured};
    if (!measured) { /* Only the shape of what can be run, and how far it has been explored. */
        map.ramp = RAMP_GREY;
        map.reversed = false;
        map.scale = (Axis){.low = of.layer == LAYER_MEAN ? -0.1 : 0,
                           .high = 3 * fmax(scale.high, 0.5),
                           .name = of.layer == LAYER_MEAN ? NULL : scale.name};
    } else if (is_concentrated(of, scale.high)) {
        map.scale.knee = scale.high / 1e4;
    } else if (has_truth(of)) {
        map.values = slice->layers[LAYER_TRUTH];
        heatmap_balance(&map);
        map.values = slice->layers[of.layer];
    } else if (of.layer != LAYER_IN_SPEC && !layer_is_veiled(of)) {
        heatmap_balance(&map);
        if (!of_values(of)) /* Dark must still mean little. */
            map.skew = fmin(map.skew, 1);
    }
    if (measured && of_values(of))
        map.wanted = specified_range(outcome_of(of));
    chart_map(chart, &map);
    if (layer_is_veiled(of))
        veil_out_of_spec(of, chart);
    if (slice->modelled && !of.cell_rows && !axis_has_cells(&slice->x) &&
        !axis_has_cells(&slice->y) && (of.layer == LAYER_IN_SPEC || layer_is_veiled(of)))
        outline_in_spec(slice, chart);
    if (of.cut->ternary)
        draw_missing_sides(slice, chart);
}

void layer_paint(SliceLayer of, Chart *chart, Axis scale, bool colour_bar) {
    if (of.slice && is_line(of))
        draw_curve(of, chart, scale);
    else if (of.slice)
        draw_surface(of, chart, scale, colour_bar);
}
