/* The base PFN's own belief about the optimum, which the α-PFN learnt to average over.
 *
 * The network gives the distribution of the headroom, but none of x*. It does predict given any x*,
 * though, and those predictions, averaged over its belief, must be the ones that it makes when it
 * is told nothing. So some places are proposed, and weighted until that holds as nearly as it can.
 */
#pragma once

#include "core/surrogate/surrogate.h"

#include <stdatomic.h>

typedef struct OptimumBelief OptimumBelief;

/* `places` [count][space.count] are the proposals for x*, and `odds` [count] their weights before
 * the network has a say. Borrows the model. NULL if `cancel`, which may be NULL, is set. */
OptimumBelief *belief_new(const Surrogate *model, const double *places, const double *odds,
                          int count, const atomic_bool *cancel);
void belief_free(OptimumBelief *belief);

/* A quantile of how far f* lies above the leading result, on the standard scale. */
double belief_headroom(const OptimumBelief *belief, double share);
/* The index of x*, given the headroom at that quantile. An even `chance` from 0 to 1 draws it. */
int belief_place(const OptimumBelief *belief, double share, double chance);
