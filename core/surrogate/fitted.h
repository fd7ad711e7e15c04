/* What a Snapshot holds. For the parts of core that work in the network's own terms. */
#pragma once

#include "core/surrogate/encoding.h"
#include "core/surrogate/snapshot.h"
#include "core/surrogate/surrogate.h"

struct Snapshot {
    const Study *study;
    Encoding *encoding;
    Series results[MAX_OUTCOMES]; /* without failures and penalties */
    Extremes extremes[MAX_OUTCOMES];
    Surrogate *models[MAX_OUTCOMES]; /* NULL where the results do not vary */
    double leaders[MAX_OUTCOMES];    /* the best expected merit at a result; see model_merit() */
    Series attempts;                 /* every finished trial: 1 if it worked, 0 if it failed */
    Surrogate *success;              /* of those; NULL unless there are both kinds */
    /* Failures cluster, or one has just happened. An old, lone one must not wall off its place. */
    bool wary;
};

/* Calls `task` on the worker threads for each chunk of points, with x its encoded rows. */
typedef void ChunkTask(void *context, int first, int rows, const double *x);
void for_each_chunk(const Encoding *encoding, const double *points, int count, ChunkTask *task,
                    void *context);

/* The chance that each trial at the encoded points works at all. */
void snapshot_success(const Snapshot *snapshot, const double *x, int rows, double *chances);

/* A model's belief in one value, as the network sees values: bars, or else a normal distribution.
 */
typedef struct {
    const Bars *bars;
    double mean, spread;
} Guess;

/* Merit is the value as the network sees it, or for a target minus the distance from it. */
double model_merit(const Surrogate *model, const Outcome *outcome, double seen);
/* E[max(merit - threshold, 0)]. */
double merit_excess(const Surrogate *model, const Outcome *outcome, Guess guess, double threshold);
/* The chance that the value keeps within the outcome's bounds. */
double chance_within(const Surrogate *model, const Outcome *outcome, Guess guess);

/* Bars in the user's units: a Reading without its scores, and a Detail's measurement. */
Posterior read_value(const Snapshot *snapshot, int outcome, const Bars *f);
void describe_measurement(const Warp *warp, const Bars *bars, Detail *detail);
