/* One way of meeting the constraints, with every either/or decided.
 *
 * `a==0 or b==0` has two branches, and count(a,b,c)<=2 has one for each set of parts that is left
 * out. What remains of the constraints on a branch is a box and some smooth comparisons, which
 * Newton's method can solve (project.h) and a random walk can fill (walk.h). */
#pragma once

#include "core/domain/clause.h"
#include "models/support/random.h"

typedef struct {
    const Space *space;
    double low[MAX_PARAMS], high[MAX_PARAMS]; /* equal for a parameter that is held */
    Clause **relations;                       /* comparisons, each of which must have its `truth` */
    int count;
    int misses; /* of branch_draw_scattered(), since it last succeeded */
} Branch;

/* Picks the branch that `point` is on, or else one that changes little. With `explore`, a choice
 * that involves a rare comparison is made at random instead. Parameters with held[i] keep their
 * values; others are moved into the box. False if its choices clashed: another call may do better.
 * The tree must have been probed, and `branch->relations` must have room for its comparisons. */
bool branch_choose(Branch *branch, Clause *root, const bool *held, bool explore, Random *random,
                   double *point);

/* Makes one of the branch's relations hold by trying values of one parameter at a time: a
 * category's in any order, and a number's nearest first. */
bool branch_try_values(Branch *branch, Clause *relation, Random *random, double *point);

/* A relation such as mod(width,heads)==0 or a*b==512 holds at scattered steps, and its slopes lead
 * to few of them. Where there is one, this draws the point anew by rejection, if that soon
 * succeeds. */
void branch_draw_scattered(Branch *branch, Random *random, double *point);

/* It applies, and the box leaves it room. */
bool branch_is_free(const Branch *branch, const double *point, int index);

/* Clears the values that do not apply, and draws those that have come to apply. */
void branch_complete(const Branch *branch, Random *random, double *point);
/* A value of the parameter, evenly over its side of the box. */
double branch_draw_value(const Branch *branch, int index, Random *random);
