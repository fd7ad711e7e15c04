/* The Surfaces view: where each panel goes. */
#include "core/study/problems.h"
#include "models/support/stats.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

enum { NEXT_ROWS = 8 };

static bool shows_regret(const App *app) {
    const char *problem = app_study(app)->setup.problem;
    return app->show_truth && problem && problem_find(problem);
}

/* On a line the truth is drawn over the prediction instead. */
static bool shows_truth_map(const Surfaces *surfaces) {
    return surfaces->cut.truth && surfaces->cut.up >= 0;
}

static void draw_gain_maps(const App *app, Surfaces *surfaces, Canvas row, int labels) {
    for (int gain = 0; gain < GAIN_KINDS; gain++)
        draw_layer(app, surfaces, cut_share(&row, GAIN_KINDS - gain), gain, labels);
}

/* Its panels line up with the rows beside them, where their contents allow. */
static void draw_side(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                      Canvas side, int middle, int foot) {
    Canvas bottom = cut_bottom(&side, foot);
    int settings = min_int(surfaces->width, (side.height - READING_ROWS - 8) / 2);
    draw_cursor_panel(app, surfaces, readout,
                      cut_bottom(&side, max_int(middle, settings + READING_ROWS + 2)));
    if (side.height >= settings + NEXT_ROWS + 5)
        draw_latest(app, cut_bottom(&side, side.height - settings - NEXT_ROWS));
    draw_next(app, surfaces, side);
    if (shows_regret(app))
        draw_regret(app, bottom);
    else
        draw_leaders(app, surfaces, bottom);
}

static void draw_roomy(const App *app, Surfaces *surfaces, const CursorReadout *readout,
                       Canvas canvas) {
    Canvas side = cut_right(&canvas, SIDE_WIDTH);
    Canvas bottom = cut_bottom(&canvas, max_int(canvas.height / 4 + 1, 9));
    const Setup *setup = &app_study(app)->setup;
    bool gains = has_gains(setup, app->outcome);
    int middle = canvas.height - canvas.height * 56 / 100;
    Canvas top = cut_top(&canvas, canvas.height - (gains ? middle : 0));
    draw_side(app, surfaces, readout, side, middle, bottom.height);
    if (setup->outcomes[app->outcome].formula) {
        draw_layer(app, surfaces, top, LAYER_MEAN, LABEL_BOTH);
        draw_progress(app, bottom);
        return;
    }
    if (shows_truth_map(surfaces)) {
        draw_layer(app, surfaces, cut_share(&top, 3), LAYER_MEAN, LABEL_BOTH);
        draw_layer(app, surfaces, cut_share(&top, 2), LAYER_TRUTH, LABEL_BOTH);
    } else {
        draw_layer(app, surfaces,
                   cut_left(&top, surfaces->cut.up < 0 ? top.width * 2 / 3 : top.width / 2),
                   LAYER_MEAN, LABEL_BOTH);
    }
    draw_layer(app, surfaces, top, LAYER_SPREAD, LABEL_BOTH);
    draw_distribution(app, readout, cut_share(&bottom, 2 + gains));
    if (gains) {
        draw_gain_maps(app, surfaces, canvas, LABEL_BOTH);
        draw_gains(readout, cut_share(&bottom, 2));
    }
    draw_progress(app, bottom);
}

static void draw_compact(const App *app, Surfaces *surfaces, const CursorReadout *readout,
                         Canvas canvas) {
    Canvas bottom = cut_bottom(&canvas, max_int((canvas.height + 1) * 2 / 5 + 1, 5));
    draw_cursor_line(app, surfaces, readout, cut_bottom(&canvas, 1));
    int narrow = canvas.width * 17 / 100;
    const Setup *setup = &app_study(app)->setup;
    bool gains = has_gains(setup, app->outcome), measured = !setup->outcomes[app->outcome].formula;
    if (gains)
        draw_gain_maps(app, surfaces, cut_right(&canvas, 3 * narrow), LABEL_X);
    if (measured)
        draw_layer(app, surfaces, cut_right(&canvas, gains ? narrow : 2 * narrow),
                   shows_truth_map(surfaces) ? LAYER_TRUTH : LAYER_SPREAD, LABEL_X);
    draw_layer(app, surfaces, canvas, LAYER_MEAN, LABEL_BOTH);
    draw_next(app, surfaces, cut_right(&bottom, 2 * narrow));
    if (measured)
        draw_distribution(app, readout, cut_left(&bottom, bottom.width * (gains ? 38 : 50) / 100));
    if (gains)
        draw_gains(readout, cut_share(&bottom, 2));
    (shows_regret(app) ? draw_regret : draw_progress)(app, bottom);
}

static void draw(App *app, void *state, Canvas canvas) {
    Surfaces *surfaces = state;
    bool roomy = is_roomy(canvas);
    surfaces->plot_count = 0;
    const CursorReadout *readout = read_cursor(app, surfaces);
    draw_cursor_line(app, surfaces, readout, panel_spare_row(canvas));
    if (opening_applies(app)) {
        Canvas next, picture;
        draw_opening(app, &surfaces->opening, canvas, &next, &picture);
        draw_next(app, surfaces, next);
        if (!app->maximised)
            draw_cursor_line(app, surfaces, readout, cut_bottom(&picture, 1));
        draw_first_trials(app, surfaces, picture);
        return;
    }
    (roomy ? draw_roomy : draw_compact)(app, surfaces, readout, canvas);
}

static void update(App *app, void *state) {
    cursor_update(app, state);
    surfaces_work(app, state);
    opening_update(app, &((Surfaces *)state)->opening);
}

const View SURFACES_VIEW = {
    .name = "Surfaces",
    .about =
        "What the model expects, how unsure it is, and how much a trial at each place would teach "
        "it about where the best is (PES), how good it is (MES), or both (JES). Brighter is "
        "better, and stronger is more. ● result, · result off this slice, ○ pending or awaited, × "
        "failed, ★ "
        "best "
        "prediction, ◆ that rule's choice (◇ off this slice), ▲ the slice's peak, ╱ ruled out.",
    .suits = suits_plain_study,
    .state_size = sizeof(Surfaces),
    .update = update,
    .draw = draw,
    .mouse = cursor_mouse,
    .release = surfaces_release,
    .actions = SURFACES_ACTIONS,
};
