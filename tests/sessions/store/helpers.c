#include "tests/sessions/store/helpers.h"

#include <sqlite3.h>
#include <stdio.h>

Error error;

void assert_failed(bool succeeded, const char *call) {
    cr_assert_not(succeeded, "%s succeeded", call);
}

Session *reopened(const char *name) {
    Session *session = session_open(temp_path(name), &error);
    SUCCEEDS(session);
    return session;
}

const char *text_of(const Session *session) {
    return study_text(session_study(session));
}

const Trial *trial_of(const Session *session, int id) {
    const Trial *trial = study_find(session_study(session), id);
    cr_assert(trial, "there is no trial %d", id);
    return trial;
}

int planned(Session *session, double x, int to_epoch) {
    int id = 0;
    SUCCEEDS(action_propose(session, &x, to_epoch, &id, &error));
    return id;
}

bool told(Session *session, int trial, Words values) {
    return action_tell(session, trial, &(Entry){values}, &error);
}

int leased(Session *session, int run, double x, int to_epoch) {
    Proposal proposal = {.point = &x, .to_epoch = to_epoch, .reason = "Why not."};
    Asked asked;
    SUCCEEDS(action_accept(session, run, &(Proposals){&proposal, 1}, session_position(session),
                           &asked, &error));
    return asked.ids[0];
}

void run_sql(const char *name, const char *sql) {
    sqlite3 *handle;
    cr_assert_eq(sqlite3_open(temp_path(name), &handle), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(handle, sql, NULL, NULL, NULL), SQLITE_OK, "%s",
                 sqlite3_errmsg(handle));
    sqlite3_close(handle);
}

const char *temp_bytes(const char *name, const char *bytes, size_t size) {
    const char *path = temp_path(name);
    FILE *file = fopen(path, "we");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
    return path;
}
