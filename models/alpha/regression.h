/* The second stage: three kernel regressions, pooled by their evidence. */
#pragma once

#include "models/alpha/solution.h"

/* The scales may come from a subset of the observations. Costs about count^3 operations. */
Regression *regression_new(const Scales *scales, const Dataset *data);
void regression_free(Regression *regression);
/* Its `evidence` alone. */
double regression_evidence(const Scales *scales, const Dataset *data);

/* The noise-free value at x [rows][width]. Leaving out `spread` saves the count^2 part. */
void regression_predict(const Regression *regression, const double *x, int rows, double *mean,
                        double *spread);

/* The same, and each point's link [rows][regression_link_size()]: all that it takes to correlate
 * it with another point, at a cost that is linear in the observations. */
int regression_link_size(const Regression *regression);
void regression_link(const Regression *regression, const double *x, int rows, double *mean,
                     double *spread, double *links);
/* Kernel 0's posterior correlations [key_count][rows] between two sets of links. */
void regression_correlations(const Regression *regression, const double *keys, int key_count,
                             const double *links, int rows, double *correlations);

/* What each of the prior's functions adds to the mean at one point, beyond what the observations
 * alone would give: shifts [prior->count]. */
void regression_shifts(const Regression *regression, const double *x, double *shifts);

/* Each observation's mean and standard deviation, noise included, given all the others. */
void regression_held_out(const Regression *regression, double *mean, double *spread);
