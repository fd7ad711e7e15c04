/* A model of the leader's surroundings alone.
 *
 * A model of the whole space resolves values to about a thousandth of their spread, and its length
 * scales are those of the large features. Fitted to the nearest results, rescaled to the unit cube
 * and standardised afresh, the same network resolves ever finer detail as those results draw in. */
#pragma once

#include "core/surrogate/fitted.h"

/* Of the first outcome. NULL while the results near the leader are too few, or all equal. */
Surrogate *close_up_new(const Snapshot *snapshot);
