/* The Front view: the trade-off between two or three objectives. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "ui/tui/views/trial_list.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    TrialList list; /* the front, the best in the first objective first */
    int pair;       /* the objective across the main plot; the next is up it */
    Plot plot;      /* the main one, as last drawn */
} FrontView;

static void release(void *state) {
    trial_list_free(&((FrontView *)state)->list);
}

static void update(App *app, void *state) {
    static const TrialColumnKind KINDS[] = {SHOW_NUMBER, SHOW_OUTCOMES, SHOW_PARAMS,
                                            SHOW_LABELS, SHOW_FLAGS,    SHOW_END};
    trial_list_update(app, &((FrontView *)state)->list, KINDS, LIST_FRONT);
}

static double result_of(const TrialList *front, const Trial *trial, int objective) {
    return trial_result(&app_study(front->app)->setup, trial, objective, NULL);
}

static double member(const TrialList *front, int row, int objective) {
    return result_of(front, trial_list_row(front, row), objective);
}

/* All of the front, and the other results unless they lie so far off as to flatten it. */
static Axis objective_axis(const TrialList *front, int objective) {
    const Study *study = app_study(front->app);
    double *values = allocate(study->count, sizeof *values);
    for (int i = 0; i < study->count; i++)
        values[i] = result_of(front, &study->trials[i], objective);
    Axis axis = axis_of_outcome(&study->setup.outcomes[objective], values, study->count);
    for (int row = 0; row < front->listing.rows; row++)
        axis_include(&axis, member(front, row, objective));
    free(values);
    return axis_padded(axis, 0.01);
}

/* With two objectives, shades all that the front beats. A target folds its axis, so has none. */
static void shade_beaten(const TrialList *front, const Plot *plot, int across) {
    const Setup *setup = &app_study(front->app)->setup;
    if (setup_objectives(setup) > 2 || setup->outcomes[0].goal == GOAL_TARGET ||
        setup->outcomes[1].goal == GOAL_TARGET)
        return;
    double worst[2];
    for (int i = 0; i < 2; i++) {
        const Axis *axis = i == across ? &plot->x : &plot->y;
        worst[i] = setup->outcomes[i].goal == GOAL_MAXIMIZE ? axis->low : axis->high;
    }
    for (int row = 0; row < front->listing.rows; row++) {
        double own[] = {member(front, row, 0), member(front, row, 1)};
        int next = row + (across ? -1 : 1); /* the one that is worse across the plot */
        double end =
            next >= 0 && next < front->listing.rows ? member(front, next, across) : worst[across];
        double x[] = {fmin(own[across], end), fmax(own[across], end)};
        double low = fmin(own[!across], worst[!across]), high = fmax(own[!across], worst[!across]);
        chart_band(plot->chart, PEN(.ink = INK_FAINT, .wash = WASH_PALE), x, (double[]){low, low},
                   (double[]){high, high}, 2);
    }
}

static const char *better_way(const Outcome *outcome, const char *more, const char *less) {
    return outcome->goal == GOAL_MAXIMIZE ? more : outcome->goal == GOAL_MINIMIZE ? less : "┊";
}

static Plot draw_pair(const TrialList *front, int across, Canvas canvas) {
    const Study *study = app_study(front->app);
    const Outcome *outcomes = study->setup.outcomes;
    int up = (across + 1) % setup_objectives(&study->setup);
    Canvas inside =
        panel_draw(&canvas, INK_STRONG, "%s against %s", outcomes[up].name, outcomes[across].name);
    int placed = 0, unplaced = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        placed += !isnan(result_of(front, trial, across) + result_of(front, trial, up));
        unplaced += result_awaited(&study->setup, trial, across) ||
                    result_awaited(&study->setup, trial, up);
    }
    if (unplaced)
        panel_badge(canvas, STYLE(INK_WARN), phrase_of("%d not shown: awaited", unplaced).text);
    if (!placed) {
        draw_notice(inside, no_best_text(study));
        return (Plot){0};
    }
    Plot plot =
        plot_axes(inside, objective_axis(front, across), objective_axis(front, up), LABEL_BOTH);
    if (theme_has_backgrounds())
        shade_beaten(front, &plot, across);
    chart_specification(plot.chart, &outcomes[across], ALONG_X);
    chart_specification(plot.chart, &outcomes[up], ALONG_Y);
    bool crowded = study->count > plot.area.width * plot.area.height / 6;
    Pen beaten = {.name = "beaten",
                  .ink = INK_DIM,
                  .marker = crowded           ? 0
                            : theme_unicode() ? L'•'
                                              : '.'};
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        double x = result_of(front, trial, across), y = result_of(front, trial, up);
        const TrialFlags *flags = &front->table.flags[trial - study->trials];
        if (!flags->eligible)
            mark_uncounted(plot.chart, study, trial, x, y);
        else if (!flags->leading)
            chart_point(plot.chart, beaten, x, y, trial->id);
    }
    for (int row = 0; row < front->listing.rows; row++)
        chart_point(plot.chart, PEN(.name = "front", .ink = INK_GOOD, .marker = L'●'),
                    member(front, row, across), member(front, row, up),
                    trial_list_row(front, row)->id);
    const Trial *selected = app_trial(front->app);
    chart_point(plot.chart, PEN(.ink = INK_STRONG, .marker = L'◆', .strong = true),
                result_of(front, selected, across), result_of(front, selected, up), selected->id);
    Phrase ways =
        phrase_of("better: %s %s · %s %s", outcomes[across].name,
                  better_way(&outcomes[across], "→", "←"), outcomes[up].name,
                  outcomes[up].goal == GOAL_TARGET ? "···" : better_way(&outcomes[up], "↑", "↓"));
    panel_caption(canvas, STYLE(INK_DIM), ways.text);
    return plot;
}

static void draw(App *app, void *state, Canvas canvas) {
    FrontView *front = state;
    TrialList *list = &front->list;
    const Setup *setup = &app_study(app)->setup;
    bool wide = canvas.width >= 130, three = setup_objectives(setup) > 2;
    Canvas table = wide && !three ? cut_right(&canvas, canvas.width * 2 / 5)
                                  : cut_bottom(&canvas, canvas.height * 7 / 20);
    if (wide && three) {
        Canvas side = cut_right(&canvas, canvas.width * 2 / 5);
        draw_pair(list, (front->pair + 1) % 3, cut_top(&side, side.height / 2));
        draw_pair(list, (front->pair + 2) % 3, side);
    }
    front->plot = draw_pair(list, front->pair, canvas);
    trial_list_draw(list, panel_draw(&table, INK_STRONG, "%d on the front", list->listing.rows),
                    true);
}

static void select_row(App *app) {
    trial_list_key(app, &((FrontView *)view_state(app))->list);
}

/* In the plot, a click selects the nearest result. */
static void click(App *app) {
    FrontView *front = view_state(app);
    const Study *study = app_study(app);
    int up = (front->pair + 1) % setup_objectives(&study->setup), column, row;
    double least = INFINITY;
    if (!canvas_holds(front->plot.area, app->key.x, app->key.y)) {
        select_row(app);
        return;
    }
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        if (!plot_cell(&front->plot, result_of(&front->list, trial, front->pair),
                       result_of(&front->list, trial, up), &column, &row))
            continue;
        double distance = hypot(front->plot.area.x + column - app->key.x,
                                2 * (front->plot.area.y + row - app->key.y));
        app->trial = distance < least ? trial->id : app->trial;
        least = fmin(least, distance);
    }
}

static void next_pair(App *app) {
    FrontView *front = view_state(app);
    front->pair = (front->pair + 1) % setup_objectives(&app_study(app)->setup);
}

static bool suits(const App *app) {
    return setup_objectives(&app_study(app)->setup) > 1;
}

static const KeyAction ACTIONS[] = {
    {"select", LISTING_KEYS, "move along the front; ← → scroll the columns", select_row, NULL, 0,
     "select"},
    {"axes", "x", "put the next objective across", next_pair, NULL, 0, "axes"},
    {0},
};

const View FRONT_VIEW = {
    .name = "Front",
    .about = "The Pareto front: the trials that no other beats in every objective, so that to gain "
             "in one is to lose in another. ● on the front, • beaten, ○ awaits a value, · of "
             "another context, × excluded, beyond a bound "
             "or outside the space, ◆ selected. With three objectives, a member may look beaten in "
             "one pair and earn its place in the third.",
    .suits = suits,
    .state_size = sizeof(FrontView),
    .update = update,
    .draw = draw,
    .mouse = click,
    .release = release,
    .actions = ACTIONS,
};
