/* A box around one encoded point, as an affine map onto the unit cube.
 *
 * A model of the whole space resolves values to about a thousandth of their spread, and its length
 * scales are those of the large features. Fitted to the nearest results, mapped to the unit cube
 * and standardised afresh, the same network resolves ever finer detail as those results draw in. */
#pragma once

#include "models/alpha/scales.h"

/* The map [width + 1][width] sends x to [x, 1] times it. The caller frees it. The box lies along
 * the axes, and reaches most of the way to the farthest of the points `near`. */
double *trust_region_new(const Dataset *near, const double *centre);

/* The same, turned so that a valley across the parameters runs along an axis, as the kernels'
 * scales and trend need. `mapped` is the results as `straight` maps them, with unbent values. */
double *trust_region_turned(const double *straight, const Dataset *mapped, const Dataset *near,
                            const double *centre);

/* x and `mapped` are [rows][width]. */
void trust_region_map(const double *map, int width, const double *x, int rows, double *mapped);
