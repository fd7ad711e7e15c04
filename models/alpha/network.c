#include "models/alpha/network.h"

#include "models/alpha/bars.h"

#include <stdio.h>

enum { STATE = KERNEL_STATE, WIDTH = TRUNK_WIDTH, HEADS = 4, HIDDEN = 192 };

static void bind_kernels(Weights *w, KernelLayers *kernels) {
    kernels->start = weights_tensor(w, 2, STATE, "kernels.start");
    for (int i = 0; i < KERNEL_ROUNDS; i++) {
        char at[32];
        snprintf(at, sizeof at, "kernels.rounds.%d.", i);
        kernels->rounds[i] = (Round){
            .column =
                mlp_load(w, at, "column", 3 * STATE + COLUMN_EVIDENCE + WHOLE_EVIDENCE, 96, STATE),
            .whole = mlp_load(w, at, "whole", 2 * STATE + WHOLE_EVIDENCE, 96, STATE),
            .weight = linear_load(w, at, "weight", STATE, 1, true),
            .rest = linear_load(w, at, "rest", STATE, 2, true),
        };
    }
    kernels->weight = mlp_load(w, "kernels.", "weight", STATE, STATE, KERNELS);
    kernels->rest = mlp_load(w, "kernels.", "rest", STATE, STATE, 3 * KERNELS);
}

static void bind_trunk(Weights *w, Pfn *pfn) {
    bind_kernels(w, &pfn->kernels);
    pfn->encode = mlp_load(w, "", "encode", POINT_FEATURES, WIDTH, WIDTH);
    pfn->encode_state = linear_load(w, "", "encode_state", 2 * STATE, WIDTH, true);
    pfn->optimum = weights_tensor(w, WIDTH, 0, "optimum");
    for (int i = 0; i < TRUNK_LAYERS; i++)
        pfn->blocks[i] = block_load(w, i, WIDTH, HEADS, HIDDEN);
    pfn->decode = linear_load(w, "", "decode", WIDTH, WIDTH, true);
    pfn->moments = linear_load(w, "", "moments", WIDTH, 4, true);
    pfn->values = linear_load(w, "", "values", WIDTH, 2 * VALUE_BARS, true);
    pfn->headroom = mlp_load(w, "", "headroom", WIDTH, WIDTH, HEADROOM_BARS);
}

static void bind_alpha(Weights *w, void *out) {
    Pfn *pfn = out;
    bind_trunk(w, pfn);
    pfn->gains = mlp_load(w, "", "gains", WIDTH, 128, GAIN_KINDS * GAIN_BARS);
}

static void bind_base(Weights *w, void *out) {
    Pfn *pfn = out;
    bind_trunk(w, pfn);
    pfn->encode_optimum = mlp_load(w, "", "encode_optimum", OPTIMUM_FEATURES, WIDTH, WIDTH);
}

static Pfn alpha_pfn, base_pfn;
NetworkSlot ALPHA_PFN_SLOT = {"alpha-pfn", bind_alpha, &alpha_pfn};
NetworkSlot BASE_PFN_SLOT = {"base-pfn", bind_base, &base_pfn};
