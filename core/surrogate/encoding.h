/* Points as the networks see them: numbers scaled to [0, 1], categories one-hot, and described
 * levels by their descriptors. A parameter with a single value has no column. */
#pragma once

#include "core/study/setup.h"
#include "core/surrogate/observations.h"

typedef struct {
    const Space *space; /* borrowed */
    int width;          /* at least 1 */
    double *cols;       /* [width]: 1 for a number, 1/levels for a level of a category */
    int *first;         /* [space->count + 1]: parameter i has columns first[i] to first[i + 1] */
    double **codes;     /* [space->count]: a described category's columns by level, or NULL */
    Param *axes;        /* [space->count]: a number's low, high and log, as its column has them */
} Encoding;

Encoding *encoding_new(const Space *space);
/* For a study with these results. The networks read length scales from points that fill about the
 * unit cube, so a column reaches beyond its parameter's range if many of the points do, as they may
 * after the range is narrowed, even to a single value. A context's column also covers the sources'
 * values of it. And descriptors that a formula reads may be a mere price list, so their levels keep
 * their own columns. */
Encoding *encoding_of_setup(const Setup *setup, const Observations *results,
                            const Observations *sources, int source_count);
void encoding_free(Encoding *encoding);

/* The extent of a parameter's columns on its own unit axis: 1 unless they reach beyond it. */
double encoding_span(const Encoding *encoding, int param);

/* points is [count][space->count]; x is [count][width]. */
void encode(const Encoding *encoding, const double *points, int count, double *x);
