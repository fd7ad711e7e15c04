/* Panels that more than one view shows. */
#include "core/domain/results.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/flags.h"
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

static bool is_set_aside(const Setup *setup, const Trial *trial) {
    TrialStanding standing = trial_standing(setup, trial);
    return standing == STANDING_AWAITS ||
           (standing == STANDING_COUNTS && !point_in_context(&setup->space, trial->point));
}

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
    return (Axis){0, fmax(last + 1, 5), .whole = true};
}

void mark_uncounted(const Plot *plot, const Study *study, const Trial *trial, double x, double y) {
    const Setup *setup = &study->setup;
    if (!is_set_aside(setup, trial))
        plot_mark(plot, x, y, L'×', STYLE(INK_DIM));
    else if (point_in_context(&setup->space, trial->point))
        plot_mark(plot, x, y, L'○', STYLE(INK_WARN));
    else
        plot_mark(plot, x, y, L'·', STYLE(INK_DIM));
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
        plot_horizontal(&plot, ceiling, INK_WARN);
        plot_specification(&plot, outcome, LABEL_Y);
        for (int i = series.count; i < all; i++)
            if (all <= plot.area.width)
                mark_uncounted(&plot, study, study_find(study, (int)series.ids[i]), series.ids[i],
                               series.values[i]);
            else
                plot_point(&plot, series.ids[i], series.values[i], INK_FAINT);
        for (int i = 0; i < series.count; i++)
            if (series.count <= plot.area.width / 2 &&
                !(objective && series.values[i] == series.best[i]))
                plot_mark(&plot, series.ids[i], series.values[i], L'•', STYLE(INK_FAINT));
            else
                plot_point(&plot, series.ids[i], series.values[i], INK_DIM);
        plot_steps(&plot, steps, cold, compared, INK_BLUE);
        if (compared)
            plot_mark(&plot, compared, cold[compared - 1], L'●', STYLE(INK_BLUE));
        if (objective && series.leader) {
            plot_steps(&plot, series.ids, series.best, series.count, INK_GOOD);
            plot_mark(&plot, series.leader->id, best, L'●', STYLE(INK_GOOD));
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
    plot_progress(app, panel_draw(canvas, INK_GOOD, objective ? "Best so far" : "Results"), NAN);
    if (!best)
        return;
    double value = trial_result(&study->setup, best, app->outcome, NULL), cold[COLD_TRIALS];
    int compared = app->outcome ? 0 : cold_start_best(&app->cold, study, cold);
    panel_caption(canvas, STYLE(INK_GOOD),
                  (compared ? number_rounded(value, 3) : value_numeral(value)).text);
    if (compared)
        draw_format(canvas, 1, canvas.height - 1, STYLE(INK_BLUE), "cold %s",
                    number_rounded(cold[compared - 1], 3).text);
}

void draw_regret(const App *app, Canvas canvas) {
    BestSoFar series = best_so_far(app_study(app), 0, true);
    Canvas inside = panel_draw(canvas, INK_BAD, "Regret");
    Axis axis = axis_empty(true);
    for (int i = 0; i < series.count; i++)
        axis_include(&axis, series.best[i]);
    if (series.count) {
        Plot plot = plot_axes(inside, trial_axis(&series), axis_padded(axis, 0.1), LABEL_BOTH);
        plot_steps(&plot, series.ids, series.best, series.count, INK_BAD);
        panel_caption(canvas, STYLE(INK_BAD),
                      number_rounded(series.best[series.count - 1], 3).text);
    } else {
        draw_notice(inside, no_best_text(app_study(app)));
    }
    free(series.ids);
}

Plot plot_chance(Canvas inside, const Density *density, double low, double high, double best) {
    Axis padded = axis_padded((Axis){low, high}, 0.45);
    /* The bars end at the outcome's limits. */
    Axis axis = {fmax(padded.low, density->borders[0]),
                 fmin(padded.high, density->borders[density->count])};
    Plot plot = plot_axes(inside, axis.low < axis.high ? axis : padded, (Axis){0, 1}, LABEL_X);
    plot_density(&plot, density, INK_BARS);
    plot_vertical(&plot, best, INK_GOOD);
    int column, row; /* The label goes on the side away from the bulk. */
    if (plot_cell(&plot, best, 1, &column, &row))
        draw_text(plot.area,
                  clamp_int(2 * column < plot.area.width ? column - 5 : column + 2, 0,
                            plot.area.width - 4),
                  0, STYLE(INK_GOOD), "best");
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
        int x = draw_text(inside, width + 2, y, STYLE(INK_BRIGHT, 0, BOLD),
                          param_write(param, point[i], &numeral));
        if (param->context && x + 8 <= inside.width && !was_moved(point, planned, i))
            draw_text(inside, x + 1, y, STYLE(INK_BLUE), "context");
        if (was_moved(point, planned, i))
            draw_format(inside, x, y, STYLE(INK_WARN), " (planned %s)",
                        param_write(param, planned[i], &numeral));
        y++;
    }
    return y;
}
