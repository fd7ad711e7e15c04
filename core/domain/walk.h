/* A random walk whose points come to lie evenly over a branch, however thin it is.
 *
 * It is slice sampling (Neal, Annals of Statistics 31, 2003) along one parameter at a time. Where
 * an equality, or at times a linear bound, would stop the move, other parameters make up for it. */
#pragma once

#include "core/domain/branch.h"

/* Walks from `start`, which is on the branch, and fills up to `count` points that are on it too.
 * Returns how many: fewer if it can hardly move. A parameter that others depend on keeps its value.
 */
int branch_walk(Branch *branch, Random *random, const double *start, int count, double *points);
