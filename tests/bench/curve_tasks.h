/* The public learning curves in $DATA/curves, and how a search of them is scored. */
#pragma once

#include "core/simulation/replay.h"
#include "models/dabo/curves.h"

enum { CURVE_FAMILIES = 2 };
extern const char *const FAMILY_NAMES[CURVE_FAMILIES];

typedef struct {
    char *name;
    int family;
    Setup setup;
    double *losses; /* [candidate_count][GRID_POINTS] */
    CurveTable *table;
    double untrained;   /* the median loss before training, which scores 0 */
    double best, worst; /* of all scores */
} CurveTask;

/* NULL, having said why, if there are none. */
CurveTask *curve_tasks_load(int *count);
void curve_tasks_free(CurveTask *tasks, int count);

/* 1 for no loss, down to 0 for an untrained network's or none. The optimiser never sees this. */
double curve_task_score(const CurveTask *task, double loss);
/* The score that a configuration has after an epoch. */
double curve_task_truth(const CurveTask *task, const double *point, int epoch);

/* The two halves of curve_task_search(), between which a study may be given sources. */
Study *curve_task_study(const CurveTask *task, Acquisition acquisition, int seed);
void curve_task_train(const CurveTask *task, Study *study, int epochs, bool budget_given,
                      double *regret);
/* A study after `epochs` epochs of search from raw losses. Fills regret[epochs], unless it is NULL,
 * with the normalised regret after each. */
Study *curve_task_search(const CurveTask *task, Acquisition acquisition, int seed, int epochs,
                         bool budget_given, double *regret);
