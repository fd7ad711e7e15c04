/* Every run's learning curve, on axes that give the leaders the room, with one run's forecast. */
#pragma once

#include "core/thaw/snapshot.h"
#include "ui/present/chart/chart.h"
#include "ui/present/run_overview.h"

/* A fitted scale is logarithmic where a loss falls by decades, and else stretches the best end if
 * the leaders would be hard to tell apart. */
typedef enum { SCALE_FITTED, SCALE_LOG, SCALE_LINEAR } ValueScale;

/* The whole curves of a demo's task, trained or not. They are accuracies, from 0 to 100. */
typedef struct {
    const double *values; /* [count][GRID_POINTS] */
    int count;
    int selected; /* the one that is looked at, or -1 */
} TrueCurves;

/* Zeroed, it gives the usual chart. */
typedef struct {
    const Trial *selected;
    const ThawForecast *forecast; /* NULL, or of the selected run or a new configuration */
    double threshold;             /* with a forecast */
    TrueCurves truth;
    Zoom zoom;
    ValueScale scale;
    bool other_epochs; /* the epochs are on a log scale while runs are short; this reverses it */
    int columns, rows; /* of a terminal's plot, which needs fewer points and labels; or 0 */
    bool colourless;
} CurvesLook;

/* How many runs are drawn, from the best down. More would only thicken the tangle. */
int curves_drawn(const Study *study, const RunOverview *overview, const CurvesLook *look);
/* NULL if no run has a value of the overview's outcome, and there is no truth. */
Chart *curves_chart(const Study *study, const RunOverview *overview, const CurvesLook *look);
/* The usual chart of that outcome, with the best run selected. Likewise NULL. */
Chart *curves_chart_of(const Study *study, int outcome);
/* Every value that one run has of an outcome. It must have two. */
Chart *run_chart(const Setup *setup, const Trial *trial, int outcome);
