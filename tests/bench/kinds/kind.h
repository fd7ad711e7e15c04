/* A kind of problem: tasks that cairn and its peers run alike, and one way to score a run.
 *
 * SET=development runs the tasks on which defaults are chosen, in place of the reported ones.
 * TASKS=TEXT picks those whose name or group holds TEXT. RULE=NAME is cairn's acquisition.
 * PEER=NAME runs that peer in place of cairn, and records its scores (see peer.h). */
#pragma once

#include "core/study/problems.h"

typedef struct Task Task;

/* A finished run. `answer` is the point that the optimiser recommends, given under noise alone. */
typedef struct {
    const Task *task;
    int seed;
    const Study *study;
    const double *answer;
} Attempt;

struct Task {
    char name[48];
    const char *group; /* tasks are averaged by group; may be NULL */
    Setup setup;       /* owned. A bound is always NAME<=0 */
    int evaluations;
    int batch;    /* 0 is one at a time */
    double noise; /* added to the first outcome, and not told to the optimiser */
    const void *data;
    /* The true value of each outcome. Any thread may call it. */
    void (*evaluate)(const Task *task, int seed, const double *point, double *values);
    double (*score)(const Attempt *attempt); /* lower is better */
};

typedef struct {
    const char *name, *measure;
    int seeds;
    bool logarithmic; /* scores are log10, so a difference is a ratio */
} Kind;

bool kind_in_development(void);

/* Runs the tasks, prints cairn's scores beside the peers', and frees the tasks' setups. */
void kind_run(Kind kind, Task *tasks, int count);

/* Gives the task parameters x1, x2... in these bounds, objectives f1... to minimise, and outcomes
 * g1... to keep at or below 0. */
void task_set_box(Task *task, int dimensions, const double (*bounds)[2], int objectives,
                  int constraints);
/* Makes it a single test function, scored by the log10 of the regret, at least -4. */
void task_set_problem(Task *task, const Problem *problem);

/* Finishes the trial with the task's values and its noise. */
void task_measure(const Task *task, int seed, Trial *trial);
