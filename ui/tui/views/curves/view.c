/* The Curves view: where each panel goes. */
#include "models/support/stats.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/views.h"

enum {
    ROOMY_WIDTH = 120,
    ROOMY_HEIGHT = 31,
    SIDE_WIDTH = 46,
    LEAST_TIMELINE = 34,
    LEAST_PARALLEL = 46
};

/* The rows that the Trial panel needs, with its borders. It is as tall for every run, so that the
 * layout holds still. */
static int run_height(const App *app) {
    enum { FRAME = 2, FORECAST = 1, REASON = 3 };
    const Setup *setup = &app_study(app)->setup;
    return setup->space.count + setup->outcome_count + FRAME + FORECAST + REASON;
}

/* The tables take the width that their settings need, and the pictures beside them the rest. */
static void draw_roomy(const App *app, CurvesState *curves, Canvas canvas) {
    enum { TALL = 42, DIFFICULTY_HEIGHT = 14, SHORT_DIFFICULTY = 8, LEAST_HORIZON = 7 };
    bool tall = canvas.height >= TALL, decided = app_study(app)->stint_count;
    Canvas bottom = cut_bottom(&canvas, canvas.height / 4);
    Canvas side = cut_right(&canvas, min_int(SIDE_WIDTH, canvas.width * 3 / 10 + 2));
    Canvas next = cut_bottom(&canvas, tall ? bottom.height - 1 : bottom.height);
    draw_chart(app, curves, canvas);
    Canvas difficulty = cut_bottom(&side, tall ? DIFFICULTY_HEIGHT : SHORT_DIFFICULTY);
    draw_run(app, curves, cut_top(&side, min_int(run_height(app), side.height - LEAST_HORIZON)));
    draw_horizon(app, curves, side);
    draw_difficulty(curves, difficulty);
    int spare = next.width - ranking_width(app);
    Canvas timeline = cut_right(&next, tall && spare >= LEAST_TIMELINE && decided ? spare : 0);
    draw_ranking(app, curves, next);
    if (timeline.width)
        draw_timeline(app, timeline);
    int least = clamp_int(8 * (app_study(app)->setup.space.count + 1) + 2, LEAST_PARALLEL,
                          bottom.width * 2 / 5);
    if (decided)
        draw_decisions(app, cut_left(&bottom, min_int(decisions_width(app), bottom.width - least)));
    const ThawCandidate *unstarted = curves_new_candidate(curves);
    if (decided && !tall) /* Parallel coordinates need more rows. */
        draw_timeline(app, bottom);
    else
        draw_parallel(app, &curves->parallel, bottom, NULL, unstarted ? unstarted->point : NULL);
}

/* The earlier decisions are left to the Decisions view. */
static void draw_compact(const App *app, CurvesState *curves, Canvas canvas) {
    enum { LEAST_HORIZON = 6 };
    const Trial *trial = curves_trial(app, curves);
    Canvas why = cut_bottom(&canvas, 1);
    if (trial && (trial->note || trial->reason))
        draw_text(why, draw_format(why, 1, 0, STYLE(INK_TEXT), "#%d ", trial->id), 0,
                  STYLE(INK_DIM), trial->note ?: trial->reason);
    else if (curves->decision.next.count)
        draw_text(why, draw_text(why, 1, 0, STYLE(INK_TEXT), "next "), 0, STYLE(INK_DIM),
                  curves->decision.next.items[0].reason);
    Canvas side = cut_right(&canvas, canvas.width / 3);
    Canvas next = cut_bottom(&canvas, max_int(canvas.height / 4, 6));
    draw_chart(app, curves, canvas);
    Canvas difficulty = cut_bottom(&side, side.height >= 24 ? 8 : 7);
    const Setup *setup = &app_study(app)->setup;
    int rows = setup->space.count + setup->outcome_count + 2;
    draw_run(app, curves, cut_top(&side, min_int(rows, side.height - LEAST_HORIZON + 1)));
    draw_horizon(app, curves, side);
    draw_difficulty(curves, difficulty);
    draw_ranking(app, curves, next);
}

static void draw(App *app, void *state, Canvas canvas) {
    CurvesState *curves = state;
    if (opening_applies(app)) {
        Canvas next;
        curves->plot = (Plot){0};
        draw_opening(app, &curves->opening, canvas, &next, NULL);
        if (curves_trial(app, curves) || curves_new_candidate(curves))
            draw_run(app, curves, next);
        else
            draw_ranking(app, curves, next);
        return;
    }
    if (app->show_truth && !app_study(app)->count) {
        draw_chart(app, curves, canvas);
        return;
    }
    bool roomy = canvas.width >= ROOMY_WIDTH && canvas.height >= ROOMY_HEIGHT;
    (roomy ? draw_roomy : draw_compact)(app, state, canvas);
}

const View CURVES_VIEW = {
    .name = "Curves",
    .about =
        "Many configurations are trained a little and frozen, and the promising ones are thawed. "
        "The leaders are labelled. The selected run is the boldest, and the fan is where it is "
        "forecast to go. Each candidate is "
        "judged by how it would do against the pink threshold at its horizon (┊); the first is "
        "trained next. ★ best value, ○ training, × diverged or failed, ⊘ beyond a bound, △ ▽ off "
        "the scale.",
    .suits = suits_freeze_thaw,
    .state_size = sizeof(CurvesState),
    .update = curves_update,
    .draw = draw,
    .mouse = curves_mouse,
    .release = curves_release,
    .actions = CURVES_ACTIONS,
};
