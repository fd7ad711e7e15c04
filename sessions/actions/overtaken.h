/* Proposals that other writers have overtaken while they were being computed. */
#pragma once

#include "core/study/proposal.h"
#include "sessions/store/change.h"

/* Drops those, made at `position`, that no longer hold: the trial to thaw has moved on, the point
 * has left the space, or it has been taken since. With `keep_distance`, a point that is close to a
 * newly pending one counts as taken. The number of parameters must be as it was. */
void drop_overtaken(const Change *change, int position, bool keep_distance, Proposals *proposals);
