/* The History view: everything that was ever done to the study. */
#include "core/domain/results.h"
#include "models/support/stats.h"
#include "ui/present/progress_chart.h"
#include "ui/present/run_words.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/panel.h"

#include <math.h>
#include <time.h>

/* Row r is the action at position r + 1. */
typedef struct {
    Listing listing;
    int seen_position;
    Study *then; /* NULL, or the study as it was at `then_position` */
    int then_position;
} History;

/* Reading a study with more trials and epochs than this would hold up a key. */
enum { MOST_PREVIEWED = 2000 };

enum {
    COLUMN_POSITION,
    COLUMN_TIME,
    COLUMN_GAP,
    COLUMN_WHO,
    COLUMN_STATE,
    COLUMN_SUMMARY,
    COLUMNS
};

static const Ink INKS[ACTION_KIND_COUNT] = {
    [ACTION_TELL] = INK_GOOD,     [ACTION_REPORT] = INK_GOOD, [ACTION_ADD] = INK_GOOD,
    [ACTION_IMPORT] = INK_GOOD,   [ACTION_NEW] = INK_TEXT,    [ACTION_ASK] = INK_TEXT,
    [ACTION_REWIND] = INK_ACCENT, [ACTION_UNDO] = INK_ACCENT, [ACTION_REDO] = INK_ACCENT};

static void set_gap(Item *item, double seconds) {
    enum { DAY = 86400, LEAST = 2 /* times are kept to the second */ };
    item_number(item, seconds);
    if (seconds >= 2 * DAY)
        item_set(item, INK_FAINT, "%.0f days", seconds / DAY);
    else if (seconds >= LEAST)
        item_set(item, INK_FAINT, "%s", seconds_phrase(seconds).text);
}

static void fill(const void *context, int row, int column, Item *item) {
    static const char *const NAMES[COLUMNS] = {"step", "when", "after", "by", "state", "what"};
    const App *app = context;
    item->right = column == COLUMN_POSITION || column == COLUMN_GAP;
    if (row == LISTING_HEADING) {
        item_set(item, INK_DIM, "%s", NAMES[column]);
        return;
    }
    const Action *action = session_action(app->session, row + 1);
    bool undone = !action->live && action->kind != ACTION_UNDO && action->kind != ACTION_REDO;
    struct tm when;
    item->style.ink = INK_FAINT;
    if (column == COLUMN_POSITION)
        item_set(item, INK_DIM, "%s%d", app->past && app->position == row + 1 ? "▸ " : "", row + 1);
    else if (column == COLUMN_TIME && localtime_r(&(time_t){action->time}, &when))
        strftime(item->text, sizeof item->text, "%Y-%m-%d %H:%M", &when);
    else if (column == COLUMN_GAP && row)
        set_gap(item, (double)(action->time - session_action(app->session, row)->time));
    else if (column == COLUMN_WHO && action->run)
        item_set(item, INK_DIM, "run %d", action->run);
    else if (column == COLUMN_STATE && undone)
        item_set(item, INK_ACCENT, "undone");
    else if (column == COLUMN_SUMMARY)
        item_set(item, undone ? INK_FAINT : INKS[action->kind] ?: INK_WARN, "%s", action->summary);
}

static void update(App *app, void *state) {
    History *history = state;
    history->listing.rows = session_position(app->session);
    if (history->seen_position != app->position)
        history->listing.selected = app->position - 1;
    history->seen_position = app->position;
}

static void release(void *state) {
    study_free(((History *)state)->then);
}

/* NULL if it would take too long to read. */
static const Study *study_then(const App *app, History *history, int position) {
    const Study *now = session_study(app->session);
    if (position == session_position(app->session))
        return now;
    if (history->then_position != position) {
        study_free(history->then);
        history->then = now->count + study_epochs_spent(now) <= MOST_PREVIEWED
                            ? session_study_at(app->session, position, &(Error){0})
                            : NULL;
        history->then_position = position;
    }
    return history->then;
}

static void draw_moment(const App *app, History *history, Canvas canvas) {
    int position = clamp_int(history->listing.selected + 1, 1, session_position(app->session));
    const Study *study = study_then(app, history, position);
    Canvas inside = canvas_inset(panel_draw(&canvas, INK_STRONG, "After step %d", position), 1, 0);
    Canvas words = canvas_part(inside, 0, 0, inside.width, inside.height / 3);
    cut_top(&inside,
            min_int(words.height, draw_wrapped(words, 0, STYLE(INK_TEXT),
                                               session_action(app->session, position)->summary)));
    if (!study) {
        draw_notice(inside, "v shows the study as it was then.");
        return;
    }
    int outcome = app->outcome < study->setup.outcome_count ? app->outcome : 0;
    const Trial *best =
        outcome < setup_objectives(&study->setup) ? study_best(study, outcome) : NULL;
    panel_badge(canvas, STYLE(INK_DIM), statuses_phrase(study).text);
    if (best)
        panel_caption(
            canvas, STYLE(INK_GOOD),
            phrase_of("best %s %s, in trial %d", study->setup.outcomes[outcome].name,
                      value_numeral(trial_result(&study->setup, best, outcome, NULL)).text,
                      best->id)
                .text);
    Chart *chart =
        progress_chart(study, outcome, (ProgressLook){.ceiling = NAN, .room = inside.width});
    if (chart)
        place_progress(inside, study, chart);
    else
        draw_notice(inside, "There were no results yet.");
}

static void draw(App *app, void *state, Canvas canvas) {
    enum { LEAST_MOMENT_ROWS = 9, ROOMY_HEIGHT = 30 };
    History *history = state;
    int spare = canvas.height - session_position(app->session) - 3;
    spare = max_int(spare, canvas.height >= ROOMY_HEIGHT ? canvas.height / 3 : 0);
    Canvas moment = cut_bottom(&canvas, spare >= LEAST_MOMENT_ROWS ? spare : 0);
    listing_draw(&history->listing, panel_draw(&canvas, INK_STRONG, "History"),
                 &(ListingSource){.rows = session_position(app->session),
                                  .columns = COLUMNS,
                                  .fill = fill,
                                  .context = app});
    if (moment.height)
        draw_moment(app, history, moment);
}

static void select_row(App *app) {
    listing_key(&((History *)view_state(app))->listing, &app->key);
}

static int selected_position(const void *state) {
    return ((const History *)state)->listing.selected + 1;
}

static void visit(App *app) {
    const View *tabs[MAX_VIEWS];
    app_travel(app, selected_position(view_state(app)));
    app_tabs(app, tabs);
    app->view = tabs[0];
}

static void rewind_to_selected(App *app) {
    rewind_study(app, selected_position(view_state(app)));
}

static void fork_from_selected(App *app) {
    open_fork_form(app, selected_position(view_state(app)));
}

static const KeyAction ACTIONS[] = {
    {"select", LISTING_KEYS, "select a moment", select_row},
    {"visit", "v", "see the study as it was then", visit, NULL, WAITS, "visit"},
    {"rewind", "R", "make that moment the present; u takes it back", rewind_to_selected, NULL,
     WAITS, "rewind"},
    {"fork", "s", "go on from that moment in a new file", fork_from_selected, NULL, WAITS, "fork"},
    {0},
};

const View HISTORY_VIEW = {
    .name = "History",
    .about = "Every change, oldest first. Nothing is ever erased: undoing and rewinding are "
             "changes too.",
    .state_size = sizeof(History),
    .update = update,
    .draw = draw,
    .release = release,
    .mouse = select_row,
    .actions = ACTIONS,
};
