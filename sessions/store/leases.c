#include "sessions/store/leases.h"

#include "models/support/memory.h"
#include "sessions/store/transaction.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

bool run_begin(Session *session, int *run, Error *error) {
    session_begin(session, ACCESS_WRITE);
    *run = runs_add(session->database, session_position(session));
    return database_commit(session->database, error);
}

static bool set_seen(Session *session, int run, time_t seen, Error *error) {
    session_begin(session, ACCESS_WRITE);
    database_run(session->database, "UPDATE runs SET seen = ? WHERE run = ?",
                 SQL_ROW(sql_integer(seen), sql_integer(run)));
    return database_commit(session->database, error);
}

bool run_end(Session *session, int run, Error *error) {
    return set_seen(session, run, 0, error);
}

bool runs_abandon(Session *session, Error *error) {
    session_begin(session, ACCESS_WRITE);
    runs_end_own(session->database);
    return database_commit(session->database, error);
}

bool run_heartbeat(Session *session, int run, Error *error) {
    return set_seen(session, run, time(NULL), error);
}

/* As leases_list(), for the trials from `first` to `last`. */
static Lease *read_leases(Session *session, int first, int last, int *count) {
    SqlQuery *query = database_query(session->database,
                                     "SELECT trial, run, held, host, pid, birth, seen"
                                     " FROM leases JOIN runs USING (run)"
                                     " WHERE trial BETWEEN ? AND ? ORDER BY trial",
                                     SQL_ROW(sql_integer(first), sql_integer(last)));
    Lease *leases = allocate(1, sizeof *leases);
    *count = 0;
    for (SqlRow row; database_next(session->database, query, &row);) {
        const SqlValue *cells = row.cells;
        Lease lease = {.trial = sql_count(&cells[0]),
                       .run = sql_count(&cells[1]),
                       .live = cells[2].integer && run_is_under_way(cells + 3),
                       .heartbeat = run_is_remote(cells + 3) ? cells[6].integer : 0};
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

bool trial_suits(const Space *space, const Trial *trial, const double *fixed) {
    for (int i = 0; fixed && i < space->count; i++)
        if (space->params[i].context && fabs(trial->point[i] - fixed[i]) > 0)
            return false;
    return true;
}

int *leases_waiting(const Study *study, const Lease *leases, int lease_count, const double *fixed,
                    int *count) {
    int *trials = NULL;
    *count = 0;
    for (int queued = 1; queued >= 0; queued--)
        for (int i = 0, next = 0; i < study->count; i++) {
            const Trial *trial = &study->trials[i];
            bool leased = next < lease_count && leases[next].trial == trial->id;
            if (trial->queued == queued && (leased ? !leases[next].live : queued) &&
                trial_suits(&study->setup.space, trial, fixed))
                APPEND(trials, *count, trial->id);
            next += leased;
        }
    return trials;
}

int trial_granted_epochs(const Trial *trial) {
    return trial->queued || trial->epochs_run || !trial->reason ? trial->to_epoch : 0;
}

int *leases_running(Session *session, int *count) {
    int lease_count, *trials = NULL;
    Lease *leases = read_leases(session, 1, INT_MAX, &lease_count);
    *count = 0;
    for (int i = 0; i < lease_count; i++)
        if (leases[i].live)
            APPEND(trials, *count, leases[i].trial);
    free(leases);
    return trials;
}

bool leases_refresh(Session *session, bool *changed, int **trials, int *count, Error *error) {
    int before = session_position(session);
    session_begin(session, ACCESS_GLANCE);
    *changed = session_position(session) != before;
    *trials = leases_running(session, count);
    if (database_commit(session->database, error))
        return true;
    *count = -1;
    return database_busy(session->database) && session->attached;
}

/* The run that is running the trial, or 0. */
static int runner_of(Session *session, int trial) {
    int count;
    Lease *leases = read_leases(session, trial, trial, &count);
    int run = count && leases[0].live ? leases[0].run : 0;
    free(leases);
    return run;
}

bool lease_check_idle(Session *session, int trial, Error *error) {
    return !runner_of(session, trial) ||
           fail(error, "trial %d is running; wait for it, or stop the run first", trial);
}

void lease_give(Session *session, int run, int trial) {
    if (run)
        database_run(session->database, "REPLACE INTO leases VALUES (?, ?, 1)",
                     SQL_ROW(sql_integer(trial), sql_integer(run)));
    else
        database_run(session->database, "DELETE FROM leases WHERE trial = ?",
                     SQL_ROW(sql_integer(trial)));
}

int leases_runs_began(Session *session) {
    return runs_began(session->database);
}

bool lease_take(Session *session, const Lease *lease, bool *taken, Error *error) {
    session_begin(session, ACCESS_WRITE);
    const Trial *trial = study_find(session_study(session), lease->trial);
    int runner = runner_of(session, lease->trial);
    *taken = trial && trial->status == TRIAL_PENDING && (!runner || runner == lease->run);
    if (*taken)
        lease_give(session, lease->run, lease->trial);
    return database_commit(session->database, error);
}

/* The row stays: should an undo or a thaw make the trial pending again, it is still a run's. */
void lease_let_go(Session *session, int run, int trial) {
    database_run(session->database, "UPDATE leases SET held = 0 WHERE trial = ? AND run = ?",
                 SQL_ROW(sql_integer(trial), sql_integer(run)));
}

bool lease_release(Session *session, int run, int trial, Error *error) {
    session_begin(session, ACCESS_WRITE);
    lease_let_go(session, run, trial);
    return database_commit(session->database, error);
}

bool leases_leave(Session *session, const int *trials, int count, Error *error) {
    session_begin(session, ACCESS_WRITE);
    int run = runs_add(session->database, session_position(session));
    for (int i = 0; i < count; i++)
        lease_give(session, run, trials[i]);
    database_run(session->database, "UPDATE runs SET seen = 0 WHERE run = ?",
                 SQL_ROW(sql_integer(run)));
    return database_commit(session->database, error);
}
