/* The optimiser's step for both kinds of study: a pure function of the study and the request. */
#pragma once

#include "core/study/proposal.h"
#include "core/surrogate/snapshot.h"

/* Distinct points that are not pending, fewer than asked if fewer remain. Fails with
 * STATUS_EXHAUSTED if none does, and with STATUS_FAILED if cancelled. */
bool suggest(const Study *study, const Request *request, Proposals *proposals, Error *error);

/* The point that can be run with the best prediction. False if there is no model or no point. */
bool snapshot_best(const Snapshot *snapshot, int outcome, double *point, Posterior *posterior);

/* What suggest() gives for the snapshot's study, without fitting again. A marker for an
 * acquisition's choice must come from here, so that it is the very point that `ask` gives. */
bool snapshot_suggest(const Snapshot *snapshot, const Request *request, Proposals *proposals,
                      Error *error);
