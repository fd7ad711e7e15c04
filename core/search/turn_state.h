/* What a rule has to go by when its turn comes. */
#pragma once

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
