/* The Trials view: every trial in a table, and the selected one in full. */
#include "models/support/stats.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/trial_list.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

static const TrialColumnKind KINDS[] = {
    SHOW_NUMBER, SHOW_STATUS, SHOW_OUTCOMES, SHOW_EPOCHS_RUN, SHOW_REPLICATES,
    SHOW_FLAGS,  SHOW_PARAMS, SHOW_LABELS,   SHOW_NOTE,       SHOW_END};

static void update(App *app, void *state) {
    trial_list_update(app, state, KINDS, ((TrialList *)state)->order);
}

static void release(void *state) {
    trial_list_free(state);
}

static void draw_selected(const TrialList *trials, Canvas canvas, bool with_settings) {
    const App *app = trials->app;
    const Trial *trial = app_trial(app);
    Canvas inside =
        canvas_inset(panel_draw(&canvas, status_ink(trial->status), "Trial %d", trial->id), 1, 0);
    Phrase flags =
        flags_phrase(&app_study(app)->setup, &trials->table.flags[trial - app_study(app)->trials]);
    panel_badge(canvas, STYLE(INK_WARN),
                *flags.text && !with_settings ? flags.text : trial_status_name(trial->status));
    int y = with_settings ? draw_settings(inside, &app_study(app)->setup.space, trial->point,
                                          trial->planned, max_int(inside.height - 6, 1)) +
                                1
                          : 0;
    for (int i = 0; with_settings && i < trial->label_count && y < inside.height - 4; i++, y++) {
        int x = draw_format(inside, 0, y - 1, STYLE(INK_DIM), "%s  ", trial->labels[i].name);
        draw_text(inside, x, y - 1, STYLE(INK_TEXT), trial->labels[i].text);
    }
    Phrase awaited = trial_awaited_phrase(&app_study(app)->setup, trial, true);
    if (*awaited.text)
        y = draw_wrapped(inside, y, STYLE(INK_WARN),
                         phrase_of("Awaits %s%s", awaited.text,
                                   unless_changeable(app) ? "" : ": press Enter")
                             .text) +
            with_settings;
    if (with_settings && *flags.text)
        y = draw_wrapped(inside, y, STYLE(INK_WARN), flags.text) + 1;
    if (trial->note)
        y = draw_wrapped(inside, y, STYLE(INK_TEXT), trial->note) + with_settings;
    draw_wrapped(inside, y, STYLE(INK_DIM), reason_text(trial->reason));
}

static void draw(App *app, void *state, Canvas canvas) {
    TrialList *trials = state;
    const Study *study = app_study(app);
    if (app_trial(app) && canvas.width >= 130) {
        Canvas side = cut_right(&canvas, 48);
        draw_progress(app, cut_bottom(&side, side.height / 2));
        draw_selected(trials, side, true);
    } else if (app_trial(app) && canvas.height >= 14) {
        draw_selected(trials, cut_bottom(&canvas, 4), false);
    }
    Canvas inside = panel_draw(&canvas, INK_STRONG,
                               trials->order == LIST_BEST_FIRST ? "Trials, best first" : "Trials");
    trial_list_draw(trials, inside, true);
    if (!study->count)
        draw_notice(inside,
                    "No trials yet. n suggests one, A adds your own, and i imports a table.");
}

static void select_row(App *app) {
    trial_list_key(app, view_state(app));
}

static void toggle_order(App *app) {
    TrialList *trials = view_state(app);
    trial_list_update(app, trials, KINDS,
                      trials->order == LIST_BY_NUMBER ? LIST_BEST_FIRST : LIST_BY_NUMBER);
    if (trials->order == LIST_BEST_FIRST)
        app->trial = trial_list_row(trials, 0)->id;
}

static const KeyAction ACTIONS[] = {
    {"select", LISTING_KEYS, "select a trial; ← → scroll the columns", select_row},
    {"sort", "=", "list the best first, or by number", toggle_order, unless_selected, 0, "sort"},
    {0},
};

const View TRIALS_VIEW = {
    .name = "Trials",
    .about =
        "Every trial. ★ marks the best, or the Pareto front; 1.5 → 1.62 is a setting as planned "
        "and as run; 2× 63.5 ± 3.5 is the count, mean and spread of replicates. A penalty is so "
        "bad that it counts as a failure, and a suspect so good that it may be mistyped.",
    .state_size = sizeof(TrialList),
    .update = update,
    .draw = draw,
    .mouse = select_row,
    .release = release,
    .actions = ACTIONS,
    .about_trials = true,
};
