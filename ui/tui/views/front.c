/* The Front view: the trade-off between two or three objectives. */
#include "core/domain/results.h"
#include "models/support/stats.h"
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
    ParallelCache parallel;
} FrontView;

static void release(void *state) {
    FrontView *front = state;
    trial_list_free(&front->list);
    free(front->parallel.lines.items);
}

static void update(App *app, void *state) {
    static const TrialColumnKind KINDS[] = {SHOW_NUMBER, SHOW_OUTCOMES, SHOW_PARAMS,
                                            SHOW_LABELS, SHOW_FLAGS,    SHOW_END};
    trial_list_update(app, &((FrontView *)state)->list, KINDS, LIST_FRONT);
}

static double result_of(const TrialList *front, const Trial *trial, int objective) {
    return trial_result(&app_study(front->app)->setup, trial, objective, NULL);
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
    int placed = 0, unplaced = 0, missed = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        placed += !isnan(result_of(front, trial, across) + result_of(front, trial, up));
        missed += trial_standing(&study->setup, trial) == STANDING_MISSES_BOUND;
        unplaced += result_awaited(&study->setup, trial, across) ||
                    result_awaited(&study->setup, trial, up);
    }
    if (unplaced)
        panel_badge(canvas, STYLE(INK_WARN), phrase_of("%d not shown: awaited", unplaced).text);
    else if (missed)
        panel_badge(canvas, STYLE(INK_BAD), phrase_of("⊘ %d out of spec", missed).text);
    if (!placed) {
        draw_notice(inside, no_best_text(study));
        return (Plot){0};
    }
    FrontLook look = {.across = across,
                      .up = up,
                      .numbered = inside.height > front->listing.rows,
                      .crowded =
                          study->count > inside.width * inside.height / 6 || !theme_unicode(),
                      .unshaded = !theme_has_backgrounds(),
                      .selected = app_trial(front->app)};
    Plot plot = plot_chart(inside, front_chart(study, front->table.flags, look), LABEL_BOTH);
    Phrase ways =
        phrase_of("better: %s %s · %s %s", outcomes[across].name,
                  better_way(&outcomes[across], "→", "←"), outcomes[up].name,
                  outcomes[up].goal == GOAL_TARGET ? "···" : better_way(&outcomes[up], "↑", "↓"));
    panel_caption(canvas, STYLE(INK_DIM), ways.text);
    return plot;
}

/* The table has only the rows that it needs, and the plots have the rest. */
static void draw(App *app, void *state, Canvas canvas) {
    enum { WIDE = 120, TABLE_FRAME = 3 };
    FrontView *front = state;
    TrialList *list = &front->list;
    bool wide = canvas.width >= WIDE, three = setup_objectives(&app_study(app)->setup) > 2;
    int needed = max_int(list->listing.rows, 1) + TABLE_FRAME;
    Canvas side = cut_right(&canvas, wide ? canvas.width * 2 / 5 : 0);
    Canvas table = wide ? cut_top(&side, min_int(needed, side.height / 2))
                        : cut_bottom(&canvas, min_int(needed, canvas.height * 7 / 20));
    Canvas pairs = cut_bottom(&canvas, wide && three ? canvas.height * 2 / 5 : 0);
    front->plot = draw_pair(list, front->pair, canvas);
    if (pairs.height) {
        draw_pair(list, (front->pair + 1) % 3, cut_share(&pairs, 2));
        draw_pair(list, (front->pair + 2) % 3, pairs);
    }
    if (wide)
        draw_parallel(app, &front->parallel, side, NULL, NULL);
    Canvas inside = panel_draw(&table, INK_STRONG, "%d on the front", list->listing.rows);
    if (list->listing.rows)
        trial_list_draw(list, inside, true);
    else
        draw_notice(inside, no_best_text(app_study(app)));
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
             "another context, ⊘ out of spec, × excluded or outside the space, ◆ selected. With "
             "three objectives, a member may look beaten in "
             "one pair and earn its place in the third.",
    .suits = suits,
    .state_size = sizeof(FrontView),
    .update = update,
    .draw = draw,
    .mouse = click,
    .release = release,
    .actions = ACTIONS,
};
