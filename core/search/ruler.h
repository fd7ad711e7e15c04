/* How one objective counts in the hypervolume: in the user's units, from a reference point.
 *
 * No one reference point serves. One near the front fills its gaps, but never looks past its ends,
 * so a front that starts small stays small. A far one finds the ends, and then spends most trials
 * on moving them by a hair. So the search takes them in turn. */
#pragma once

#include "core/search/frontier.h"
#include "core/surrogate/surrogate.h"

/* One objective's merits so far. */
typedef struct {
    double best, nadir; /* on the front */
    double worst;       /* of all results */
    int ties;           /* how many settings have given exactly the best value */
} Extent;

/* `model` is NULL where merits are in proportion to the user's units already. */
Ruler ruler_of(const Surrogate *model, Extent extent, bool far);
