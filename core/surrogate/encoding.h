/* Points as the networks see them: numbers scaled to [0, 1], categories one-hot, and described
 * levels by their descriptors. A parameter with a single value has no column. */
#pragma once

#include "core/space/space.h"

typedef struct {
    const Space *space; /* borrowed */
    int width;          /* at least 1 */
    double *cols;       /* [width]: 1 for a number, 1/levels for a level of a category */
    int *first;         /* [space->count + 1]: parameter i has columns first[i] to first[i + 1] */
    double **codes;     /* [space->count]: a described category's columns by level, or NULL */
} Encoding;

Encoding *encoding_new(const Space *space);
void encoding_free(Encoding *encoding);

/* points is [count][space->count]; x is [count][width]. */
void encode(const Encoding *encoding, const double *points, int count, double *x);
