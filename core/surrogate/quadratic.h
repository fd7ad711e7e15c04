/* A Gaussian process for the neighbourhood of the best result: a whole quadratic, and a Matérn
 * remainder that grows with distance. Both live in one metric, which is fitted so that it comes to
 * resemble the function's curvature. In those coordinates a narrow valley is round, at any angle.
 */
#pragma once

#include "models/alpha/scales.h"

enum { MOST_QUADRATIC_COLUMNS = 24 };

typedef struct Quadratic Quadratic;

typedef struct {
    bool bold; /* let the metric stray further from the axes */
    /* How like one bowl the whole function must be: over the farther half of the results, the least
     * correlation between the logarithms of their distance and their shortfall. */
    double likeness;
} QuadraticOptions;

/* x is each result's offset from the best one, and y how far it falls short of that, in any unit.
 * No two points are the same. NULL if the nearest results are equal, or it is too unlike a bowl. */
Quadratic *quadratic_fit(const Dataset *data, QuadraticOptions options);
void quadratic_free(Quadratic *model);

/* A step is an offset in the coordinates that make the trust region the unit ball. Both of these
 * are [width][width], and multiply a row from the right. */
const double *quadratic_to_offset(const Quadratic *model);
const double *quadratic_to_step(const Quadratic *model);

/* The expected improvement at offsets [rows][width], in about y's unit. */
void quadratic_gains(const Quadratic *model, const double *offsets, int rows, double *gains);
/* The noise's standard deviation, over the usual shortfall of the nearest results. */
double quadratic_noise(const Quadratic *model);
