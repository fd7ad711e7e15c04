/* A chart's place on the screen. A view places a chart and states what is in it; it is painted once
 * the view has finished, beneath any text that the view wrote there, or saved as SVG or CSV. */
#pragma once

#include "ui/tui/grid.h"

/* It may be kept for the mouse, but its chart lasts only for the frame. */
typedef struct {
    Canvas area; /* inside the labels */
    Axis x, y;
    Chart *chart; /* the grid's */
} Plot;

enum {
    LABEL_X = 1,
    LABEL_Y = 2,
    LABEL_BOTH = 3,
    LABEL_ALIGNED = 4, /* the left margin has a fixed width, so that stacked plots line up */
};

/* Takes over the chart, to which more may be added. The chosen axes' ticks go at the edges of
 * `canvas`, and the labels that it has so far get room on the right. */
Plot plot_chart(Canvas canvas, Chart *chart, int labels);
/* The same with a new, empty chart. */
Plot plot_axes(Canvas canvas, Axis x, Axis y, int labels);
/* The data coordinates of a place on the grid. False if it is outside the plot. */
bool plot_locate(const Plot *plot, int column, int row, double *x, double *y);
/* The reverse, counting from the plot's corner. */
bool plot_cell(const Plot *plot, double x, double y, int *column, int *row);

/* Paints every chart that was placed on the grid. */
void plots_paint(Grid *grid);
