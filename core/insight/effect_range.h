/* How sure the model is of an effect. */
#pragma once

#include "core/insight/insight.h"

/* The central 90% of each of the effect's averages: low and high, [effect->count]. They are NAN at
 * a level of which nothing is known, and for an outcome that has no surrogate. */
void effect_ranges(const Model *model, int outcome, const Effect *effect, double *low,
                   double *high);
