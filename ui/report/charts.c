#include "ui/report/charts.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/report/figure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDE = 994, HALF = 470, THIRD = 296, MAX_TIP = 400 };
/* Beyond these a picture gains nothing but size, so marks are thinned evenly. */
enum { MAX_DOTS = 2000, MAX_RANGES = 150, MAX_CURVES = 300, MAX_VERTICES = 200, MAX_BARS = 16 };

static int stride_for(int count, int most) {
    return max_int(1, (count + most - 1) / most);
}

/* [study->count]; NAN where a trial has no result or is excluded. The caller frees it. */
static double *results_of(const Study *study, int outcome) {
    double *values = allocate(study->count, sizeof *values);
    for (int i = 0; i < study->count; i++)
        values[i] = study->trials[i].excluded
                        ? NAN
                        : trial_result(&study->setup, &study->trials[i], outcome, NULL);
    return values;
}

/* A result that cannot be the best is hollow; but pale, if that is only for its context. */
static const char *dot_style(const Setup *setup, const Trial *trial, bool in_space) {
    TrialStanding standing = trial_standing(setup, trial);
    return !in_space || standing == STANDING_NONE || standing == STANDING_MISSES_BOUND ? "beyond"
           : standing == STANDING_AWAITS                                               ? "awaits"
           : point_in_context(&setup->space, trial->point)                             ? ""
                                                                                       : "pale";
}

static char *tip_of(const Study *study, const Trial *trial, double value) {
    char *point = point_write(&study->setup.space, trial->point);
    Phrase more = trial_awaited_phrase(&study->setup, trial, true);
    more = phrase_of(*more.text ? "\nawaits %s" : "", more.text);
    for (int i = 0; i < trial->label_count; i++)
        phrase_add(&more, "\n%s: %s", trial->labels[i].name, trial->labels[i].text);
    char *tip =
        format_text("trial %d: %s\n%s%s", trial->id,
                    isnan(value) ? trial_status_name(trial->status) : number_rounded(value, 6).text,
                    strlen(point) <= MAX_TIP ? point : "", more.text);
    free(point);
    return tip;
}

/* `across` is NULL where that axis shows no outcome. */
static void draw_wanted(const Figure *figure, const Outcome *across, const Outcome *up) {
    Axis x = across ? axis_of_wanted(across) : (Axis){.low = -INFINITY, .high = INFINITY},
         y = axis_of_wanted(up);
    if (isfinite(x.low) || isfinite(x.high) || isfinite(y.low) || isfinite(y.high))
        figure_band(figure, x.low, x.high, y.low, y.high);
    if (up->goal == GOAL_TARGET && !up->has_range && up->target >= figure->y.low &&
        up->target <= figure->y.high)
        figure_line(figure, (double[]){figure->x.low, figure->x.high},
                    (double[]){up->target, up->target}, 2, "guide");
}

static void draw_best_so_far(const Figure *figure, const Study *study, int outcome,
                             const double *values) {
    bool *eligible = allocate(study->count, sizeof *eligible);
    study_eligible(study, eligible);
    const Outcome *goal = &study->setup.outcomes[outcome];
    double *x = allocate(2 * study->count + 1, sizeof *x),
           *y = allocate(2 * study->count + 1, sizeof *y);
    int count = 0;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        if (!eligible[i] ||
            (count && outcome_merit(goal, values[i]) <= outcome_merit(goal, y[count - 1])))
            continue;
        if (count)
            x[count - 1] = trial->id;
        x[count] = trial->id;
        x[count + 1] = study->trials[study->count - 1].id;
        y[count] = y[count + 1] = values[i];
        count += 2;
    }
    figure_line(figure, x, y, count, "best");
    free(eligible);
    free(x);
    free(y);
}

void chart_progress(FILE *out, const Study *study, int outcome) {
    double *values = results_of(study, outcome);
    double first = study->trials[0].id, last = study->trials[study->count - 1].id;
    double margin = 0.5 + 0.01 * (last - first);
    Figure figure = {
        .out = out,
        .width = WIDE,
        .height = 300,
        .x = {.low = first - margin, .high = last + margin, .whole = true, .name = "trial"},
        .y = axis_of_outcome(&study->setup.outcomes[outcome], values, study->count)};
    figure_begin(&figure, "Results by trial, and the best so far");
    bool *inside = allocate(study->count, sizeof *inside);
    study_in_space(study, inside);
    const Outcome *goal = &study->setup.outcomes[outcome];
    const Trial *best = outcome_is_objective(goal) ? study_best(study, outcome) : NULL;
    draw_wanted(&figure, NULL, goal);
    if (best)
        draw_best_so_far(&figure, study, outcome, values);
    double worst = outcome_sign(goal) < 0 ? figure.y.high : figure.y.low;
    for (int i = 0; i < study->count; i += stride_for(study->count, MAX_DOTS)) {
        const Trial *trial = &study->trials[i];
        if (!isnan(values[i]) && trial != best)
            figure_dot(&figure, trial->id, values[i], dot_style(&study->setup, trial, inside[i]),
                       tip_of(study, trial, values[i]));
        else if (trial->status == TRIAL_FAILED && trial != best && !trial->excluded)
            figure_dot(&figure, trial->id, worst, "bad", tip_of(study, trial, NAN));
    }
    if (best) {
        double value = values[best - study->trials];
        figure_dot(&figure, best->id, value, "best", tip_of(study, best, value));
    }
    figure_end(&figure);
    free(inside);
    free(values);
}

static void draw_front(const Figure *figure, const Study *study, const bool *on_front,
                       const double *x, const double *y) {
    double *across = allocate(study->count, sizeof *across),
           *up = allocate(study->count, sizeof *up);
    int *order = allocate(study->count, sizeof *order), count = 0;
    for (int i = 0; i < study->count; i++)
        across[i] = on_front[i] ? x[i] : -INFINITY;
    order_descending(across, study->count, order);
    for (; count < study->count && on_front[order[count]]; count++) {
        across[count] = x[order[count]];
        up[count] = y[order[count]];
    }
    if (setup_objectives(&study->setup) == 2)
        figure_line(figure, across, up, count, "best");
    for (int i = 0; i < count; i += stride_for(count, MAX_DOTS))
        figure_dot(figure, across[i], up[i], "best",
                   tip_of(study, &study->trials[order[i]], up[i]));
    free(across);
    free(up);
    free(order);
}

void chart_front(FILE *out, const Study *study, const bool *on_front, int first, int second) {
    double *x = results_of(study, first), *y = results_of(study, second);
    Figure figure = {.out = out,
                     .width = setup_objectives(&study->setup) == 2 ? WIDE : HALF,
                     .height = 340,
                     .x = axis_of_outcome(&study->setup.outcomes[first], x, study->count),
                     .y = axis_of_outcome(&study->setup.outcomes[second], y, study->count)};
    figure_begin(&figure, "The Pareto front");
    draw_wanted(&figure, &study->setup.outcomes[first], &study->setup.outcomes[second]);
    bool *inside = allocate(study->count, sizeof *inside);
    study_in_space(study, inside);
    for (int i = 0; i < study->count; i += stride_for(study->count, MAX_DOTS))
        if (!isnan(x[i]) && !isnan(y[i]) && !on_front[i])
            figure_dot(&figure, x[i], y[i], dot_style(&study->setup, &study->trials[i], inside[i]),
                       tip_of(study, &study->trials[i], y[i]));
    draw_front(&figure, study, on_front, x, y);
    free(inside);
    figure_end(&figure);
    free(x);
    free(y);
}

/* Fills at most MAX_VERTICES + 1 of each, the curve's ends among them. */
static int thin_curve(const Trial *trial, double *x, double *y) {
    int count = 0, stride = stride_for(trial->curve_count, MAX_VERTICES);
    for (int i = 0; trial->curve_count && i < trial->curve_count + stride - 1; i += stride) {
        CurvePoint point = trial->curve[min_int(i, trial->curve_count - 1)];
        x[count] = point.epoch;
        y[count++] = point.value;
    }
    return count;
}

static void draw_curve(const Figure *figure, const Trial *trial, const char *style) {
    double x[MAX_VERTICES + 1], y[MAX_VERTICES + 1];
    figure_line(figure, x, y, thin_curve(trial, x, y), style);
}

/* Spans where each curve starts and the best that it reaches. */
static Axis curves_axis(const Study *study) {
    const Outcome *goal = &study->setup.outcomes[0];
    double *values = reallocate(results_of(study, 0), 3 * study->count, sizeof *values);
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        bool drawn = trial->curve_count && !trial->excluded;
        values[study->count + i] = drawn ? trial->curve[0].value : NAN;
        values[2 * study->count + i] = drawn ? trial->curve[trial->curve_count - 1].value : NAN;
    }
    Axis axis = axis_of_outcome(goal, values, 3 * study->count);
    free(values);
    return axis;
}

void chart_curves(FILE *out, const Study *study) {
    int reached = 2;
    for (int i = 0; i < study->count; i++)
        reached = max_int(reached, study->trials[i].epochs_run);
    Figure figure = {.out = out,
                     .width = WIDE,
                     .height = 380,
                     .x = {.low = 1, .high = reached, .whole = true, .name = "epoch"},
                     .y = curves_axis(study)};
    figure_begin(&figure, "Learning curves");
    const Trial *best = study_best(study, 0);
    /* Runs that were trained on are few, and are the ones to see. */
    for (int i = 0, stride = stride_for(study->count, MAX_CURVES), extra = 0; i < study->count;
         i++) {
        const Trial *trial = &study->trials[i];
        if (trial != best && !trial->excluded &&
            (i % stride == 0 || (4 * trial->epochs_run > reached && extra++ < MAX_CURVES)))
            draw_curve(&figure, trial, trial->status == TRIAL_DIVERGED ? "faint bad" : "faint");
    }
    if (best) {
        int epoch;
        double value = trial_result(&study->setup, best, 0, &epoch);
        draw_curve(&figure, best, "best");
        figure_dot(&figure, epoch, value, "best", tip_of(study, best, value));
    }
    figure_end(&figure);
}

void chart_importance(FILE *out, const Space *space, const Importance *importance) {
    Bar bars[MAX_BARS];
    int count = min_int(importance->count, MAX_BARS);
    for (int i = 0; i < count; i++) {
        const Effect *effect = &importance->items[i];
        bars[i] = (Bar){.label = space->params[effect->param].name,
                        .share = effect->share / importance->items[0].share};
        snprintf(bars[i].figure, sizeof bars[i].figure, "%.0f%%", 100 * effect->share);
    }
    figure_bars(out, HALF, bars, count, "The importance of each parameter");
}

static Axis effects_axis(const Importance *importance) {
    Axis axis = axis_empty(false);
    for (const Effect *effect = importance->items; effect < importance->items + importance->count;
         effect++)
        for (int i = 0; i < effect->count; i++)
            axis_include(&axis, effect->means[i]);
    return axis_padded(axis, 0.05);
}

/* The marked level first, then the best on average, and last the untried ones. */
static void chart_levels(FILE *out, const Param *param, const Outcome *goal, const Effect *effect,
                         double marked, const Axis *axis) {
    double merits[MAX_LEVELS] = {0};
    int order[MAX_LEVELS], count = min_int(effect->count, MAX_BARS);
    for (int i = 0; i < effect->count; i++)
        merits[i] = effect->values[i] == marked ? INFINITY
                    : effect->unknown[i]        ? -INFINITY
                                                : outcome_merit(goal, effect->means[i]);
    order_descending(merits, effect->count, order);
    Bar bars[MAX_BARS];
    for (int i = 0; i < count; i++) {
        double level = effect->values[order[i]], mean = effect->means[order[i]];
        bool untried = effect->unknown[order[i]];
        bars[i] = (Bar){.label = param->levels[(int)level].label,
                        .share = untried ? 0 : axis_share(axis, mean),
                        .best = level == marked};
        snprintf(bars[i].figure, sizeof bars[i].figure, "%s",
                 untried ? "untried" : number_on_scale(mean, axis->high - axis->low).text);
    }
    figure_bars(out, THIRD, bars, count, "The average prediction at each level");
}

void chart_effect(FILE *out, const Setup *setup, const Findings *findings, int index) {
    const Effect *effect = &findings->importance.items[index];
    const Param *param = &setup->space.params[effect->param];
    double marked = findings->marked[index];
    Axis axis = effects_axis(&findings->importance);
    if (param->kind == PARAM_CATEGORY) {
        chart_levels(out, param, &setup->outcomes[findings->outcome], effect, marked, &axis);
        return;
    }
    Figure figure = {.out = out,
                     .width = THIRD,
                     .height = 200,
                     .x = {.low = param->low,
                           .high = param->high,
                           .log = param->log,
                           .whole = param->step == 1,
                           .name = param->name},
                     .y = axis};
    figure_begin(&figure, "The average prediction along the parameter");
    draw_wanted(&figure, NULL, &setup->outcomes[findings->outcome]);
    figure_line(&figure, effect->values, effect->means, effect->count, "");
    if (param->context && !isnan(param->now))
        figure_dot(&figure, param->now, effect_near(effect, param, param->now), "now",
                   duplicate_text("the context at hand"));
    if (!isnan(marked))
        figure_dot(&figure, marked, effect_near(effect, param, marked), "best", NULL);
    figure_end(&figure);
}

void chart_held_out(FILE *out, const Trust *trust, const Outcome *outcome) {
    double *values = allocate(2 * trust->count, sizeof *values);
    for (int i = 0; i < trust->count; i++) {
        values[2 * i] = trust->points[i].measured;
        values[2 * i + 1] = trust->points[i].predicted;
    }
    Axis axis = axis_of_outcome(outcome, values, 2 * trust->count);
    Figure figure = {.out = out, .width = HALF, .height = 320, .x = axis, .y = axis};
    figure.x.name = "measured";
    figure.y.name = "predicted from the others";
    figure_begin(&figure, "Each result against its prediction from the others");
    double ends[] = {axis.low, axis.high};
    figure_line(&figure, ends, ends, 2, "guide");
    for (int i = 0; i < trust->count; i += stride_for(trust->count, MAX_DOTS)) {
        const HeldOut *point = &trust->points[i];
        bool covered = point->low <= point->measured && point->measured <= point->high;
        if (trust->count <= MAX_RANGES)
            figure_line(&figure, (double[]){point->measured, point->measured},
                        (double[]){point->low, point->high}, 2, covered ? "faint" : "faint bad");
        figure_dot(&figure, point->measured, point->predicted, covered ? "" : "bad",
                   format_text("trial %d", point->trial));
    }
    figure_end(&figure);
    free(values);
}
