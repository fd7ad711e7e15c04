/* The Insight view's answers, each a sentence and a picture. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/views/insight/insight.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_PLOT_ROWS = 4 };

static const char ONLY_BOUNDED[] = "This outcome is only kept within bounds.";

static const Setup *setup_of(const Findings *findings) {
    return &findings->model->study->setup;
}

static const Outcome *outcome_of(const Findings *findings) {
    return &setup_of(findings)->outcomes[findings->outcome];
}

/* Takes the rows that it needs off the top, and frees the sentence. */
static void say(Canvas *canvas, Ink ink, char *sentence) {
    cut_top(canvas, draw_wrapped(*canvas, 0, STYLE(ink), sentence));
    free(sentence);
}

void answer_stop(const App *app, Insight *insight, Canvas inside) {
    const Findings *findings = &insight->findings;
    if (!findings->objective) {
        draw_notice(inside, ONLY_BOUNDED);
        return;
    }
    say(&inside, INK_TEXT, headroom_sentence(&findings->headroom, outcome_of(findings)));
    cut_top(&inside, 1);
    if (inside.height >= LEAST_PLOT_ROWS)
        plot_progress(app, inside, findings->headroom.ceiling);
}

/* The mean at a place on the axis: a choice's own, or else between its neighbours'. */
static double mean_at(const Effect *effect, const Axis *axis, double place) {
    const double *values = effect->values;
    int i = 0;
    if (axis->choices) {
        while (i < effect->count && values[i] != axis_setting(axis, place))
            i++;
        return i < effect->count ? effect->means[i] : NAN;
    }
    while (i + 2 < effect->count && values[i + 1] < place)
        i++;
    double share = axis_share(&(Axis){values[i], values[i + 1], axis->log}, place);
    return effect->means[i] + clamp(share, 0, 1) * (effect->means[i + 1] - effect->means[i]);
}

static void draw_effect(const Param *param, const Effect *effect, Axis scale, Ramp ramp,
                        Canvas canvas) {
    Axis axis = axis_of_param(param);
    Plot plot = plot_axes(canvas, axis, scale, LABEL_BOTH);
    int count = axis.choices ? (int)param_choices(param) : max_int(plot.area.width, 1);
    double *means = allocate(count, sizeof *means);
    for (int i = 0; i < count; i++)
        means[i] = mean_at(effect, &axis, axis_value(&axis, (i + 0.5) / count));
    plot_area(&plot, means, count, ramp);
    plot_mark(&plot, axis_place(&axis, effect->values[effect->best]), scale.high, L'▼',
              STYLE(INK_BRIGHT));
    free(means);
}

static void draw_card(const Space *space, const Effect *effect, int rank, Axis scale, Canvas card) {
    static const Ramp RAMPS[] = {RAMP_BLUE, RAMP_VIOLET, RAMP_FIRE, RAMP_GREY};
    Ramp ramp = RAMPS[clamp_int(rank, 0, COUNT_OF(RAMPS) - 1)];
    Ink ink = ramp_ink(ramp, 0.65);
    Phrase share = phrase_of("%.0f%%", 100 * effect->share);
    Canvas row = cut_top(&card, 1);
    draw_right(cut_right(&row, 5), 0, STYLE(ink, 0, BOLD), share.text);
    draw_meter(cut_right(&row, min_int(row.width / 2, 20)), effect->share, ink);
    draw_text(row, 0, 0, STYLE(INK_BRIGHT, 0, BOLD), space->params[effect->param].name);
    Canvas words = cut_top(&card, card.width < 48 ? 2 : 1);
    say(&words, INK_DIM, effect_sentence(effect, space));
    draw_effect(&space->params[effect->param], effect, scale, ramp, card);
}

/* The effects share one scale, so that a slight one looks slight. */
void answer_matters(const App *app, Insight *insight, Canvas inside) {
    (void)app;
    enum { CARD_WIDTH = 26, CARD_HEIGHT = 10 };
    const Findings *findings = &insight->findings;
    const Effects *effects = &findings->effects;
    const Space *space = &setup_of(findings)->space;
    Axis scale = axis_empty(false);
    for (int i = 0; i < effects->count; i++)
        for (int k = 0; k < effects->items[i].count; k++)
            axis_include(&scale, effects->items[i].means[k]);
    int across = max_int(inside.width / CARD_WIDTH, 1);
    int down = clamp_int(inside.height / CARD_HEIGHT, 1, (effects->count + across - 1) / across);
    across = clamp_int((effects->count + down - 1) / down, 1, across);
    int first = insight->first_effect =
        clamp_int(insight->first_effect, 0, effects->count - across * down);
    if (across * down < effects->count)
        draw_format(cut_bottom(&inside, 1), 0, 0, STYLE(INK_FAINT),
                    "%d to %d of %d parameters · ←→ for the others", first + 1,
                    first + across * down, effects->count);
    int width = (inside.width + 2) / across, height = inside.height / down;
    for (int i = 0; i < min_int(across * down, effects->count); i++)
        draw_card(space, &effects->items[first + i], first + i, axis_padded(scale, 0.15),
                  canvas_part(inside, i % across * width, i / across * height, width - 2,
                              height - (i / across + 1 < down)));
}

void answer_trust(const App *app, Insight *insight, Canvas inside) {
    const Findings *findings = &insight->findings;
    const Trust *trust = &findings->trust;
    say(&inside, INK_TEXT, trust_sentence(trust, outcome_of(findings)));
    if (inside.height <= LEAST_PLOT_ROWS)
        return;
    Canvas key = cut_bottom(&inside, 1);
    draw_text(key, 0, 0, STYLE(INK_BAD), "× outside its 90%");
    draw_right(key, 0, STYLE(INK_DIM), "measured → · predicted ↑");
    cut_top(&inside, 1);
    Axis axis = axis_empty(false);
    for (int i = 0; i < trust->count; i++) {
        axis_include(&axis, trust->points[i].measured);
        axis_include(&axis, trust->points[i].predicted);
    }
    axis = axis_padded(axis, 0.05);
    Plot plot = plot_axes(inside, axis, axis, LABEL_BOTH);
    plot_segment(&plot, axis.low, axis.low, axis.high, axis.high, INK_FAINT);
    for (int i = 0; i < trust->count; i++)
        if (trust->points[i].trial == app->trial)
            plot_segment(&plot, trust->points[i].measured, trust->points[i].low,
                         trust->points[i].measured, trust->points[i].high, INK_BRIGHT);
    bool crowded = trust->count > plot.area.width * plot.area.height / 4;
    for (const HeldOut *point = trust->points; point < trust->points + trust->count; point++) {
        bool held = point->low <= point->measured && point->measured <= point->high;
        Ink ink = point->trial == app->trial ? INK_BRIGHT : held ? INK_ACCENT : INK_BAD;
        if (crowded)
            plot_point(&plot, point->measured, point->predicted, ink);
        else
            plot_mark(&plot, point->measured, point->predicted, held ? L'•' : L'×', STYLE(ink));
    }
}

/* One pass of one point, and only when that or the model has changed. */
static void draw_guess(const Findings *findings, Guess *guess, const double *point, Canvas inside) {
    const Space *space = &setup_of(findings)->space;
    const Detail *detail = &guess->detail;
    if (!guess->current || !point_equal(space, guess->point, point)) {
        memcpy(guess->point, point, space->count * sizeof *point);
        snapshot_detail(findings->model->snapshot, findings->outcome, point, &guess->detail);
        guess->current = true;
    }
    say(&inside, INK_TEXT, prediction_sentence(detail, outcome_of(findings)));
    if (detail->success < 0.95)
        say(&inside, INK_WARN,
            format_text("%.0f%% that it fails or breaks a bound.", 100 * (1 - detail->success)));
    if (inside.height >= LEAST_PLOT_ROWS - 1)
        plot_measurement(findings->model->study, findings->outcome, detail, inside);
}

static void say_settings(Canvas *inside, const Space *space, const double *point) {
    Canvas rows = canvas_part(*inside, 0, 0, inside->width, 3);
    char *settings = point_write(space, point);
    cut_top(inside, min_int(draw_wrapped(rows, 0, STYLE(INK_BRIGHT, 0, BOLD), settings), 3));
    free(settings);
}

void answer_why(const App *app, Insight *insight, Canvas inside) {
    const Trial *trial = app_trial(app);
    if (!trial)
        return;
    say_settings(&inside, &app_study(app)->setup.space, trial->point);
    say(&inside, INK_DIM, duplicate_text(reason_text(trial->reason)));
    cut_top(&inside, 1);
    draw_guess(&insight->findings, &insight->at_trial, trial->point, inside);
}

const double *supposed_point(const Insight *insight) {
    const Findings *findings = &insight->findings;
    return insight->typed_width == setup_of(findings)->space.count ? insight->typed
           : findings->has_best                                    ? findings->best
                                                                   : NULL;
}

void answer_what_if(const App *app, Insight *insight, Canvas inside) {
    const double *point = supposed_point(insight);
    if (!point) {
        draw_notice(inside, "g predicts the result at settings that you type.");
        return;
    }
    say_settings(&inside, &app_study(app)->setup.space, point);
    say(&inside, INK_DIM,
        duplicate_text(point == insight->typed ? "Your settings. g changes them."
                                               : "The best prediction. g tries other settings."));
    cut_top(&inside, 1);
    draw_guess(&insight->findings, &insight->supposed, point, inside);
}

static void draw_range(const Param *param, double value, bool pressed, Canvas row) {
    enum { BOUND_WIDTH = 7 };
    Ink ink = pressed ? INK_WARN : INK_ACCENT;
    draw_text(cut_left(&row, row.width / 4), 0, 0, STYLE(pressed ? ink : INK_DIM), param->name);
    draw_right(cut_left(&row, BOUND_WIDTH), 0, STYLE(INK_FAINT),
               number_rounded(param->low, 3).text);
    draw_text(cut_right(&row, BOUND_WIDTH), 0, 0, STYLE(INK_FAINT),
              number_rounded(param->high, 3).text);
    row = canvas_inset(row, 1, 0);
    draw_meter(row, 0, ink);
    draw_glyph(row, (int)lround(clamp(param_to_unit(param, value), 0, 1) * (row.width - 1)), 0,
               L'●', STYLE(ink));
}

void answer_bounds(const App *app, Insight *insight, Canvas inside) {
    (void)app;
    const Findings *findings = &insight->findings;
    const Space *space = &setup_of(findings)->space;
    bool pressed[MAX_PARAMS] = {0};
    if (!findings->has_best) {
        draw_notice(inside, findings->objective ? "No point is left to predict." : ONLY_BOUNDED);
        return;
    }
    for (int i = 0; i < findings->pressed_count; i++) {
        pressed[findings->pressed[i].param] = true;
        say(&inside, INK_WARN, pressed_sentence(&findings->pressed[i], space));
    }
    say(&inside, findings->pressed_count ? INK_DIM : INK_TEXT,
        duplicate_text(findings->pressed_count
                           ? "S changes the bounds."
                           : "No: the best prediction does not improve towards any bound."));
    cut_top(&inside, 1);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (param->kind != PARAM_CATEGORY && param->low < param->high && !isnan(findings->best[i]))
            draw_range(param, findings->best[i], pressed[i], cut_top(&inside, 1));
    }
}
