/* One layer of a slice in a panel: a heat map over two parameters, or a line along one. Frame it,
 * paint it, and then mark it. */
#pragma once

#include "ui/tui/views/surfaces/surfaces.h"

typedef struct {
    const char *title;
    const char *brief, *about; /* what a gain is information about */
    Ramp ramp;
    Ink ink;
} LayerStyle;

/* By Layer, for those that have a panel. */
extern const LayerStyle LOOKS[];

static inline bool is_gain(Layer layer) {
    return (int)layer < GAIN_KINDS;
}

/* The values that keep its bounds and meet its target range; zeroed if it has neither. */
Axis specified_range(const Outcome *outcome);

/* Lasts for one frame. */
typedef struct {
    const Study *study;
    const SliceSpec *cut; /* the cursor's */
    const Slice *slice;   /* NULL if there is none for these axes yet */
    Layer layer;
    bool of_values; /* its numbers are the outcome's */
    bool reversed;  /* less is better */
    Axis scale;
    Plot plot;
} Picture;

/* `slice` may be NULL, or out of date. */
Picture picture_of(const App *app, const Slice *slice, Layer layer);
/* The range of the layer's values. */
Axis picture_scale(const Picture *picture);
/* Whether the point's other settings are close to those that the slice holds. */
bool picture_holds(const Picture *picture, const double *point);

/* Draws the axes, and lets the mouse move the cursor there. `labels` are as for plot_axes(). */
void picture_frame(const App *app, Picture *picture, Canvas inside, Axis scale, int labels);
void picture_paint(const Picture *picture, bool colour_bar);
void picture_caption(const Picture *picture, Canvas canvas, int labels);

/* On a line, it goes on the layer's curve. `trial` may be 0. */
void picture_mark(const Picture *picture, const double *point, Pen pen, int trial);
/* Only the latest, where all of them would hide the surface. */
void picture_mark_trials(const Picture *picture);
/* The greatest value on the slice, unless the mark of `choice`, which may be NULL, is there. */
void picture_mark_peak(const Picture *picture, const double *choice);
void picture_mark_cursor(const Picture *picture);
