/* Moves a point onto a branch by Newton's method. That reaches what rejection sampling cannot, such
 * as a mixture of ten parts that sums to 100. */
#pragma once

#include "core/domain/branch.h"

/* Takes a point within the box, and moves it until every relation holds and every number that they
 * read is on its steps. Spoils the point if it fails. */
bool branch_project(Branch *branch, Random *random, double *point);

/* Finds the step[columns] over the parameters indices[columns] that changes each relation's linear
 * form by changes[count]. Of all such steps it is the shortest, where a parameter with twice the
 * weight moves twice as easily. A relation that earlier ones determine is passed over. */
typedef struct {
    Clause *const *relations;
    const double *changes;
    int count;
    const int *indices;
    const double *weights;
    int columns;
} LinearSystem;

void linear_system_solve(const LinearSystem *system, double *step);
