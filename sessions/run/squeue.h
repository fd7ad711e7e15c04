/* What one cluster's queue says of the user's jobs. One squeue serves them all, and runs seldom, to
 * spare the shared controller. */
#pragma once

#include "sessions/run/process.h"

/* For ProcessPlan.hidden: filters that users set for their own squeue and scancel would hide jobs.
 */
extern char *const QUEUE_HIDDEN[];

/* A zeroed Queue is the local cluster's, and knows nothing yet. Times are seconds_now()'s. */
typedef struct {
    char cluster[64];
    Process squeue;
    int answer;        /* squeue's output while it runs */
    double asked;      /* when the latest squeue began */
    double changed;    /* the owner sets this when a job is submitted, is cancelled or fails */
    char *listing;     /* from the last squeue that worked, or NULL */
    double listed;     /* when that one began */
    int failures;      /* in a row */
    bool absent;       /* there is no squeue on this machine */
    char problem[256]; /* of the latest failure */
} Queue;

/* Takes in an answer, and asks again if that is due: soon after a change, and then ever less often.
 * Never waits. */
void queue_follow(Queue *queue, bool urgent);
void queue_close(Queue *queue);

/* These need a listing. */

/* False if Slurm has forgotten the job, as it does a few minutes after its end. */
bool queue_lists(const Queue *queue, long job);
/* Whether the job is over, and how. ENDING_EXITED leaves the details to its own record. */
bool queue_ending(const Queue *queue, long job, Ending *ending);
/* The job that was submitted with a script of that name, or 0. */
long queue_find_script(const Queue *queue, const char *name);

/* Why one of Slurm's commands failed, from its output and its ending. */
void slurm_problem(int output, Ending ending, char *problem, size_t size);
