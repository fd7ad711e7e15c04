/* The weights of the α-PFN and of the base PFN, which share one shape (Rakotoarison et al., 2026).
 *
 * A pass has three stages, each done once per change of the observations and then only read:
 * scales.h infers three kernels' scales, regression.h solves them, and context.h runs the
 * transformer. models/train/ holds the same networks in PyTorch. */
#pragma once

#include "models/nn/layers.h"

enum {
    KERNELS = 3, /* Matérn 5/2, RBF, Matérn 3/2 */
    KERNEL_STATE = 48,
    KERNEL_ROUNDS = 4,
    COLUMN_EVIDENCE = 11,
    WHOLE_EVIDENCE = 17,
    POINT_FEATURES = 22,
    OPTIMUM_FEATURES = 14,
    TRUNK_WIDTH = 96,
    TRUNK_LAYERS = 4,
};

typedef struct {
    Mlp column, whole;
    Linear weight, rest;
} Round;

typedef struct {
    const float *start; /* [2][KERNEL_STATE]: a column's token, and the token of the whole */
    Round rounds[KERNEL_ROUNDS];
    Mlp weight, rest;
} KernelLayers;

typedef struct {
    KernelLayers kernels;
    Mlp encode;
    Linear encode_state;
    const float *optimum; /* [TRUNK_WIDTH]: the token that stands for the optimum */
    Block blocks[TRUNK_LAYERS];
    Linear decode, moments, values;
    Mlp headroom;
    Mlp gains;          /* the α-PFN's alone */
    Mlp encode_optimum; /* the base PFN's alone */
} Pfn;

/* Each holds a Pfn. */
extern NetworkSlot ALPHA_PFN_SLOT, BASE_PFN_SLOT;
