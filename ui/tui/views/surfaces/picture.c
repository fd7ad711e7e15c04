#include "ui/tui/views/surfaces/picture.h"

#include "models/support/stats.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>

Picture picture_along(const App *app, const SliceSpec *cut, const Slice *slice, Layer layer) {
    const Study *study = app_study(app);
    bool usable = slice && model_suits(slice->model, study) && cut_same_axes(&slice->cut, cut) &&
                  slice->cut.outcome == cut->outcome &&
                  (layer != LAYER_TRUTH || slice->cut.truth) &&
                  (layer != LAYER_IN_USE || slice->cut.in_use);
    return (Picture){.study = study, .cut = cut, .slice = usable ? slice : NULL, .layer = layer};
}

Picture picture_of(const App *app, const Slice *slice, Layer layer) {
    return picture_along(app, &surfaces_of(app)->cut, slice, layer);
}

SliceLayer picture_layer(const Picture *picture) {
    Canvas area = picture->plot.area;
    bool coarse = area.grid && !area.grid->recording && theme_has_backgrounds();
    return (SliceLayer){.study = picture->study,
                        .cell_rows = coarse ? area.height : 0,
                        .cut = picture->cut,
                        .slice = picture->slice,
                        .layer = picture->layer};
}

Axis picture_scale(const Picture *picture) {
    return layer_scale(picture_layer(picture));
}

bool picture_holds(const Picture *picture, const double *point) {
    return layer_holds(picture_layer(picture), point);
}

void picture_frame(const App *app, Picture *picture, Canvas inside, Axis scale, int labels) {
    Surfaces *surfaces = surfaces_of(app);
    scale.name = scale.name ?: picture_scale(picture).name;
    picture->scale = scale;
    picture->plot = plot_chart(inside, layer_chart(picture_layer(picture), scale), labels);
    if (surfaces->plot_count < MAX_PLOTS) {
        surfaces->plot_params[surfaces->plot_count] = picture->cut->across;
        surfaces->plots[surfaces->plot_count++] = picture->plot;
    }
}

void picture_paint(const Picture *picture, bool colour_bar) {
    layer_paint(picture_layer(picture), picture->plot.chart, picture->scale, colour_bar);
}

void picture_caption(const Picture *picture, Canvas canvas, int labels) {
    const SliceSpec *cut = picture->cut;
    const Param *params = picture->study->setup.space.params;
    bool amounts = picture->layer != LAYER_MEAN && picture->layer != LAYER_TRUTH;
    Axis range = layer_range(picture_layer(picture));
    Phrase caption = {0};
    if (cut->up < 0 && amounts && !(labels & LABEL_Y) && isfinite(range.high))
        phrase_add(&caption, "max %s", number_rounded(fmax(range.high, 0), 2).text);
    else if (is_gain(picture->layer))
        phrase_add(&caption, "nats");
    else if (cut->up < 0)
        phrase_add(&caption, "%s →", params[cut->across].name);
    else if (!cut->ternary)
        phrase_add(&caption, "%s → · %s ↑", params[cut->across].name, params[cut->up].name);
    if (*caption.text && !canvas.grid->recording) /* A picture names its axes. */
        panel_caption(canvas, STYLE(INK_DIM), caption.text);
}

void picture_mark(const Picture *picture, const double *point, Pen pen, int trial) {
    layer_mark(picture_layer(picture), picture->plot.chart, point, pen, trial);
}

void picture_mark_trials(const Picture *picture) {
    Canvas area = picture->plot.area;
    int cells_each = (picture->layer == LAYER_MEAN ? 4 : 7) * (picture->cut->ternary ? 2 : 1);
    layer_mark_trials(picture_layer(picture), picture->plot.chart,
                      area.width * area.height / cells_each);
}

void picture_mark_peak(const Picture *picture, const double *choice) {
    double x, y, choice_x = NAN, choice_y = NAN;
    int column, row, choice_column, choice_row;
    layer_peak(picture_layer(picture), &x, &y);
    if (choice)
        layer_locate(picture_layer(picture), picture->plot.chart, choice, &choice_x, &choice_y);
    if (plot_cell(&picture->plot, x, y, &column, &row) &&
        !(plot_cell(&picture->plot, choice_x, choice_y, &choice_column, &choice_row) &&
          abs(column - choice_column) <= 2 && abs(row - choice_row) <= 1))
        chart_point(picture->plot.chart,
                    PEN(.name = "peak", .ink = LOOKS[picture->layer].ink, .marker = L'▲'), x, y, 0);
}

void picture_mark_cursor(const Picture *picture) {
    layer_mark_cursor(picture_layer(picture), picture->plot.chart);
}
