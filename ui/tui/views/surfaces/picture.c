#include "ui/tui/views/surfaces/picture.h"

#include "core/domain/results.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>

const LayerStyle LOOKS[] = {
    [LAYER_MEAN] = {"Predicted", NULL, NULL, RAMP_VALUE, INK_MODEL},
    [LAYER_SPREAD] = {NULL, NULL, NULL, RAMP_GREY, INK_TEXT},
    [GAIN_PES] = {"PES", "where the best is", "where the best is", RAMP_PES, INK_PES},
    [GAIN_MES] = {"MES", "how good it is", "how good the best is", RAMP_MES, INK_MES},
    [GAIN_JES] = {"JES", "where and how good", "where the best is and how good", RAMP_JES, INK_JES},
    [LAYER_TRUTH] = {"Truth", NULL, NULL, RAMP_VALUE, INK_GOAL},
};

Axis specified_range(const Outcome *outcome) {
    if (outcome->goal == GOAL_TARGET && outcome->has_range)
        return (Axis){fmax(outcome->target, outcome->low),
                      fmin(outcome->target_end, outcome->high)};
    return outcome_has_bounds(outcome) ? (Axis){outcome->low, outcome->high} : (Axis){0};
}

static int sample_count(const Slice *slice) {
    return slice->rows * slice->columns;
}

static void include_layer(Axis *axis, const Slice *slice, Layer layer) {
    for (int i = 0; slice && i < sample_count(slice); i++)
        axis_include(axis, slice->layers[layer][i]);
}

bool picture_holds(const Picture *picture, const double *point) {
    const Space *space = &picture->study->setup.space;
    /* The one held part of a mixture follows from the others, so the slice is the whole space. */
    if (space->count - context_count(space) == 2 + (picture->cut->up >= 0) && picture->slice &&
        picture->slice->mixture)
        return point_in_context(space, point);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        double held = picture->cut->through[i], value = point[i];
        if (i != picture->cut->across && i != picture->cut->up && !isnan(value) && value != held &&
            (param->kind == PARAM_CATEGORY ||
             fabs(param_to_unit(param, value) - param_to_unit(param, held)) >
                 (param->context ? 0.1 : 0.12)))
            return false;
    }
    return true;
}

/* A line's axis also holds the results and the band, but not so much of either that a penalty or a
 * long tail flattens the rest. */
static Axis widen_for_line(const Picture *picture, Axis scale) {
    const Slice *slice = picture->slice;
    Axis band = axis_empty(false);
    include_layer(&scale, slice, LAYER_TRUTH);
    include_layer(&band, slice, LAYER_LOW);
    include_layer(&band, slice, LAYER_HIGH);
    Axis believed = band.low <= band.high ? axis_padded(band, 1) : (Axis){-INFINITY, INFINITY};
    for (int i = 0; i < picture->study->count; i++) {
        const Trial *trial = &picture->study->trials[i];
        double value = trial->values[picture->cut->outcome];
        if (value >= believed.low && value <= believed.high && !trial->excluded &&
            picture_holds(picture, trial->point))
            axis_include(&scale, value);
    }
    Axis most = axis_padded(scale, 0.6);
    axis_include(&scale, fmax(band.low, most.low));
    axis_include(&scale, fmin(band.high, most.high));
    return axis_limited(axis_padded(scale, 0.04),
                        &picture->study->setup.outcomes[picture->cut->outcome]);
}

Axis picture_scale(const Picture *picture) {
    const Slice *slice = picture->slice;
    Axis scale = axis_empty(false);
    if (slice && (slice->modelled || picture->layer != LAYER_MEAN))
        include_layer(&scale, slice, picture->layer);
    if (!picture->of_values) /* On a line, the peak keeps clear of the border. */
        return (Axis){0, scale.high > 0 ? scale.high * (picture->cut->up < 0 ? 1.1 : 1) : 1};
    return picture->cut->up < 0 ? widen_for_line(picture, scale) : axis_padded(scale, 0);
}

/* Where a point lies on a map. On a line it has a place across only. */
static void locate(const Picture *picture, const double *point, double *x, double *y) {
    const SliceSpec *cut = picture->cut;
    *x = axis_place(&picture->plot.x, point[cut->across]);
    if (cut->up >= 0) {
        *y = axis_place(&picture->plot.y, point[cut->up]);
        return;
    }
    const Slice *slice = picture->slice;
    double share = clamp(axis_share(&picture->plot.x, *x), 0, 1);
    *y = picture->plot.y.low;
    if (slice && slice->modelled && !isnan(share))
        *y = slice->layers[picture->layer]
                          [min_int((int)(share * slice->columns), slice->columns - 1)];
    if (!picture->of_values && *y < 0)
        *y = 0;
}

void picture_mark(const Picture *picture, const double *point, Pen pen, int trial) {
    double x, y;
    locate(picture, point, &x, &y);
    pen.strong = true;
    chart_point(picture->plot.chart, pen, x, y, trial);
}

static void mark_trial(const Picture *picture, const Trial *trial) {
    bool near = picture_holds(picture, trial->point), line = picture->cut->up < 0;
    double x = axis_place(&picture->plot.x, trial->point[picture->cut->across]);
    bool failed =
        trial->status != TRIAL_DONE || trial->states[picture->cut->outcome] == VALUE_FAILED;
    Pen failure = {.name = "failed", .ink = INK_BAD, .marker = L'×'};
    Pen result = {.name = near ? "result" : "result off this slice",
                  .ink = near ? INK_STRONG : INK_FAINT,
                  .marker = !near                          ? L'·'
                            : picture->layer == LAYER_MEAN ? L'●'
                                                           : L'•',
                  .measured = near && line};
    if (trial->status == TRIAL_PENDING)
        picture_mark(picture, trial->point, PEN(.name = "pending", .ink = INK_WARN, .marker = L'○'),
                     trial->id);
    else if (trial->excluded || trial->status == TRIAL_DROPPED)
        return;
    else if (result_awaited(&picture->study->setup, trial, picture->cut->outcome))
        picture_mark(picture, trial->point,
                     PEN(.name = "awaited", .ink = INK_WARN, .marker = near ? L'○' : L'·'),
                     trial->id);
    else if (!line)
        picture_mark(picture, trial->point, failed ? failure : result, trial->id);
    else if (failed)
        chart_point(picture->plot.chart, failure, x, picture->plot.y.low, trial->id);
    else if (picture->of_values)
        chart_point(picture->plot.chart, result, x, trial->values[picture->cut->outcome],
                    trial->id);
}

void picture_mark_trials(const Picture *picture) {
    const Study *study = picture->study;
    int room = picture->plot.area.width * picture->plot.area.height /
               (picture->layer == LAYER_MEAN ? 4 : 7);
    for (int i = max_int(0, study->count - room); i < study->count; i++)
        mark_trial(picture, &study->trials[i]);
}

void picture_mark_peak(const Picture *picture, const double *choice) {
    const Slice *slice = picture->slice;
    const double *values = slice->layers[picture->layer];
    int peak = 0, column, row, choice_column, choice_row;
    for (int i = 0; i < sample_count(slice); i++)
        if (isnan(values[peak]) ||
            (picture->reversed ? values[i] < values[peak] : values[i] > values[peak]))
            peak = i;
    double x = slice->across[peak % slice->columns], y = values[peak], choice_x = NAN,
           choice_y = NAN;
    if (!isnan(y))
        y = picture->cut->up < 0 ? fmax(y, 0)
                                 : heatmap_sample(&slice->y, peak / slice->columns, slice->rows);
    if (choice)
        locate(picture, choice, &choice_x, &choice_y);
    if (plot_cell(&picture->plot, x, y, &column, &row) &&
        !(plot_cell(&picture->plot, choice_x, choice_y, &choice_column, &choice_row) &&
          abs(column - choice_column) <= 2 && abs(row - choice_row) <= 1))
        chart_point(picture->plot.chart,
                    PEN(.name = "peak", .ink = LOOKS[picture->layer].ink, .marker = L'▲'), x, y, 0);
}

void picture_mark_cursor(const Picture *picture) {
    double x, y;
    locate(picture, picture->cut->through, &x, &y);
    if (picture->cut->up < 0 || !isnan(y))
        chart_cursor(picture->plot.chart, x, picture->cut->up < 0 ? NAN : y);
}

static const Pen MEAN = {.name = "predicted", .ink = INK_MODEL, .strong = true},
                 INTERVAL = {.name = "central 90%", .ink = INK_MODEL, .wash = WASH_PALE};

/* A band and a line across each choice's cell, with gaps between. */
static void draw_cells(const Picture *picture) {
    double *const *layers = picture->slice->layers;
    for (int i = 0; i < picture->slice->columns; i++) {
        double x = picture->slice->across[i], ends[] = {x - 0.38, x + 0.38};
        double low = layers[LAYER_LOW][i], high = layers[LAYER_HIGH][i],
               mean = layers[LAYER_MEAN][i];
        chart_band(picture->plot.chart, INTERVAL, ends, (double[]){low, low},
                   (double[]){high, high}, 2);
        chart_segment(picture->plot.chart, MEAN, ends[0], mean, ends[1], mean);
    }
}

static void draw_prediction(const Picture *picture) {
    const Slice *slice = picture->slice;
    Chart *chart = picture->plot.chart;
    chart_line(chart, PEN(.name = "truth", .ink = INK_GOAL), slice->across,
               slice->layers[LAYER_TRUTH], slice->columns);
    if (slice->modelled && slice->x.choices) {
        draw_cells(picture);
    } else if (slice->modelled) {
        chart_band(chart, INTERVAL, slice->across, slice->layers[LAYER_LOW],
                   slice->layers[LAYER_HIGH], slice->columns);
        chart_line(chart, MEAN, slice->across, slice->layers[LAYER_MEAN], slice->columns);
    }
    chart_specification(chart, &picture->study->setup.outcomes[slice->cut.outcome], ALONG_Y);
}

static void draw_curve(const Picture *picture) {
    const Slice *slice = picture->slice;
    if (picture->of_values)
        draw_prediction(picture);
    else
        chart_area(picture->plot.chart,
                   PEN(.name = picture->scale.name, .ink = LOOKS[picture->layer].ink),
                   slice->across, slice->layers[picture->layer], slice->columns);
    for (int i = 0; i < slice->columns; i++)
        if (isnan(slice->layers[LAYER_MEAN][i]))
            chart_point(picture->plot.chart, PEN(.ink = INK_FAINT, .marker = L'╱'),
                        slice->across[i], picture->plot.y.low, 0);
}

static void draw_surface(const Picture *picture, bool colour_bar) {
    const Slice *slice = picture->slice;
    bool measured = slice->modelled || picture->layer == LAYER_TRUTH;
    Heatmap map = {.values = slice->layers[picture->layer],
                   .columns = slice->columns,
                   .rows = slice->rows,
                   .scale = picture->scale,
                   .ramp = LOOKS[picture->layer].ramp,
                   .reversed = picture->reversed,
                   .no_colour_bar = !colour_bar || !measured};
    if (!measured) { /* Only the shape of what can be run, and how far it has been explored. */
        map.ramp = RAMP_GREY;
        map.reversed = false;
        map.scale =
            (Axis){picture->layer == LAYER_MEAN ? -0.1 : 0, 3 * fmax(picture->scale.high, 0.5),
                   .name = picture->layer == LAYER_MEAN ? NULL : picture->scale.name};
    } else {
        heatmap_balance(&map);
        if (!picture->of_values) /* Dark must still mean little. */
            map.skew = fmin(map.skew, 1);
    }
    const Outcome *outcome = &picture->study->setup.outcomes[slice->cut.outcome];
    if (measured && picture->of_values)
        map.wanted = specified_range(outcome);
    chart_map(picture->plot.chart, &map);
}

void picture_caption(const Picture *picture, Canvas canvas, int labels) {
    const Param *params = picture->study->setup.space.params;
    Phrase caption = {0};
    Axis range = axis_empty(false);
    include_layer(&range, picture->slice, picture->layer);
    if (picture->cut->up < 0 && !picture->of_values && !(labels & LABEL_Y) && isfinite(range.high))
        phrase_add(&caption, "max %s", number_rounded(fmax(range.high, 0), 2).text);
    else if (is_gain(picture->layer))
        phrase_add(&caption, "nats");
    else if (picture->cut->up >= 0)
        phrase_add(&caption, "%s → · %s ↑", params[picture->cut->across].name,
                   params[picture->cut->up].name);
    else
        phrase_add(&caption, "%s →", params[picture->cut->across].name);
    if (!canvas.grid->recording) /* A picture names its axes. */
        panel_caption(canvas, STYLE(INK_DIM), caption.text);
}

Picture picture_of(const App *app, const Slice *slice, Layer layer) {
    const Study *study = app_study(app);
    const SliceSpec *cut = &surfaces_of(app)->cut;
    bool of_values = layer == LAYER_MEAN || layer == LAYER_TRUTH;
    bool usable = slice && model_suits(slice->model, study) && slice->cut.across == cut->across &&
                  slice->cut.up == cut->up && slice->cut.outcome == app->outcome &&
                  (layer != LAYER_TRUTH || slice->cut.truth);
    return (Picture){.study = study,
                     .cut = cut,
                     .slice = usable ? slice : NULL,
                     .layer = layer,
                     .of_values = of_values,
                     .reversed =
                         of_values && study->setup.outcomes[cut->outcome].goal == GOAL_MINIMIZE};
}

void picture_frame(const App *app, Picture *picture, Canvas inside, Axis scale, int labels) {
    const Param *params = picture->study->setup.space.params;
    const SliceSpec *cut = picture->cut;
    Surfaces *surfaces = surfaces_of(app);
    scale.name = picture->of_values        ? picture->study->setup.outcomes[cut->outcome].name
                 : is_gain(picture->layer) ? "gain in nats"
                 : picture->slice && picture->slice->modelled ? "standard deviation"
                                                              : "distance to a trial";
    picture->scale = scale;
    picture->plot = plot_axes(inside, axis_of_param(&params[cut->across]),
                              cut->up < 0 ? scale : axis_of_param(&params[cut->up]), labels);
    if (surfaces->plot_count < MAX_PLOTS)
        surfaces->plots[surfaces->plot_count++] = picture->plot;
}

void picture_paint(const Picture *picture, bool colour_bar) {
    if (picture->slice && picture->cut->up < 0)
        draw_curve(picture);
    else if (picture->slice)
        draw_surface(picture, colour_bar);
}
