/* The Surfaces view's pictures, with each rule's choice marked. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/priors.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>

static Canvas draw_border(const App *app, const Picture *picture, Canvas *panel, bool leads) {
    Layer layer = picture->layer;
    const Setup *setup = &picture->study->setup;
    bool modelled = picture->slice && picture->slice->modelled;
    bool narrow = panel->width < 20 && !app->maximised;
    Phrase title = phrase_of("%s", layer != LAYER_SPREAD ? LOOKS[layer].title
                                   : modelled            ? (narrow ? "Spread" : "Uncertainty")
                                                         : (narrow ? "Gaps" : "Unexplored"));
    const Outcome *outcome = &setup->outcomes[app->outcome];
    if (layer == LAYER_MEAN)
        title = phrase_of("%s %s", outcome->formula ? "Exact" : title.text, outcome->name);
    Canvas inside = panel_draw(panel, LOOKS[layer].ink, "%s%s", title.text, leads ? " ●" : "");
    Canvas canvas = *panel;
    if (leads)
        panel_light(canvas, LOOKS[layer].ink);
    Axis wanted = specified_range(outcome);
    if (is_gain(layer))
        panel_badge(canvas, STYLE(INK_FAINT), LOOKS[layer].brief);
    else if (layer == LAYER_MEAN && modelled && *sources_alone_text(picture->study, app->outcome))
        panel_badge(canvas, STYLE(INK_GIVEN),
                    canvas.width < 50 ? "sources" : "from the sources alone");
    else if (layer == LAYER_MEAN && modelled && picture->cut->up >= 0 && wanted.low < wanted.high)
        panel_badge(canvas, STYLE(INK_DIM),
                    phrase_of("bright: %s", range_phrase(wanted.low, wanted.high).text).text);
    else if (layer == LAYER_MEAN && setup->outcome_count > 1)
        panel_hint(canvas, false, "o", "next outcome");
    return inside;
}

static const double *choice_of(const App *app, const Surfaces *surfaces, Layer layer) {
    const Choices *choices = current_choices(app, surfaces);
    if (choices && layer == LAYER_MEAN && choices->has_best)
        return choices->best;
    if (choices && is_gain(layer) && choices->gains[layer].count)
        return choices->gains[layer].items[0].point;
    return NULL;
}

/* Whether this layer's rule would pick the next trial. */
static bool leads(const App *app, const Surfaces *surfaces, Layer layer) {
    const Proposals *next = &surfaces->choices.next;
    Acquisition rule = app->acquisition ? app->acquisition : app_study(app)->setup.acquisition;
    if (!rule && next->count && !pending_trial(app))
        rule = next->items[0].by;
    return is_gain(layer) && rule == acquisition_of_gain(layer);
}

void draw_layer(const App *app, Surfaces *surfaces, Canvas canvas, Layer layer, int labels) {
    Picture picture = picture_of(app, surfaces->slice, layer);
    bool modelled = picture.slice && picture.slice->modelled;
    Canvas inside = draw_border(app, &picture, &canvas, leads(app, surfaces, layer));
    if (is_gain(layer) && !modelled) {
        if (picture.slice)
            draw_notice(inside,
                        phrase_of("what a trial would tell about %s", LOOKS[layer].about).text);
        return;
    }
    picture_frame(app, &picture, inside, picture_scale(&picture), labels);
    picture_paint(&picture, true);
    if (layer == LAYER_MEAN && picture.slice && !modelled)
        draw_notice(canvas_part(picture.plot.area, 0, 0, picture.plot.area.width, 4),
                    model_unready(picture.slice->model->fitted, app->outcome));
    picture_caption(&picture, canvas, labels);
    picture_mark_trials(&picture);
    const double *choice = choice_of(app, surfaces, layer);
    if (modelled && layer != LAYER_MEAN)
        picture_mark_peak(&picture, choice);
    if (choice)
        picture_mark(&picture, choice,
                     layer == LAYER_MEAN
                         ? PEN(.name = "best prediction", .ink = INK_GOOD, .marker = L'★')
                         : PEN(.name = "choice", .ink = LOOKS[layer].ink,
                               .marker = picture_holds(&picture, choice) ? L'◆' : L'◇'),
                     0);
    picture_mark_cursor(&picture);
}

/* Along the slice's axes alone, each of which counts as 1; NAN where no trial could be run. */
static double *gaps_to(const Slice *slice, const double *const *points, int count) {
    double *gaps = allocate((size_t)slice->rows * slice->columns, sizeof *gaps);
    for (int i = 0; i < slice->rows * slice->columns; i++) {
        double x = axis_share(&slice->x, slice->across[i % slice->columns]), nearest = 0.5;
        for (int k = 0; k < count; k++) {
            double across =
                x - axis_share(&slice->x, axis_place(&slice->x, points[k][slice->cut.across]));
            double up =
                slice->cut.up < 0
                    ? 0
                    : axis_share(&slice->y,
                                 heatmap_sample(&slice->y, i / slice->columns, slice->rows)) -
                          axis_share(&slice->y, axis_place(&slice->y, points[k][slice->cut.up]));
            nearest = fmin(nearest, hypot(across, up));
        }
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
        chart_point(chart, pen, axis_place(&chart->x, points[i][picture.cut->across]),
                    line ? 0 : axis_place(&chart->y, points[i][picture.cut->up]),
                    opening_number(app, i));
    }
    picture_caption(&picture, canvas, LABEL_BOTH);
    picture_mark_cursor(&picture);
}
