/* Saturating curves with delays, overfitting, schedules and collapses: the kind of prior, written
 * by hand, that the diffusion model is meant to improve on. */
#pragma once

#include "models/dabo/curves.h"
#include "models/dabo/landscape.h"

/* Fills y [landscape->count][GRID_POINTS] with one task's curves. */
void parametric_curves(const Landscape *landscape, Random *random, float *y);
