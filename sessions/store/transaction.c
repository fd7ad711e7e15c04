#include "sessions/store/transaction.h"

#include "models/support/memory.h"
#include "sessions/store/format1.h"
#include "sessions/store/liveness.h"
#include "sessions/store/views.h"
#include "sessions/store/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Appends the rows that follow `history`. */
static void read_rows(Session *session, int format, StudyHistory *history) {
    history_read(session->database, format == 1 ? &FORMAT_1 : &PRESENT_FORMAT, history);
}

static bool replay(Session *session, const StudyHistory *history) {
    Study *study = history_replay(history, history->position);
    if (!study) {
        database_damaged(session->database, "an undo does not fit the actions after it");
        return false;
    }
    study_free(session->study);
    session->study = study;
    return true;
}

static void catch_up(Session *session) {
    StudyHistory *history = &session->history;
    int from = history->position, flips = history->flip_count;
    read_rows(session, session->format, history);
    if (history->position == from)
        return;
    if (history->flip_count == flips)
        history_advance(history, from, session->study);
    else if (!replay(session, history))
        history_cut(history, from);
}

void session_write_last(Session *session) {
    StudyHistory *history = &session->history;
    int from = history->position - 1;
    const SetupVersion *setup = history->steps[from - 1].setup;
    history->steps[from].digest = history_write(session->database, history, from, from + 1);
    if (!action_flips(&history->steps[from].action) &&
        history_setups_after(history, from) == history->setup_count) {
        history_advance(history, from, session->study);
        return;
    }
    /* A new setup or an undo is read back from its rows, which both works out its effect and shows
     * that the file would open again. */
    history_cut(history, from);
    catch_up(session);
    if (history->steps[history->position - 1].setup != setup)
        views_write(session->database, history->steps[history->position - 1].setup);
}

void session_take_back(Session *session, int position) {
    if (session->history.position > position) {
        history_cut(&session->history, position);
        replay(session, &session->history);
    }
}

static void fail_replaced(Session *session) {
    database_fail(session->database, "was replaced while open",
                  "the file is now another version of the study, or another study");
}

/* Checksums differ between formats, so this goes by the actions. */
static bool goes_on_from(const StudyHistory *later, const StudyHistory *earlier) {
    bool same = later->position >= earlier->position;
    for (int i = 0; same && i < earlier->position; i++) {
        const Action *a = &later->steps[i].action, *b = &earlier->steps[i].action;
        same = a->time == b->time && a->kind == b->kind && !strcmp(a->summary, b->summary);
    }
    return same;
}

/* On opening, and when the file has gone from one format to another. */
static void read_all(Session *session, int format) {
    StudyHistory history = {0}, old = session->history;
    read_rows(session, format, &history);
    if (!goes_on_from(&history, &old))
        fail_replaced(session);
    if (database_ok(session->database) && replay(session, &history)) {
        session->history = history;
        session->format = format;
        history = old;
    }
    history_free(&history);
}

static void check_identity(Session *session) {
    char identity[sizeof session->identity];
    snprintf(identity, sizeof identity, "%016" PRIx64,
             (uint64_t)database_run(session->database, "SELECT identity FROM file", NULL));
    if (!*session->identity)
        memcpy(session->identity, identity, sizeof identity);
    else if (strcmp(session->identity, identity) != 0)
        fail_replaced(session);
}

bool session_in_file(const Session *session) {
    const StudyHistory *history = &session->history;
    return database_run(
        session->database, "SELECT 1 FROM history WHERE position = ? AND digest = ?",
        SQL_ROW(sql_integer(history->position),
                sql_integer((int64_t)history->steps[history->position - 1].digest)));
}

/* The rows are read back, so that nothing is saved that would not open again. */
static void migrate(Session *session) {
    const StudyHistory *history = &session->history;
    /* A run of this release would have migrated the file as it began. */
    if (runs_began(session->database))
        database_fail(session->database, "cannot be saved",
                      "an older cairn is running trials in it, and could not go on in this "
                      "release's format; wait for that run, or stop it");
    format1_migrate(session->database, history);
    views_write(session->database, history->steps[history->position - 1].setup);
    read_all(session, FORMAT_VERSION);
}

/* Returns the file's format. */
static int begin_once(Session *session, Access access) {
    /* Reading needs only the checksum, but a write could spread damage that no row shows. */
    if (access == ACCESS_WRITE && !session->checked) {
        database_begin(session->database, ACCESS_READ);
        database_check(session->database);
        if (!(session->checked = database_commit(session->database, &(Error){0})))
            return 0;
    }
    int format = database_begin(session->database, access);
    check_identity(session);
    if (!database_ok(session->database))
        return 0;
    if (!session->history.position || format != session->format)
        read_all(session, format);
    else if (session_in_file(session))
        catch_up(session);
    else
        fail_replaced(session);
    return format;
}

void session_begin(Session *session, Access access) {
    /* A file that has just gone wrong may be halfway through a copy, which must not end a run. */
    enum { RETRIES = 6, PAUSE_MICROSECONDS = 50000 };
    int format = begin_once(session, access);
    for (int i = 0; i < RETRIES && session->attached && database_unsound(session->database); i++) {
        database_abandon(session->database, &(Error){0});
        usleep(PAUSE_MICROSECONDS);
        format = begin_once(session, access);
    }
    if (!database_busy(session->database))
        session->attached = !database_unsound(session->database);
    session->checked = session->checked && session->attached;
    if (access == ACCESS_WRITE && format < FORMAT_VERSION && database_ok(session->database))
        migrate(session);
}

Session *session_load(Database *database, const char *path, Error *error) {
    Session *session = allocate(1, sizeof *session);
    *session = (Session){.database = database, .path = duplicate_text(path)};
    session_begin(session, ACCESS_READ);
    if (database_commit(database, error))
        return session;
    session_unload(session);
    return NULL;
}

void session_unload(Session *session) {
    database_close(session->database);
    history_free(&session->history);
    study_free(session->study);
    if (session->demo)
        curve_demo_free(session->demo);
    free(session->path);
    free(session);
}
