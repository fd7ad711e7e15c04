/* Which slice of the space a picture shows, and where a point lies on it. */
#pragma once

#include "core/domain/constraints.h"
#include "ui/present/chart/chart.h"

/* The surfaces are smooth at this spacing, and the picture is interpolated between samples. */
enum { PLANE_SAMPLES = 33, LINE_SAMPLES = 241 };

typedef struct {
    int across, up; /* parameters; `up` is -1 for a line */
    /* A ternary slice shares out what the held parts of a mixture leave: `third` is at its lower
     * left corner, `across` at its lower right and `up` at its top. */
    int third;
    bool ternary;
    bool truth;                 /* whether LAYER_TRUTH is wanted */
    bool in_use;                /* and LAYER_IN_USE */
    bool scored;                /* the gains are rule_score()s */
    double through[MAX_PARAMS]; /* the held settings, NAN only for a context that is not known */
    int zoom;                   /* each range is halved this many times, about `centre` */
    double centre[MAX_PARAMS];
    int samples; /* along each axis, unless it is ternary; 0 for the usual number */
    int outcome;
} SliceSpec;

int context_count(const Space *space);
/* The squared distance between two points, with each range counting as 1. */
double squared_gap(const Space *space, const double *a, const double *b);

bool cut_has_axis(const SliceSpec *cut, int param);
/* Whether they have the same parameters in the same places. */
bool cut_same_axes(const SliceSpec *a, const SliceSpec *b);
/* Whether they give the same slice of a space that has `width` parameters. */
bool cut_equal(const SliceSpec *a, const SliceSpec *b, int width);
/* Turns the cut's `through` into the point that it stands for: what does not apply is cleared, and
 * a mixture's held parts make up its sum. False if the constraints forbid it. */
bool cut_point(const SliceSpec *cut, const Setup *setup, Constraints *constraints, double *point);

/* A parameter's axis, as far as the zoom shows it. */
Axis cut_axis(const SliceSpec *cut, const Space *space, int param);
/* An empty chart with the cut's axes. A line has `values` up it. */
Chart *cut_chart(const SliceSpec *cut, const Space *space, Axis values);
/* Where a point lies on that chart; `y` is NAN on a line. */
void cut_locate(const SliceSpec *cut, const Space *space, const double *point, double *x,
                double *y);
/* Whether the zoom leaves that place in sight. */
bool cut_shows(const SliceSpec *cut, const Space *space, const double *point);
/* Gives `point` the three parts at a place on a ternary chart, on their steps, or no finer than
 * `grain` of their range. Beyond the triangle it gives the nearest and returns false. */
bool cut_mix(const SliceSpec *cut, const Space *space, double x, double y, double grain,
             double *point);
