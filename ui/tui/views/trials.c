/* The Trials view: every trial in a table, and the selected one in full. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/axis.h"
#include "ui/present/flags.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const App *app;
    Listing listing;
    bool ranked; /* best first, instead of by number */
    /* These are for the study at `position` and for `outcome`. */
    int position, outcome;
    int *order;        /* [study->count]: the index of each row's trial */
    TrialFlags *flags; /* by trial */
} Trials;

static void release(void *state) {
    Trials *trials = state;
    free(trials->order);
    free(trials->flags);
}

static void arrange(Trials *trials, const Study *study) {
    const Setup *setup = &study->setup;
    release(trials);
    trials->order = allocate(study->count, sizeof *trials->order);
    trials->flags = flags_find(study, trials->outcome);
    double *merits = allocate(study->count, sizeof *merits);
    for (int i = 0; trials->ranked && i < study->count; i++) {
        double value = trial_result(setup, &study->trials[i], trials->outcome, NULL);
        merits[i] = trial_counts(setup, &study->trials[i]) && !isnan(value)
                        ? outcome_merit(&setup->outcomes[trials->outcome], value)
                        : -INFINITY;
    }
    order_descending(merits, study->count, trials->order);
    free(merits);
}

static void update(App *app, void *state) {
    Trials *trials = state;
    const Study *study = app_study(app);
    trials->app = app;
    if (trials->position != app->position || trials->outcome != app->outcome) {
        trials->position = app->position;
        trials->outcome = app->outcome;
        arrange(trials, study);
    }
    trials->listing.rows = study->count;
    for (int row = 0; row < study->count; row++)
        if (study->trials[trials->order[row]].id == app->trial)
            trials->listing.selected = row;
}

/* The outcomes come after COLUMN_STATUS, and the parameters after COLUMN_FLAGS. */
typedef enum {
    COLUMN_TRIAL,
    COLUMN_STATUS,
    COLUMN_OUTCOME,
    COLUMN_EPOCHS,
    COLUMN_REPLICATES,
    COLUMN_FLAGS,
    COLUMN_PARAM,
    COLUMN_NOTE,
    COLUMN_KINDS
} Column;

static Column column_kind(const Setup *setup, int *index) {
    Column kind = COLUMN_TRIAL;
    for (;; kind++) {
        int count = kind == COLUMN_OUTCOME ? setup->outcome_count
                    : kind == COLUMN_PARAM ? setup->space.count
                                           : 1;
        if (*index < count)
            return kind;
        *index -= count;
    }
}

static void fill_heading(const Setup *setup, Column kind, int index, Item *item) {
    static const char *const NAMES[COLUMN_KINDS] = {"trial",      "status", NULL, "epochs",
                                                    "replicates", "flags",  NULL, "note"};
    item_set(item, kind == COLUMN_OUTCOME ? INK_ACCENT : INK_DIM, "%s",
             kind == COLUMN_OUTCOME ? setup->outcomes[index].name
             : kind == COLUMN_PARAM ? setup->space.params[index].name
                                    : NAMES[kind]);
}

static void fill_setting(const Param *param, const Trial *trial, int index, Item *item) {
    Numeral run, planned;
    const char *text = param_write(param, trial->point[index], &run);
    if (trial->planned && !isnan(trial->planned[index]) &&
        trial->planned[index] != trial->point[index])
        item_set(item, INK_WARN, "%s → %s", param_write(param, trial->planned[index], &planned),
                 text);
    else
        item_set(item, INK_TEXT, "%s", text);
}

static void fill_trial(const Trials *trials, int at, Column kind, int index, Item *item) {
    const Study *study = app_study(trials->app);
    const Trial *trial = &study->trials[at];
    const Replicates *same = &trials->flags[at].replicates;
    bool leading = trials->flags[at].leading;
    if (kind == COLUMN_TRIAL)
        item_set(item, leading ? INK_GOOD : INK_DIM, "%s%d", leading ? "★ " : "", trial->id);
    else if (kind == COLUMN_STATUS)
        item_set(item, trial->status == TRIAL_DONE ? INK_DIM : status_ink(trial->status), "%s",
                 trial_status_name(trial->status));
    else if (kind == COLUMN_OUTCOME)
        item_set(item, leading ? INK_GOOD : INK_BRIGHT, "%s",
                 value_numeral(trial_result(&study->setup, trial, index, NULL)).text);
    else if (kind == COLUMN_EPOCHS && study->setup.epochs)
        item_set(item, INK_TEXT, "%d", trial->epochs_run);
    else if (kind == COLUMN_REPLICATES && same->count > 1)
        item_set(item, INK_BLUE, "%d× %s ± %s", same->count,
                 number_within(same->mean, same->spread / 10).text,
                 number_rounded(same->spread, 2).text);
    else if (kind == COLUMN_FLAGS)
        item_set(item, INK_WARN, "%s", flags_phrase(&trials->flags[at]).text);
    else if (kind == COLUMN_PARAM)
        fill_setting(&study->setup.space.params[index], trial, index, item);
    else if (kind == COLUMN_NOTE && trial->note)
        item_set(item, INK_DIM, "%s", trial->note);
    if (kind != COLUMN_FLAGS && (trial->excluded || trial->status == TRIAL_DROPPED))
        item->style.ink = INK_FAINT;
}

static void fill(const void *context, int row, int index, Item *item) {
    const Trials *trials = context;
    const Setup *setup = &app_study(trials->app)->setup;
    Column kind = column_kind(setup, &index);
    item->right = kind == COLUMN_TRIAL || kind == COLUMN_OUTCOME || kind == COLUMN_EPOCHS ||
                  (kind == COLUMN_PARAM && setup->space.params[index].kind != PARAM_CATEGORY);
    if (row == LISTING_HEADING)
        fill_heading(setup, kind, index, item);
    else
        fill_trial(trials, trials->order[row], kind, index, item);
}

static void draw_selected(const Trials *trials, Canvas canvas, bool with_settings) {
    const App *app = trials->app;
    const Trial *trial = app_trial(app);
    Canvas inside =
        canvas_inset(panel_draw(canvas, status_ink(trial->status), "Trial %d", trial->id), 1, 0);
    Phrase flags = flags_phrase(&trials->flags[trial - app_study(app)->trials]);
    panel_badge(canvas, STYLE(INK_WARN),
                *flags.text ? flags.text : trial_status_name(trial->status));
    int y = with_settings ? draw_settings(inside, &app_study(app)->setup.space, trial->point,
                                          trial->planned, max_int(inside.height - 6, 1)) +
                                1
                          : 0;
    if (trial->note)
        y = draw_wrapped(inside, y, STYLE(INK_TEXT), trial->note) + with_settings;
    draw_wrapped(inside, y, STYLE(INK_DIM), reason_text(trial->reason));
}

static void draw(App *app, void *state, Canvas canvas) {
    Trials *trials = state;
    const Study *study = app_study(app);
    if (app_trial(app) && canvas.width >= 130) {
        Canvas side = cut_right(&canvas, 48);
        draw_progress(app, cut_bottom(&side, side.height / 2));
        draw_selected(trials, side, true);
    } else if (app_trial(app) && canvas.height >= 14) {
        draw_selected(trials, cut_bottom(&canvas, 4), false);
    }
    Canvas inside =
        panel_draw(canvas, INK_BRIGHT, trials->ranked ? "Trials, best first" : "Trials");
    int columns = COLUMN_KINDS - 2 + study->setup.outcome_count + study->setup.space.count;
    listing_draw(&trials->listing, inside, &(ListingSource){study->count, columns, fill, trials});
    if (!study->count)
        draw_notice(inside,
                    "No trials yet. n suggests one, A adds your own, and i imports a table.");
}

static void select_row(App *app) {
    Trials *trials = view_state(app);
    if (listing_key(&trials->listing, &app->key) && trials->listing.rows)
        app->trial = app_study(app)->trials[trials->order[trials->listing.selected]].id;
}

static void toggle_order(App *app) {
    Trials *trials = view_state(app);
    const Study *study = app_study(app);
    trials->ranked = !trials->ranked;
    arrange(trials, study);
    if (trials->ranked)
        app->trial = study->trials[trials->order[0]].id;
}

static const KeyAction ACTIONS[] = {
    {"select", LISTING_KEYS, "select a trial; ← → scroll the columns", select_row},
    {"sort", "=", "list the best first, or by number", toggle_order, unless_selected, 0, "sort"},
    {0},
};

const View TRIALS_VIEW = {
    "Trials",
    "Every trial. ★ marks the best, or the Pareto front; 1.5 → 1.62 is a setting as planned and as "
    "run; 2× 63.5 ± 3.5 is the count, mean and spread of replicates. A penalty is so bad that it "
    "counts as a failure, and a suspect so good that it may be mistyped.",
    NULL,
    sizeof(Trials),
    update,
    draw,
    select_row,
    release,
    ACTIONS,
    .about_trials = true,
};
