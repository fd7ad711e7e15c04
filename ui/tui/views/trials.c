/* The Trials view: every trial in a table, and the selected one in full. */
#include "models/support/stats.h"
#include "ui/present/maps/choice.h"
#include "ui/present/run_words.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/trial_list.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/panel.h"

#include <stdlib.h>

static const TrialColumnKind KINDS[] = {
    SHOW_NUMBER, SHOW_STATUS, SHOW_OUTCOMES, SHOW_EPOCHS_RUN, SHOW_SECONDS, SHOW_REPLICATES,
    SHOW_FLAGS,  SHOW_PARAMS, SHOW_LABELS,   SHOW_NOTE,       SHOW_END};

enum { SIDE_WIDTH = 48, ROOMY_WIDTH = 130, LEAST_PLOT_ROWS = 9, BRIEF_ROWS = 5 };

typedef struct {
    TrialList list;
    ParallelCache lines;
} TrialsState;

static void update(App *app, void *state) {
    TrialList *list = &((TrialsState *)state)->list;
    trial_list_update(app, list, KINDS, list->order);
}

static void release(void *state) {
    trial_list_free(&((TrialsState *)state)->list);
    free(((TrialsState *)state)->lines.lines.items);
}

static Phrase selected_flags(const TrialList *trials) {
    const Study *study = app_study(trials->app);
    return flags_phrase(&study->setup,
                        &trials->table.flags[app_trial(trials->app) - study->trials]);
}

/* From row `y`. Returns the next row, even past the canvas's end. */
static int draw_remarks(const TrialList *trials, Canvas inside, int y, bool with_flags) {
    const Trial *trial = app_trial(trials->app);
    Phrase awaited = trial_awaited_phrase(&app_study(trials->app)->setup, trial, true);
    if (*awaited.text)
        y = draw_wrapped(inside, y, STYLE(INK_WARN),
                         phrase_of("Awaits %s%s", awaited.text,
                                   unless_changeable(trials->app) ? "" : ": press Enter")
                             .text);
    y = draw_wrapped(inside, y, STYLE(INK_WARN), with_flags ? selected_flags(trials).text : "");
    y = draw_wrapped(inside, y, STYLE(INK_TEXT), trial->note ?: "");
    return draw_wrapped(inside, y, STYLE(INK_DIM), reason_text(trial->reason));
}

/* The rows that its panel needs, with the settings. */
static int selected_rows(const TrialList *trials, Canvas canvas) {
    int rows = app_study(trials->app)->setup.space.count + app_trial(trials->app)->label_count;
    return 2 + draw_remarks(trials, canvas_part(canvas, 0, 0, canvas.width - 4, 0), rows + 1, true);
}

static void draw_selected(const TrialList *trials, Canvas canvas, bool with_settings) {
    const App *app = trials->app;
    const Trial *trial = app_trial(app);
    Canvas inside =
        canvas_inset(panel_draw(&canvas, status_ink(trial->status), "Trial %d", trial->id), 1, 0);
    with_settings |= canvas.height >= selected_rows(trials, canvas);
    Phrase flags = selected_flags(trials),
           status = phrase_of("%s", trial_list_status(trials, trial));
    phrase_add(&status, trial->seconds > 0 ? " · took %s" : "",
               seconds_phrase(trial->seconds).text);
    bool flagged = *flags.text && !with_settings;
    panel_badge(canvas, STYLE(flagged ? INK_WARN : status_ink(trial->status)),
                flagged ? flags.text : status.text);
    int y = 0;
    if (with_settings) {
        int remarks = draw_remarks(trials, canvas_part(inside, 0, 0, inside.width, 0), 1, true);
        int rows = max_int(inside.height - min_int(remarks, inside.height / 2), 1);
        y = draw_settings(inside, &app_study(app)->setup.space, trial->point, trial->planned, rows);
        for (int i = 0; i < trial->label_count && y < rows; i++, y++) {
            int x = draw_format(inside, 0, y, STYLE(INK_DIM), "%s  ", trial->labels[i].name);
            draw_text(inside, x, y, STYLE(INK_TEXT), trial->labels[i].text);
        }
    }
    draw_remarks(trials, inside, y + with_settings, with_settings);
}

/* Any but the table may be empty. */
typedef struct {
    Canvas table, selected, progress, parallel;
    bool with_settings; /* the selected trial's panel repeats them */
} TrialsLayout;

/* The table takes the room that it needs. The plots go beneath a short one, and else beside it. */
static TrialsLayout roomy_layout(const TrialList *trials, Canvas canvas) {
    const Study *study = app_study(trials->app);
    bool parallel = params_by_importance(&study->setup.space, NULL, (int[MAX_PARAMS + 1]){0}) > 1;
    int needed = trial_list_width(trials) + 2, rows = study->count + 3;
    int width = clamp_int(needed, SIDE_WIDTH, canvas.width - SIDE_WIDTH);
    TrialsLayout layout = {.with_settings = true};
    if (rows <= canvas.height / 2) {
        layout.selected = canvas;
        layout.table = cut_left(&layout.selected, width);
        rows = clamp_int(selected_rows(trials, layout.selected), rows, canvas.height / 2);
        layout.table.height = layout.selected.height = cut_top(&canvas, rows).height;
        if (parallel)
            layout.parallel = cut_right(&canvas, canvas.width / 2);
        layout.progress = canvas;
        return layout;
    }
    layout.table = cut_left(&canvas, width);
    int spare = canvas.height - rows;
    layout.with_settings = needed > width || spare < BRIEF_ROWS || spare >= LEAST_PLOT_ROWS;
    if (layout.with_settings)
        layout.selected = cut_top(
            &canvas, min_int(selected_rows(trials, canvas), canvas.height - LEAST_PLOT_ROWS));
    else
        layout.selected = cut_bottom(&layout.table, spare);
    if (parallel && spare >= LEAST_PLOT_ROWS) {
        layout.parallel = canvas;
        canvas = cut_bottom(&layout.table, spare);
    } else if (parallel && canvas.height >= 2 * LEAST_PLOT_ROWS) {
        layout.parallel = cut_bottom(&canvas, canvas.height / 2);
    }
    layout.progress = canvas;
    return layout;
}

static TrialsLayout small_layout(const Study *study, Canvas canvas) {
    enum { LEAST_HEIGHT = 14, SMALL_PLOT_ROWS = 7 };
    int spare = canvas.height - study->count - 3;
    bool plotted = spare >= BRIEF_ROWS + SMALL_PLOT_ROWS;
    int rows = canvas.height < LEAST_HEIGHT ? 0 : plotted ? BRIEF_ROWS : max_int(spare, BRIEF_ROWS);
    TrialsLayout layout = {.selected = cut_bottom(&canvas, rows)};
    layout.progress = cut_bottom(&canvas, plotted ? spare - rows : 0);
    layout.table = canvas;
    return layout;
}

static void draw(App *app, void *state, Canvas canvas) {
    TrialList *trials = &((TrialsState *)state)->list;
    const Study *study = app_study(app);
    TrialsLayout layout = !app_trial(app)               ? (TrialsLayout){.table = canvas}
                          : canvas.width >= ROOMY_WIDTH ? roomy_layout(trials, canvas)
                                                        : small_layout(study, canvas);
    canvas = layout.table;
    Canvas inside = panel_draw(&canvas, INK_STRONG,
                               trials->order == LIST_BEST_FIRST ? "Trials, best first" : "Trials");
    trial_list_draw(trials, inside, true);
    if (study_seconds(study) > 0)
        panel_caption(canvas, STYLE(INK_DIM),
                      phrase_of("%s in all", seconds_phrase(study_seconds(study)).text).text);
    if (!study->count)
        draw_notice(inside,
                    "No trials yet. n suggests one, A adds your own, and i imports a table.");
    if (layout.selected.height)
        draw_selected(trials, layout.selected, layout.with_settings);
    if (layout.progress.height)
        draw_progress(app, layout.progress);
    if (layout.parallel.height)
        draw_parallel(app, &((TrialsState *)state)->lines, layout.parallel, NULL, NULL);
}

static void select_row(App *app) {
    trial_list_key(app, &((TrialsState *)view_state(app))->list);
}

static void toggle_order(App *app) {
    TrialList *trials = &((TrialsState *)view_state(app))->list;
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
    .state_size = sizeof(TrialsState),
    .update = update,
    .draw = draw,
    .mouse = select_row,
    .release = release,
    .actions = ACTIONS,
    .about_trials = true,
};
