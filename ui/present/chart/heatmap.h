/* Values over a plane, and the tone of a ramp that each place gets. */
#pragma once

#include "ui/present/axis.h"
#include "ui/present/colour.h"

/* Samples run from the low end of each axis to its high end, or one to a cell on an axis of
 * cells. Between samples the picture is interpolated. Where a value is NAN it is hatched. */
typedef struct {
    const double *values; /* [rows][columns], the lowest y first */
    int columns, rows;
    Axis scale; /* its name is that of the values */
    Ramp ramp;
    bool reversed;    /* low values are at the ramp's far end */
    double skew;      /* 0 for even colours; the higher, the more go to the far end */
    Axis wanted;      /* unless it is empty, values outside it are all darker than those within */
    bool no_hatching; /* NAN is left blank, as round a ternary plot */
    bool no_colour_bar;
} Heatmap;

/* Where on an axis the index-th of `count` samples lies. */
double heatmap_sample(const Axis *axis, int index, int count);
/* Sets the skew, so that a few extreme values do not leave all the rest one colour. */
void heatmap_balance(Heatmap *map);
/* The share of the ramp for a share of the way along the scale. */
double heatmap_tone(const Heatmap *map, double share);
/* The same at a place, which is given as shares of the axes; or NAN. */
double heatmap_tone_at(const Heatmap *map, const Axis *x, const Axis *y, double across, double up);
