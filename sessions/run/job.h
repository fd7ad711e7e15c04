/* One trial that a worker is running: starts its command, or picks up an earlier run's, and follows
 * its log. It touches the trial's files but never the study. */
#pragma once

#include "sessions/run/backend.h"
#include "sessions/run/collector.h"
#include "sessions/run/pace.h"

/* What the jobs of one run share. */
typedef struct {
    char *runs;           /* see folder.h */
    char *const *command; /* the template */
    Patterns *patterns;   /* or NULL */
    char *const *gpus;    /* as in RunOptions */
    double timeout;
    bool on_slurm; /* where new attempts go */
    Backend local, slurm;
    int first_epoch;      /* as the command last showed it to be; see TrialState */
    bool validates_first; /* likewise */
} Launcher;

typedef enum {
    JOB_WAITING, /* for the last process of an earlier attempt to go */
    JOB_RUNNING,
    JOB_DRAINING, /* the command has ended, and the log is not yet read to its end */
    JOB_ENDED,
} JobPhase;

typedef struct {
    JobPhase phase;
    int worker;
    bool fresh;     /* just suggested, so whatever is in its folder is not its own */
    bool restarts;  /* it is expected to ignore its checkpoint */
    bool whole;     /* see whole_runs.h */
    bool orphan;    /* a user ended its trial between runs: only stop it and read its log */
    bool inherited; /* an earlier run started it */
    bool outdated;  /* inherited, but the trial has changed since, so its output is ignored */
    int allowance;  /* the epochs, or the one evaluation, that the budget has set aside for it */
    int longest;    /* the most epochs that fit the time limit, or 0 */
    int charged;    /* those that have been taken from the budget */
    int stop_epoch; /* the trial's to_epoch when it started, or where the time limit cut it */
    int granted_epochs;    /* a user asked for these, so no forecast stops it before */
    char stop_reason[200]; /* why the run stopped it, as a sentence; or "" */
    Task task;
    TrialState state;
    Collector collector;
    Ending ending;
    int log; /* open for reading, or -1 */
    long offset;
    bool behind; /* the log has more to read */
    double began, ended;
    double first_output; /* when its log was first seen to grow */
    struct {
        double time;
        int epoch;
    } first, last; /* of the reports as they were seen, to time an epoch */
} Job;

/* Whether the trial's folder holds a training of its very settings and epochs. A curve that was
 * imported, told, forked, edited, pruned or partly undone has none to go on from. */
bool job_can_resume(const Launcher *launcher, const Space *space, const Trial *trial);

Job *job_new(const Launcher *launcher, int trial, int worker, int allowance, bool fresh);
/* Waits for a local command to stop. A Slurm job stays in the queue. */
void job_free(Job *job);

void job_stop(Job *job, const char *reason);

/* Moves on as far as it can without waiting, and feeds the collector. A job that is stopped or
 * fails while JOB_WAITING stays so, and has nothing to report. */
bool job_advance(Job *job, Launcher *launcher, const Study *study, Error *error);
/* Call once the last report is in the study. */
bool job_close(Job *job, Launcher *launcher, Error *error);
StintTiming job_timing(const Job *job, const Launcher *launcher);
/* How long its command has run, without any wait in a queue; 0 if that is not known. */
double job_seconds(const Job *job);
/* Between its reports so far; 0 until two have been seen apart. */
double job_epoch_seconds(const Job *job);
