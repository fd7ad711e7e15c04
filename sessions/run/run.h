/* The run loop: asks for trials, runs a command for each, and records what it reports.
 *
 * It prints nothing and waits for nothing, so the caller keeps the event loop:
 *
 *     while (run_step(run))
 *         poll(run_descriptor(run), run_timeout(run));
 *     ok = run_finish(run, &error);
 *
 * A step takes as long as one suggestion at most. Call everything from the session's thread. */
#pragma once

#include "sessions/run/options.h"
#include "sessions/store/session.h"

typedef struct Run Run;

/* Checks the command against the study, and starts nothing yet. Borrows the session, which the
 * caller may go on using between steps. */
Run *run_start(Session *session, const RunOptions *options, Error *error);
/* Does what can be done now. False once the run is over. */
bool run_step(Run *run);
/* Step again when this is readable, or after that many milliseconds. */
int run_descriptor(const Run *run);
int run_timeout(const Run *run);

/* While paused, no trial starts; those under way go on. */
void run_pause(Run *run, bool paused);
/* Pauses, but lets one more trial or stint start for each call. */
void run_once(Run *run);
/* Takes on a pending trial that a user made, ahead of any new suggestion. */
void run_adopt(Run *run, int trial);
/* Stops the commands and cancels the jobs. Go on stepping, so that what they reported is recorded.
 * Their trials stay pending, for the next run. */
void run_stop(Run *run);

/* Frees the run, and fails if it gave up, or with STATUS_EXHAUSTED if there was nothing to run.
 * Before the run is over, this waits for local commands to stop and leaves Slurm's jobs queued; the
 * next run records what they reported. */
bool run_finish(Run *run, Error *error);

typedef struct {
    int trial, worker;
    int epoch, to_epoch; /* freeze-thaw only */
    long job;            /* Slurm's, or 0 */
    double seconds;
} RunningTrial;

typedef struct {
    int spent, budget;    /* which may be NO_BUDGET */
    int total;            /* that the study holds, if the run has a limit on that; else 0 */
    int finished, failed; /* trials or stints */
    int least_epochs;
    double seconds, time; /* that have passed, and that it may take or 0 */
    bool paused, stopping, exhausted;
    bool whole_runs;    /* the command cannot be frozen and thawed */
    int failed_trial;   /* whose output shows why the run gave up, or 0 */
    long failed_offset; /* where that attempt starts in its log */
    bool mute;          /* it printed no result that could be read */
    RunningTrial running[MAX_WORKERS];
    int running_count;
} RunProgress;

void run_progress(const Run *run, RunProgress *progress);
/* From 0 to 1, by whichever of its limits is nearest. */
double run_share_done(const RunProgress *progress);
