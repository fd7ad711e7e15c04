/* The points that can really be run: on the steps, within the constraints, in the candidate table.
 * A bound on a computed outcome is a constraint too.
 * Every point that comes out of here is one of them. One thread uses a Domain at a time.
 *
 * Every context is held at its `now`, which may be NAN: a constraint that reads an unknown context
 * is excused. A candidate table offers the rows of the level at hand, where a context is a category
 * and it has such rows; otherwise it offers all its settings, whatever their context. */
#pragma once

#include "core/study/proposal.h"
#include "models/support/random.h"

typedef struct Domain Domain;

/* `fixed` is NULL, or a point whose values, where not NAN, every point must have. So a conditional
 * parameter that is fixed must apply. Borrows `setup`. Fails on a malformed constraint, and on
 * fixed values that cannot all apply. */
Domain *domain_new(const Setup *setup, const double *fixed, Error *error);
/* With the request's fixed values, and its settled ones held. */
Domain *domain_of_request(const Setup *setup, const Request *request, Error *error);
void domain_free(Domain *domain);

/* From now on the parameter has this value, wherever it applies. */
void domain_hold(Domain *domain, int index, double value);

/* As param_choices(), param_choice() and param_at(), over the values that the fixed ones allow. */
double domain_choices(const Domain *domain, int index);
double domain_choice(const Domain *domain, int index, int choice);
double domain_value_at(const Domain *domain, int index, double unit);
/* Whether a constraint reads the parameter. */
bool domain_constrains(const Domain *domain, int index);

/* All of the points, [count][space.count], if they are a candidate table or few enough to list;
 * otherwise NULL. */
const double *domain_list(Domain *domain, int *count);
/* The same for a grid of up to `limit` points, as a last resort when draws find nothing new. */
const double *domain_list_within(Domain *domain, int limit, int *count);

/* Whether any point can be found. */
bool domain_any(Domain *domain);

/* Fills points [count][space.count], and gives how many it found: fewer only where they are very
 * hard to find. They lie evenly, except that a thin branch gets a share of its own. Under tight
 * constraints, one call for many is much quicker than many calls. */
int domain_sample(Domain *domain, Random *random, int count, double *points);

/* Each of these fills `point`, or returns false if it found none this time. */
bool domain_draw(Domain *domain, Random *random, double *point);
/* A point near `centre`, and now and then on another branch. reach[i] is the deviation of a
 * number's move along its unit axis, or the chance that a category changes. Not for candidate
 * tables. */
bool domain_near(Domain *domain, Random *random, const double *centre, const double *reach,
                 double *point);
/* Takes a point with a value on the steps for every parameter, made from `origin` by changing the
 * one at `index`, and moves the others to allow for that. Not for candidate tables. */
bool domain_change(Domain *domain, Random *random, const double *origin, int index, double *point);
/* Rounds `point` to the steps, clears what does not apply, and moves it within the constraints,
 * or to the nearest candidate. */
bool domain_settle(Domain *domain, double *point);

/* Whether the point, as it is, has the fixed values and meets the constraints. Bounds and steps are
 * not checked. */
bool domain_permits(Domain *domain, const double *point);
