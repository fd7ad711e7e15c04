/* Running settings of a grid or a table again, where noise leaves the winner in doubt. */
#pragma once

#include "core/search/turn.h"

/* Proposes the repeat that best tells the leader from its rivals. `untried` is the new point
 * that would be run otherwise, or NULL if none is left; a repeat must promise more than any such.
 * False if none is called for: results are known or seen to be exact, or the winner is clear. */
bool propose_repeat(const Turn *turn, const double *untried, Proposal *proposal);
