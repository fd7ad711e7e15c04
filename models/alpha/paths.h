/* Functions drawn from the kernel layers' posterior: a draw from one kernel's prior by random
 * Fourier features, then moved onto the observations (Wilson et al., 2020). */
#pragma once

#include "models/alpha/regression.h"
#include "models/support/random.h"

/* Read-only once made. */
typedef struct Path Path;

/* Borrows the regression. The kernel is drawn by its probability. */
Path *path_new(const Regression *regression, Random *random);
void path_free(Path *path);

/* The noise-free values at x [rows][width]. */
void path_values(const Path *path, const double *x, int rows, double *values);
