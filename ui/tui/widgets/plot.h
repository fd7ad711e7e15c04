/* Plots in data coordinates. Lines are braille dots, 2 by 4 to a cell. What is not finite, or lies
 * off the axes, is left out. Draw bands and bars first, then lines, then marks. */
#pragma once

#include "ui/present/axis.h"
#include "ui/tui/grid.h"

typedef struct {
    Canvas area; /* inside the labels */
    Axis x, y;
} Plot;

enum { LABEL_X = 1, LABEL_Y = 2, LABEL_BOTH = 3 };

/* Draws the chosen axes' labels at the edges of `canvas`; the plot is the rest. */
Plot plot_axes(Canvas canvas, Axis x, Axis y, int labels);
/* The data coordinates of a place on the grid. False if it is outside the plot. */
bool plot_locate(const Plot *plot, int column, int row, double *x, double *y);
/* The reverse, counting from the plot's corner. */
bool plot_cell(const Plot *plot, double x, double y, int *column, int *row);

void plot_point(const Plot *plot, double x, double y, Ink ink);
void plot_segment(const Plot *plot, double x0, double y0, double x1, double y1, Ink ink);
void plot_curve(const Plot *plot, const double *x, const double *y, int count, Ink ink);
/* Holds each y until the next x. */
void plot_steps(const Plot *plot, const double *x, const double *y, int count, Ink ink);
/* Shades from low to high; x is ascending. `ink` should be dark. */
void plot_band(const Plot *plot, const double *x, const double *low, const double *high, int count,
               Ink ink);
/* One character, such as L'●'. Over a heat map, no ink means black or white, whichever shows. */
void plot_mark(const Plot *plot, double x, double y, uint32_t glyph, Style style);
/* Dotted rules across the plot, behind what is already there. */
void plot_vertical(const Plot *plot, double x, Ink ink);
void plot_horizontal(const Plot *plot, double y, Ink ink);
/* Rules at an outcome's target, or both ends of its range, and at its bounds. `along` is LABEL_X or
 * LABEL_Y: the axis that holds its values. */
void plot_specification(const Plot *plot, const Outcome *outcome, int along);
/* Without the values that the outcome cannot physically have. */
Axis axis_limited(Axis axis, const Outcome *outcome);

/* Fills beneath y[count], which lie evenly along the x axis, in colours that rise with height. */
void plot_area(const Plot *plot, const double *y, int count, Ramp ramp);

/* A bar distribution. The part between `low` and `high` is green up to `share` of its height, so
 * the green area is `share` times the mass there. */
typedef struct {
    const double *borders, *mass; /* [count + 1], ascending; and [count] */
    int count;
    double low, high, share;
} Density;

/* Scaled to fill the height, whatever the y axis. Where a part is green, the mass beyond the x axis
 * goes to the end columns, so that all of it is in sight.
 */
void plot_density(const Plot *plot, const Density *density, Ink ink);
