/* Parallel coordinates: a line for each trial, through its settings to its results. With epochs, a
 * run's result is its curve's. */
#pragma once

#include "core/study/study.h"
#include "ui/present/chart/chart.h"

/* A result that has a line. */
typedef struct {
    int trial; /* an index */
    bool leading, misses_bound;
} ParallelLine;

/* An even sample of the results, and last of the leaders. */
typedef struct {
    ParallelLine *items;
    int count, results; /* `results` is how many there were to choose from */
} ParallelLines;

/* The leaders are the front if there are several objectives, and otherwise the best few by
 * `outcome`. The caller frees the items. */
ParallelLines parallel_lines(const Study *study, int outcome, int most);

typedef struct {
    int outcome;
    const int *order; /* NULL, or the parameters by importance, ending in -1 */
    int most_axes;    /* the outcomes' included */
    double margin;    /* above and below the axes, for their labels, as a share of their height */
    const double *point; /* NULL, or settings to single out */
    const Trial *trial;  /* otherwise NULL, or a trial to single out */
} ParallelLook;

/* An outcome's axis has its better end at the top. */
Chart *parallel_chart(const Study *study, const ParallelLines *lines, ParallelLook look);
