/* A model's surfaces over one or two parameters, with the others held. Nothing here draws. */
#pragma once

#include "core/domain/constraints.h"
#include "ui/present/axis.h"
#include "ui/tui/jobs.h"
#include "ui/tui/model.h"

/* Each information gain is a layer too, under its own name: GAIN_PES and so on. */
typedef enum {
    LAYER_MEAN = GAIN_KINDS,
    LAYER_SPREAD, /* without a model, the distance to the nearest trial */
    LAYER_TRUTH,
    LAYER_LOW,
    LAYER_HIGH,
    LAYER_COUNT,
} Layer;

/* The surfaces are smooth at this spacing, and the picture is interpolated between samples. */
enum { PLANE_SAMPLES = 33, LINE_SAMPLES = 241 };

/* Which slice. */
typedef struct {
    int across, up;             /* parameters; `up` is -1 for a line */
    double through[MAX_PARAMS]; /* the held settings, NAN only for a context that is not known */
    int outcome;
    bool truth; /* whether LAYER_TRUTH is wanted */
} SliceSpec;

typedef struct {
    SharedModel *model; /* held */
    SliceSpec cut;
    Axis x, y;
    int columns, rows;
    double across[LINE_SAMPLES]; /* each column's place on the x axis */
    bool modelled;               /* the layers hold the outcome's values, predicted or computed */
    bool mixture; /* a constraint is an equation, so held settings give way to the axes */
    /* The samples that can be run, and where each lies in a layer. */
    int count;
    double *points; /* [count][space.count] */
    int *places;    /* [count] */
    double seconds; /* that slice_compute() took */
    /* Each is [rows][columns], as a Heatmap takes it, and NAN where no trial could be run. */
    double *layers[LAYER_COUNT];
} Slice;

int context_count(const Space *space);
/* The squared distance between two points, with each range counting as 1. */
double squared_gap(const Space *space, const double *a, const double *b);
/* Whether they give the same slice of a space that has `width` parameters. */
bool cut_equal(const SliceSpec *a, const SliceSpec *b, int width);
/* Turns the cut's `through` into the point that it stands for: what does not apply is cleared, and
 * a mixture's held parts make up its sum. False if the constraints forbid it. */
bool cut_point(const SliceSpec *cut, const Setup *setup, Constraints *constraints, double *point);

/* Empty until the functions below fill it, which they may do on any thread. */
Slice *slice_new(SharedModel *model, const SliceSpec *cut);
/* Finds the points, and fills the layers from the α-PFN. */
void slice_compute(Slice *slice, Progress *progress);
/* Only finds the points. */
void slice_locate(Slice *slice);
/* Sets a layer from values[count]. */
void slice_put(Slice *slice, Layer layer, const double *values);
/* Sets the model's layers at the index-th point. */
void slice_put_posterior(Slice *slice, int index, const Posterior *posterior);
/* Whether it is this slice of this model. NULL is allowed. */
bool slice_is(const Slice *slice, const SharedModel *model, const SliceSpec *cut);
/* NULL is allowed. */
void slice_free(Slice *slice);
