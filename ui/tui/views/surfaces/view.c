/* The Surfaces view: where each panel goes. */
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/maps/layer_chart.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <stdlib.h>
#include <string.h>

/* What every part of the layout needs. */
typedef struct {
    const App *app;
    Surfaces *surfaces;
    const CursorReadout *readout;
    bool roomy;
    bool measured;       /* the outcome is, and so has a distribution */
    bool progress_shown; /* by the side column */
} Page;

enum { LEAST_CHART_HEIGHT = 7, FOOT_HEIGHT = 9, TALL = 40 };

static bool shows_regret(const App *app) {
    const char *problem = app_study(app)->setup.problem;
    return app->show_truth && problem && problem_find(problem);
}

static void draw_progress_or_regret(const App *app, Canvas canvas) {
    (shows_regret(app) ? draw_regret : draw_progress)(app, canvas);
}

static bool shows_beside(const Page *page) {
    return outcome_beside(page->app, page->surfaces) >= 0;
}

/* Text takes what it needs, and the latest trials and the chart of progress take up the rest. */
static void draw_side(Page *page, Canvas side) {
    enum { MOST_LATEST = 9, LEAST_LATEST_HEIGHT = 7 };
    const App *app = page->app;
    const Surfaces *surfaces = page->surfaces;
    int picks = surfaces->rules == RULES_EACH ? PICKS_HEIGHT : 0;
    int next = side.height < TALL ? 6 : picks ? 9 : 11, cursor = 2 + reading_rows(app, surfaces);
    int leaders = leaders_height(app, side.width);
    int settings = clamp_int((side.height - picks - next - cursor - leaders) / 2,
                             min_int(surfaces->width, 2), surfaces->width);
    next += settings;
    cursor += settings;
    int spare = side.height - picks - next - cursor - leaders;
    page->progress_shown = leaders == 2 || (spare >= LEAST_CHART_HEIGHT - 2 && !shows_regret(app));
    int latest =
        min_int(spare - (page->progress_shown ? LEAST_CHART_HEIGHT : 0),
                min_int(app_study(app)->count, page->progress_shown ? MOST_LATEST : spare) + 3);
    latest = latest >= (page->progress_shown ? LEAST_LATEST_HEIGHT : 5) ? latest : 0;
    draw_next(app, surfaces, cut_top(&side, next + (page->progress_shown ? 0 : spare - latest)));
    if (picks)
        draw_picks(app, surfaces, page->readout, cut_top(&side, picks));
    draw_cursor_panel(app, surfaces, page->readout, cut_top(&side, cursor));
    if (latest)
        draw_latest(app, cut_top(&side, latest));
    draw_leaders(app, surfaces, side, page->progress_shown);
}

static void draw_small_front(const App *app, Surfaces *surfaces, Canvas canvas) {
    const Study *study = app_study(app);
    int objectives = setup_objectives(&study->setup), across = app->outcome % objectives;
    if (!surfaces->flags || surfaces->flags_revision != app->revision) {
        free(surfaces->flags);
        surfaces->flags = flags_find(study, 0);
        surfaces->flags_revision = app->revision;
    }
    FrontLook look = {.across = across,
                      .up = (across + 1) % objectives,
                      .crowded = true,
                      .unshaded = !theme_has_backgrounds()};
    plot_chart(panel_draw(&canvas, INK_GOOD, "Front"), front_chart(study, surfaces->flags, look),
               LABEL_BOTH);
    if (!canvas.grid->recording)
        panel_caption(canvas, STYLE(INK_DIM),
                      phrase_of("%s → · %s ↑", study->setup.outcomes[look.across].name,
                                study->setup.outcomes[look.up].name)
                          .text);
}

/* As many of the small charts as fit, the distribution first. */
static void draw_foot(const Page *page, Canvas row) {
    enum { LEAST_WIDTH = 17, GAINS_WIDTH = 26 };
    const App *app = page->app;
    const Setup *setup = &app_study(app)->setup;
    int room = max_int(row.width / LEAST_WIDTH, 1) - page->measured;
    bool progress = !page->progress_shown && room-- > 0;
    bool gains = page->surfaces->rules == RULES_EACH &&
                 row.width / (page->measured + progress + 1) >= GAINS_WIDTH;
    bool beside = page->readout && page->readout->beside >= 0 &&
                  !setup->outcomes[page->readout->beside].formula && page->roomy && !gains &&
                  room-- > 0;
    bool front = setup_objectives(setup) > 1 && room > 0;
    int left = page->measured + gains + beside + front + progress;
    if (page->measured)
        draw_distribution(
            app, page->readout, false,
            cut_left(&row, left == 3 && !page->roomy ? row.width * 38 / 100 : row.width / left));
    left -= page->measured;
    if (beside)
        draw_distribution(app, page->readout, true, cut_share(&row, left--));
    if (gains)
        draw_gains(page->readout, cut_share(&row, left--));
    if (front)
        draw_small_front(app, page->surfaces, cut_share(&row, left));
    if (progress)
        draw_progress_or_regret(app, row);
}

/* The nearest at which the three gains share the rows evenly. */
static int foot_height(Canvas canvas, int wanted) {
    return max_int((wanted + 1) / GAIN_KINDS * GAIN_KINDS, FOOT_HEIGHT) + axis_rows(canvas) - 1;
}

static bool has_foot(const Page *page) {
    return page->measured || !page->progress_shown ||
           setup_objectives(&app_study(page->app)->setup) > 1;
}

/* In a small window: the cursor's line, and beneath it the small charts and the next trial. */
static void draw_compact_foot(const Page *page, Canvas *canvas, int height, int next_width) {
    Canvas foot = cut_bottom(canvas, height);
    draw_cursor_line(page->app, page->surfaces, page->readout, cut_bottom(canvas, 1));
    draw_next(page->app, page->surfaces, cut_right(&foot, next_width));
    draw_foot(page, foot);
}

/* Stands for the prediction of the outcome beside, among layers. */
static const Layer BESIDE = LAYER_COUNT;

static void draw_map(const Page *page, Canvas canvas, Layer layer, int labels) {
    if (layer == BESIDE)
        draw_beside(page->app, page->surfaces, canvas, labels);
    else
        draw_layer(page->app, page->surfaces, canvas, layer, labels);
}

/* The maps other than the prediction and the four rules, the most telling first. */
static int other_maps(const Page *page, Layer *layers) {
    const Surfaces *surfaces = page->surfaces;
    int count = 0;
    if (surfaces->cut.truth)
        layers[count++] = LAYER_TRUTH;
    if (shows_beside(page))
        layers[count++] = BESIDE;
    if (surfaces->rules == RULES_IN_USE)
        layers[count++] = LAYER_IN_USE;
    if (surfaces->rules != RULES_EACH && any_outcome_bounded(&app_study(page->app)->setup))
        layers[count++] = LAYER_IN_SPEC;
    if (page->measured)
        layers[count++] = LAYER_SPREAD;
    return count;
}

static void draw_map_row(const Page *page, Canvas row, const Layer *layers, int count, int labels) {
    for (int i = 0; i < count; i++)
        draw_map(page, cut_share(&row, count - i), layers[i], labels);
}

static void draw_maps(const Page *page, Canvas canvas) {
    Layer layers[LAYER_COUNT] = {LAYER_MEAN};
    int count = 1 + other_maps(page, layers + 1), labels = page->roomy ? LABEL_BOTH : 0;
    bool each = page->surfaces->rules == RULES_EACH;
    if (each && page->roomy) {
        draw_map_row(page, cut_top(&canvas, canvas.height * 3 / 5), layers, count, labels);
        draw_rule_maps(page->app, page->surfaces, canvas, RULE_LAYERS, LABEL_X);
    } else if (each && page->surfaces->cut.ternary) { /* Six triangles would be too small. */
        layers[1] =
            page->surfaces->cut.truth ? LAYER_TRUTH : one_rule_layer(page->app, page->surfaces);
        draw_map_row(page, canvas, layers, 2, labels);
    } else if (each) {
        draw_map(page, cut_left(&canvas, canvas.width * 2 / 5), LAYER_MEAN, LABEL_BOTH);
        draw_map(page, cut_left(&canvas, canvas.width / 3), layers[1], LABEL_X);
        draw_rule_maps(page->app, page->surfaces, canvas, 2, 0);
    } else if (count > 3 && page->roomy) {
        draw_map_row(page, cut_top(&canvas, canvas.height * 11 / 20), layers, 2, labels);
        draw_map_row(page, canvas, layers + 2, count - 2, labels);
    } else if (page->roomy) {
        draw_map(page, cut_left(&canvas, count > 1 ? canvas.width * 3 / 5 : canvas.width),
                 LAYER_MEAN, labels);
        for (int i = 1; i < count; i++)
            draw_map(page, cut_top(&canvas, canvas.height / (count - i)), layers[i], labels);
    } else {
        count = min_int(count, 3);
        draw_map(page, cut_left(&canvas, canvas.width * 6 / (1 + 5 * count)), LAYER_MEAN,
                 LABEL_BOTH);
        draw_map_row(page, canvas, layers + 1, count - 1, LABEL_X);
    }
}

static void draw_plane_page(Page *page, Canvas canvas) {
    if (!page->roomy) {
        draw_compact_foot(page, &canvas, max_int(canvas.height * 2 / 5, 5),
                          canvas.width * 34 / 100);
        draw_maps(page, canvas);
        return;
    }
    Canvas side = cut_right(&canvas, SIDE_WIDTH);
    Canvas foot = cut_bottom(&canvas, foot_height(canvas, canvas.height / 4));
    draw_side(page, side);
    if (has_foot(page))
        draw_foot(page, foot);
    else
        canvas.height += foot.height;
    draw_maps(page, canvas);
}

static void draw_line_foot(Page *page, Canvas foot) {
    const App *app = page->app;
    Canvas next = cut_right(&foot, max_int(foot.width / 4, 32));
    draw_next(app, page->surfaces, next);
    if (page->surfaces->rules == RULES_EACH)
        draw_picks(app, page->surfaces, page->readout, cut_right(&foot, SIDE_WIDTH));
    Canvas progress = cut_right(&foot, page->measured ? foot.width * 4 / 7 : foot.width);
    if (page->measured)
        draw_distribution(app, page->readout, false, foot);
    if (shows_regret(app))
        draw_regret(app, progress);
    else
        draw_leaders(app, page->surfaces, progress, true);
}

/* The predictions and the rules, at full width on one axis. */
static void draw_line_page(Page *page, Canvas canvas) {
    const App *app = page->app;
    Surfaces *surfaces = page->surfaces;
    if (page->roomy) {
        draw_line_foot(
            page, cut_bottom(&canvas, canvas.height >= TALL ? PICKS_HEIGHT + 1 : PICKS_HEIGHT));
        draw_cursor_line(app, surfaces, page->readout, cut_bottom(&canvas, 1));
    } else {
        draw_compact_foot(page, &canvas, max_int(canvas.height / 4, 5), canvas.width * 2 / 5);
    }
    bool beside = shows_beside(page) && canvas.height >= 20;
    int strips = surfaces->rules == RULES_EACH ? RULE_LAYERS
                                               : 1 + any_outcome_bounded(&app_study(app)->setup);
    int frame = 2 + axis_rows(canvas),
        share = canvas.height * (strips == RULE_LAYERS ? 58 : 34) / 100 - 3;
    Canvas rules = cut_bottom(&canvas, frame + strips * max_int(share / strips, 1));
    draw_map(page, cut_top(&canvas, canvas.height / (1 + beside)), LAYER_MEAN,
             LABEL_Y | LABEL_ALIGNED);
    if (beside)
        draw_map(page, canvas, BESIDE, LABEL_Y | LABEL_ALIGNED);
    draw_rule_lines(app, surfaces, rules);
}

/* Beneath what was measured, and in line with it: what is predicted, and what a trial is worth. */
static void draw_table_stack(const Page *page, Canvas canvas) {
    const App *app = page->app;
    Layer layers[] = {LAYER_MEAN, one_rule_layer(app, page->surfaces)};
    int least = max_int(table_least_height(app, page->surfaces), LEAST_CHART_HEIGHT);
    int maps = clamp_int(canvas.height / least - 1, 0, COUNT_OF(layers));
    int height = table_height(app, page->surfaces, canvas.height / (1 + maps));
    draw_table(app, page->surfaces, cut_top(&canvas, maps ? height : canvas.height));
    for (int i = 0; i < maps; i++)
        draw_map(page, cut_top(&canvas, canvas.height / (maps - i)), layers[i], LABEL_BOTH);
}

static void draw_table_page(Page *page, Canvas canvas) {
    const App *app = page->app;
    Surfaces *surfaces = page->surfaces;
    if (!page->roomy) {
        int height = table_height(app, surfaces, canvas.height - 6);
        draw_compact_foot(page, &canvas, min_int(canvas.height - 1 - height, canvas.height * 2 / 5),
                          canvas.width * 2 / 3);
        draw_table(app, surfaces, cut_left(&canvas, canvas.width * 9 / 16));
        draw_effects(app, surfaces, canvas);
        return;
    }
    draw_side(page, cut_right(&canvas, SIDE_WIDTH));
    Canvas right = cut_right(&canvas, max_int(canvas.width * 3 / 8, 32));
    draw_table_stack(page, canvas);
    draw_effects(app, surfaces,
                 cut_top(&right, effects_height(app, surfaces, right.height - FOOT_HEIGHT)));
    if (page->measured && right.height >= 2 * FOOT_HEIGHT + 2)
        draw_map(page, cut_top(&right, right.height * 3 / 5), LAYER_SPREAD, LABEL_BOTH);
    if (has_foot(page))
        draw_foot(page, right);
    else
        draw_latest(app, right);
}

static void draw_profiles_page(Page *page, Canvas canvas) {
    const App *app = page->app;
    Surfaces *surfaces = page->surfaces;
    if (!page->roomy) {
        draw_compact_foot(page, &canvas, max_int(canvas.height * 3 / 10, 5), canvas.width * 3 / 5);
        draw_profiles(app, surfaces, canvas);
        return;
    }
    draw_side(page, cut_right(&canvas, SIDE_WIDTH));
    if (has_foot(page) && canvas.height >= TALL)
        draw_foot(page, cut_bottom(&canvas, foot_height(canvas, canvas.height / 5)));
    int params[MOST_PROFILES], count = page_profiles(app, surfaces, MOST_PROFILES, params, NULL);
    Canvas parallel = cut_bottom(&canvas, canvas.height * (count > 4 ? 39 : 50) / 100);
    draw_profiles(app, surfaces, canvas);
    draw_parallel(app, &surfaces->parallel, parallel, surfaces->order, surfaces->cut.through);
}

static bool lacks_panel(Canvas canvas, const char *title) {
    for (int i = 0; i < canvas.grid->panel_count; i++)
        if (strstr(canvas.grid->panels[i].title.text, title))
            return false;
    return true;
}

/* F goes on to the panels that the page had no room for. */
static void draw_left_out(const Page *page, Canvas canvas) {
    const App *app = page->app;
    Surfaces *surfaces = page->surfaces;
    for (Layer rule = 0; surfaces->rules == RULES_EACH && rule < RULE_LAYERS; rule++)
        if (surfaces->page != MAP_PROFILES && lacks_panel(canvas, LOOKS[rule].title))
            draw_layer(app, surfaces, canvas, rule, LABEL_BOTH);
    if (page->measured && surfaces->cut.up >= 0 && lacks_panel(canvas, LOOKS[LAYER_SPREAD].title) &&
        lacks_panel(canvas, "Unexplored"))
        draw_layer(app, surfaces, canvas, LAYER_SPREAD, LABEL_BOTH);
    if (page->measured && lacks_panel(canvas, " the cursor"))
        draw_distribution(app, page->readout, false, canvas);
    if (lacks_panel(canvas, "Best so far") && lacks_panel(canvas, "Results") &&
        lacks_panel(canvas, "Regret"))
        draw_progress_or_regret(app, canvas);
    if (surfaces->rules == RULES_EACH && lacks_panel(canvas, "Picks"))
        draw_picks(app, surfaces, page->readout, canvas);
    if (surfaces->rules == RULES_EACH && lacks_panel(canvas, "Information gain"))
        draw_gains(page->readout, canvas);
    if (surfaces->width > 2 && lacks_panel(canvas, "Parallel coordinates"))
        draw_parallel(app, &surfaces->parallel, canvas, surfaces->order, surfaces->cut.through);
    if (surfaces->width > 2 && lacks_panel(canvas, "Cursor"))
        draw_cursor_panel(app, surfaces, page->readout, canvas);
}

static void draw(App *app, void *state, Canvas canvas) {
    Surfaces *surfaces = state;
    surfaces->plot_count = 0;
    surfaces->table_plot = (Plot){0};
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
    Page page = {.app = app,
                 .surfaces = surfaces,
                 .readout = readout,
                 .roomy = is_roomy(canvas),
                 .measured = !app_study(app)->setup.outcomes[app->outcome].formula};
    (surfaces->page == MAP_TABLE      ? draw_table_page
     : surfaces->page == MAP_PROFILES ? draw_profiles_page
     : surfaces->cut.up < 0           ? draw_line_page
                                      : draw_plane_page)(&page, canvas);
    if (app->maximised)
        draw_left_out(&page, canvas);
}

static void update(App *app, void *state) {
    cursor_update(app, state);
    surfaces_work(app, state);
    opening_update(app, &((Surfaces *)state)->opening);
}

const View SURFACES_VIEW = {
    .name = "Surfaces",
    .about =
        "What the model expects, how unsure it is, and what a trial at each place is worth: what "
        "it would teach about where the best is (PES), how good it is (MES) or both (JES), and its "
        "expected improvement (EI). Brighter is better, and stronger is more. ● result, ⊘ out of "
        "spec, ○ pending or awaited, × failed, ★ best prediction, ◆ a rule's pick, ■ the next "
        "trial, ▲ the slice's peak, ╱ ruled out. · ☆ ◇ □ lie off this slice.",
    .suits = suits_plain_study,
    .state_size = sizeof(Surfaces),
    .update = update,
    .draw = draw,
    .mouse = cursor_mouse,
    .release = surfaces_release,
    .show_page = show_page,
    .actions = SURFACES_ACTIONS,
};
