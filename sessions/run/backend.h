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
    double submitted, vanished; /* when it was known to be queued, and first seen to be gone */
    bool cancelled;
} Task;

typedef struct Backend Backend;

/* No function waits. */
struct Backend {
    bool (*start)(Backend *backend, Task *task, const ProcessPlan *plan, Error *error);
    /* Call about every `tick` seconds, and when the process's socket is readable, until true. */
    bool (*ended)(Backend *backend, Task *task, Ending *ending);
    double tick;
    void *state;
};

Backend local_backend(void);

/* Borrows `options`, which are for sbatch and end in NULL; or NULL. */
Backend slurm_backend(char *const *options);
/* Leaves the jobs in the queue. */
void slurm_backend_free(Backend *backend);
/* Whether Slurm's commands are there, and the options leave cairn able to follow its jobs. */
bool slurm_check(char *const *options, Error *error);
