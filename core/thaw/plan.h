/* One decision's working: the options, frozen and new, as the study's rule ranks them. */
#pragma once

#include "core/thaw/rule.h"

typedef struct {
    const Rule *rule;
    Aim aim;
    ThawModel *model; /* NULL if no run has reported, or nothing needed it */
    Choice *options;  /* best first; the first `batch` also keep clear of one another */
    int count, batch;
    /* What the options point into. */
    double *points;
    CurveToken *tokens;
} Plan;

/* Borrows the study. With `modelled`, fits the model even if the rule has no use for it. NULL on a
 * malformed constraint, or if cancelled. */
Plan *plan_new(const Study *study, const Request *request, bool modelled, Error *error);
void plan_free(Plan *plan);

/* The epoch at which the option's thaw would stop. */
int plan_stop(const Plan *plan, const Choice *option);

/* The batch, with its reasons, cut to the budget. Fails with STATUS_EXHAUSTED if it is empty. */
bool plan_propose(const Plan *plan, Proposals *proposals, Error *error);
