/* What a rule has to go by when its turn comes. */
#pragma once

#include "core/domain/results.h"
#include "core/domain/tried.h"
#include "core/search/search.h"

/* All of it is borrowed. `tried` and `pending` include the batch so far. */
typedef struct {
    const Snapshot *snapshot;
    Acquisition acquisition; /* as it was asked for */
    const Tried *tried;
    const PointSet *pending;
    const EpochCosts *costs; /* as in a Scoring */
    Search *search;
    Random *random;
} Turn;

/* The best result by the first outcome. NULL if there is none, or it is at that outcome's limit. */
static inline const Trial *best_to_beat(const Turn *turn) {
    const Trial *best = snapshot_best_trial(turn->snapshot, 0);
    const Outcome *outcome = &snapshot_study(turn->snapshot)->setup.outcomes[0];
    return best && outcome_merit(outcome, best->values[0]) <
                       outcome_merit(outcome, outcome_utmost(outcome))
               ? best
               : NULL;
}
