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

static const Setup *setup_of(const Insight *insight) {
    return &insight->answers.model->study->setup;
}

/* Takes the rows that it needs off the top. */
static void say(Canvas *canvas, Ink ink, const char *sentence) {
    cut_top(canvas, draw_wrapped(*canvas, 0, STYLE(ink), sentence));
}

static void say_all(Canvas *canvas, Ink ink, const Sentences *sentences) {
    for (int i = 0; i < sentences->count; i++)
        say(canvas, ink, sentences->items[i]);
}

void answer_stop(const App *app, Insight *insight, Canvas inside) {
    const Findings *findings = &insight->answers.findings;
    say_all(&inside, INK_TEXT, &findings->stop);
    say_all(&inside, INK_WARN, &findings->measured.remarks);
    say_all(&inside, INK_WARN, &findings->predicted.remarks);
    cut_top(&inside, inside.height > LEAST_PLOT_ROWS);
    if (inside.height >= LEAST_PLOT_ROWS)
        plot_progress(app, inside, findings->headroom.ceiling);
}

static void draw_effect(const Outcome *outcome, const Param *param, const Effect *effect,
                        double marked, Axis scale, Canvas canvas) {
    enum { SAMPLES = 65 };
    Axis axis = axis_of_param(param);
    scale.name = outcome->name;
    Chart *chart = plot_axes(canvas, axis, scale, LABEL_BOTH).chart;
    int count = axis.choices ? (int)param_choices(param) : SAMPLES;
    double *places = allocate(count, 2 * sizeof *places), *means = places + count;
    for (int i = 0; i < count; i++) {
        places[i] = heatmap_sample(&axis, i, count);
        means[i] = effect_at(effect, param, axis_setting(&axis, places[i]));
    }
    /* An untried level has only the model's guess, which a bar would pass off as a finding. */
    for (int i = 0; axis.choices && i < effect->count; i++) {
        double place = axis_place(&axis, effect->values[i]);
        if (effect->unknown[i] && place < count) {
            means[(int)place] = NAN;
            chart_point(chart, PEN(.name = "untried", .ink = INK_DIM, .marker = '?'), place,
                        effect->means[i], 0);
        }
    }
    chart_area(chart, PEN(.name = "average prediction", .ink = INK_MODEL), places, means, count);
    chart_specification(chart, outcome, ALONG_Y);
    if (param->context)
        chart_point(chart, PEN(.ink = INK_GIVEN, .marker = L'◆'), axis_place(&axis, param->now),
                    scale.high, 0);
    else if (!isnan(marked))
        chart_point(chart, PEN(.ink = INK_GOOD, .marker = L'▼'), axis_place(&axis, marked),
                    scale.high, 0);
    free(places);
}

/* As many as the longest sentence needs, so that the cards' plots have one size. */
static int rows_for_words(const Findings *findings, Canvas card) {
    Canvas unseen = canvas_part(card, 0, 0, card.width, 0);
    int rows = 1;
    for (int i = 0; i < findings->effects.count; i++)
        rows = max_int(rows, draw_wrapped(unseen, 0, STYLE(INK_DIM), findings->effects.items[i]));
    return min_int(rows, max_int(card.height - LEAST_PLOT_ROWS, 1));
}

static void draw_card(const Setup *setup, const Findings *findings, int rank, Axis scale,
                      Canvas card) {
    const Space *space = &setup->space;
    const Effect *effect = &findings->importance.items[rank];
    Ink ink = INK_MODEL;
    canvas_value(card, "share", space->params[effect->param].name, effect->share);
    Phrase share = phrase_of("%.0f%%", 100 * effect->share);
    Canvas row = cut_top(&card, 1);
    draw_right(cut_right(&row, 5), 0, STYLE(ink, 0, BOLD), share.text);
    draw_meter(cut_right(&row, min_int(row.width / 2, 20)), effect->share, ink);
    draw_text(row, 0, 0, STYLE(INK_STRONG, 0, BOLD), space->params[effect->param].name);
    Canvas words = cut_top(&card, rows_for_words(findings, card));
    say(&words, INK_DIM, findings->effects.items[rank]);
    draw_effect(&setup->outcomes[findings->outcome], &space->params[effect->param], effect,
                findings->marked[rank], scale, card);
}

/* The effects share one scale, so that a slight one looks slight. */
void answer_matters(const App *app, Insight *insight, Canvas inside) {
    (void)app;
    enum { CARD_WIDTH = 26, CARD_HEIGHT = 10 };
    const Findings *findings = &insight->answers.findings;
    const Importance *effects = &findings->importance;
    if (!effects->count) {
        draw_notice(inside, "No parameter can take more than one value.");
        return;
    }
    say_all(&inside, INK_FAINT, &findings->effect_remarks);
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
        draw_card(setup_of(insight), findings, first + i, axis_padded(scale, 0.15),
                  canvas_part(inside, i % across * width, i / across * height, width - 2,
                              height - (i / across + 1 < down)));
}

void answer_trust(const App *app, Insight *insight, Canvas inside) {
    const Findings *findings = &insight->answers.findings;
    const Trust *trust = &findings->trust;
    say_all(&inside, INK_TEXT, &findings->trust_answer);
    if (inside.height <= LEAST_PLOT_ROWS || !trust->count)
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
    Axis predicted = axis;
    axis.name = "measured";
    predicted.name = "predicted from the others";
    Plot plot = plot_axes(inside, axis, predicted, LABEL_BOTH);
    chart_segment(plot.chart, PEN(.ink = INK_FAINT), axis.low, axis.low, axis.high, axis.high);
    bool crowded = trust->count > plot.area.width * plot.area.height / 4;
    for (const HeldOut *point = trust->points; point < trust->points + trust->count; point++) {
        bool held = point->low <= point->measured && point->measured <= point->high;
        Ink ink = point->trial == app->trial ? INK_STRONG : held ? INK_MODEL : INK_BAD;
        if (point->trial == app->trial)
            chart_segment(plot.chart, PEN(.ink = ink), point->measured, point->low, point->measured,
                          point->high);
        chart_point(plot.chart,
                    PEN(.name = held ? "within its 90%" : "outside its 90%", .ink = ink,
                        .marker = crowded ? 0
                                  : held  ? L'•'
                                          : L'×'),
                    point->measured, point->predicted, point->trial);
    }
}

/* One pass of one point, and only when that or the model has changed. */
static void draw_prediction(const Insight *insight, KeptPrediction *kept, int trial,
                            const double *point, Canvas inside) {
    const Setup *setup = setup_of(insight);
    const Prediction *prediction = &kept->prediction;
    int outcome = insight->answers.findings.outcome;
    if (!kept->current || kept->trial != trial || !point_equal(&setup->space, kept->point, point)) {
        *kept = (KeptPrediction){.current = true, .trial = trial};
        memcpy(kept->point, point, setup->space.count * sizeof *point);
        kept->predicted =
            model_predict(insight->answers.model->fitted, outcome, trial, point, &kept->prediction);
        for (int i = 0; kept->predicted && i < setup->outcome_count; i++) {
            Prediction other;
            if (i != outcome &&
                model_predict_beside(insight->answers.model->fitted, i, point, prediction, &other))
                phrase_add(&kept->others, "%s%s %s", *kept->others.text ? ", " : "With ",
                           setup->outcomes[i].name,
                           prediction_phrase(&setup->outcomes[i], &other).text);
        }
        phrase_add(&kept->others, *kept->others.text ? "." : "");
    }
    if (!kept->predicted) {
        say(&inside, INK_TEXT, "This run has ended.");
        return;
    }
    Sentences sentences = prediction_sentences(setup, outcome, point, prediction);
    say_all(&inside, INK_TEXT, &sentences);
    sentences_free(&sentences);
    say(&inside, INK_DIM, kept->others.text);
    say(&inside, INK_WARN, risk_phrase(prediction).text);
    bool tracked = outcome_is_tracked(&setup->outcomes[outcome]);
    Density density = {.borders = prediction->borders,
                       .mass = prediction->mass,
                       .count = VALUE_BARS,
                       .low = prediction->better_low,
                       .high = prediction->better_high,
                       .share = tracked ? 0 : prediction->others};
    if (inside.height >= LEAST_PLOT_ROWS - 1 &&
        prediction->borders[0] < prediction->borders[VALUE_BARS])
        plot_chance(inside, &setup->outcomes[outcome], &density, prediction->measured_low,
                    prediction->measured_high, prediction->best);
}

static void say_settings(Canvas *inside, const Space *space, const double *point) {
    Canvas rows = canvas_part(*inside, 0, 0, inside->width, 3);
    char *settings = point_write(space, point);
    cut_top(inside, min_int(draw_wrapped(rows, 0, STYLE(INK_STRONG, 0, BOLD), settings), 3));
    free(settings);
}

void answer_why(const App *app, Insight *insight, Canvas inside) {
    const Trial *trial = app_trial(app);
    if (!trial)
        return;
    say_settings(&inside, &app_study(app)->setup.space, trial->point);
    say(&inside, INK_DIM, reason_text(trial->reason));
    /* The reason keeps the figures of its day, which differ from those below. */
    draw_text(cut_top(&inside, 1), 0, 0, STYLE(INK_FAINT),
              trial->reason ? "As the model sees it now:" : "");
    draw_prediction(insight, &insight->answers.at_trial, trial->id, trial->point, inside);
}

const double *supposed_point(const Insight *insight) {
    const BestPredicted *best = &insight->answers.findings.predicted;
    return insight->typed_width == setup_of(insight)->space.count ? insight->typed
           : best->none                                           ? NULL
                                                                  : best->point;
}

void answer_what_if(const App *app, Insight *insight, Canvas inside) {
    const double *point = supposed_point(insight);
    if (!point) {
        draw_notice(inside, "g predicts the result at settings that you type.");
        return;
    }
    say_settings(&inside, &app_study(app)->setup.space, point);
    say(&inside, INK_DIM,
        point == insight->typed ? "Your settings. g changes them."
        : insight->answers.findings.predicted.prediction.trial
            ? "The leading run's, as if not yet begun. g tries other settings."
            : "The best prediction. g tries other settings.");
    cut_top(&inside, 1);
    draw_prediction(insight, &insight->answers.supposed, 0, point, inside);
}

static void draw_range(const Param *param, double value, bool pressed, Canvas row) {
    enum { BOUND_WIDTH = 7 };
    Ink ink = pressed ? INK_WARN : INK_MODEL;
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
    const Findings *findings = &insight->answers.findings;
    const Space *space = &setup_of(insight)->space;
    const double *best = findings->predicted.point;
    say_all(&inside, findings->any_pressed ? INK_WARN : INK_TEXT, &findings->pressed_answer);
    if (findings->any_pressed)
        say(&inside, INK_DIM, "S changes the bounds.");
    cut_top(&inside, 1);
    /* The pressed ones first, as not all may fit. */
    for (int pressed = 1; !findings->predicted.none && pressed >= 0; pressed--)
        for (int i = 0; i < space->count; i++) {
            const Param *param = &space->params[i];
            if (abs(findings->pressed[i]) == pressed && !param->context &&
                param->kind != PARAM_CATEGORY && param->low < param->high && !isnan(best[i]))
                draw_range(param, best[i], pressed, cut_top(&inside, 1));
        }
}

/* Returns the rows that it takes, drawn or not. */
static int draw_prior(const PriorItem *item, Canvas canvas) {
    Ink ink = INK_GIVEN;
    Canvas row = cut_top(&canvas, 1);
    draw_meter(cut_right(&row, min_int(row.width / 5, 20)), item->weight, ink);
    cut_right(&row, 1);
    draw_right(cut_right(&row, text_width(item->verdict.text) + 1), 0, STYLE(ink),
               item->verdict.text);
    draw_text(row, 0, 0, STYLE(INK_STRONG, 0, BOLD), item->title.text);
    char *details = sentences_join(&item->details);
    int rows = 1 + draw_wrapped(canvas, 0, STYLE(INK_DIM), details);
    free(details);
    return rows;
}

void answer_priors(const App *app, Insight *insight, Canvas inside) {
    (void)app;
    const Priors *priors = &insight->answers.priors;
    say_all(&inside, INK_FAINT, &priors->remarks);
    Canvas unseen = canvas_part(inside, 0, 0, inside.width, 0);
    int last_first = priors->count, rows = 0; /* from which the rest fill the panel */
    while (last_first && (rows += draw_prior(&priors->items[last_first - 1], unseen)) <=
                             inside.height - (last_first > 1))
        last_first--;
    int first = insight->first_prior =
            clamp_int(insight->first_prior, 0, max_int(0, min_int(last_first, priors->count - 1))),
        end = first;
    Canvas foot = cut_bottom(&inside, last_first && priors->count > 1);
    while (end < priors->count && inside.height > 0)
        cut_top(&inside, draw_prior(&priors->items[end++], inside));
    draw_format(foot, 0, 0, STYLE(INK_FAINT), "%d to %d of %d · ←→ for the others", first + 1, end,
                priors->count);
}
