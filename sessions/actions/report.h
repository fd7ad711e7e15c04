/* What a run records about the trials that it runs. */
#pragma once

#include "sessions/store/leases.h"

typedef enum {
    REPORT_GOING,     /* more may come: the trial stays as it is */
    REPORT_ENDED,     /* the command exited well: DONE, or FROZEN short of the last epoch */
    REPORT_FINISHED,  /* it stopped early by itself: DONE, though short of the last epoch */
    REPORT_FAILED,    /* FAILED, keeping its curve */
    REPORT_CANCELLED, /* DROPPED, keeping its curve */
} ReportEnd;

/* Each outcome's value at one epoch; NAN where it has none. */
typedef struct {
    int epoch;
    double values[MAX_OUTCOMES];
} EpochValues;

typedef struct {
    int trial;
    /* Not freeze-thaw: [outcome_count], or NULL. NAN is awaited, and infinite is a measurement that
     * failed. They make it DONE if it ended well, one is finite, and none failed that is more than
     * tracked. Otherwise the finite ones go into its note. */
    const double *values;
    /* Freeze-thaw: ascending. An epoch that has a value keeps it, and running it again counts in
     * epochs_spent. Epochs past a whole run's are ignored. */
    const EpochValues *epochs;
    int epoch_count;
    int after;        /* the epoch at which the process stood before these; 0 from scratch */
    bool revises;     /* these values replace any that their epochs have */
    int to_epoch;     /* a later stop, for a command that does not keep to its own; or 0 */
    bool diverged;    /* at the last of `epochs`, whose values are ignored, as are later reports */
    ReportEnd end;    /* anything but REPORT_GOING also releases the lease */
    const char *why;  /* for the history; or NULL */
    const char *note; /* for the trial's note; or NULL */
    const Setup *setup; /* whose outcomes the values follow; NULL for the study's as they are now */
    double seconds;     /* that the command has run since its last report; 0 if unknown */
} Report;

/* One action. A trial that a user froze or dropped meanwhile keeps that status and gains the
 * epochs; one that has gone, or was told by hand, is left alone. Neither is an error. */
bool action_report(Session *session, int run, const Report *report, Error *error);

/* Moves the trials' curves back by one epoch: their first was a validation before training. */
bool action_renumber(Session *session, int run, const int *trials, int count, Error *error);

/* For a pending trial whose curve has no checkpoint to go on from: freezes it, and gives the run a
 * new trial `*id` with the same settings and the same stop. */
bool action_restart(Session *session, int run, int trial, int *id, Error *error);
