/* The points that can really be run: on the steps, within the constraints, in the candidate table.
 * Every point that comes out of here is one of them. One thread uses a Domain at a time. */
#pragma once

#include "core/study/setup.h"
#include "models/support/random.h"

typedef struct Domain Domain;

/* `fixed` is NULL, or a point whose values, where not NAN, every point must have. Borrows `setup`.
 * Fails only on a malformed constraint. */
Domain *domain_new(const Setup *setup, const double *fixed, Error *error);
void domain_free(Domain *domain);

/* All of the points, [count][space.count], if they are a candidate table or few enough to list;
 * otherwise NULL. */
const double *domain_list(Domain *domain, int *count);

/* The same for a grid of up to `limit` points, as a last resort when draws find nothing new. */
const double *domain_list_within(Domain *domain, int limit, int *count);

/* Whether any point can be found. */
bool domain_any(Domain *domain);

/* Each fills `point`, or returns false if it found none this time. */
bool domain_draw(Domain *domain, Random *random, double *point);
/* The index-th point of the study's scrambled Sobol sequence, moved to one that can be run. */
bool domain_start(Domain *domain, int index, double *point);
/* A point near `centre`. reach[i] is the deviation of a number's move along its unit axis, or the
 * chance that a category changes. Not for candidate tables. */
bool domain_near(Domain *domain, Random *random, const double *centre, const double *reach,
                 double *point);

/* Rounds `point` to the steps, clears what does not apply, and moves it within the constraints,
 * or to the nearest candidate. */
bool domain_settle(Domain *domain, double *point);
/* Whether the point, as it is, meets the constraints. Bounds and steps are not checked. */
bool domain_permits(Domain *domain, const double *point);
