/* The Front view: the trade-off between two or three objectives. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/wording.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/panel.h"
#include "ui/tui/widgets/plot.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const App *app;
    int position; /* of the study that `members` is for */
    int *members; /* indices of the trials on the front, the best in the first objective first */
    int count;
    int pair; /* the objective across the main plot; the next is up it */
    Listing listing;
    Plot plot; /* the main one, as last drawn */
} Front;

static void release(void *state) {
    free(((Front *)state)->members);
}

static double merit_of(const Study *study, const Trial *trial, int objective) {
    return outcome_merit(&study->setup.outcomes[objective], trial->values[objective]);
}

static void find_front(Front *front, const Study *study) {
    bool *on_front = allocate(study->count, sizeof *on_front);
    double *merits = allocate(study->count, sizeof *merits);
    front->count = study_front(study, on_front);
    for (int i = 0; i < study->count; i++)
        merits[i] = on_front[i] ? merit_of(study, &study->trials[i], 0) : -INFINITY;
    front->members = reallocate(front->members, study->count, sizeof *front->members);
    order_descending(merits, study->count, front->members);
    free(merits);
    free(on_front);
}

static const Trial *member(const Front *front, int row) {
    return &app_study(front->app)->trials[front->members[row]];
}

static void update(App *app, void *state) {
    Front *front = state;
    front->app = app;
    if (front->position != app->position)
        find_front(front, app_study(app));
    front->position = app->position;
    front->listing.rows = front->count;
    for (int row = 0; row < front->count; row++)
        if (member(front, row)->id == app->trial)
            front->listing.selected = row;
}

static bool on_selection(const Front *front) {
    return front->listing.selected < front->count &&
           member(front, front->listing.selected)->id == front->app->trial;
}

/* All of the front, and the other results unless they lie so far off as to flatten it. */
static Axis objective_axis(const Front *front, int objective) {
    const Study *study = app_study(front->app);
    double *values = allocate(study->count, sizeof *values);
    int count = 0;
    Axis axis = axis_empty(false);
    for (int i = 0; i < study->count; i++)
        if (study->trials[i].status == TRIAL_DONE)
            values[count++] = study->trials[i].values[objective];
    sort_ascending(values, count);
    Axis reach = axis_padded((Axis){values[count / 4], values[count * 3 / 4]}, 4);
    for (int i = 0; i < count; i++)
        if (values[i] >= reach.low && values[i] <= reach.high)
            axis_include(&axis, values[i]);
    for (int row = 0; row < front->count; row++)
        axis_include(&axis, member(front, row)->values[objective]);
    free(values);
    return axis_padded(axis, 0.06);
}

/* With two objectives, shades all that the front beats. A target folds its axis, so has none. */
static void shade_beaten(const Front *front, const Plot *plot, int across) {
    const Setup *setup = &app_study(front->app)->setup;
    if (setup_objectives(setup) > 2 || setup->outcomes[0].goal == GOAL_TARGET ||
        setup->outcomes[1].goal == GOAL_TARGET)
        return;
    double worst[2];
    for (int i = 0; i < 2; i++) {
        const Axis *axis = i == across ? &plot->x : &plot->y;
        worst[i] = setup->outcomes[i].goal == GOAL_MAXIMIZE ? axis->low : axis->high;
    }
    for (int row = 0; row < front->count; row++) {
        const double *own = member(front, row)->values;
        int next = row + (across ? -1 : 1); /* the one that is worse across the plot */
        double end =
            (next >= 0 && next < front->count ? member(front, next)->values : worst)[across];
        double x[] = {fmin(own[across], end), fmax(own[across], end)};
        double low = fmin(own[!across], worst[!across]), high = fmax(own[!across], worst[!across]);
        plot_band(plot, x, (double[]){low, low}, (double[]){high, high}, 2, INK_SHADE);
    }
}

static const char *better_way(const Outcome *outcome, const char *more, const char *less) {
    return outcome->goal == GOAL_MAXIMIZE ? more : outcome->goal == GOAL_MINIMIZE ? less : "┊";
}

static Plot draw_pair(const Front *front, int across, Canvas canvas) {
    const Study *study = app_study(front->app);
    const Outcome *outcomes = study->setup.outcomes;
    int up = (across + 1) % setup_objectives(&study->setup);
    Canvas inside =
        panel_draw(canvas, INK_GOOD, "%s against %s", outcomes[up].name, outcomes[across].name);
    if (!front->count) {
        draw_notice(inside, "The front appears with the first result that keeps every bound.");
        return (Plot){0};
    }
    Plot plot =
        plot_axes(inside, objective_axis(front, across), objective_axis(front, up), LABEL_BOTH);
    if (theme_colours() == 256)
        shade_beaten(front, &plot, across);
    if (outcomes[across].goal == GOAL_TARGET)
        plot_vertical(&plot, outcomes[across].target, INK_FAINT);
    if (outcomes[up].goal == GOAL_TARGET)
        plot_horizontal(&plot, outcomes[up].target, INK_FAINT);
    uint32_t beaten = theme_unicode() ? L'•' : '.';
    bool crowded = study->count > plot.area.width * plot.area.height / 6;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (crowded)
            plot_point(&plot, trial->values[across], trial->values[up], INK_DIM);
        else
            plot_mark(&plot, trial->values[across], trial->values[up],
                      trial_counts(&study->setup, trial) ? beaten : L'×', STYLE(INK_DIM));
    for (int row = 0; row < front->count; row++)
        plot_mark(&plot, member(front, row)->values[across], member(front, row)->values[up], L'●',
                  STYLE(INK_GOOD));
    const Trial *selected = app_trial(front->app);
    plot_mark(&plot, selected->values[across], selected->values[up], L'◆',
              STYLE(INK_BRIGHT, 0, BOLD));
    Phrase ways =
        phrase_of("better: %s %s · %s %s", outcomes[across].name,
                  better_way(&outcomes[across], "→", "←"), outcomes[up].name,
                  outcomes[up].goal == GOAL_TARGET ? "···" : better_way(&outcomes[up], "↑", "↓"));
    panel_caption(canvas, STYLE(INK_DIM), ways.text);
    return plot;
}

/* The columns are the trial, the outcomes and the parameters. */
static void fill(const void *context, int row, int column, Item *item) {
    const Front *front = context;
    const Setup *setup = &app_study(front->app)->setup;
    int outcome = column - 1, index = outcome - setup->outcome_count;
    const Param *param = index >= 0 ? &setup->space.params[index] : NULL;
    Numeral numeral;
    item->right = !param || param->kind != PARAM_CATEGORY;
    if (row == LISTING_HEADING)
        item_set(item, param || !column ? INK_DIM : INK_ACCENT, "%s",
                 param    ? param->name
                 : column ? setup->outcomes[outcome].name
                          : "trial");
    else if (param)
        item_set(item, INK_TEXT, "%s",
                 param_write(param, member(front, row)->point[index], &numeral));
    else if (column)
        item_set(item, INK_GOOD, "%s", value_numeral(member(front, row)->values[outcome]).text);
    else
        item_set(item, INK_DIM, "%d", member(front, row)->id);
}

static void draw(App *app, void *state, Canvas canvas) {
    Front *front = state;
    const Setup *setup = &app_study(app)->setup;
    bool wide = canvas.width >= 130, three = setup_objectives(setup) > 2;
    Canvas table = wide && !three ? cut_right(&canvas, canvas.width * 2 / 5)
                                  : cut_bottom(&canvas, canvas.height * 7 / 20);
    if (wide && three) {
        Canvas side = cut_right(&canvas, canvas.width * 2 / 5);
        draw_pair(front, (front->pair + 1) % 3, cut_top(&side, side.height / 2));
        draw_pair(front, (front->pair + 2) % 3, side);
    }
    front->plot = draw_pair(front, front->pair, canvas);
    listing_draw(&front->listing, panel_draw(table, INK_BRIGHT, "%d on the front", front->count),
                 &(ListingSource){front->count, 1 + setup->outcome_count + setup->space.count, fill,
                                  front, .no_selection = !on_selection(front)});
}

static void select_row(App *app) {
    Front *front = view_state(app);
    bool first_press = !on_selection(front) && key_is(&app->key, "Up Down");
    if ((first_press || listing_key(&front->listing, &app->key)) && front->count)
        app->trial = member(front, min_int(front->listing.selected, front->count - 1))->id;
}

/* In the plot, a click selects the nearest result. */
static void click(App *app) {
    Front *front = view_state(app);
    const Study *study = app_study(app);
    int up = (front->pair + 1) % setup_objectives(&study->setup), column, row;
    double least = INFINITY;
    if (!canvas_holds(front->plot.area, app->key.x, app->key.y)) {
        select_row(app);
        return;
    }
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        if (!plot_cell(&front->plot, trial->values[front->pair], trial->values[up], &column, &row))
            continue;
        double distance = hypot(front->plot.area.x + column - app->key.x,
                                2 * (front->plot.area.y + row - app->key.y));
        app->trial = distance < least ? trial->id : app->trial;
        least = fmin(least, distance);
    }
}

static void next_pair(App *app) {
    Front *front = view_state(app);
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
    "Front",
    "The Pareto front: the trials that no other beats in every objective, so that to gain in one "
    "is to lose in another. ● on the front, • beaten, × excluded or beyond a bound, ◆ selected. "
    "With three objectives, a member may look beaten in one pair and earn its place in the third.",
    suits,
    sizeof(Front),
    update,
    draw,
    click,
    release,
    ACTIONS,
};
