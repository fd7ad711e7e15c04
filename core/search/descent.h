/* A trust-region step from the best result, by a quadratic model of its numbers. */
#pragma once

#include "core/search/turn_state.h"

/* Fills `point`, which keeps the best result's levels, if this turn is one for such a step. False
 * if not, or if the results with those levels are too few, noisy or unlike a bowl. */
bool descend(const Turn *turn, double *point);
/* The same for the point at `index` of `size` that are chosen together. It keeps its distance from
 * pending ones in the model's own metric, and so may lie very near them. */
bool descend_on_plate(const Turn *turn, int index, int size, double *point);
