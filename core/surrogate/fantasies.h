/* A surrogate's posterior at some candidate points, in several fantasies of how the pending trials
 * turn out (Snoek et al., 2012). Each pending trial updates every candidate at a cost that is
 * linear in the results, where a refit would be cubic. */
#pragma once

#include "core/surrogate/surrogate.h"

typedef struct Fantasies Fantasies;

/* Borrows the surrogate. `count` is even, or 1 for the one fantasy in which each trial gives what
 * is expected of it. Candidates lie in numbered slots, and are all at the model's mean until set.
 */
Fantasies *fantasies_new(const Surrogate *surrogate, int count, int slots, int most_pending);
void fantasies_free(Fantasies *fantasies);

/* Puts each point in its slot, in place of what was there. */
void fantasies_set(Fantasies *fantasies, const double *points, const int *slots, int count);
/* Fills means[count] with the slot's mean in each fantasy, and returns the spread about those. */
double fantasies_at(const Fantasies *fantasies, int slot, double *means);
/* The share of the slot's variance that the pending trials leave. */
double fantasies_doubt(const Fantasies *fantasies, int slot);
/* Makes the slot's point pending: draws its noise-free value in each fantasy, and updates every
 * slot, this one included. Past `most_pending` it changes nothing. */
void fantasies_suppose(Fantasies *fantasies, int slot, Random *random);
