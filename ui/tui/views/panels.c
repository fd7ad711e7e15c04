/* Panels that more than one view shows. */
#include "core/domain/results.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/flags.h"
#include "ui/present/maps/parallel.h"
#include "ui/present/progress_chart.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>
#include <stdlib.h>

void place_progress(Canvas inside, const Study *study, Chart *chart) {
    Plot plot = plot_chart(inside, chart, LABEL_BOTH);
    /* It would be taken for trials. The note goes in the corner that the line leaves empty. */
    bool rises = study->setup.outcomes[0].goal == GOAL_MAXIMIZE;
    if (study->setup.epochs && !inside.grid->recording)
        draw_right(plot.area, rises ? plot.area.height - 1 : 0, STYLE(INK_DIM),
                   phrase_of("%s →", chart->x.name).text);
}

void plot_progress(const App *app, Canvas inside, double ceiling) {
    const Study *study = app_study(app);
    double cold[COLD_TRIALS];
    ProgressLook look = {.ceiling = ceiling,
                         .cold = cold,
                         .cold_count = app->outcome ? 0 : cold_start_best(&app->cold, study, cold),
                         .selected = app_trial(app),
                         .room = inside.width};
    Chart *chart = progress_chart(study, app->outcome, look);
    if (chart)
        place_progress(inside, study, chart);
    else
        draw_notice(inside, no_best_text(study));
}

void caption_progress(const App *app, Canvas canvas) {
    const Study *study = app_study(app);
    bool objective = app->outcome < setup_objectives(&study->setup);
    const Trial *best = objective ? study_best(study, app->outcome) : NULL;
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

void draw_progress(const App *app, Canvas canvas) {
    bool objective = app->outcome < setup_objectives(&app_study(app)->setup);
    plot_progress(app, panel_draw(&canvas, INK_GOOD, objective ? "Best so far" : "Results"), NAN);
    caption_progress(app, canvas);
}

void draw_regret(const App *app, Canvas canvas) {
    static const double LEAST_REGRET = 1e-9;
    const Study *study = app_study(app);
    Canvas inside = panel_draw(&canvas, INK_GOAL, "Regret");
    double *trials = allocate(study->count + 1, 2 * sizeof *trials),
           *regrets = trials + study->count + 1;
    Axis axis = axis_empty(true);
    axis.name = "regret";
    int count = best_so_far(study, 0, trials, regrets);
    for (int i = 0; i < count; i++) {
        const Trial *leader = study_find(study, (int)trials[min_int(i, count - 2)]);
        regrets[i] = fmax(problem_regret(&study->setup, leader->point), LEAST_REGRET);
        axis_include(&axis, regrets[i]);
    }
    if (count) {
        Plot plot = plot_axes(inside, axis_of_trials(study), axis_padded(axis, 0.1), LABEL_BOTH);
        chart_steps(plot.chart, PEN(.name = "regret", .ink = INK_GOAL), trials, regrets, count);
        panel_caption(canvas, STYLE(INK_GOAL), number_rounded(regrets[count - 1], 3).text);
    } else {
        draw_notice(inside, no_best_text(study));
    }
    free(trials);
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
