/* The learned prior over curves: a 1-D U-Net with cross-attention to its conditions, and DDIM.
 * It works on a curve's shape: its distance from its final level, magnified near that level. */
#pragma once

#include "models/nn/weights.h"

enum {
    SHAPE_POINTS = 56, /* the grid, padded so that it halves three times */
    DIFFUSION_PROFILES = 256,
    PROFILE_SIZE = 29,
    CONFIG_CONDITIONS = 4,
    DDIM_STEPS = 50,
};

extern NetworkSlot CURVE_DIFFUSION_SLOT;

/* One of the kept descriptions of a measured task: [PROFILE_SIZE]. */
const float *diffusion_profile(int index);

/* The network's v at a noise step from 0 to 1,000. shapes and v are [count][SHAPE_POINTS], and
 * configs is [count][CONFIG_CONDITIONS]. */
void diffusion_predict(const float *profile, const float *configs, const float *shapes, int count,
                       float step, float *v);

/* Turns noise into shapes, in place, by deterministic DDIM. */
void diffusion_denoise(const float *profile, const float *configs, float *shapes, int count,
                       int steps);
