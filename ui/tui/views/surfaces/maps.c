/* The surfaces themselves: a heat map over two parameters, or a line along one. */
#include "models/base/memory.h"
#include "models/base/stats.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/widgets/heatmap.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/words.h"

#include <math.h>
#include <stdlib.h>

static const struct {
    const char *title, *about;
    Ramp ramp;
    Ink ink, shade;
} LOOKS[] = {
    [LAYER_MEAN] = {"Predicted", NULL, RAMP_VALUE, INK_ACCENT, INK_BAND},
    [LAYER_SPREAD] = {"Uncertainty", NULL, RAMP_GREY, INK_TEXT, INK_CHOSEN},
    [LAYER_PES] = {"PES", "where the best is", RAMP_BLUE, INK_BLUE, 24},
    [LAYER_MES] = {"MES", "how good it is", RAMP_VIOLET, INK_VIOLET, 54},
    [LAYER_JES] = {"JES", "where and how good", RAMP_FIRE, INK_ORANGE, 94},
    [LAYER_TRUTH] = {"Truth", NULL, RAMP_VALUE, INK_BRIGHT, INK_BAND},
};

/* One panel being drawn. */
typedef struct {
    const Study *study;
    const Cut *cut;
    const Slice *slice; /* NULL if there is none for these axes yet */
    Layer layer;
    bool of_values; /* its numbers are the outcome's */
    bool reversed;  /* less is better */
    Plot plot;
} Picture;

static bool is_gain(Layer layer) {
    return layer >= LAYER_PES && layer <= LAYER_JES;
}

static int sample_count(const Slice *slice) {
    return slice->rows * slice->columns;
}

static void include_layer(Axis *axis, const Slice *slice, Layer layer) {
    for (int i = 0; slice && i < sample_count(slice); i++)
        axis_include(axis, slice->layers[layer][i]);
}

/* Whether the trial's other settings are close to those that the slice holds. */
static bool on_slice(const Picture *picture, const Trial *trial) {
    const Space *space = &picture->study->setup.space;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        double held = picture->cut->through[i], value = trial->point[i];
        if (i != picture->cut->across && i != picture->cut->up && !isnan(value) && value != held &&
            (param->kind == PARAM_CATEGORY ||
             fabs(param_to_unit(param, value) - param_to_unit(param, held)) > 0.12))
            return false;
    }
    return true;
}

/* The range of the layer's values. */
static Axis scale_of(const Picture *picture) {
    const Slice *slice = picture->slice;
    Axis scale = axis_empty(false);
    if (!picture->of_values)
        axis_include(&scale, 0);
    if (slice && (slice->modelled || picture->layer != LAYER_MEAN))
        include_layer(&scale, slice, picture->layer);
    if (picture->cut->up >= 0 || !picture->of_values)
        return scale.low == 0 && scale.high == 0 ? (Axis){0, 1} : axis_padded(scale, 0);
    for (Layer layer = LAYER_TRUTH; layer <= LAYER_HIGH; layer++)
        include_layer(&scale, slice, layer);
    /* A result far outside what the model believes, such as a penalty, would flatten the rest. */
    Axis believed = slice && slice->modelled ? axis_padded(scale, 1) : (Axis){-INFINITY, INFINITY};
    for (int i = 0; i < picture->study->count; i++) {
        const Trial *trial = &picture->study->trials[i];
        double value = trial->values[picture->cut->outcome];
        if (value >= believed.low && value <= believed.high && on_slice(picture, trial))
            axis_include(&scale, value);
    }
    return axis_padded(scale, 0.04);
}

static double sample_x(const Slice *slice, int index) {
    return heatmap_sample(&slice->x, index % slice->columns, slice->columns);
}

/* Where a point lies on a map. On a line it has a place across only. */
static void locate(const Picture *picture, const double *point, double *x, double *y) {
    const Cut *cut = picture->cut;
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
}

/* Over a heat map the colour is chosen to show; on a line it is `ink`. */
static void mark(const Picture *picture, const double *point, uint32_t glyph, Ink ink) {
    double x, y;
    locate(picture, point, &x, &y);
    bool mapped = picture->cut->up >= 0 && picture->slice && theme_colours() == 256 &&
                  (picture->slice->modelled || picture->layer != LAYER_MEAN);
    plot_mark(&picture->plot, x, y, glyph, STYLE(mapped ? INK_NONE : ink, 0, BOLD));
}

static void mark_trial(const Picture *picture, const Trial *trial) {
    bool near = on_slice(picture, trial), line = picture->cut->up < 0;
    double x = axis_place(&picture->plot.x, trial->point[picture->cut->across]);
    uint32_t result = !near ? L'·' : picture->layer == LAYER_MEAN ? L'●' : L'•';
    if (trial->status == TRIAL_PENDING)
        mark(picture, trial->point, L'○', INK_WARN);
    else if (trial->excluded || trial->status == TRIAL_DROPPED)
        return;
    else if (!line)
        mark(picture, trial->point, trial->status == TRIAL_DONE ? result : L'×', INK_BRIGHT);
    else if (trial->status != TRIAL_DONE)
        plot_mark(&picture->plot, x, picture->plot.y.low, L'×', STYLE(INK_BAD));
    else if (picture->of_values)
        plot_mark(&picture->plot, x, trial->values[picture->cut->outcome], result,
                  STYLE(near ? INK_BRIGHT : INK_FAINT));
}

/* Only the latest, where all of them would hide the surface. */
static void mark_trials(const Picture *picture) {
    const Study *study = picture->study;
    int room = picture->plot.area.width * picture->plot.area.height /
               (picture->layer == LAYER_MEAN ? 4 : 7);
    for (int i = max_int(0, study->count - room); i < study->count; i++)
        mark_trial(picture, &study->trials[i]);
}

/* The greatest value on this slice, unless the choice's own mark is there already. */
static void mark_peak(const Picture *picture, const double *choice) {
    const Slice *slice = picture->slice;
    const double *values = slice->layers[picture->layer];
    int peak = 0, column, row, choice_column, choice_row;
    for (int i = 0; i < sample_count(slice); i++)
        if (isnan(values[peak]) ||
            (picture->reversed ? values[i] < values[peak] : values[i] > values[peak]))
            peak = i;
    double x = sample_x(slice, peak), y = values[peak], choice_x = NAN, choice_y = NAN;
    if (picture->cut->up >= 0 && !isnan(y))
        y = heatmap_sample(&slice->y, peak / slice->columns, slice->rows);
    if (choice)
        locate(picture, choice, &choice_x, &choice_y);
    if (plot_cell(&picture->plot, x, y, &column, &row) &&
        !(plot_cell(&picture->plot, choice_x, choice_y, &choice_column, &choice_row) &&
          abs(column - choice_column) <= 2 && abs(row - choice_row) <= 1))
        plot_mark(&picture->plot, x, y, L'▲',
                  STYLE(picture->cut->up < 0 ? LOOKS[picture->layer].ink : INK_NONE));
}

static void draw_cursor(const Picture *picture) {
    const Plot *plot = &picture->plot;
    double x, y;
    int column, row;
    locate(picture, picture->cut->through, &x, &y);
    if (picture->cut->up < 0) {
        plot_vertical(plot, x, INK_DIM);
    } else if (plot_cell(plot, x, y, &column, &row)) {
        uint32_t beneath = canvas_cell(plot->area, column, row)->codes[0];
        bool marked = beneath == L'◆' || beneath == L'★' || beneath == L'○' || beneath == L'●';
        draw_glyph(plot->area, column, row, marked ? beneath : '+',
                   STYLE(INK_BLACK, INK_BRIGHT, BOLD | LIT));
    }
}

/* A band and a line across each choice's cell, with gaps between. */
static void draw_cells(const Picture *picture, const double *low, const double *high,
                       const double *line) {
    for (int i = 0; i < picture->slice->columns; i++) {
        double x = sample_x(picture->slice, i), ends[] = {x - 0.38, x + 0.38};
        plot_band(&picture->plot, ends, (double[]){low[i], low[i]}, (double[]){high[i], high[i]}, 2,
                  LOOKS[picture->layer].shade);
        if (picture->of_values)
            plot_segment(&picture->plot, ends[0], line[i], ends[1], line[i],
                         LOOKS[picture->layer].ink);
    }
}

static void draw_curve(const Picture *picture) {
    const Slice *slice = picture->slice;
    int count = slice->columns;
    double *x = allocate(2 * (size_t)count, sizeof *x), *zeros = x + count;
    const double *line = slice->layers[picture->layer];
    const double *low = picture->of_values ? slice->layers[LAYER_LOW] : zeros;
    const double *high = picture->of_values ? slice->layers[LAYER_HIGH] : line;
    bool known = slice->modelled || picture->layer == LAYER_SPREAD;
    for (int i = 0; i < count; i++)
        x[i] = sample_x(slice, i);
    if (known && slice->x.choices)
        draw_cells(picture, low, high, line);
    else if (known)
        plot_band(&picture->plot, x, low, high, count, LOOKS[picture->layer].shade);
    if (picture->of_values)
        plot_curve(&picture->plot, x, slice->layers[LAYER_TRUTH], count, INK_WARN);
    if (known && !slice->x.choices)
        plot_curve(&picture->plot, x, line, count, LOOKS[picture->layer].ink);
    for (int i = 0; i < count; i++)
        if (isnan(slice->layers[LAYER_MEAN][i]))
            plot_mark(&picture->plot, x[i], picture->plot.y.low, L'╱', STYLE(INK_FAINT));
    free(x);
}

static void draw_surface(const Picture *picture, Canvas panel, Axis scale) {
    const Slice *slice = picture->slice;
    Heatmap map = {slice->layers[picture->layer], slice->columns,   slice->rows, scale,
                   LOOKS[picture->layer].ramp,    picture->reversed};
    bool measured = slice->modelled || picture->layer == LAYER_TRUTH;
    if (!measured) { /* Only the shape of what can be run, and how far it has been explored. */
        map.ramp = RAMP_GREY;
        map.reversed = false;
        map.scale = (Axis){picture->layer == LAYER_MEAN ? -0.1 : 0, 1.6 * fmax(scale.high, 0.5)};
    }
    heatmap_draw(&picture->plot, &map);
    if (measured)
        heatmap_legend(panel, &map);
}

static Canvas draw_border(const App *app, const Picture *picture, Canvas canvas) {
    Layer layer = picture->layer;
    const Setup *setup = &picture->study->setup;
    bool modelled = picture->slice && picture->slice->modelled, narrow = canvas.width < 20;
    Acquisition leading = app->acquisition ? app->acquisition : setup->acquisition;
    bool leads = is_gain(layer) && leading == ACQUISITION_PES + (layer - LAYER_PES);
    Phrase title = {0};
    phrase_add(&title, "%s",
               layer == LAYER_SPREAD && !modelled ? "Unexplored"
               : layer == LAYER_SPREAD && narrow  ? "Spread"
                                                  : LOOKS[layer].title);
    if (layer == LAYER_MEAN)
        phrase_add(&title, " %s", setup->outcomes[app->outcome].name);
    Canvas inside = panel_draw(canvas, LOOKS[layer].ink, "%s%s", title.text, leads ? " ●" : "");
    if (leads)
        panel_light(canvas, LOOKS[layer].ink);
    if (is_gain(layer))
        panel_badge(canvas, STYLE(INK_FAINT), LOOKS[layer].about);
    return inside;
}

static void draw_caption(const Picture *picture, Canvas canvas) {
    const Param *params = picture->study->setup.space.params;
    Phrase caption = {0};
    if (is_gain(picture->layer))
        phrase_add(&caption, "nats");
    else if (picture->cut->up >= 0)
        phrase_add(&caption, "%s → · %s ↑", params[picture->cut->across].name,
                   params[picture->cut->up].name);
    else
        phrase_add(&caption, "%s →", params[picture->cut->across].name);
    panel_caption(canvas, STYLE(INK_DIM), caption.text);
}

static const double *choice_of(const App *app, const Surfaces *surfaces, Layer layer) {
    const Choices *choices = current_choices(app, surfaces);
    if (choices && layer == LAYER_MEAN && choices->has_best)
        return choices->best;
    if (choices && is_gain(layer) && choices->gains[layer - LAYER_PES].count)
        return choices->gains[layer - LAYER_PES].items[0].point;
    return NULL;
}

static const Slice *usable_slice(const App *app, const Surfaces *surfaces) {
    const Slice *slice = surfaces->slice;
    return slice && model_suits(slice->model, app_study(app)) &&
                   slice->cut.across == surfaces->cut.across && slice->cut.up == surfaces->cut.up &&
                   slice->cut.outcome == app->outcome
               ? slice
               : NULL;
}

void draw_layer(const App *app, Surfaces *surfaces, Canvas canvas, Layer layer, int labels) {
    const Setup *setup = &app_study(app)->setup;
    const Cut *cut = &surfaces->cut;
    Picture picture = {app_study(app), cut, usable_slice(app, surfaces), layer,
                       layer == LAYER_MEAN || layer == LAYER_TRUTH};
    picture.reversed = picture.of_values && setup->outcomes[cut->outcome].goal == GOAL_MINIMIZE;
    if (layer == LAYER_TRUTH && picture.slice && !picture.slice->cut.truth)
        picture.slice = NULL;
    bool modelled = picture.slice && picture.slice->modelled;
    Canvas inside = draw_border(app, &picture, canvas);
    if (is_gain(layer) && !modelled) {
        Phrase notice = {0};
        phrase_add(&notice, "what a trial would tell about %s",
                   layer == LAYER_PES   ? "where the best is"
                   : layer == LAYER_MES ? "how good the best is"
                                        : "both");
        draw_notice(inside, picture.slice ? notice.text : "");
        return;
    }
    Axis scale = scale_of(&picture);
    picture.plot =
        plot_axes(inside, axis_of_param(&setup->space.params[cut->across]),
                  cut->up < 0 ? scale : axis_of_param(&setup->space.params[cut->up]), labels);
    surfaces->plots[layer] = picture.plot;
    if (picture.slice && cut->up < 0)
        draw_curve(&picture);
    else if (picture.slice)
        draw_surface(&picture, canvas, scale);
    if (layer == LAYER_MEAN && picture.slice && !modelled)
        draw_notice(picture.plot.area,
                    snapshot_unready(picture.slice->model->snapshot, cut->outcome));
    draw_caption(&picture, canvas);
    mark_trials(&picture);
    const double *choice = choice_of(app, surfaces, layer);
    if (modelled && layer != LAYER_MEAN)
        mark_peak(&picture, choice);
    if (choice)
        mark(&picture, choice, layer == LAYER_MEAN ? L'★' : L'◆',
             layer == LAYER_MEAN ? INK_WARN : INK_BRIGHT);
    draw_cursor(&picture);
}
