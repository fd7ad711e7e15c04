/* The region that would improve on the results so far, cut into boxes, so that the expected gain
 * in hypervolume is a sum of products. With one objective it is the expected improvement. */
#pragma once

#include "core/study/setup.h"

enum { MOST_KNOTS = 20 };

typedef double Merits[MAX_OBJECTIVES];

/* What a unit of one objective's merit is worth: nothing below the first knot, which is the
 * reference point's, and slopes[i] from knots[i] up to the next. */
typedef struct {
    int count;
    double knots[MOST_KNOTS], slopes[MOST_KNOTS];
} Ruler;

typedef struct {
    int low[MAX_OBJECTIVES], high[MAX_OBJECTIVES]; /* indices of levels */
} Box;

/* Start from one with `objectives` and `rulers` set. */
typedef struct {
    int objectives;
    Ruler rulers[MAX_OBJECTIVES];
    Merits *front;
    int size;
    /* By objective: the ruler's knots and the front's merits, ascending, each with its slope. The
     * index `level_counts[k]` stands for infinity. */
    double *levels[MAX_OBJECTIVES], *slopes[MAX_OBJECTIVES];
    int level_counts[MAX_OBJECTIVES];
    Box *boxes;
    int box_count;
} Frontier;

/* Fills members[count] with the indices of the merits that no other beats, and returns how many
 * there are. Past `most`, the most crowded are left out. */
int front_members(const Merits *merits, int count, int objectives, int most, int *members);

void frontier_add(Frontier *frontier, const Merits *merits, int count);
void frontier_free(Frontier *frontier);

/* excess[k][i] is E[max(merit k - levels[k][i], 0)], with room for one more. It is overwritten. */
double frontier_gain(const Frontier *frontier, double *const *excess);
