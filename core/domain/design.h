/* The starting design, one point at a time, so that it is the same however it is asked for.
 *
 * Levels come first: a point takes those that have been used least. Otherwise it is the next point
 * of a scrambled Sobol sequence. That sequence fills only a box, so under constraints or in a table
 * the point is chosen by kernel herding (Chen, Welling and Smola, UAI 2010): it is the one that
 * brings the design's distribution nearest to that of an even sample of the domain.
 * Some of the first points follow the hunches before all else. */
#pragma once

#include "core/domain/domain.h"
#include "core/domain/tried.h"

/* Whether the search is mostly a choice among labels or rows: there is a candidate table, or the
 * categories outnumber the ranges. A model of those pays its way after very few results. */
bool design_is_tabular(const Setup *setup);
/* How many settings the start has. */
int design_size(const Setup *setup);

typedef struct Design Design;

/* Borrows its arguments, and follows `tried` as it grows. */
Design *design_new(Domain *domain, const Setup *setup, const Tried *tried);
void design_free(Design *design);

/* Fills `point` with one that is not in `taken`. False if it found none, though some may be left.
 */
bool design_next(Design *design, const PointSet *taken, double *point);
