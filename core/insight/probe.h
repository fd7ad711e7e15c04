/* What the answers share: where to ask the model, and what counts as a large difference. */
#pragma once

#include "core/domain/constraints.h"
#include "core/study/study.h"

/* Up to `wanted` points that can be run, [*count][space.count]. They follow from the seed alone.
 * The caller frees them. */
double *probe_sample(const Setup *setup, int wanted, int *count);

/* Gives one parameter of `point` another value, and follows the conditions. With `give_way` the
 * other numbers move as the constraints need. False if the point then breaks one. */
bool probe_move(const Space *space, Constraints *constraints, double *point, int param,
                double value, bool give_way);

/* The distance between two quantiles of the eligible results, or of all if those are few.
 * Penalties and suspects are left out. */
double result_spread(const Study *study, int outcome, double low, double high);
