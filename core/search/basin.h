/* Leaving a basin once the search has converged in it. */
#pragma once

#include "core/search/turn_state.h"

/* NULL unless the best result has little left to gain, and a lesser peak beyond a valley may yet
 * catch up. Then it is a copy of the study, which the caller frees, in which that peak is the best:
 * the results on the slopes of better ones are levelled, so that nothing leads back there. */
Study *without_spent_basins(const Turn *turn);
