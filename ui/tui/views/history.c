/* The History view: everything that was ever done to the study. */
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/views.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/panel.h"

#include <time.h>

/* Row r is the action at position r + 1. */
typedef struct {
    Listing listing;
    int seen_position;
} History;

enum { COLUMN_POSITION, COLUMN_TIME, COLUMN_WHO, COLUMN_STATE, COLUMN_SUMMARY, COLUMNS };

static const Ink INKS[ACTION_KIND_COUNT] = {
    [ACTION_TELL] = INK_GOOD,     [ACTION_REPORT] = INK_GOOD, [ACTION_ADD] = INK_GOOD,
    [ACTION_IMPORT] = INK_GOOD,   [ACTION_NEW] = INK_TEXT,    [ACTION_ASK] = INK_TEXT,
    [ACTION_REWIND] = INK_ACCENT, [ACTION_UNDO] = INK_ACCENT, [ACTION_REDO] = INK_ACCENT};

static void fill(const void *context, int row, int column, Item *item) {
    static const char *const NAMES[COLUMNS] = {"step", "when", "by", "", "what"};
    const App *app = context;
    item->right = column == COLUMN_POSITION;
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

static void draw(App *app, void *state, Canvas canvas) {
    History *history = state;
    listing_draw(&history->listing, panel_draw(&canvas, INK_STRONG, "History"),
                 &(ListingSource){.rows = session_position(app->session),
                                  .columns = COLUMNS,
                                  .fill = fill,
                                  .context = app});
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
    .mouse = select_row,
    .actions = ACTIONS,
};
