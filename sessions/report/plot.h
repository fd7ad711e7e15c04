/* SVG plots: a frame with two axes, and marks placed in the data's units. A `style` is a list of
 * the style sheet's classes. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    const char *name; /* borrowed; or NULL */
    double low, high;
    bool log, whole;
} Axis;

/* Spans the finite values with a margin; logarithmic if they cover several decades. `clip` is -1 or
 * 1 to leave out values far below or far above the rest, or 0. */
Axis axis_spanning(const char *name, const double *values, int count, int clip);

typedef struct {
    FILE *out;
    int width, height;
    Axis x, y;
    double left; /* set by plot_begin() */
} Plot;

/* `title` is for readers who cannot see the picture. */
void plot_begin(Plot *plot, const char *title);
void plot_end(const Plot *plot);

/* One beyond the axes is drawn hollow, at their edge. Takes over `tip`, which may be NULL. */
void plot_dot(const Plot *plot, double x, double y, const char *style, char *tip);
void plot_line(const Plot *plot, const double *x, const double *y, int count, const char *style);

/* A whole picture of labelled bars, each as long as its share in [0, 1]. */
typedef struct {
    const char *label;
    double share;
    char figure[32];
    bool best;
} Bar;

void plot_bars(FILE *out, int width, const Bar *bars, int count, const char *title);
