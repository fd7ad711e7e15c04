/* Panels that more than one view shows. */
#include "core/domain/results.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/flags.h"
#include "ui/present/maps/front.h"
#include "ui/present/maps/parallel.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>
#include <stdlib.h>

/* The results that can be the best, in the order of their trials. */
typedef struct {
    int count;
    double *ids, *values, *best; /* one block, which `ids` owns */
    const Trial *leader;
    /* After those come results that still await another value, or are of an unlike context; and
     * for an outcome that is no objective, all the rest. */
    int aside;
} BestSoFar;

/* With `regret`, `best` holds the true regret of each leader instead of its value. */
static BestSoFar best_so_far(const Study *study, int index, bool regret) {
    static const double LEAST_REGRET = 1e-9;
    const Outcome *outcome = &study->setup.outcomes[index];
    bool *eligible = allocate(study->count, sizeof *eligible);
    double *block = allocate(study->count, 3 * sizeof *block), top = -INFINITY, best = NAN;
    BestSoFar series = {
        .ids = block, .values = block + study->count, .best = block + 2 * study->count};
    study_eligible(study, eligible);
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        double value = trial_result(&study->setup, trial, index, NULL);
        if (!eligible[trial - study->trials] || isnan(value))
            continue;
        if (!series.leader || outcome_merit(outcome, value) > top) {
            series.leader = trial;
            top = outcome_merit(outcome, value);
            best = regret ? fmax(problem_regret(&study->setup, trial->point), LEAST_REGRET) : value;
        }
        series.ids[series.count] = trial->id;
        series.values[series.count] = value;
        series.best[series.count++] = best;
    }
    for (int i = 0; !regret && i < study->count; i++) {
        double value =
            eligible[i] ? NAN : trial_result(&study->setup, &study->trials[i], index, NULL);
        if (isnan(value) || study->trials[i].excluded ||
            (outcome_is_objective(outcome) && !is_set_aside(&study->setup, &study->trials[i])))
            continue;
        series.ids[series.count + series.aside] = study->trials[i].id;
        series.values[series.count + series.aside++] = value;
    }
    free(eligible);
    return series;
}

static Axis trial_axis(const BestSoFar *series) {
    double last = fmax(series->ids[max_int(series->count - 1, 0)],
                       series->ids[series->count + series->aside - 1]);
    return (Axis){0, fmax(last + 1, 5), .whole = true, .name = "trial"};
}

void plot_progress(const App *app, Canvas inside, double ceiling) {
    const Study *study = app_study(app);
    BestSoFar series = best_so_far(study, app->outcome, false);
    bool objective = app->outcome < setup_objectives(&study->setup);
    const Outcome *outcome = &study->setup.outcomes[app->outcome];
    int all = series.count + series.aside;
    if (all) {
        double best = series.leader ? series.best[series.count - 1] : NAN;
        Axis values = axis_of_outcome(outcome, series.values, all);
        double cold[COLD_TRIALS], steps[COLD_TRIALS];
        int compared = app->outcome ? 0 : cold_start_best(&app->cold, study, cold);
        for (int i = 0; i < compared; i++) {
            steps[i] = i + 1;
            axis_include(&values, cold[i]);
        }
        axis_include(&values, ceiling);
        if (!objective) {
            axis_include(&values, outcome->low);
            axis_include(&values, outcome->high);
        }
        axis_include(&values, objective ? best : NAN);
        Plot plot = plot_axes(inside, trial_axis(&series), values, LABEL_BOTH);
        Chart *chart = plot.chart;
        chart_rule(chart, PEN(.name = "cautious bound", .ink = INK_MODEL), ALONG_Y, ceiling);
        chart_specification(chart, outcome, ALONG_Y);
        for (int i = 0; i < all; i++) {
            int id = (int)series.ids[i];
            bool roomy = series.count <= plot.area.width / 2 && i < series.count &&
                         !(objective && series.values[i] == series.best[i]);
            if (i >= series.count && all <= plot.area.width)
                mark_uncounted(chart, study, study_find(study, id), id, series.values[i]);
            else
                chart_point(chart,
                            PEN(.name = i < series.count ? "result" : "cannot be the best",
                                .ink = INK_FAINT, .marker = roomy ? L'•' : 0, .measured = true),
                            id, series.values[i], id);
        }
        chart_steps(chart, PEN(.name = "cold start", .ink = INK_DIM), steps, cold, compared);
        if (compared)
            chart_point(chart, PEN(.ink = INK_DIM, .marker = L'●'), compared, cold[compared - 1],
                        0);
        if (objective && series.leader) {
            chart_steps(chart, PEN(.name = "best so far", .ink = INK_GOOD, .strong = true),
                        series.ids, series.best, series.count);
            chart_point(chart, PEN(.name = "best", .ink = INK_GOOD, .marker = L'●'),
                        series.leader->id, best, series.leader->id);
        }
    } else {
        draw_notice(inside, no_best_text(study));
    }
    free(series.ids);
}

void draw_progress(const App *app, Canvas canvas) {
    const Study *study = app_study(app);
    bool objective = app->outcome < setup_objectives(&study->setup);
    const Trial *best = objective ? study_best(study, app->outcome) : NULL;
    plot_progress(app, panel_draw(&canvas, INK_GOOD, objective ? "Best so far" : "Results"), NAN);
    if (!best)
        return;
    double value = trial_result(&study->setup, best, app->outcome, NULL), cold[COLD_TRIALS];
    int compared = app->outcome ? 0 : cold_start_best(&app->cold, study, cold);
    panel_caption(canvas, STYLE(INK_GOOD),
                  (compared ? number_rounded(value, 3) : value_numeral(value)).text);
    if (compared)
        draw_format(canvas, 1, canvas.height - 1, STYLE(INK_DIM), "cold %s",
                    number_rounded(cold[compared - 1], 3).text);
}

void draw_regret(const App *app, Canvas canvas) {
    BestSoFar series = best_so_far(app_study(app), 0, true);
    Canvas inside = panel_draw(&canvas, INK_GOAL, "Regret");
    Axis axis = axis_empty(true);
    axis.name = "regret";
    for (int i = 0; i < series.count; i++)
        axis_include(&axis, series.best[i]);
    if (series.count) {
        Plot plot = plot_axes(inside, trial_axis(&series), axis_padded(axis, 0.1), LABEL_BOTH);
        chart_steps(plot.chart, PEN(.name = "regret", .ink = INK_GOAL), series.ids, series.best,
                    series.count);
        panel_caption(canvas, STYLE(INK_GOAL),
                      number_rounded(series.best[series.count - 1], 3).text);
    } else {
        draw_notice(inside, no_best_text(app_study(app)));
    }
    free(series.ids);
}

/* What a line shows as its height alone. */
static void record_lines(Canvas inside, const Study *study, const ParallelLines *lines) {
    const Setup *setup = &study->setup;
    for (const ParallelLine *line = lines->items; line < lines->items + lines->count; line++) {
        const Trial *trial = &study->trials[line->trial];
        Phrase id = phrase_of("%d", trial->id);
        for (int i = 0; i < setup->space.count; i++)
            canvas_text_value(inside, setup->space.params[i].name, id.text,
                              param_write(&setup->space.params[i], trial->point[i], &(Numeral){0}));
        for (int k = 0; k < setup->outcome_count; k++)
            canvas_value(inside, setup->outcomes[k].name, id.text,
                         trial_result(setup, trial, k, NULL));
    }
}

/* Choosing among thousands of trials is too slow for every frame. */
static const ParallelLines *lines_for(const App *app, ParallelCache *cache, int most) {
    if (!cache->most || cache->revision != app->revision || cache->outcome != app->outcome ||
        cache->most != most) {
        free(cache->lines.items);
        *cache = (ParallelCache){.lines = parallel_lines(app_study(app), app->outcome, most),
                                 .revision = app->revision,
                                 .outcome = app->outcome,
                                 .most = most};
    }
    return &cache->lines;
}

void draw_parallel(const App *app, ParallelCache *cache, Canvas canvas, const int *order,
                   const double *cursor) {
    enum { AXIS_WIDTH = 9, FEWEST_LINES = 8, LINES_ON_PAPER = 200 };
    const Study *study = app_study(app);
    Canvas inside = panel_draw(&canvas, INK_STRONG, "Parallel coordinates");
    const ParallelLines *lines = lines_for(
        app, cache, canvas.grid->recording ? LINES_ON_PAPER : max_int(inside.height, FEWEST_LINES));
    if (!lines->count) {
        draw_notice(inside, "there is no result yet");
        return;
    }
    ParallelLook look = {.outcome = app->outcome,
                         .order = order,
                         .most_axes = inside.width / AXIS_WIDTH,
                         .margin = 1.1 / max_int(inside.height - 3, 1),
                         .point = cursor,
                         .trial = app_trial(app)};
    plot_chart(inside, parallel_chart(study, lines, look), LABEL_X);
    panel_badge(canvas, STYLE(INK_GOOD),
                setup_objectives(&study->setup) > 1 ? "the front" : "the best");
    if (lines->count < lines->results)
        panel_caption(canvas, STYLE(INK_FAINT),
                      phrase_of("%d of %d trials", lines->count, lines->results).text);
    if (canvas.grid->recording)
        record_lines(inside, study, lines);
}

Plot plot_chance(Canvas inside, const Outcome *outcome, const Density *density, double low,
                 double high, double best) {
    Axis padded = axis_padded((Axis){low, high, .name = outcome->name}, 0.45);
    /* The bars end at the outcome's limits. */
    Axis axis = {fmax(padded.low, density->borders[0]),
                 fmin(padded.high, density->borders[density->count]), .name = outcome->name};
    Plot plot = plot_axes(inside, axis.low < axis.high ? axis : padded, (Axis){0, 1}, LABEL_X);
    chart_density(plot.chart, PEN(.name = "probability", .ink = INK_MODEL), density);
    chart_specification(plot.chart, outcome, ALONG_X);
    chart_rule(plot.chart, PEN(.name = "best", .ink = INK_GOOD, .label = "best"), ALONG_X, best);
    return plot;
}

int draw_settings(Canvas inside, const Space *space, const double *point, const double *planned,
                  int most_rows) {
    int width = 0, y = 0;
    for (int i = 0; i < space->count; i++)
        width = clamp_int(text_width(space->params[i].name), width, inside.width / 2);
    int order[MAX_PARAMS], count = 0; /* What is to be set comes before what is observed. */
    for (int context = 0; context < 2; context++)
        for (int i = 0; i < space->count; i++)
            if (space->params[i].context == context)
                order[count++] = i;
    for (int shown = 0; shown < count; shown++) {
        int i = order[shown];
        const Param *param = &space->params[i];
        Numeral numeral;
        if (y == most_rows - 1 && shown < count - 1) {
            draw_format(inside, 0, y++, STYLE(INK_FAINT), "and %d more", count - shown);
            break;
        }
        if (isnan(point[i]))
            continue;
        draw_text(canvas_part(inside, 0, y, width, 1), 0, 0, STYLE(INK_DIM), param->name);
        int x = draw_text(inside, width + 2, y, STYLE(INK_STRONG, 0, BOLD),
                          param_write(param, point[i], &numeral));
        canvas_text_value(inside, "setting", param->name, param_write(param, point[i], &numeral));
        if (param->context && x + 8 <= inside.width && !was_moved(point, planned, i))
            draw_text(inside, x + 1, y, STYLE(INK_GIVEN), "context");
        if (was_moved(point, planned, i))
            draw_format(inside, x, y, STYLE(INK_WARN), " (planned %s)",
                        param_write(param, planned[i], &numeral));
        y++;
    }
    return y;
}
