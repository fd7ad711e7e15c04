#include "tests/sessions/store/helpers.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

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

const char *temp_bytes(const char *name, const char *bytes, size_t size) {
    const char *path = temp_path(name);
    FILE *file = fopen(path, "we");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
    return path;
}

void copy_file(const char *from, const char *to) {
    size_t size;
    const char *bytes = file_content(temp_path(from), &size);
    temp_bytes(to, bytes, size);
}

bool same_bytes(const char *name, const char *other) {
    size_t size, other_size;
    const char *a = file_content(temp_path(name), &size);
    const char *b = file_content(temp_path(other), &other_size);
    return size == other_size && !memcmp(a, b, size);
}

static int print_row(void *out, int count, char **cells, char **names) {
    (void)names;
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%c", cells[i] ? cells[i] : "", i < count - 1 ? '|' : '\n');
    return 0;
}

const char *run_sql(const char *name, const char *sql) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    sqlite3 *handle;
    cr_assert_eq(sqlite3_open(temp_path(name), &handle), SQLITE_OK);
    cr_assert_eq(sqlite3_exec(handle, sql, print_row, out, NULL), SQLITE_OK, "%s",
                 sqlite3_errmsg(handle));
    sqlite3_close(handle);
    fclose(out);
    return until_end(text);
}

const char *history_text(const Session *session, int positions) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int position = 1; position <= positions; position++) {
        const Action *action = session_action(session, position);
        Study *past = session_study_at(session, position, &error);
        SUCCEEDS(past);
        fprintf(out, "%lld %d %d %s\n%s", (long long)action->time, action->kind, action->run,
                action->summary, study_text(past));
        study_free(past);
    }
    fclose(out);
    return until_end(text);
}
