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

/* The results that count, in the order of their trials. */
typedef struct {
    int count;
    double *ids, *values, *merits, *best;
    const Trial **leaders;
} Course;

static Course course_of(const Study *study, int outcome) {
    int room = study->count;
    double *block = allocate(4 * (size_t)room, sizeof *block);
    Course course = {0,
                     block,
                     block + room,
                     block + 2 * room,
                     block + 3 * room,
                     allocate(room, sizeof *course.leaders)};
    for (int i = 0, leader = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        double value = trial_result(&study->setup, trial, outcome, NULL);
        if (isnan(value) || !trial_counts(&study->setup, trial))
            continue;
        int n = course.count++;
        course.ids[n] = trial->id;
        course.values[n] = value;
        course.merits[n] = outcome_merit(&study->setup.outcomes[outcome], value);
        leader = course.merits[n] > course.merits[leader] ? n : leader;
        course.best[n] = course.values[leader];
        course.leaders[n] = leader == n ? trial : course.leaders[leader];
    }
    return course;
}

static void course_free(Course *course) {
    free(course->ids);
    free(course->leaders);
}

static Axis trial_axis(const Course *course) {
    return (Axis){0, fmax(course->ids[course->count - 1] + 1, 5), .whole = true};
}

/* The worst results are left off the axis if they would flatten all the others. */
static Axis value_axis(const Course *course, Goal goal) {
    double *sorted = duplicate(course->merits, course->count, sizeof *sorted);
    sort_ascending(sorted, course->count);
    double best = sorted[course->count - 1], middle = sorted[course->count / 2];
    double least = best > middle ? middle - 6 * (best - middle) : -INFINITY;
    Axis axis = axis_empty(goal == GOAL_MINIMIZE && spans_decades(-best, -middle));
    for (int i = 0; i < course->count; i++)
        if (course->merits[i] >= least)
            axis_include(&axis, course->values[i]);
    free(sorted);
    return axis;
}

void plot_progress(const App *app, Canvas inside, double ceiling) {
    const Study *study = app_study(app);
    Course course = course_of(study, app->outcome);
    bool objective = app->outcome < setup_objectives(&study->setup);
    if (course.count) {
        Axis values = value_axis(&course, study->setup.outcomes[app->outcome].goal);
        axis_include(&values, ceiling);
        Plot plot = plot_axes(inside, trial_axis(&course), axis_padded(values, 0.04), LABEL_BOTH);
        plot_horizontal(&plot, ceiling, INK_WARN);
        for (int i = 0; i < course.count; i++)
            if (course.count <= plot.area.width / 2 &&
                !(objective && course.values[i] == course.best[i]))
                plot_mark(&plot, course.ids[i], course.values[i], L'•', STYLE(INK_FAINT));
            else
                plot_point(&plot, course.ids[i], course.values[i], INK_DIM);
        if (objective) {
            int last = course.count - 1;
            plot_steps(&plot, course.ids, course.best, course.count, INK_GOOD);
            plot_mark(&plot, course.leaders[last]->id, course.best[last], L'●', STYLE(INK_GOOD));
        }
    } else {
        draw_notice(inside,
                    study_count(study, TRIAL_DONE) ? "no result counts yet" : "no results yet");
    }
    course_free(&course);
}

void draw_progress(const App *app, Canvas canvas) {
    const Study *study = app_study(app);
    bool objective = app->outcome < setup_objectives(&study->setup);
    const Trial *best = objective ? study_best(study, app->outcome) : NULL;
    plot_progress(app, panel_draw(canvas, INK_GOOD, objective ? "Best so far" : "Results"), NAN);
    if (best)
        panel_caption(canvas, STYLE(INK_GOOD),
                      value_numeral(trial_result(&study->setup, best, app->outcome, NULL)).text);
}

void draw_regret(const App *app, Canvas canvas) {
    static const double LEAST_REGRET = 1e-9;
    const Study *study = app_study(app);
    Course course = course_of(study, 0);
    Canvas inside = panel_draw(canvas, INK_BAD, "Regret");
    Axis axis = axis_empty(true);
    for (int i = 0; i < course.count; i++) {
        course.best[i] =
            fmax(problem_regret(&study->setup, course.leaders[i]->point), LEAST_REGRET);
        axis_include(&axis, course.best[i]);
    }
    if (course.count) {
        Plot plot = plot_axes(inside, trial_axis(&course), axis_padded(axis, 0.1), LABEL_BOTH);
        plot_steps(&plot, course.ids, course.best, course.count, INK_BAD);
        panel_caption(canvas, STYLE(INK_BAD),
                      number_rounded(course.best[course.count - 1], 3).text);
    } else {
        draw_notice(inside, "no results yet");
    }
    course_free(&course);
}

bool plot_measurement(const Study *study, int index, const Detail *detail, Canvas inside) {
    const Outcome *outcome = &study->setup.outcomes[index];
    const Trial *leader = outcome->goal <= GOAL_MINIMIZE ? study_best(study, index) : NULL;
    double best = leader ? leader->values[index] : NAN;
    Axis axis = axis_padded((Axis){detail->measured_low, detail->measured_high}, 0.45);
    Plot plot = plot_axes(inside, axis, (Axis){0, 1}, LABEL_X);
    Ink usual = INK_BARS, better = leader ? INK_GOOD : usual;
    bool less = outcome->goal == GOAL_MINIMIZE;
    plot_histogram(&plot, detail->borders, detail->mass, VALUE_BARS, best, less ? better : usual,
                   less ? usual : better);
    if (outcome->goal == GOAL_TARGET)
        plot_vertical(&plot, outcome->target, INK_GOOD);
    if (!leader)
        return false;
    plot_vertical(&plot, best, INK_GOOD);
    int column, row; /* The label goes on the side away from the bulk. */
    if (plot_cell(&plot, best, 1, &column, &row))
        draw_text(plot.area,
                  clamp_int(2 * column < plot.area.width ? column - 5 : column + 2, 0,
                            plot.area.width - 4),
                  0, STYLE(INK_GOOD), "best");
    return true;
}

int draw_settings(Canvas inside, const Space *space, const double *point, const double *planned,
                  int most_rows) {
    int width = 0, y = 0;
    for (int i = 0; i < space->count; i++)
        width = clamp_int(text_width(space->params[i].name), width, inside.width / 2);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        Numeral numeral;
        if (y == most_rows - 1 && i < space->count - 1) {
            draw_format(inside, 0, y++, STYLE(INK_FAINT), "and %d more", space->count - i);
            break;
        }
        if (isnan(point[i]))
            continue;
        draw_text(canvas_part(inside, 0, y, width, 1), 0, 0, STYLE(INK_DIM), param->name);
        int x = draw_text(inside, width + 2, y, STYLE(INK_BRIGHT, 0, BOLD),
                          param_write(param, point[i], &numeral));
        if (was_moved(point, planned, i))
            draw_format(inside, x, y, STYLE(INK_WARN), " (planned %s)",
                        param_write(param, planned[i], &numeral));
        y++;
    }
    return y;
}
