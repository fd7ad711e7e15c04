/* A study's constraints: checking a point, and moving one onto them.
 *
 * Comparisons are split into their two sides, whose difference Newton's method can drive to zero.
 * That reaches what rejection sampling cannot, such as a mixture of ten parts that sums to 100. */
#pragma once

#include "core/study/setup.h"

/* One thread uses it at a time. */
typedef struct Constraints Constraints;

/* Borrows `setup`. */
Constraints *constraints_new(const Setup *setup, Error *error);
void constraints_free(Constraints *constraints);

bool constraints_hold(Constraints *constraints, const double *point);
/* The same for what was really run, whose parts need sum only as closely as people weigh them. */
bool constraints_nearly_hold(Constraints *constraints, const double *point);

/* Takes a point on the steps and moves it until the constraints hold too, leaving alone the
 * parameters that are not NAN in `fixed`. */
bool constraints_repair(Constraints *constraints, const double *fixed, double *point);

/* leaning[i] is -1 or 1 if a constraint that the middle of the space breaks pushes parameter i
 * down or up, and otherwise 0. */
void constraints_leaning(Constraints *constraints, int *leaning);
