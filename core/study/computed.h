/* The outcomes that are known from the settings, and so never modelled. */
#pragma once

#include "core/study/setup.h"

/* A setup's formulas, compiled. It does not point into the setup. One thread uses it at a time. */
typedef struct Computed Computed;

bool setup_has_computed(const Setup *setup);
/* Fails only on a formula that setup_check() refuses. It costs nothing if there is no formula, and
 * some 50 microseconds for each. */
Computed *computed_new(const Setup *setup, Error *error);
/* NULL is allowed. */
void computed_free(Computed *computed);

/* The exact value of a computed outcome, by its index; NAN where the formula has no finite one. */
double computed_value(Computed *computed, int outcome, const double *point);
/* Sets each computed one in values[outcome_count], and leaves the others. */
void computed_fill(Computed *computed, const double *point, double *values);
/* Whether the outcome's formula depends on the parameter. */
bool computed_uses(const Computed *computed, int outcome, int param);
