/* Which values and points lie next to which. */
#pragma once

#include "core/space/space.h"

bool param_can_be_zero(const Param *param);
/* The next value up (1) or down (-1) that can be suggested, or `value` at the end of the range. In
 * a continuous range it is `share` of the axis away. */
double param_beside(const Param *param, double value, int direction, double share);
/* Gives the point the context at hand, and clears what then does not apply. */
void point_put_in_context(const Space *space, double *point);
/* Over the unit axes. Two levels are 1 apart, and a value that does not apply is near any. */
double point_squared_distance(const Space *space, const double *a, const double *b);
