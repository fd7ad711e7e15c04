/* Where a chart's labels go. Lengths are in any one unit, down and right from the plot's corner. */
#pragma once

#include "ui/present/chart/chart.h"

typedef struct {
    double width, height; /* of the plot */
    double margin;        /* to its right, into which labels may run */
    double letter, line;  /* the width of a column of text, and the height of a line */
    bool in_cells;        /* places are whole letters and lines */
} LabelRoom;

typedef struct {
    const Pen *pen;
    double x, y, width; /* y is its top */
} ChartLabel;

/* Each runs on from its series' last point in sight. Those that would overlap move apart, and keep
 * their order; any that then find no room are left out. The caller frees the array. */
ChartLabel *chart_labels(const Chart *chart, LabelRoom room, int *count);
/* In columns of text: the margin that the labels of lines and bars need to run into. */
int chart_label_margin(const Chart *chart);
