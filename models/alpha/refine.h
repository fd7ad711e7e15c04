/* The kernel layers were trained on at most 127 observations, and can misjudge several hundred:
 * they may take noise for detail. So many leave little doubt, and the likeliest scales will do. */
#pragma once

#include "models/alpha/dataset.h"
#include "models/alpha/hyperparameters.h"

/* Moves kernel 0's scales towards the likeliest ones, and the other kernels' by as much. Costs up
 * to 4 count^3 operations. */
void scales_refine(Scales *scales, const Dataset *data);
/* Gives each number's main effect its bands, for scales_refine() to fit. With over 16 numbers it
 * does nothing. */
void scales_add_ripples(Scales *scales, const Dataset *data);
