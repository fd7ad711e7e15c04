/* The Surfaces view's pictures, with each rule's choice marked. */
#include "ui/present/priors.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/widgets/panel.h"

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
