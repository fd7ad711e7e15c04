/* What a point is expected to add to a scorer's results, given its objectives' distributions. */
#pragma once

#include "core/search/incumbents.h"

/* The gain in hypervolume, by marginals[objective_count]. A computed objective's mean is its merit.
 */
double expected_gain(const Scorer *scorer, const Marginal *marginals);

/* For one objective, in each of `count` fantasies: E[max(merit - bests[s], 0)], where its value is
 * normal about means[s]. */
void expected_improvements(const Scorer *scorer, const double *means, double spread,
                           const double *bests, int count, double *gains);
