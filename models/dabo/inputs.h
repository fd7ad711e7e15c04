/* What the DA-PFN is told of one configuration: its partial curve, set against all the others. */
#pragma once

#include "models/dabo/curves.h"

/* Five channels of the grid, the recent values, and some scalars. */
enum { RECENT_VALUES = 8, CURVE_INPUTS = 5 * GRID_POINTS + RECENT_VALUES + 11 };

/* The started curves as a whole. */
typedef struct {
    int count, steps;
    float best;                                   /* of all their values */
    float usual;                                  /* the mean of their latest values */
    float mean[GRID_POINTS], spread[GRID_POINTS]; /* of those that have reached each point */
} CurveSummary;

CurveSummary curves_summarise(const Curves *started, int steps);

/* Fills inputs[CURVE_INPUTS]. */
void curve_inputs(const CurveSummary *summary, const Curves *curves, int index, float *inputs);
