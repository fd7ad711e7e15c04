/* What a run keeps in a study: who is running which trial.
 *
 * Runs and leases are not history: undo leaves them alone, a fork has none, and they do not move
 * session_position(). No command is ever stored. */
#pragma once

#include "sessions/store/liveness.h"
#include "sessions/store/session.h"

/* Registers this process as a run, whose id is never 0 and never reused. */
bool run_begin(Session *session, int *run, Error *error);
/* The run is over. Its leases stay, no longer live, for the next run to take. */
bool run_end(Session *session, int run, Error *error);
/* Ends all of this process's runs so, when it is about to die and cannot wait for them. */
bool runs_abandon(Session *session, Error *error);
/* Other hosts cannot see the process, so they count a run as live for HEARTBEAT_LASTS after this.
 * Call every HEARTBEAT_SECONDS. */
bool run_heartbeat(Session *session, int run, Error *error);

typedef struct {
    int trial, run;
    bool live;         /* its run is under way and holds it: the trial is running */
    int64_t heartbeat; /* that run's latest, if it is on another host; else 0 */
} Lease;

/* The live leases, and those of other PENDING trials, which are a run's to take up again. A pending
 * trial with no lease is someone's experiment by hand. By ascending trial; the caller frees them.
 * NULL only on failure. Refreshes the session. */
Lease *leases_list(Session *session, int *count, Error *error);
/* As session_refresh(), and gives the trials that are running, which the caller frees. `*count` is
 * -1 if they could not be read. */
bool leases_refresh(Session *session, bool *changed, int **trials, int *count, Error *error);
/* Whether the trial is of the context that `fixed` gives, which is as in a Request. */
bool trial_suits(const Space *space, const Trial *trial, const double *fixed);
/* The trials that a run takes before it asks, given leases_list(): the queued ones, and then those
 * that other runs left. A context is a fact about the run, so those of another have to wait. The
 * caller frees them. */
int *leases_waiting(const Study *study, const Lease *leases, int lease_count, const double *fixed,
                    int *count);
/* The epochs of such a trial that a user asked for, and before which no forecast stops it; 0 if it
 * was only suggested, and interrupted before its first. */
int trial_granted_epochs(const Trial *trial);
/* Takes a pending trial. `*taken` is false if it is not pending, or is live in another run. */
bool lease_take(Session *session, const Lease *lease, bool *taken, Error *error);
/* The trial is no longer running, though it may still be pending. */
bool lease_release(Session *session, int run, int trial, Error *error);
/* Makes the trials a run's, as if one had let go of them. */
bool leases_leave(Session *session, const int *trials, int count, Error *error);

/* The rest are for use within a change; see change.h. */

/* Fails, naming the trial, if it is running. */
bool lease_check_idle(Session *session, int trial, Error *error);
/* The trials that are running. The caller frees them. */
int *leases_running(Session *session, int *count);
/* The position at which the oldest run that is under way began, or 0 if there is none. */
int leases_runs_began(Session *session);
/* Gives the trial to a run; or, with 0, makes it no run's. */
void lease_give(Session *session, int run, int trial);
/* As lease_release(). */
void lease_let_go(Session *session, int run, int trial);
