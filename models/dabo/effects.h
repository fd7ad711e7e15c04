/* The DA-PFN's main-effect layer: regresses the tokens on each hyperparameter, writes the fit back
 * into them, and weighs the hyperparameters for the attention's distances. */
#pragma once

#include "models/nn/layers.h"

typedef struct {
    Linear read, write;
    Mlp judge;
} EffectsLayer;

/* What the layer has learnt from the context. Each column has three polynomials. */
typedef struct {
    int dims, count;
    float *centre, *gain; /* [dims * 3]: standardise the polynomials */
    float *kept;          /* [channels][dims * 3] */
    float *relevance;     /* [dims] */
    float *places;        /* [count][dims]: the context's points, times the relevance */
} MainEffects;

EffectsLayer effects_load(Weights *weights, int index, int width);

/* x is [dims][count] and tokens [width][count]. */
MainEffects effects_fit(const EffectsLayer *layer, const float *x, int dims, const float *tokens,
                        int count);
void effects_free(MainEffects *effects);

/* Updates tokens [width][rows] at x [dims][rows], and fills distance [count][rows]. */
void effects_apply(const EffectsLayer *layer, const MainEffects *effects, const float *x, int rows,
                   float *tokens, float *distance);

/* From each of points [count][dims] to each of x [dims][rows]: squares is [count][rows]. */
void squared_distances(const float *points, int count, const float *x, int dims, int rows,
                       float *squares);
