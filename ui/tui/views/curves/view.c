/* The Curves view: where each panel goes. */
#include "models/support/stats.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/views.h"

enum { ROOMY_WIDTH = 120, ROOMY_HEIGHT = 32, SIDE_WIDTH = 46, DIFFICULTY_WIDTH = 62 };

static void draw_roomy(const App *app, CurvesState *curves, Canvas canvas) {
    Canvas side = cut_right(&canvas, min_int(SIDE_WIDTH, canvas.width * 3 / 10 + 2));
    Canvas log = cut_bottom(&canvas, canvas.height / 6 + 1);
    Canvas middle = cut_bottom(&canvas, max_int(canvas.height / 4, 7));
    draw_chart(app, curves, canvas);
    draw_difficulty(curves, cut_right(&middle, min_int(DIFFICULTY_WIDTH, middle.width * 7 / 10)));
    draw_timeline(app, middle);
    draw_decisions(app, log);
    draw_ranking(curves, cut_bottom(&side, log.height + middle.height));
    int settings = app_study(app)->setup.space.count;
    draw_run(app, curves, cut_top(&side, min_int(settings + 6, side.height - 8)));
    draw_horizon(app, curves, side);
}

/* The timeline and the earlier decisions are left to the Decisions view. */
static void draw_compact(const App *app, CurvesState *curves, Canvas canvas) {
    const Study *study = app_study(app);
    const Trial *trial = curves_trial(app, curves);
    Canvas why = cut_bottom(&canvas, 1);
    if (trial && trial->reason)
        draw_text(why, 1, 0, STYLE(INK_DIM), trial->reason);
    Canvas bottom = cut_bottom(&canvas, 6);
    Canvas side = cut_right(&canvas, canvas.width / 3);
    draw_chart(app, curves, canvas);
    draw_horizon(app, curves, cut_right(&bottom, max_int(bottom.width - DIFFICULTY_WIDTH, 20)));
    draw_difficulty(curves, bottom);
    draw_run(app, curves, cut_top(&side, min_int(study->setup.space.count + 3, side.height - 5)));
    draw_ranking(curves, side);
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
            draw_ranking(curves, next);
        return;
    }
    bool roomy = canvas.width >= ROOMY_WIDTH && canvas.height >= ROOMY_HEIGHT;
    (roomy ? draw_roomy : draw_compact)(app, state, canvas);
}

const View CURVES_VIEW = {
    .name = "Curves",
    .about =
        "Many configurations are trained a little and frozen, and the promising ones are thawed. "
        "The selected run is the boldest, and the fan is where it is forecast to go. Each "
        "candidate is "
        "judged by how it would do against the pink threshold at its horizon (┊); the first is "
        "trained next. ★ best value, ○ training, × diverged or failed, △ ▽ off the scale.",
    .suits = suits_freeze_thaw,
    .state_size = sizeof(CurvesState),
    .update = curves_update,
    .draw = draw,
    .mouse = curves_mouse,
    .release = curves_release,
    .actions = CURVES_ACTIONS,
};
