/* One layer of a slice as a chart: a map over two or three parameters, or a line along one. */
#pragma once

#include "ui/present/maps/slice.h"

typedef struct {
    const char *title;
    const char *brief, *about; /* what a rule looks for */
    Ramp ramp;
    Ink ink;
} LayerStyle;

/* By Layer, for those that have a panel. */
extern const LayerStyle LOOKS[];

static inline bool is_gain(Layer layer) {
    return (int)layer < GAIN_KINDS;
}

/* All of it is borrowed. */
typedef struct {
    const Study *study;
    const SliceSpec *cut; /* its `through` is the cursor */
    const Slice *slice;   /* on the same axes, but perhaps out of date; or NULL */
    Layer layer;
    int cell_rows; /* of a plot in a terminal that has backgrounds; otherwise 0 */
} SliceLayer;

/* The values that keep its bounds and meet its target range; zeroed if it has neither. */
Axis specified_range(const Outcome *outcome);

/* The range of its values, and their name. */
Axis layer_scale(SliceLayer of);
/* The same without the name or any margin; empty if there are none. */
Axis layer_range(SliceLayer of);
/* Whether the point's other settings are close to those that the slice holds. */
bool layer_holds(SliceLayer of, const double *point);
/* Where a point lies on the chart; on a line, that is on the layer's curve. */
void layer_locate(SliceLayer of, const Chart *chart, const double *point, double *x, double *y);

/* Whether a map is grey in places, as another outcome would probably miss its bound there. */
bool layer_is_veiled(SliceLayer of);

/* With its axes alone. */
Chart *layer_chart(SliceLayer of, Axis scale);
void layer_paint(SliceLayer of, Chart *chart, Axis scale, bool colour_bar);
/* Unless the zoom leaves it out. `trial` may be 0. */
void layer_mark(SliceLayer of, Chart *chart, const double *point, Pen pen, int trial);
/* Only the latest `most`, where all of them would hide the surface. */
void layer_mark_trials(SliceLayer of, Chart *chart, int most);
void layer_mark_cursor(SliceLayer of, Chart *chart);
/* The place of its best value on the slice. Both are NAN if it has none. */
void layer_peak(SliceLayer of, double *x, double *y);
