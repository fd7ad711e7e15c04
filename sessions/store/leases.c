#include "sessions/store/leases.h"

#include "models/support/memory.h"
#include "sessions/store/internal.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

enum { HEARTBEAT_LASTS = 600 };

typedef struct {
    char text[1024];
} Line;

/* Empty if the file cannot be read. */
static Line first_line(const char *path) {
    Line line = {""};
    FILE *file = fopen(path, "re");
    if (file) {
        if (!fgets(line.text, sizeof line.text, file))
            line.text[0] = '\0';
        fclose(file);
    }
    return line;
}

/* The boot and the tick at which a process started, which tell it from a later one with the same
 * pid. Empty if it has ended. */
static Line birth_of(int pid) {
    Line birth;
    snprintf(birth.text, sizeof birth.text, "/proc/%d/stat", pid);
    Line stat = first_line(birth.text), boot = first_line("/proc/sys/kernel/random/boot_id");
    const char *field = strrchr(stat.text, ')'); /* ends field 2, the name */
    if (!field || !field[1] || field[2] == 'Z')
        return (Line){""};
    for (int i = 2; field && i < 22; i++)
        field = strchr(field + 1, ' ');
    snprintf(birth.text, sizeof birth.text, "%.36s %lld", boot.text,
             field ? strtoll(field, NULL, 10) : 0);
    return birth;
}

/* `cells` are a run's host, pid, birth and seen. */
static bool is_under_way(const SqlValue *cells) {
    struct utsname here;
    uname(&here);
    if (!cells[0].text || !cells[2].text || cells[3].integer <= 0)
        return false;
    if (strcmp(cells[0].text, here.nodename) != 0)
        return cells[3].integer > time(NULL) - HEARTBEAT_LASTS;
    return *cells[2].text && !strcmp(birth_of(sql_count(&cells[1])).text, cells[2].text);
}

bool run_begin(Session *session, int *run, Error *error) {
    struct utsname here;
    uname(&here);
    Line birth = birth_of(getpid());
    session_begin(session, ACCESS_WRITE);
    *run = database_run(
        session->database, "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?) RETURNING run",
        SQL_ROW(sql_text(here.nodename), sql_integer(getpid()), sql_text(birth.text),
                sql_integer(session_position(session)), sql_integer(time(NULL))));
    return database_commit(session->database, error);
}

static bool set_seen(Session *session, int run, time_t seen, Error *error) {
    database_begin(session->database, ACCESS_WRITE);
    database_run(session->database, "UPDATE runs SET seen = ? WHERE run = ?",
                 SQL_ROW(sql_integer(seen), sql_integer(run)));
    return database_commit(session->database, error);
}

bool run_end(Session *session, int run, Error *error) {
    return set_seen(session, run, 0, error);
}

bool run_heartbeat(Session *session, int run, Error *error) {
    return set_seen(session, run, time(NULL), error);
}

int live_runs_began(Session *session) {
    Query *query = database_query(
        session->database,
        "SELECT host, pid, birth, seen, position FROM runs WHERE seen > 0 ORDER BY run", NULL);
    for (SqlRow row; database_next(session->database, query, &row);)
        if (is_under_way(row.cells))
            return sql_count(&row.cells[4]);
    return 0;
}

void forget_runs(Session *session) {
    database_run(session->database, "DELETE FROM leases", NULL);
    database_run(session->database, "UPDATE runs SET host = '', pid = 0, birth = '', seen = 0",
                 NULL);
}

/* As leases_list(), for the trials from `first` to `last`. */
static Lease *read_leases(Session *session, int first, int last, int *count) {
    Query *query = database_query(session->database,
                                  "SELECT trial, run, held, host, pid, birth, seen"
                                  " FROM leases JOIN runs USING (run)"
                                  " WHERE trial BETWEEN ? AND ? ORDER BY trial",
                                  SQL_ROW(sql_integer(first), sql_integer(last)));
    Lease *leases = grow(NULL, 0, sizeof *leases);
    *count = 0;
    for (SqlRow row; database_next(session->database, query, &row);) {
        const SqlValue *cells = row.cells;
        Lease lease = {sql_count(&cells[0]), sql_count(&cells[1]),
                       cells[2].integer && is_under_way(cells + 3)};
        const Trial *trial = study_find(session_study(session), lease.trial);
        if (trial && (lease.live || trial->status == TRIAL_PENDING))
            APPEND(leases, *count, lease);
    }
    return leases;
}

Lease *leases_list(Session *session, int *count, Error *error) {
    session_begin(session, ACCESS_READ);
    Lease *leases = read_leases(session, 1, INT_MAX, count);
    if (database_commit(session->database, error))
        return leases;
    free(leases);
    return NULL;
}

int *running_trials(Session *session, int *count) {
    int lease_count, *trials = NULL;
    Lease *leases = read_leases(session, 1, INT_MAX, &lease_count);
    *count = 0;
    for (int i = 0; i < lease_count; i++)
        if (leases[i].live)
            APPEND(trials, *count, leases[i].trial);
    free(leases);
    return trials;
}

/* The run that is running the trial, or 0. */
static int runner_of(Session *session, int trial) {
    int count;
    Lease *leases = read_leases(session, trial, trial, &count);
    int run = count && leases[0].live ? leases[0].run : 0;
    free(leases);
    return run;
}

bool check_idle(Session *session, int trial, Error *error) {
    return !runner_of(session, trial) ||
           fail(error, "trial %d is running; wait for it, or stop the run first", trial);
}

static void put_lease(Session *session, const Lease *lease) {
    database_run(session->database, "REPLACE INTO leases VALUES (?, ?, 1)",
                 SQL_ROW(sql_integer(lease->trial), sql_integer(lease->run)));
}

void change_lease(Change *change, int trial) {
    if (change->run)
        put_lease(change->session, &(Lease){trial, change->run});
    else
        database_run(change->session->database, "DELETE FROM leases WHERE trial = ?",
                     SQL_ROW(sql_integer(trial)));
}

bool lease_take(Session *session, const Lease *lease, bool *taken, Error *error) {
    session_begin(session, ACCESS_WRITE);
    const Trial *trial = study_find(session_study(session), lease->trial);
    int runner = runner_of(session, lease->trial);
    *taken = trial && trial->status == TRIAL_PENDING && (!runner || runner == lease->run);
    if (*taken)
        put_lease(session, lease);
    return database_commit(session->database, error);
}

/* The row stays: should an undo or a thaw make the trial pending again, it is still a run's. */
void let_go(Session *session, int run, int trial) {
    database_run(session->database, "UPDATE leases SET held = 0 WHERE trial = ? AND run = ?",
                 SQL_ROW(sql_integer(trial), sql_integer(run)));
}

bool lease_release(Session *session, int run, int trial, Error *error) {
    database_begin(session->database, ACCESS_WRITE);
    let_go(session, run, trial);
    return database_commit(session->database, error);
}
