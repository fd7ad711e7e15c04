/* Values over a plane, as two pixels to a cell, or as shading where there are few colours. */
#pragma once

#include "ui/tui/widgets/plot.h"

/* Samples run from the low end of each axis to its high end, or one to a cell on an axis of
 * choices. Between samples the picture is interpolated. Where a value is NAN it is hatched. */
typedef struct {
    const double *values; /* [rows][columns], the lowest y first */
    int columns, rows;
    Axis scale;
    Ramp ramp;
    bool reversed; /* low values are the bright ones */
    double skew;   /* 0 for even colours; the higher, the more go to the bright end */
    Axis wanted;   /* unless it is empty, values outside it are all darker than those within */
} Heatmap;

/* Where on an axis the index-th of `count` samples lies. */
double heatmap_sample(const Axis *axis, int index, int count);
/* Sets the skew, so that a few extreme values do not leave all the rest one colour. */
void heatmap_balance(Heatmap *map);
void heatmap_draw(const Plot *plot, const Heatmap *map);
/* The colour scale between its end values, on the bottom border of a panel. */
void heatmap_legend(Canvas panel, const Heatmap *map);
