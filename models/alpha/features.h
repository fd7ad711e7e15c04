/* What the transformer reads of a regression. */
#pragma once

#include "models/alpha/regression.h"

/* The arrays are scratch. */
typedef struct {
    int rows;
    double *mean, *spread; /* [rows] */
    float *features;       /* [POINT_FEATURES][rows] */
    float *distance;       /* [1 + count][rows] in length scales: to x*, then to each observation */
    double *link;          /* [rows]: the posterior correlation with x*, if it is given */
} PointFeatures;

/* `observed` [rows] has y where the point is an observation and otherwise NAN; or it is NULL.
 * `optimum` is x*, or NULL for one length scale from everything. */
PointFeatures regression_features(const Regression *regression, const double *x,
                                  const double *observed, int rows, const double *optimum);
