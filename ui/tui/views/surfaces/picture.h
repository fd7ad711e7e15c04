/* One layer of a slice in a panel: a heat map over two parameters, or a line along one. Frame it,
 * paint it, and then mark it. */
#pragma once

#include "ui/present/maps/layer_chart.h"
#include "ui/tui/views/surfaces/surfaces.h"

/* Lasts for one frame. */
typedef struct {
    const Study *study;
    const SliceSpec *cut; /* the cursor's */
    const Slice *slice;   /* NULL if there is none for these axes yet */
    Layer layer;
    Axis scale;
    Plot plot;
} Picture;

/* `slice` may be NULL, or out of date. */
Picture picture_of(const App *app, const Slice *slice, Layer layer);
/* The same on other axes, or of another outcome. It borrows `cut`. */
Picture picture_along(const App *app, const SliceSpec *cut, const Slice *slice, Layer layer);
SliceLayer picture_layer(const Picture *picture);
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

/* lines.c: one scale for predictions along a line, which is logarithmic where a few poor settings
 * would flatten the rest. */
Axis scale_of_lines(const Picture *pictures, int count);

/* picks.c */
/* On a rule's picture, its pick and its peak. On the prediction, the best and every rule's pick. */
void picture_mark_picks(const App *app, const Picture *picture);
/* One scale for the three gains, which are all in nats. */
Axis gain_scale(const App *app, const Surfaces *surfaces);
