/* The region that would improve on the results so far, cut into boxes, so that the expected gain
 * in hypervolume is a sum of products. With one objective it is the expected improvement. */
#pragma once

#include "core/study/setup.h"

enum { MAX_FRONT = 32 };

typedef struct {
    unsigned char low[MAX_OBJECTIVES], high[MAX_OBJECTIVES]; /* indices of levels */
} Box;

typedef struct {
    int objectives;
    /* By objective: the reference point's merit, then the front's, ascending. The index
     * `level_count` stands for infinity. */
    double levels[MAX_OBJECTIVES][MAX_FRONT + 1];
    int level_count;
    int members[MAX_FRONT]; /* of the front, as indices of the merits given */
    Box boxes[(MAX_FRONT + 1) * (MAX_FRONT + 2) / 2];
    int box_count;
} Frontier;

/* merits is [count][MAX_OBJECTIVES], count >= 1, in about standard deviations. A longer front than
 * MAX_FRONT loses its most crowded points. */
void frontier_build(Frontier *frontier, const double *merits, int count, int objectives);

/* excess[k][i] is E[max(merit k - levels[k][i], 0)], and 0 at i = level_count. */
double frontier_gain(const Frontier *frontier, const double (*excess)[MAX_FRONT + 2]);
