#include "ui/tui/views/trial_list.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/live.h"

#include <math.h>
#include <stdlib.h>

/* In a ranking, the trials that cannot be the best follow all those that can. */
static void arrange(TrialList *list, const Study *study) {
    int outcome = list->order == LIST_FRONT ? 0 : list->outcome, count = 0;
    double *merits = allocate(study->count, sizeof *merits);
    int *order = allocate(study->count, sizeof *order);
    for (int i = 0; list->order != LIST_BY_NUMBER && i < study->count; i++) {
        double value = trial_result(&study->setup, &study->trials[i], outcome, NULL);
        merits[i] =
            isnan(value) ? -INFINITY : outcome_merit(&study->setup.outcomes[outcome], value);
    }
    order_descending(merits, study->count, order);
    list->rows = allocate(study->count, sizeof *list->rows);
    for (int pass = 0; pass < (list->order == LIST_BEST_FIRST ? 2 : 1); pass++)
        for (int i = 0; i < study->count; i++)
            if (list->order == LIST_BY_NUMBER ||
                (list->order == LIST_FRONT ? list->table.flags[order[i]].leading
                                           : list->table.flags[order[i]].eligible == !pass))
                list->rows[count++] = order[i];
    list->listing.rows = count;
    free(order);
    free(merits);
}

void trial_list_update(const App *app, TrialList *list, const TrialColumnKind *kinds,
                       TrialOrder order) {
    if (list->revision != app->revision || list->outcome != app->outcome || list->order != order) {
        trial_list_free(list);
        *list = (TrialList){.app = app,
                            .listing = list->listing,
                            .table = trial_table_new(app_study(app), kinds, app->outcome),
                            .revision = app->revision,
                            .outcome = app->outcome,
                            .order = order};
        arrange(list, app_study(app));
    }
    list->table.study = app_study(app); /* It may have been read again. */
    for (int row = 0; row < list->listing.rows; row++)
        if (trial_list_row(list, row)->id == app->trial)
            list->listing.selected = row;
}

void trial_list_free(TrialList *list) {
    trial_table_free(&list->table);
    free(list->rows);
}

const Trial *trial_list_row(const TrialList *list, int row) {
    return &list->table.study->trials[list->rows[row]];
}

/* Whether a run, this screen's or another process's, is at work on it. Never in the past. */
static bool is_running(const App *app, const Trial *trial) {
    bool running = live_running(app->live, trial->id);
    for (int i = 0; trial->status == TRIAL_PENDING && i < app->running_count; i++)
        running |= app->running[i] == trial->id;
    return running && !app->past;
}

const char *trial_list_status(const TrialList *list, const Trial *trial) {
    return is_running(list->app, trial) ? "running" : trial_status_name(trial->status);
}

static bool misses_bound(const Setup *setup, const Trial *trial, int outcome) {
    double value = trial_result(setup, trial, outcome, NULL);
    return value < setup->outcomes[outcome].low || value > setup->outcomes[outcome].high;
}

static void fill(const void *context, int row, int index, Item *item) {
    static const Ink INKS[] = {
        [SHOW_NUMBER] = INK_DIM,      [SHOW_OUTCOMES] = INK_STRONG, [SHOW_FLAGS] = INK_WARN,
        [SHOW_REPLICATES] = INK_TEXT, [SHOW_LABELS] = INK_DIM,      [SHOW_NOTE] = INK_DIM};
    const TrialList *list = context;
    TrialColumn column = list->table.columns[index];
    const Setup *setup = &list->table.study->setup;
    item->right = column.numeric;
    if (row == LISTING_HEADING) {
        item_set(item,
                 column.kind == SHOW_OUTCOMES ? INK_STRONG
                 : column.kind == SHOW_PARAMS && setup->space.params[column.index].context
                     ? INK_GIVEN
                     : INK_DIM,
                 "%s", trial_table_title(&list->table, column));
        return;
    }
    const Trial *trial = trial_list_row(list, row);
    bool leading = list->table.flags && list->table.flags[list->rows[row]].leading;
    Phrase buffer;
    const char *text = trial_table_cell(&list->table, list->rows[row], column, &buffer);
    if (column.kind == SHOW_STATUS)
        item_set(item, trial->status == TRIAL_DONE ? INK_DIM : status_ink(trial->status), "%s",
                 is_running(list->app, trial) ? "running" : text);
    else if (column.kind == SHOW_PARAMS && was_moved(trial->point, trial->planned, column.index))
        item_set(item, INK_WARN, "%s → %s",
                 param_write(&setup->space.params[column.index], trial->planned[column.index],
                             &(Numeral){0}),
                 text);
    else if (column.kind == SHOW_OUTCOMES && result_awaited(setup, trial, column.index))
        item_set(item, INK_WARN, "%s", text);
    else if (column.kind == SHOW_OUTCOMES && misses_bound(setup, trial, column.index))
        item_set(item, INK_BAD, "%s", text);
    else if (column.kind == SHOW_NUMBER && leading && list->order != LIST_FRONT)
        item_set(item, INK_GOOD, "★ %s", text);
    else
        item_set(item, column.kind == SHOW_OUTCOMES && leading ? INK_GOOD : INKS[column.kind], "%s",
                 text);
    if (column.kind == SHOW_SECONDS && trial->seconds > 0)
        item_number(item, trial->seconds);
    else if (column.kind == SHOW_OUTCOMES && !isnan(trial_result(setup, trial, column.index, NULL)))
        item_number(item, trial_result(setup, trial, column.index, NULL));
    if (column.kind != SHOW_FLAGS && (trial->excluded || trial->status == TRIAL_DROPPED))
        item->style.ink = INK_FAINT;
}

int trial_list_width(const TrialList *list) {
    enum { SAMPLED = 64, GAP = 2, EDGES = 3 };
    int total = EDGES, rows = list->listing.rows, count = min_int(rows, SAMPLED);
    for (int column = 0; column < list->table.column_count; column++) {
        int width = 0;
        bool shown = false;
        for (long n = LISTING_HEADING; n < count; n++) {
            Item item = {0};
            fill(list, n < 0 ? LISTING_HEADING : rows - 1 - (int)(n * rows / count), column, &item);
            width = max_int(width, text_width(item.text));
            shown |= n >= 0 && *item.text;
        }
        total += shown ? width + GAP : 0;
    }
    return total;
}

/* The selected trial need not be on the front. */
static bool holds_selection(const TrialList *list) {
    return list->listing.selected < list->listing.rows &&
           trial_list_row(list, list->listing.selected)->id == list->app->trial;
}

void trial_list_draw(TrialList *list, Canvas canvas, bool with_heading) {
    listing_draw(&list->listing, canvas,
                 &(ListingSource){.rows = list->listing.rows,
                                  .columns = list->table.column_count,
                                  .fill = fill,
                                  .context = list,
                                  .no_heading = !with_heading,
                                  .no_selection = !holds_selection(list)});
}

void trial_list_key(App *app, TrialList *list) {
    Listing *listing = &list->listing;
    bool first_press = !holds_selection(list) && key_is(&app->key, "Up Down");
    if ((first_press || listing_key(listing, &app->key)) && listing->rows)
        app->trial = trial_list_row(list, min_int(listing->selected, listing->rows - 1))->id;
}
