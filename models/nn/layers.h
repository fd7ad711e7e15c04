/* The layers that the networks share; models/train mirrors them.
 *
 * Activations are [width][rows]: one feature of all tokens lies together, so every step besides
 * sgemm vectorises across tokens, and joining features is only placing them one after another.
 * Outputs never overlap inputs unless said. Temporaries come from scratch(). */
#pragma once

#include "models/nn/weights.h"

typedef struct {
    int inputs, outputs;
    const float *weight; /* [outputs][inputs] */
    const float *bias;   /* [outputs], or NULL */
} Linear;

/* down(gelu(up(x))) */
typedef struct {
    Linear up, down;
} Mlp;

/* A transformer layer in which every token attends to the context tokens alone. */
typedef struct {
    int width, heads;
    Linear query, key, value, out;
    const float *log_slope; /* [heads]: how fast each head's scores fall with distance */
    Mlp mlp;
} Block;

/* `prefix` and `name` join to give PyTorch's name, such as "blocks.0." and "query". */
Linear linear_load(Weights *weights, const char *prefix, const char *name, int inputs, int outputs,
                   bool bias);
Mlp mlp_load(Weights *weights, const char *prefix, const char *name, int inputs, int hidden,
             int outputs);
Block block_load(Weights *weights, int index, int width, int heads, int hidden);

/* x is [inputs][rows] and y is [outputs][rows]. The _add forms add to y. */
void linear_apply(const Linear *layer, const float *x, int rows, float *y);
void linear_add(const Linear *layer, const float *x, int rows, float *y);
void mlp_apply(const Mlp *mlp, const float *x, int rows, float *y);
void mlp_add(const Mlp *mlp, const float *x, int rows, float *y);

/* The keys and then the values of `count` context tokens x: memory is [2 * width][count]. */
void block_remember(const Block *block, const float *x, int count, float *memory);

/* Updates the tokens x [width][rows] in place. `distance` and `gain` are [count][rows]; `gain`
 * multiplies the content scores (DABO's modulated attention) and may be NULL. */
void block_apply(const Block *block, const float *memory, int count, const float *distance,
                 const float *gain, float *x, int rows);
