/* What each rule would run next: marked on the pictures, and scored by all the others. */
#include "models/support/stats.h"
#include "ui/tui/views/surfaces/picture.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

Layer leading_layer(const App *app, const Surfaces *surfaces) {
    const Proposal *next = proposal_of(&surfaces->choices.next);
    Acquisition asked = app->acquisition ?: app_study(app)->setup.acquisition;
    /* Until the choices are in, the last ones stand for them, so that the border does not blink. */
    bool known = next && surfaces->choices.acquisition == app->acquisition;
    Acquisition rule = known ? next->by : asked;
    if (pending_trial(app) && !asked)
        return LAYER_COUNT;
    if (surfaces->rules == RULES_IN_USE)
        return rule == ACQUISITION_EI ? LAYER_IN_USE : LAYER_COUNT;
    for (Layer layer = 0; layer < RULE_LAYERS; layer++)
        if (rule == rule_of_layer(layer))
            return layer;
    return LAYER_COUNT;
}

Layer one_rule_layer(const App *app, const Surfaces *surfaces) {
    Layer leading = leading_layer(app, surfaces);
    return surfaces->rules == RULES_IN_USE ? LAYER_IN_USE
           : surfaces->rules == RULES_NONE ? LAYER_SPREAD
           : leading == LAYER_COUNT        ? LAYER_EI
                                           : leading;
}

Phrase rule_title(const App *app, Layer layer) {
    const Setup *setup = &app_study(app)->setup;
    const Slice *slice = surfaces_of(app)->slice;
    if (layer == LAYER_IN_USE && slice && slice->goal_met)
        return phrase_of("Also meets the goal");
    return phrase_of("%s%s", LOOKS[layer].title,
                     layer != LAYER_IN_USE         ? ""
                     : setup_objectives(setup) > 1 ? " of the front"
                     : any_outcome_bounded(setup)  ? " in spec"
                                                   : "");
}

Axis gain_scale(const App *app, const Surfaces *surfaces) {
    Axis scale = {0};
    for (int gain = 0; gain < GAIN_KINDS; gain++) {
        Picture picture = picture_of(app, surfaces->slice, gain);
        Axis own = picture_scale(&picture);
        scale.name = own.name;
        if (layer_range(picture_layer(&picture)).high > 0)
            scale.high = fmax(scale.high, own.high);
    }
    scale.high = scale.high > 0 ? scale.high : 1;
    return scale;
}

/* NULL also while the rule gives its turn to another step, such as a starting point. */
static const Proposal *pick_of(const Choices *choices, Layer rule) {
    const Proposal *pick = choices ? proposal_of(&choices->rules[rule]) : NULL;
    return pick && pick->by == rule_of_layer(rule) ? pick : NULL;
}

static bool is_on(const Picture *picture, const double *point) {
    return picture_holds(picture, point) &&
           cut_shows(picture->cut, &picture->study->setup.space, point);
}

static Pen pick_pen(const Picture *picture, const Proposal *proposal, const char *name, Ink ink) {
    return PEN(.name = name, .ink = ink, .marker = is_on(picture, proposal->point) ? L'◆' : L'◇');
}

static Pen next_pen(const Picture *picture, const Proposal *proposal) {
    return PEN(.name = "next", .ink = INK_ACCENT,
               .marker = is_on(picture, proposal->point) ? L'■' : L'□');
}

typedef struct {
    int column, row;
} Spot;

static Spot spot_of(const Picture *picture, const double *point) {
    double x, y;
    Spot spot;
    layer_locate(picture_layer(picture), picture->plot.chart, point, &x, &y);
    plot_cell(&picture->plot, x, picture->cut->up < 0 ? picture->plot.y.low : y, &spot.column,
              &spot.row);
    return spot;
}

static bool share_cell(const Picture *picture, const double *a, const double *b) {
    Spot first = spot_of(picture, a), second = spot_of(picture, b);
    return abs(first.column - second.column) <= 1 && first.row == second.row;
}

/* On a line it goes on the floor, where it hides no result. */
static void mark_pick(const Picture *picture, const Proposal *pick, Layer rule, const char *label) {
    double x, y;
    Phrase name = phrase_of("%s's pick", LOOKS[rule].title);
    Pen pen = pick_pen(picture, pick, name.text, LOOKS[rule].ink);
    pen.no_key = true;
    layer_locate(picture_layer(picture), picture->plot.chart, pick->point, &x, &y);
    y = picture->cut->up < 0 ? picture->plot.y.low : y;
    if (label) {
        bool alone = !strcmp(label, LOOKS[rule].title);
        chart_point(picture->plot.chart,
                    PEN(.ink = alone ? pen.ink : INK_TEXT, .marker = pen.marker, .label = label,
                        .strong = true),
                    x, y, 0);
    }
    chart_point(picture->plot.chart, pen, x, y, 0);
}

/* Picks whose labels would hide one another share one, which names them from left to right. */
static void mark_every_pick(const Picture *picture, const Choices *choices) {
    enum { NAMED_WIDTH = 30 };
    bool brief = picture->plot.area.width < NAMED_WIDTH;
    Spot spots[RULE_LAYERS];
    double leftness[RULE_LAYERS];
    int order[RULE_LAYERS];
    Phrase labels[RULE_LAYERS] = {0};
    for (Layer rule = 0; rule < RULE_LAYERS; rule++) {
        const Proposal *pick = pick_of(choices, rule);
        bool shown = pick && cut_shows(picture->cut, &picture->study->setup.space, pick->point);
        spots[rule] = shown ? spot_of(picture, pick->point) : (Spot){-1, -1};
        leftness[rule] = -spots[rule].column - (double)rule / RULE_LAYERS;
    }
    order_descending(leftness, RULE_LAYERS, order);
    for (const int *rule = order; rule < order + RULE_LAYERS; rule++) {
        if (spots[*rule].column < 0)
            continue;
        for (const int *earlier = order; earlier < rule; earlier++) {
            Phrase *label = &labels[*earlier];
            int gap = spots[*rule].column - spots[*earlier].column,
                rise = abs(spots[*rule].row - spots[*earlier].row);
            if (!*label->text || rise > 1 || gap > 2 + (rise ? 0 : text_width(label->text)))
                continue;
            phrase_add(&labels[*rule], "%s%s", label->text, brief ? "" : " ");
            *label = (Phrase){0};
        }
        phrase_add(&labels[*rule], "%.*s", brief ? 1 : 3, LOOKS[*rule].title);
    }
    for (Layer rule = 0; rule < RULE_LAYERS; rule++)
        if (spots[rule].column >= 0)
            mark_pick(picture, pick_of(choices, rule), rule,
                      *labels[rule].text ? labels[rule].text : NULL);
}

static void mark_own_pick(const App *app, const Picture *picture, const Choices *choices) {
    Layer layer = picture->layer;
    const Proposal *next = choices ? proposal_of(&choices->next) : NULL, *pick = NULL;
    bool leads = layer == leading_layer(app, surfaces_of(app));
    if (layer < RULE_LAYERS)
        pick = pick_of(choices, layer);
    else if (layer == LAYER_IN_USE && next && next->by == ACQUISITION_EI)
        pick = next;
    if (picture->slice && (picture->slice->modelled || layer == LAYER_IN_USE) &&
        layer != LAYER_IN_SPEC)
        picture_mark_peak(picture, pick ? pick->point : NULL);
    if (next && (leads || layer == LAYER_IN_USE) &&
        !(pick && share_cell(picture, pick->point, next->point)))
        picture_mark(picture, next->point, next_pen(picture, next), 0);
    if (pick)
        picture_mark(picture, pick->point, pick_pen(picture, pick, "choice", LOOKS[layer].ink), 0);
}

void picture_mark_picks(const App *app, const Picture *picture) {
    const Choices *choices = current_choices(app, surfaces_of(app));
    if (picture->layer != LAYER_MEAN) {
        mark_own_pick(app, picture, choices);
        return;
    }
    if (!choices)
        return;
    const Proposal *next = proposal_of(&choices->next);
    if (next && !pending_trial(app))
        picture_mark(picture, next->point, next_pen(picture, next), 0);
    if (choices->has_best && picture->cut->outcome == app->outcome)
        picture_mark(picture, choices->best,
                     PEN(.name = "best prediction", .ink = INK_GOOD,
                         .marker = is_on(picture, choices->best) ? L'★' : L'☆'),
                     0);
    mark_every_pick(picture, choices);
}

enum { NAME_WIDTH = 8, SCORE_WIDTH = 7 };

typedef struct {
    const char *name;
    Pen pen;
    const Posterior *posterior; /* NULL if there is no such pick */
    const double *point;
} PickRow;

/* A column's scores have the same decimals, so that they can be compared at a glance. */
static Phrase score_phrase(double score, double largest) {
    if (largest >= 1e-3 && largest < 1e5)
        return phrase_of("%.*f", clamp_int(2 - (int)floor(log10(largest)), 0, 4), score);
    return phrase_of(score ? "%.0e" : "%.0f", score);
}

static void draw_scores(Canvas column, const PickRow *rows, int count, int pitch, Layer rule) {
    double largest = is_gain(rule) ? 0.1 : 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, rows[i].posterior ? rule_score(rows[i].posterior, rule) : 0);
    draw_right(column, 0, STYLE(LOOKS[rule].ink), LOOKS[rule].title);
    for (int i = 0; i < count; i++) {
        if (!rows[i].posterior)
            continue;
        double score = fmax(rule_score(rows[i].posterior, rule), 0);
        canvas_value(column, LOOKS[rule].title, rows[i].name, score);
        draw_right(column, 1 + i * pitch,
                   i == (int)rule ? STYLE(LOOKS[rule].ink, 0, BOLD) : STYLE(INK_DIM),
                   score_phrase(score, largest).text);
    }
}

static PickRow row_of(const char *name, Pen pen, const Pick *pick) {
    return (PickRow){
        .name = name, .pen = pen, .posterior = &pick->posterior, .point = proposal_of(pick)->point};
}

/* Says why the next trial is not simply one of the picks, if it is not. */
static Phrase picks_remark(const App *app, const Choices *choices) {
    const Setup *setup = &app_study(app)->setup;
    const Proposal *next = choices ? proposal_of(&choices->next) : NULL;
    for (Layer rule = 0; next && rule < RULE_LAYERS; rule++) {
        const Proposal *pick = pick_of(choices, rule);
        if (!pick)
            return phrase_of("another step takes this turn");
        bool differs = squared_gap(&setup->space, next->point, pick->point) > square(0.05) ||
                       rule_score(&choices->next.posterior, rule) <
                           0.99 * rule_score(&choices->rules[rule].posterior, rule);
        if (next->by == pick->by && differs)
            return phrase_of("next is auto's variant of %s", LOOKS[rule].title);
    }
    return phrase_of("nats; EI in %s", setup->outcomes[0].name);
}

void draw_picks(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                Canvas canvas) {
    enum { NEXT = RULE_LAYERS, CURSOR, ROWS };
    const Choices *choices = current_choices(app, surfaces);
    Picture picture = picture_of(app, surfaces->slice, LAYER_MEAN);
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "Picks"), 1, 0);
    if (!readout || !readout->modelled) {
        draw_notice(inside, "comes with the model");
        return;
    }
    PickRow rows[ROWS] = {[NEXT].name = "next",
                          [CURSOR] = {.name = "cursor",
                                      .pen = {.ink = INK_STRONG, .marker = '+'},
                                      .posterior = &readout->detail.posterior,
                                      .point = readout->point}};
    for (Layer rule = 0; rule < RULE_LAYERS; rule++) {
        const Proposal *pick = pick_of(choices, rule);
        rows[rule].name = LOOKS[rule].title;
        if (pick)
            rows[rule] = row_of(LOOKS[rule].title, pick_pen(&picture, pick, NULL, LOOKS[rule].ink),
                                &choices->rules[rule]);
    }
    if (choices && proposal_of(&choices->next))
        rows[NEXT] =
            row_of("next", next_pen(&picture, proposal_of(&choices->next)), &choices->next);
    int pitch =
        clamp_int((inside.height - 1) / ROWS, 1, 3); /* room for the settings, if maximised */
    Canvas names = cut_left(&inside, NAME_WIDTH);
    for (Layer rule = 0; rule < RULE_LAYERS; rule++)
        draw_scores(cut_left(&inside, SCORE_WIDTH), rows, ROWS, pitch, rule);
    for (int i = 0; i < ROWS; i++) {
        int y = 1 + i * pitch;
        draw_text(names, 2, y,
                  STYLE(!rows[i].point ? INK_FAINT
                        : i < NEXT     ? rows[i].pen.ink
                                       : INK_TEXT),
                  rows[i].name);
        if (!rows[i].point)
            continue;
        draw_glyph(names, 0, y, rows[i].pen.marker, STYLE(rows[i].pen.ink));
        draw_brief_settings(canvas_part(inside, 3, y, inside.width, pitch),
                            &app_study(app)->setup.space, rows[i].point);
    }
    panel_badge(canvas, STYLE(INK_FAINT), "as each rule scores them");
    panel_caption(canvas, STYLE(INK_FAINT), picks_remark(app, choices).text);
}
