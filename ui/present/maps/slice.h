/* A model's surfaces over one, two or three parameters, with the others held. Nothing here draws.
 */
#pragma once

#include "ui/present/maps/cut.h"
#include "ui/present/shared_model.h"

/* The first RULE_LAYERS are the rules' scores: GAIN_PES and the other gains, and then EI. */
typedef enum {
    LAYER_EI = GAIN_KINDS,
    LAYER_MEAN,
    LAYER_SPREAD, /* without a model, the distance to the nearest trial */
    LAYER_TRUTH,
    LAYER_LOW,
    LAYER_HIGH,
    LAYER_IN_SPEC, /* the chance that a trial works and keeps every bound */
    LAYER_IN_USE,  /* see slices_score() */
    LAYER_COUNT,
} Layer;

#define RULE_LAYERS (LAYER_EI + 1)

Acquisition rule_of_layer(Layer layer);
/* As the search weighs it: a gain counts only as far as a result would be more than noise. */
double rule_score(const Posterior *posterior, Layer rule);

typedef struct {
    SharedModel *model; /* held */
    SliceSpec cut;
    Axis x, y;
    int columns, rows;
    double across[LINE_SAMPLES]; /* each column's place on the x axis */
    bool modelled;               /* the layers hold the outcome's values, predicted or computed */
    bool mixture;  /* a constraint is an equation, so held settings give way to the axes */
    bool goal_met; /* so LAYER_IN_USE goes by the chance of meeting it again */
    /* The samples that can be run, and where each lies in a layer. */
    int count;
    double *points; /* [count][space.count] */
    int *places;    /* [count] */
    double seconds; /* that slice_compute() took */
    /* Each is [rows][columns], as a Heatmap takes it, and NAN where no trial could be run. */
    double *layers[LAYER_COUNT];
} Slice;

/* Empty until the functions below fill it, which they may do on any thread. */
Slice *slice_new(SharedModel *model, const SliceSpec *cut);
/* Finds the points, and fills the layers from the α-PFN. `cancel` may be NULL. */
void slice_compute(Slice *slice, const atomic_bool *cancel);
/* The same for slices of one model and outcome, which is quicker than one at a time. */
void slices_compute(Slice *const *slices, int count, const atomic_bool *cancel);
/* Then, for those slices of one model that want LAYER_IN_USE, what the search goes by where entropy
 * search has no part: the expected gain on the best result or the front, times the chance of
 * keeping the bounds, given the pending trials. */
void slices_score(Slice *const *slices, int count);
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
