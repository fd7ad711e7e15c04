/* What the α-PFN suggests and recommends, in a study without epochs. */
#pragma once

#include "core/study/proposal.h"
#include "core/surrogate/snapshot.h"

/* The point that can be run with the best prediction. False if there is no model or no point. */
bool snapshot_best(const Snapshot *snapshot, int outcome, double *point, Posterior *posterior);

/* model_suggest() for the snapshot's study, given a request that suits it. A marker for an
 * acquisition's choice must come from here, so that it is the very point that `ask` gives. */
bool snapshot_suggest(const Snapshot *snapshot, const Request *request, Proposals *proposals,
                      Error *error);
