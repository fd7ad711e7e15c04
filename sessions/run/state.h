/* The inside of a Run, shared by run.c, assign.c, which hands out work, and record.c, which takes
 * it in. */
#pragma once

#include "sessions/run/job.h"
#include "sessions/run/options.h"
#include "sessions/run/prune.h"

/* WARNED_OMITTED is the first of a bit for each outcome. */
typedef enum { WARNED_RESTART = 1, WARNED_WHOLE = 2, WARNED_OMITTED = 4 } Warned;

typedef struct Run {
    Session *session;
    RunOptions options;
    int id;
    Launcher launcher;
    Pace pace;
    Pruner pruner;
    Job *jobs[MAX_WORKERS];
    int job_count;
    int events; /* an epoll descriptor over the jobs' processes */

    int spent, finished, failed;
    int promised_elsewhere; /* evaluations or epochs that other runs have under way */
    int streak;             /* failures in a row */
    bool proven;            /* the command has given a value */
    bool mute;              /* before that, it has ended well without one, and would do so again */
    unsigned warned;
    unsigned printed; /* a bit for each outcome that the command has printed */
    bool overran;     /* the command has gone on well past its stop */
    double began, heartbeat;

    /* The latest heartbeat, when this run began, of those that hold trials from other hosts; or 0
     * once they have all beaten again or lapsed. */
    int64_t silent_rival;
    int permits;      /* trials that may still start while paused */
    int exhausted_at; /* the position at which there was nothing to ask, or 0 */
    Error exhaustion; /* and why */
    bool paused, stopping;
    bool eager;    /* the next step has work to do at once */
    Error failure; /* why nothing more starts, unless its status is STATUS_OK */

    /* The latest failure of the command. */
    int failed_trial;
    long failed_offset;
    char failed_why[400];
} Run;

void run_notify(const Run *run, RunEventKind kind, int trial, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
/* The shortest stint; 0 in a study without epochs. */
int run_least_epochs(const Run *run);

/* Whether the command has failed too often to go on or, once the run is `over`, never worked. */
bool run_hopeless(const Run *run, bool over, Error *error);

/* Each of these fails if the run should give up. */

/* Starts what there is room and budget for. */
bool assign_work(Run *run, Error *error);
/* Follows what earlier runs left going for trials that are no longer pending, and says which
 * pending trials this run leaves alone. */
bool assign_leftovers(Run *run, Error *error);
/* Records a running job's new epochs, and has it stopped if it should not go on. */
bool record_progress(Run *run, Job *job, Error *error);
/* Records how a job ended, and lets go of its trial. */
bool record_ending(Run *run, Job *job, Error *error);
/* Evaluates a pending trial of a study whose objective is built in. */
bool record_measurement(Run *run, int trial, Error *error);
