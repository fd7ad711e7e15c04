/* Where a trial's command runs: on this machine, or as a Slurm job. Either way it appends to the
 * trial's log and leaves its Ending in a file, so that a later run can pick it up. */
#pragma once

#include "sessions/run/process.h"

/* One attempt, as a back end sees it. Zeroed but for `runs` and `trial`, it stands for one that an
 * earlier run started. */
typedef struct {
    const char *runs; /* borrowed; see folder.h */
    int trial;
    Process process;   /* the command; or sbatch, and later scancel */
    bool stopping;     /* the owner sets this to have it stopped */
    char problem[256]; /* for ENDING_UNSTARTED: what stood in the way, if errno does not say */
    /* Slurm only. */
    long job;
    char cluster[64]; /* "" for the local one */
    bool refused;     /* this run's sbatch gave no number */
    bool recorded;    /* it has left its Ending */
    double submitted; /* when sbatch was seen to have ended */
    double vanished;  /* when the job was first seen to be gone */
    int answer;       /* scancel's output, while it runs */
    int cancel_failures;
    bool cancelled;    /* scancel has succeeded */
    double cancel_due; /* when to run it again */
} Task;

typedef struct Backend Backend;

/* No function waits. */
struct Backend {
    bool (*start)(Backend *backend, Task *task, const ProcessPlan *plan, Error *error);
    /* Call about every `tick` seconds, and when the process's socket is readable, until true. */
    bool (*ended)(Backend *backend, Task *task, Ending *ending);
    double tick;
    void *state;
    char warning[400]; /* for the owner to pass on, and empty */
};

Backend local_backend(void);

/* Borrows `options`, which are for sbatch and end in NULL; or NULL. Unless it `submits`, it only
 * follows earlier runs' jobs, perhaps on a machine without Slurm. */
Backend slurm_backend(char *const *options, bool submits);
/* Leaves the jobs in the queue. */
void slurm_backend_free(Backend *backend);
