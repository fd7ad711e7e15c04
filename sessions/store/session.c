#include "sessions/store/session.h"

#include "models/support/memory.h"
#include "sessions/actions/actions.h"
#include "sessions/store/internal.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static void catch_up(Session *session) {
    ledger_take(&session->ledger, ledger_read(&session->ledger, session->database, INT_MAX));
}

void session_begin(Session *session, Access access) {
    database_begin(session->database, access);
    catch_up(session);
}

/* Takes over the database, which may be NULL after a failure. */
static Session *load(Database *database, const char *path, Error *error) {
    if (!database)
        return NULL;
    Session *session = allocate(1, sizeof *session);
    *session = (Session){database, duplicate_text(path)};
    database_begin(database, ACCESS_READ);
    database_check(database);
    snprintf(session->identity, sizeof session->identity, "%016" PRIx64,
             (uint64_t)database_run(database, "SELECT identity FROM file", NULL));
    catch_up(session);
    if (database_commit(database, error))
        return session;
    session_close(session);
    return NULL;
}

Session *session_open(const char *path, Error *error) {
    return load(database_open(path, error), path, error);
}

void session_close(Session *session) {
    if (!session)
        return;
    database_close(session->database);
    ledger_free(&session->ledger);
    if (session->demo)
        curve_demo_free(session->demo);
    free(session->path);
    free(session);
}

static bool decide_start(Change *change, const Study *study, void *context, Error *error) {
    (void)study, (void)error;
    const Study *first = context;
    Setup *setup = change_setup(change);
    setup_free(setup);
    setup_copy(setup, &first->setup);
    for (int i = 0; i < first->count; i++) {
        change_skip_to(change, first->trials[i].id);
        change_add_copy(change, &first->trials[i]);
    }
    change_describe(change, "created the study");
    return true;
}

Session *session_create(const char *path, const Setup *setup, const Trial *trials, int count,
                        Error *error) {
    Session *session = allocate(1, sizeof *session);
    session->database = database_new(path ? path : "the study", error);
    session->ledger.study = study_new(&(Setup){0});
    Study first = {*setup, (Trial *)trials, count}; /* borrowed, and only read */
    bool ok = session->database && session_change(session, ACTION_NEW, decide_start, &first, error);
    if (ok && !path)
        return session;
    ok = ok && database_publish(session->database, path, error);
    session_close(session);
    return ok ? session_open(path, error) : NULL;
}

static bool check_position(const Session *session, int position, Error *error) {
    return (position >= 1 && position <= session->ledger.position) ||
           fail(error, "the history has no position %d; it runs from 1 to %d", position,
                session->ledger.position);
}

bool session_fork(Session *session, const char *path, int position, Error *error) {
    Session *copy = load(database_copy(session->database, error), NULL, error);
    if (!copy)
        return false;
    database_begin(copy->database, ACCESS_WRITE);
    forget_runs(copy);
    database_run(copy->database, "UPDATE file SET identity = random()", NULL);
    bool ok = database_commit(copy->database, error) &&
              (!position || action_rewind(copy, position, error)) &&
              database_publish(copy->database, path, error);
    session_close(copy);
    return ok;
}

bool session_refresh(Session *session, bool *changed, Error *error) {
    uint64_t before = session->ledger.digest;
    session_begin(session, ACCESS_GLANCE);
    if (changed)
        *changed = session->ledger.digest != before;
    return database_commit(session->database, error) || database_busy(session->database);
}

bool ledger_at(Session *session, int position, Ledger *past, Error *error) {
    *past = (Ledger){0};
    if (check_position(session, position, error))
        ledger_take(past, ledger_read(past, session->database, position));
    return past->study;
}

Study *session_study_at(Session *session, int position, Error *error) {
    Ledger past;
    Study *study = NULL;
    database_begin(session->database, ACCESS_READ);
    if (ledger_at(session, position, &past, error) ? database_commit(session->database, error)
                                                   : database_abandon(session->database, error)) {
        study = past.study;
        past.study = NULL;
    }
    ledger_free(&past);
    return study;
}

const char *session_path(const Session *session) {
    return session->path;
}

const char *session_identity(const Session *session) {
    return session->identity;
}

bool session_read_only(const Session *session) {
    return database_read_only(session->database);
}

const Study *session_study(const Session *session) {
    return session->ledger.study;
}

int session_position(const Session *session) {
    return session->ledger.position;
}

const Action *session_action(const Session *session, int position) {
    return &session->ledger.actions[position - 1];
}
