/* SVG plots: a frame with two axes, and marks placed in the data's units. A `style` is a list of
 * the style sheet's classes. */
#pragma once

#include "ui/present/axis.h"

#include <stdio.h>

typedef struct {
    FILE *out;
    int width, height;
    Axis x, y;
    double left; /* set by figure_begin() */
} Figure;

/* `title` is for readers who cannot see the picture. */
void figure_begin(Figure *figure, const char *title);
void figure_end(const Figure *figure);

/* One beyond the axes is drawn hollow, at their edge. Takes over `tip`, which may be NULL. */
void figure_dot(const Figure *figure, double x, double y, const char *style, char *tip);
void figure_line(const Figure *figure, const double *x, const double *y, int count,
                 const char *style);

/* Shades what lies within both ranges, whose ends may be infinite. Draw it first. */
void figure_band(const Figure *figure, double x_low, double x_high, double y_low, double y_high);

/* A whole picture of labelled bars, each as long as its share in [0, 1]. */
typedef struct {
    const char *label;
    double share;
    char figure[32];
    bool best;
} Bar;

void figure_bars(FILE *out, int width, const Bar *bars, int count, const char *title);
