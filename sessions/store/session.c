#include "sessions/store/session.h"

#include "core/domain/check.h"
#include "sessions/store/invariants.h"
#include "sessions/store/publish.h"
#include "sessions/store/transaction.h"
#include "sessions/store/views.h"
#include "sessions/store/writer.h"

Session *session_open(const char *path, Error *error) {
    return session_load(database_at(path), path, error);
}

void session_close(Session *session) {
    if (session)
        session_unload(session);
}

/* A new database in memory that has the history up to `position`, and nothing else. It is made from
 * the rows, as a copy of the file would hold more in its columns and free pages. */
static Database *write_anew(const StudyHistory *history, int position, const char *name,
                            Error *error) {
    Database *database = database_new(name ? name : "the study");
    database_begin(database, ACCESS_WRITE);
    history_write(database, history, 0, position);
    database_run(database, "INSERT INTO file VALUES (random())", NULL);
    /* One ended run keeps later ones from taking an id that the history names. */
    database_run(database,
                 "INSERT INTO runs SELECT max(run), '', 0, '', 0, 0 FROM history WHERE run"
                 " GROUP BY run > 0",
                 NULL);
    views_write(database, history->steps[position - 1].setup);
    if (database_commit(database, error))
        return database;
    database_close(database);
    return NULL;
}

Session *session_create(const char *path, const Setup *setup, const Trial *trials, int count,
                        Error *error) {
    StudyHistory history = {0};
    Study first = {.setup = *setup, .trials = (Trial *)trials, .count = count}; /* only read */
    Session *session = NULL;
    if (setup_check(setup, error) && checked_add_study(&history, 0, NULL, &first, error)) {
        history_add_action(&history, ACTION_NEW, "created the study", 0);
        Database *database = write_anew(&history, 1, path, error);
        /* Read back, so that no file is made that would not open. */
        session = database ? session_load(database, NULL, error) : NULL;
    }
    history_free(&history);
    if (!session || !path)
        return session;
    bool ok = database_publish(session->database, path, error);
    session_close(session);
    return ok ? session_open(path, error) : NULL;
}

bool session_check_position(const Session *session, int position, Error *error) {
    return (position >= 1 && position <= session_position(session)) ||
           fail(error, "the history has no position %d; it runs from 1 to %d", position,
                session_position(session));
}

bool session_fork(const Session *session, const char *path, int position, Error *error) {
    position = position ? position : session_position(session);
    /* A study that was made in memory can be saved as it is, unless it names a run's host. */
    if (!session->path && position == session_position(session) &&
        !database_run(session->database, "SELECT count(*) FROM runs", NULL) &&
        database_ok(session->database))
        return database_publish(session->database, path, error);
    Database *copy = session_check_position(session, position, error)
                         ? write_anew(&session->history, position, path, error)
                         : NULL;
    bool ok = copy && database_publish(copy, path, error);
    database_close(copy);
    return ok;
}

bool session_refresh(Session *session, bool *changed, Error *error) {
    int before = session_position(session);
    session_begin(session, ACCESS_GLANCE);
    if (changed)
        *changed = session_position(session) != before;
    return database_commit(session->database, error) ||
           (database_busy(session->database) && session->attached);
}

Study *session_study_at(const Session *session, int position, Error *error) {
    if (!session_check_position(session, position, error))
        return NULL;
    Study *study = history_replay(&session->history, position);
    if (!study)
        error_set(error, STATUS_FAILED, "the history is damaged at position %d", position);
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
    return session->study;
}

int session_position(const Session *session) {
    return session->history.position;
}

const Action *session_action(const Session *session, int position) {
    return &session->history.steps[position - 1].action;
}
