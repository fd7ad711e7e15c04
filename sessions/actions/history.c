/* Undo, redo and rewind: actions that turn earlier ones off or on.
 *
 * A trial's version and a setup build on those before them, so an action may be turned off only if
 * no later live one touches the same trial, and a setup or a rewind only if it is the last. */
#include "sessions/actions/actions.h"

#include "models/support/stats.h"
#include "sessions/store/change.h"
#include "sessions/store/leases.h"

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
static bool built_on(const Change *change, int position, int after) {
    const Session *session = change_session(change);
    const StudyHistory *history = change_history(change);
    if (session_action(session, position)->kind == ACTION_REWIND ||
        history_setups_after(history, position - 1) < history_setups_after(history, position))
        return last_standing(session, history->position, false) > after;
    for (int i = history_trials_after(history, after); i < history->trial_count; i++) {
        const TrialVersion *later = &history->trials[i];
        if (!later->under->source && stands(session, later->position) &&
            history_touches(history, position, later->trial.id))
            return true;
    }
    return false;
}

/* Turns the action off, and turns back whatever it turned. */
static void revert(Change *change, int position) {
    const StudyHistory *history = change_history(change);
    int end = history_flips_after(history, position);
    for (int i = history_flips_after(history, position - 1); i < end; i++)
        change_flip(change, history->flips[i].target, !history->flips[i].live);
    change_flip(change, position, false);
}

/* Reverts the reports on the same trial that lead up to this one. Returns how many. */
static int revert_earlier_reports(Change *change, int position) {
    const Session *session = change_session(change);
    const StudyHistory *history = change_history(change);
    int count = 0;
    for (int i = history_trials_after(history, position - 1) - 1; i >= 0; i--) {
        const TrialVersion *earlier = &history->trials[i];
        if (earlier->under->source || !stands(session, earlier->position) ||
            !history_touches(history, position, earlier->trial.id))
            continue;
        if (session_action(session, earlier->position)->kind != ACTION_REPORT)
            break;
        revert(change, earlier->position);
        count++;
    }
    return count;
}

static int choose_undo(const Change *change) {
    Session *session = change_session(change);
    int last = last_standing(session, session_position(session), false);
    int users = last_standing(session, last, true), began = leases_runs_began(session);
    return began && users > began && !built_on(change, users, users) ? users : last;
}

static bool decide_undo(Change *change, const Study *study, void *context, Error *error) {
    (void)study, (void)context;
    int position = choose_undo(change);
    if (position == 1)
        return fail(error, "there is nothing to undo");
    const Action *action = session_action(change_session(change), position);
    revert(change, position);
    bool more = action->kind == ACTION_REPORT && revert_earlier_reports(change, position);
    change_describe(change, "undid %d%s: %s", position, more ? " and the rest of its stint" : "",
                    action->summary);
    return true;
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
    Session *session = change_session(change);
    const StudyHistory *history = change_history(change);
    int undo = last_undo(session), undone = 1;
    if (!undo)
        return fail(error, "there is nothing to redo");
    int end = history_flips_after(history, undo);
    for (int i = history_flips_after(history, undo - 1); i < end; i++) {
        if (built_on(change, history->flips[i].target, undo))
            return fail(error, "that cannot be redone, as a run has gone on from the undo");
        undone = max_int(undone, history->flips[i].target);
    }
    revert(change, undo);
    change_describe(change, "redid %d: %s", undone, session_action(session, undone)->summary);
    return true;
}

bool action_redo(Session *session, Error *error) {
    return session_change(session, ACTION_REDO, decide_redo, NULL, error);
}

static bool decide_rewind(Change *change, const Study *study, void *context, Error *error) {
    (void)study;
    const Session *session = change_session(change);
    int position = *(const int *)context;
    if (!session_check_position(session, position, error))
        return false;
    bool *was_live = history_live_at(change_history(change), position);
    for (int i = 2; i <= session_position(session); i++) {
        const Action *action = session_action(session, i);
        bool live = i <= position && was_live[i];
        if (!is_toggle(action) && action->live != live)
            change_flip(change, i, live);
    }
    free(was_live);
    change_describe(change, "rewound to %d: %s", position,
                    session_action(session, position)->summary);
    return true;
}

bool action_rewind(Session *session, int position, Error *error) {
    return session_change(session, ACTION_REWIND, decide_rewind, &position, error);
}
