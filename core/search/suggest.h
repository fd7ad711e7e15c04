/* What a fitted snapshot advises: the next trials, and the best prediction. Each is a pure function
 * of the study, its seed and the request. */
#pragma once

#include "core/study/proposal.h"
#include "core/surrogate/snapshot.h"

/* Distinct points that are not pending, fewer than asked if fewer remain. Fails with
 * STATUS_EXHAUSTED if none does, and with STATUS_FAILED if cancelled. */
bool snapshot_suggest(const Snapshot *snapshot, const Request *request, Proposals *proposals,
                      Error *error);
/* The same by random draws, which need no snapshot. */
bool random_suggest(const Study *study, const Request *request, Proposals *proposals, Error *error);

/* The point that can be run with the best prediction. False if there is no model or no point. */
bool snapshot_best(const Snapshot *snapshot, int outcome, double *point, Posterior *posterior);
