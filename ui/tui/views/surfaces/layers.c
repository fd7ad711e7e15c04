/* The panels that each show one layer of the slice. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/priors.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>

static Phrase layer_title(const App *app, const Picture *picture, bool narrow) {
    const Outcome *outcome = &picture->study->setup.outcomes[picture->cut->outcome];
    Layer layer = picture->layer;
    if (layer == LAYER_MEAN)
        return phrase_of("%s %s", outcome->formula ? "Exact" : LOOKS[layer].title, outcome->name);
    if (layer == LAYER_SPREAD && picture->slice && !picture->slice->modelled)
        return phrase_of(narrow ? "Gaps" : "Unexplored");
    if (layer == LAYER_SPREAD && narrow)
        return phrase_of("Spread");
    return rule_title(app, layer);
}

static void badge_prediction(const App *app, const Picture *picture, Canvas canvas) {
    const Setup *setup = &picture->study->setup;
    const SliceSpec *cut = picture->cut;
    bool modelled = picture->slice && picture->slice->modelled;
    Axis wanted = specified_range(&setup->outcomes[cut->outcome]);
    if (cut->zoom)
        panel_badge(canvas, STYLE(INK_ACCENT), phrase_of("zoom ×%d", 1 << cut->zoom).text);
    else if (modelled && *sources_alone_text(picture->study, cut->outcome))
        panel_badge(canvas, STYLE(INK_GIVEN),
                    canvas.width < 50 ? "sources" : "from the sources alone");
    else if (layer_is_veiled(picture_layer(picture)))
        panel_badge(canvas, STYLE(INK_DIM), "grey: out of spec");
    else if (modelled && cut->up >= 0 && wanted.low < wanted.high)
        panel_badge(canvas, STYLE(INK_DIM),
                    phrase_of("bright: %s", range_phrase(wanted.low, wanted.high).text).text);
    else if (setup->outcome_count > 1 && cut->outcome == app->outcome)
        panel_hint(canvas, false, "o", "next outcome");
}

static Canvas draw_border(const App *app, const Picture *picture, Canvas *panel) {
    Layer layer = picture->layer;
    bool leads = layer == leading_layer(app, surfaces_of(app));
    Phrase title = layer_title(app, picture, panel->width < 20 && !app->maximised);
    Canvas inside = panel_draw(panel, LOOKS[layer].ink, "%s%s", title.text, leads ? " ●" : "");
    if (leads)
        panel_light(*panel, LOOKS[layer].ink);
    if (layer == LAYER_MEAN)
        badge_prediction(app, picture, *panel);
    else if (LOOKS[layer].brief)
        panel_badge(*panel, STYLE(INK_FAINT), LOOKS[layer].brief);
    return inside;
}

/* Returns its chart, or NULL if there is nothing to show yet. */
static Chart *draw_picture(const App *app, Picture picture, Canvas canvas, int labels) {
    Layer layer = picture.layer;
    bool modelled = picture.slice && picture.slice->modelled;
    Canvas inside = draw_border(app, &picture, &canvas);
    if ((layer < RULE_LAYERS || layer == LAYER_IN_SPEC) && !modelled) {
        if (picture.slice)
            draw_notice(inside,
                        is_gain(layer)
                            ? phrase_of("what a trial would tell about %s", LOOKS[layer].about).text
                            : "comes with the model");
        return NULL;
    }
    picture_frame(app, &picture, inside,
                  is_gain(layer)                               ? gain_scale(app, surfaces_of(app))
                  : layer == LAYER_MEAN && picture.cut->up < 0 ? scale_of_lines(&picture, 1)
                                                               : picture_scale(&picture),
                  labels | (app->maximised ? LABEL_BOTH : 0));
    picture_paint(&picture, true);
    if (layer == LAYER_MEAN && picture.slice && !modelled)
        draw_notice(canvas_part(picture.plot.area, 0, 0, picture.plot.area.width, 4),
                    model_unready(picture.slice->model->fitted, picture.cut->outcome));
    if (!(labels & LABEL_ALIGNED) || app->maximised)
        picture_caption(&picture, canvas, labels);
    picture_mark_trials(&picture);
    picture_mark_picks(app, &picture);
    picture_mark_cursor(&picture);
    return picture.plot.chart;
}

void draw_layer(const App *app, Surfaces *surfaces, Canvas canvas, Layer layer, int labels) {
    draw_picture(app, picture_of(app, surfaces->slice, layer), canvas, labels);
}

void draw_rule_maps(const App *app, Surfaces *surfaces, Canvas canvas, int columns, int labels) {
    Chart *gains[GAIN_KINDS];
    int count = 0;
    Canvas row = {0};
    for (Layer rule = 0; rule < RULE_LAYERS; rule++) {
        int place = (int)rule % columns;
        if (!place)
            row = cut_top(&canvas, canvas.height * columns / (RULE_LAYERS - (int)rule));
        Chart *chart = draw_picture(app, picture_of(app, surfaces->slice, rule),
                                    cut_share(&row, columns - place), labels);
        if (chart && is_gain(rule))
            gains[count++] = chart;
    }
    charts_share_colours(gains, count);
}

void draw_beside(const App *app, Surfaces *surfaces, Canvas canvas, int labels) {
    SliceSpec cut = surfaces->cut;
    cut.outcome = outcome_beside(app, surfaces);
    draw_picture(app, picture_along(app, &cut, surfaces->sheets.slices[1], LAYER_MEAN), canvas,
                 labels);
}

/* Along the slice's axes alone, each of which counts as 1; NAN where no trial could be run. */
static double *gaps_to(const Slice *slice, const double *const *points, int count) {
    double *gaps = allocate((size_t)slice->rows * slice->columns, sizeof *gaps);
    double places[MOST_OPENING_POINTS][2];
    for (int k = 0; k < count; k++)
        cut_locate(&slice->cut, &slice->model->study->setup.space, points[k], &places[k][0],
                   &places[k][1]);
    for (int i = 0; i < slice->rows * slice->columns; i++) {
        double x = axis_share(&slice->x, slice->across[i % slice->columns]), nearest = 0.5;
        double y =
            axis_share(&slice->y, heatmap_sample(&slice->y, i / slice->columns, slice->rows));
        for (int k = 0; k < count; k++)
            nearest = fmin(nearest,
                           hypot(x - axis_share(&slice->x, places[k][0]),
                                 slice->cut.up < 0 ? 0 : y - axis_share(&slice->y, places[k][1])));
        gaps[i] = isnan(slice->layers[LAYER_SPREAD][i]) ? NAN : nearest;
    }
    return gaps;
}

void draw_first_trials(const App *app, Surfaces *surfaces, Canvas canvas) {
    Picture picture = picture_of(app, surfaces->slice, LAYER_SPREAD);
    const Slice *slice = picture.slice;
    const double *points[MOST_OPENING_POINTS];
    int count = opening_points(app, &surfaces->opening, points);
    bool line = picture.cut->up < 0;
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Starting points");
    panel_badge(canvas, STYLE(INK_FAINT), "◇ planned");
    picture_frame(app, &picture, inside, (Axis){.high = 0.3}, LABEL_BOTH);
    Chart *chart = picture.plot.chart;
    double *gaps = slice ? gaps_to(slice, points, count) : NULL;
    if (gaps && line)
        chart_area(chart, PEN(.name = picture.scale.name, .ink = INK_ACCENT), slice->across, gaps,
                   slice->columns);
    else if (gaps)
        chart_map(chart,
                  &(Heatmap){.values = gaps,
                             .columns = slice->columns,
                             .rows = slice->rows,
                             .scale = {.low = -0.06, .high = 0.36, .name = picture.scale.name},
                             .ramp = RAMP_ACCENT,
                             .reversed = true,
                             .skew = 1.2,
                             .no_hatching = picture.cut->ternary,
                             .no_colour_bar = true});
    free(gaps);
    for (int i = count - 1; i >= 0; i--) {
        const Trial *trial = i < picture.study->count ? &picture.study->trials[i] : NULL;
        Phrase label = phrase_of("%d", opening_number(app, i));
        Pen pen = {.name = "planned", .ink = INK_ACCENT, .marker = L'◇', .label = label.text};
        if (trial) {
            pen.name = trial_status_name(trial->status);
            pen.ink = trial->status == TRIAL_DONE ? INK_STRONG : status_ink(trial->status);
            pen.marker = trial->status == TRIAL_DONE      ? L'●'
                         : trial->status == TRIAL_PENDING ? L'○'
                                                          : L'×';
        }
        double x, y;
        cut_locate(picture.cut, &picture.study->setup.space, points[i], &x, &y);
        chart_point(chart, pen, x, line ? 0 : y, opening_number(app, i));
    }
    picture_caption(&picture, canvas, LABEL_BOTH);
    picture_mark_cursor(&picture);
}
