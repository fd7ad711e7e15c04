/* What a run is to do, and how it tells its caller what happens. */
#pragma once

#include <stdbool.h>

enum { MAX_WORKERS = 256, NO_BUDGET = -1 };

typedef enum {
    RUN_RESULT,  /* a trial, or a stint of one, is over and recorded */
    RUN_WARNING, /* about the command, the folder or what is left undone; each is given once */
} RunEventKind;

typedef struct {
    RunEventKind kind;
    int trial;        /* or 0 */
    const char *text; /* lasts for the call; may quote the command's output */
} RunEvent;

/* The texts and `fixed` are borrowed until run_finish(). */
typedef struct {
    char *const *command; /* see template.h; NULL to evaluate the study's built-in objective */
    int budget;           /* evaluations or epochs; or NO_BUDGET */
    int total;            /* the same, for the study to hold in all; or 0 */
    double time;          /* seconds for the whole run, or 0 */
    char *const *match;   /* patterns, ending in NULL; or NULL. See pattern.h. */
    char *const *gpus;    /* the devices that workers take in turn, ending in NULL; or NULL */
    int workers;          /* at least 1 */
    double timeout;       /* seconds for each start of the command, or 0 */
    int least_epochs;     /* of a stint; 0 to measure what a restart costs */
    bool prune;           /* see prune.h */
    int keep;
    const double *fixed; /* as in a Request: the context, and any settings that are held */
    bool slurm;
    char *const *sbatch;                                  /* options, ending in NULL; or NULL */
    void (*notify)(void *context, const RunEvent *event); /* or NULL. Must not call the run. */
    void *context;
} RunOptions;
