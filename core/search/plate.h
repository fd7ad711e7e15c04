/* Many points that are best together: each is the one that adds most to the expected improvement of
 * the best of them all (greedy qEI), or to the hypervolume. Nothing is refitted between them. */
#pragma once

#include "core/search/reason.h"
#include "core/search/search.h"

typedef struct Plate Plate;

/* For about `count` points beyond the scoring's pending ones. Borrows all that it is given. NULL if
 * there is nothing to score by. */
Plate *plate_new(const Snapshot *snapshot, Scoring scoring, Search *search, Random random,
                 int count);
void plate_free(Plate *plate);

/* Fills `point`, and gives its grounds, with a score of NAN if no candidate is left. It first takes
 * in the points that have joined the scoring's pending ones, so add each that is used. */
Grounds plate_choose(Plate *plate, double *point);
