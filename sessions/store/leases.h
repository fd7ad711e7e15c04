/* What a run keeps in a study: who is running which trial, and what the trials report.
 *
 * Runs and leases are not history: undo leaves them alone, a fork has none, and they do not move
 * session_position(). No command is ever stored. */
#pragma once

#include "sessions/store/session.h"

/* Registers this process as a run, whose id is never 0 and never reused. */
bool run_begin(Session *session, int *run, Error *error);
/* The run is over. Its leases stay, no longer live, for the next run to take. */
bool run_end(Session *session, int run, Error *error);
/* Other hosts cannot see the process, so they count a run as live for ten minutes after its last
 * heartbeat. Call about once a minute. */
bool run_heartbeat(Session *session, int run, Error *error);

typedef struct {
    int trial, run;
    bool live; /* its run is under way and holds it: the trial is running */
} Lease;

/* The live leases, and those of other PENDING trials, which are a run's to take up again. A pending
 * trial with no lease is someone's experiment by hand. By ascending trial; the caller frees them.
 * NULL only on failure. Refreshes the session. */
Lease *leases_list(Session *session, int *count, Error *error);
/* Takes a pending trial. `*taken` is false if the trial is not
 * pending or is live in another run. */
bool lease_take(Session *session, const Lease *lease, bool *taken, Error *error);
/* The trial is no longer running, though it may still be pending. */
bool lease_release(Session *session, int run, int trial, Error *error);

typedef enum {
    REPORT_GOING,     /* more may come: the trial stays as it is */
    REPORT_ENDED,     /* the command exited well: DONE, or FROZEN short of the last epoch */
    REPORT_FINISHED,  /* it stopped early by itself: DONE, though short of the last epoch */
    REPORT_FAILED,    /* FAILED, keeping its curve */
    REPORT_CANCELLED, /* DROPPED, keeping its curve */
} ReportEnd;

typedef struct {
    int trial;
    /* Not freeze-thaw: [outcome_count], or NULL. They make it DONE if all are finite and it ended
     * well. Otherwise the finite ones go into its note. */
    const double *values;
    /* Freeze-thaw: ascending. NAN is an epoch without validation. An epoch that has a value keeps
     * it, and running it again counts in epochs_spent. Epochs past a whole run's are ignored. */
    const CurvePoint *epochs;
    int epoch_count;
    int after;       /* the epoch at which the process stood before these; 0 from scratch */
    bool diverged;   /* at the last of `epochs`, whose value is ignored, as are later reports */
    ReportEnd end;   /* anything but REPORT_GOING also releases the lease */
    const char *why; /* for the history; or NULL */
    double seconds;  /* that this start of the command took; 0 if unknown or still going */
} Report;

/* One action. A trial that a user froze or dropped meanwhile keeps that status and gains the
 * epochs; one that has gone, or was told by hand, is left alone. Neither is an error. */
bool action_report(Session *session, int run, const Report *report, Error *error);
