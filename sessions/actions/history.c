/* Undo, redo and rewind: actions that turn earlier ones off or on.
 *
 * A trial's version and a setup build on those before them, so an action may be turned off only if
 * no later live one touches the same trial, and a setup or a rewind only if it is the last. */
#include "sessions/actions/actions.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/store/internal.h"

#include <stdlib.h>

/* Turning these off or on means nothing by itself: the study is made of the others. */
static bool is_toggle(const Action *action) {
    return action->kind == ACTION_UNDO || action->kind == ACTION_REDO;
}

static bool stands(const Session *session, int position) {
    const Action *action = session_action(session, position);
    return action->live && !is_toggle(action);
}

/* The last action up to `position` that stands, and is a user's if so asked; at least 1. */
static int last_standing(const Session *session, int position, bool by_user) {
    while (position > 1 &&
           (!stands(session, position) || (by_user && session_action(session, position)->run)))
        position--;
    return position;
}

/* Whether an action that stands after position `after` may build on the one at `position`. */
static bool built_on(Session *session, int position, int after) {
    Database *database = session->database;
    if (session_action(session, position)->kind == ACTION_REWIND ||
        database_run(database, "SELECT 1 FROM setups WHERE position = ?",
                     SQL_ROW(sql_integer(position))))
        return last_standing(session, session_position(session), false) > after;
    Query *query = database_query(database,
                                  "SELECT position FROM trials WHERE position > ?2 AND trial IN"
                                  " (SELECT trial FROM trials WHERE position = ?1)",
                                  SQL_ROW(sql_integer(position), sql_integer(after)));
    for (SqlRow row; database_next(database, query, &row);)
        if (row.cells[0].integer <= session_position(session) &&
            stands(session, row.cells[0].integer))
            return true;
    return false;
}

typedef struct {
    int target;
    bool live;
} Flip;

/* Those that the action made, if any. The caller frees them. */
static Flip *flips_of(Session *session, int position, int *count) {
    Flip *flips = NULL;
    *count = 0;
    Query *query =
        database_query(session->database, "SELECT target, live FROM flips WHERE position = ?",
                       SQL_ROW(sql_integer(position)));
    for (SqlRow row; database_next(session->database, query, &row);)
        APPEND(flips, *count, (Flip){row.cells[0].integer, row.cells[1].integer});
    return flips;
}

/* Turns the action off, and turns back whatever it turned. */
static void revert(Change *change, int position) {
    int count;
    Flip *flips = flips_of(change->session, position, &count);
    for (int i = 0; i < count; i++)
        write_flip(&change->writer, flips[i].target, !flips[i].live);
    write_flip(&change->writer, position, false);
    free(flips);
}

/* Fails if the change has flipped an action on a trial that is running. */
static bool check_flips_idle(Change *change, Error *error) {
    int count, *trials = running_trials(change->session, &count);
    bool ok = true;
    for (int i = 0; ok && i < count; i++)
        if (database_run(change->session->database,
                         "SELECT 1 FROM flips JOIN trials ON trials.position = target"
                         " WHERE flips.position = ? AND trial = ?",
                         SQL_ROW(sql_integer(change->writer.position), sql_integer(trials[i]))))
            ok = check_idle(change->session, trials[i], error);
    free(trials);
    return ok;
}

/* Reverts the reports on the same trial that lead up to this one. Returns how many. */
static int revert_earlier_reports(Change *change, int position) {
    Session *session = change->session;
    Query *query = database_query(session->database,
                                  "SELECT position FROM trials WHERE position < ?1 AND trial IN"
                                  " (SELECT trial FROM trials WHERE position = ?1)"
                                  " ORDER BY position DESC",
                                  SQL_ROW(sql_integer(position)));
    int count = 0;
    for (SqlRow row; database_next(session->database, query, &row);) {
        int earlier = sql_count(&row.cells[0]);
        if (earlier < 1 || !stands(session, earlier))
            continue;
        if (session_action(session, earlier)->kind != ACTION_REPORT)
            break;
        revert(change, earlier);
        count++;
    }
    return count;
}

static int choose_undo(Session *session) {
    int last = last_standing(session, session_position(session), false);
    int users = last_standing(session, last, true), began = live_runs_began(session);
    return began && users > began && !built_on(session, users, users) ? users : last;
}

static bool decide_undo(Change *change, const Study *study, void *context, Error *error) {
    (void)study, (void)context;
    int position = choose_undo(change->session);
    if (position == 1)
        return fail(error, "there is nothing to undo");
    const Action *action = session_action(change->session, position);
    revert(change, position);
    bool more = action->kind == ACTION_REPORT && revert_earlier_reports(change, position);
    change_describe(change, "undid %d%s: %s", position, more ? " and the rest of its stint" : "",
                    action->summary);
    return check_flips_idle(change, error);
}

bool action_undo(Session *session, Error *error) {
    return session_change(session, ACTION_UNDO, decide_undo, NULL, error);
}

/* The last undo that is in force, unless a user has acted since; or 0. */
static int last_undo(const Session *session) {
    for (int position = session_position(session); position > 1; position--) {
        const Action *action = session_action(session, position);
        if (action->live && action->kind == ACTION_UNDO)
            return position;
        if (stands(session, position) && !action->run)
            break;
    }
    return 0;
}

static bool decide_redo(Change *change, const Study *study, void *context, Error *error) {
    (void)study, (void)context;
    Session *session = change->session;
    int undo = last_undo(session), count, undone = 1;
    if (!undo)
        return fail(error, "there is nothing to redo");
    Flip *flips = flips_of(session, undo, &count);
    bool blocked = false;
    for (int i = 0; i < count; i++) {
        blocked = blocked || built_on(session, flips[i].target, undo);
        undone = max_int(undone, flips[i].target);
    }
    free(flips);
    if (blocked)
        return fail(error, "that cannot be redone, as a run has gone on from the undo");
    revert(change, undo);
    change_describe(change, "redid %d: %s", undone, session_action(session, undone)->summary);
    return check_flips_idle(change, error);
}

bool action_redo(Session *session, Error *error) {
    return session_change(session, ACTION_REDO, decide_redo, NULL, error);
}

static bool decide_rewind(Change *change, const Study *study, void *context, Error *error) {
    (void)study;
    int position = *(const int *)context;
    Ledger past;
    bool ok = ledger_at(change->session, position, &past, error);
    for (int i = 2; ok && i <= session_position(change->session); i++) {
        const Action *action = session_action(change->session, i);
        bool live = i <= position && past.actions[i - 1].live;
        if (!is_toggle(action) && action->live != live)
            write_flip(&change->writer, i, live);
    }
    if (ok)
        change_describe(change, "rewound to %d: %s", position, past.actions[position - 1].summary);
    ledger_free(&past);
    return ok && check_flips_idle(change, error);
}

bool action_rewind(Session *session, int position, Error *error) {
    return session_change(session, ACTION_REWIND, decide_rewind, &position, error);
}
