/* Points for a plate to choose among: a wide first draw, and then more near the best so far. */
#pragma once

#include "core/search/search.h"

typedef struct Supply Supply;

/* A point, and the step in length scales that made it. */
typedef struct {
    const double *point;
    double stride;
} Parent;

/* Points that are neither taken nor were offered before. They last until the next call. */
typedef struct {
    const double *points, *strides;
    int count;
} Offer;

/* Borrows all that it is given. */
Supply *supply_new(Search *search, const Scorer *scorer, Random *random);
void supply_free(Supply *supply);

/* Each gives at most `count`. `parents` are the best first. */
Offer supply_first(Supply *supply, int count);
Offer supply_more(Supply *supply, const Parent *parents, int parent_count, int count);
