/* A study's constraints: checking a point, moving one onto them, and drawing points within them.
 *
 * Points that go in are on the steps, and so are those that come out. */
#pragma once

#include "core/study/setup.h"
#include "models/support/random.h"

/* One thread uses it at a time. */
typedef struct Constraints Constraints;

/* Borrows `setup`. */
Constraints *constraints_new(const Setup *setup, Error *error);
/* Those that a suggestion must meet: the bounds on computed outcomes too. */
Constraints *constraints_with_bounds(const Setup *setup, Error *error);
void constraints_free(Constraints *constraints);

bool constraints_hold(Constraints *constraints, const double *point);
/* The same for what was really run, whose parts need sum only as closely as people weigh them. */
bool constraints_nearly_hold(Constraints *constraints, const double *point);

/* Moves the point, by little, until the constraints hold, leaving alone the parameters that are not
 * NAN in `fixed`. */
bool constraints_repair(Constraints *constraints, const double *fixed, double *point);

/* The same for a point that was made from `origin`. Each either/or stays as it is there, unless a
 * new level or a parameter with held[i] rules that out. */
bool constraints_follow(Constraints *constraints, const bool *held, const double *origin,
                        Random *random, double *point);

/* Moves the random point `start` to a random branch, and fills up to `count` points that lie evenly
 * over it. Returns how many, which may be 0 by chance. */
int constraints_sample(Constraints *constraints, const bool *held, const double *start,
                       Random *random, int count, double *points);

/* Whether some equation ties numbers together on every branch, as a+b+c==100 does. An either/or
 * such as a*b==0, a count and a remainder are not such equations. */
bool constraints_have_equation(Constraints *constraints);
/* Whether some branch is too thin for random points to find, as a==0 is in `a==0 or a>=2`. */
bool constraints_have_thin_branch(Constraints *constraints);
/* The parameters whose values decide between branches. */
const int *constraints_switches(Constraints *constraints, int *count);
bool constraints_read(const Constraints *constraints, int param);
