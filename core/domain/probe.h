/* Learns what kind each comparison is by evaluating it, so that its spelling does not matter. */
#pragma once

#include "core/domain/clause.h"
#include "models/support/random.h"

/* Sets `linear`, `rare`, `vanishes` and `also_nonzero` throughout the tree. */
void clause_probe(Clause *root);

/* Finds numbers, none to spare, that make the comparison hold by being 0 whatever the others are.
 * Only those with may_vanish[i] are used, and those that are 0 in `point` by preference. Marks them
 * in zeros[space.count] and gives their count, or -1 if there are none such. */
int clause_find_zeros(Clause *clause, const double *point, const bool *may_vanish, Random *random,
                      bool *zeros);
