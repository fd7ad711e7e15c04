/* The Insight view's answers, each a sentence and a picture. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/insight_charts.h"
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
    canvas_text_value(*canvas, "answer", NULL, sentence);
    cut_top(canvas, draw_wrapped(*canvas, 0, STYLE(ink), sentence));
}

void say_all(Canvas *canvas, Ink ink, const Sentences *sentences) {
    for (int i = 0; i < sentences->count; i++)
        say(canvas, ink, sentences->items[i]);
}

void answer_stop(const App *app, Insight *insight, Canvas inside) {
    const Findings *findings = &insight->answers.findings;
    canvas_value(inside, "headroom", NULL, findings->headroom.gain);
    say_all(&inside, INK_TEXT, &findings->stop);
    say_all(&inside, INK_WARN, &findings->measured.remarks);
    say_all(&inside, INK_WARN, &findings->predicted.remarks);
    cut_top(&inside, inside.height > LEAST_PLOT_ROWS);
    if (inside.height >= LEAST_PLOT_ROWS)
        plot_progress(app, inside, findings->headroom.ceiling);
}

void answer_trust(const App *app, Insight *insight, Canvas inside) {
    const Findings *findings = &insight->answers.findings;
    const Trust *trust = &findings->trust;
    say_all(&inside, INK_TEXT, &findings->trust_answer);
    if (!trust->count)
        return;
    canvas_value(inside, "explained", NULL, trust->explained);
    canvas_value(inside, "typical error", NULL, trust->error);
    canvas_value(inside, "within their 90%", NULL, trust->covered);
    if (inside.height <= LEAST_PLOT_ROWS)
        return;
    Canvas key = cut_bottom(&inside, 1);
    HeldOutLook look = {.selected = app->trial,
                        .ranges = 2 * trust->count <= inside.width,
                        .crowded = trust->count > inside.width * inside.height / 4};
    if (trust->covered < trust->count)
        draw_format(key, 0, 0, STYLE(INK_BAD), "%s outside its 90%%", look.crowded ? "·" : "×");
    if (!inside.grid->recording) /* A picture names its axes. */
        draw_right(key, 0, STYLE(INK_DIM), "measured → · predicted ↑");
    plot_chart(inside, held_out_chart(trust, &setup_of(insight)->outcomes[findings->outcome], look),
               LABEL_BOTH);
}

static void record_prediction(Canvas inside, const Prediction *prediction) {
    canvas_value(inside, "predicted", NULL, prediction->median);
    canvas_value(inside, "predicted", "5%", prediction->low);
    canvas_value(inside, "predicted", "95%", prediction->high);
    canvas_value(inside, "a measurement", "5%", prediction->measured_low);
    canvas_value(inside, "a measurement", "95%", prediction->measured_high);
    canvas_value(inside, "chance of a new best", NULL, prediction->better);
    canvas_value(inside, "chance of success", NULL, prediction->success);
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
    record_prediction(inside, prediction);
    Sentences sentences = prediction_sentences(setup, outcome, point, prediction);
    say_all(&inside, INK_TEXT, &sentences);
    sentences_free(&sentences);
    say(&inside, INK_DIM, kept->others.text);
    if (prediction->success != prediction->better || setup->outcomes[outcome].formula)
        say(&inside, INK_WARN, risk_phrase(prediction).text);
    cut_top(&inside, inside.height > LEAST_PLOT_ROWS + 1);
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
    for (int i = 0; i < space->count; i++)
        canvas_text_value(*inside, "setting", space->params[i].name,
                          param_write(&space->params[i], point[i], &(Numeral){0}));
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
    if (insight->typed_width == setup_of(insight)->space.count)
        return insight->typed;
    const Trial *trial = best->none ? study_best(insight->answers.model->study, 0) : NULL;
    return trial ? trial->point : best->none ? NULL : best->point;
}

void answer_what_if(const App *app, Insight *insight, Canvas inside) {
    const double *point = supposed_point(insight);
    if (!point) {
        draw_notice(inside, "g predicts the result at settings that you type.");
        return;
    }
    say_settings(&inside, &app_study(app)->setup.space, point);
    const BestPredicted *best = &insight->answers.findings.predicted;
    Phrase whose =
        phrase_of("%s", point == insight->typed  ? "Your settings."
                        : best->none             ? "The best trial's."
                        : best->prediction.trial ? "The leading run's, as if not yet begun."
                                                 : "The best prediction.");
    phrase_add(&whose, "%s", inside.grid->recording ? "" : " g tries others.");
    say(&inside, INK_DIM, whose.text);
    draw_prediction(insight, &insight->answers.supposed, 0, point, inside);
}

static void draw_range(const Param *param, double value, bool pressed, int name_width, Canvas row) {
    enum { BOUND_WIDTH = 7 };
    Ink ink = pressed ? INK_WARN : INK_MODEL;
    draw_text(cut_left(&row, name_width), 0, 0, STYLE(pressed ? ink : INK_DIM), param->name);
    draw_right(cut_left(&row, BOUND_WIDTH), 0, STYLE(INK_FAINT),
               number_rounded(param->low, 3).text);
    draw_format(cut_right(&row, BOUND_WIDTH + 2), 0, 0, STYLE(INK_FAINT), "%s%s",
                number_rounded(param->high, 3).text, param->log ? " log" : "");
    row = canvas_inset(row, 1, 0);
    draw_meter(row, 0, ink);
    draw_glyph(row, (int)lround(clamp(param_to_unit(param, value), 0, 1) * (row.width - 1)), 0,
               L'●', STYLE(ink));
}

static bool has_range_to_show(const Space *space, const Findings *findings, int index) {
    const Param *param = &space->params[index];
    return !findings->predicted.none && !param->context && param->kind != PARAM_CATEGORY &&
           param->low < param->high && !isnan(findings->predicted.point[index]);
}

/* Returns the rows that it takes, drawn or not. */
static int draw_bounds(const Insight *insight, Canvas inside) {
    const Findings *findings = &insight->answers.findings;
    const Space *space = &setup_of(insight)->space;
    int y = 0, name_width = 0;
    for (int i = 0; i < findings->pressed_answer.count; i++)
        y = draw_wrapped(inside, y, STYLE(findings->any_pressed ? INK_WARN : INK_TEXT),
                         findings->pressed_answer.items[i]);
    if (findings->any_pressed)
        y = draw_wrapped(inside, y, STYLE(INK_DIM), "S changes the bounds.");
    for (int i = 0; i < space->count; i++)
        if (has_range_to_show(space, findings, i))
            name_width = clamp_int(text_width(space->params[i].name), name_width, inside.width / 3);
    /* The pressed ones first, as not all may fit. */
    for (int pressed = 1; pressed >= 0; pressed--)
        for (int i = 0; i < space->count; i++)
            if (abs(findings->pressed[i]) == pressed && has_range_to_show(space, findings, i))
                draw_range(&space->params[i], findings->predicted.point[i], pressed, name_width,
                           canvas_part(inside, 0, y++, inside.width, 1));
    return y;
}

int bounds_rows(const Insight *insight, Canvas inside) {
    return draw_bounds(insight, canvas_part(inside, 0, 0, inside.width, 0));
}

void answer_bounds(const App *app, Insight *insight, Canvas inside) {
    (void)app;
    const Findings *findings = &insight->answers.findings;
    const Space *space = &setup_of(insight)->space;
    for (int i = 0; i < space->count; i++)
        if (has_range_to_show(space, findings, i)) {
            canvas_value(inside, "best predicted", space->params[i].name,
                         findings->predicted.point[i]);
            canvas_value(inside, "pressed", space->params[i].name, findings->pressed[i]);
        }
    draw_bounds(insight, inside);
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
    for (const PriorItem *item = priors->items; item < priors->items + priors->count; item++)
        canvas_value(inside, "weight", item->title.text, item->weight);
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
