/* Studies of any size for the timings: a smooth function at Sobol points. */
#pragma once

#include "core/study/study.h"

/* Hartmann 6 of the first six parameters, at least six, plus a gentle bowl in any others. */
double bench_objective(const double *point, int params);
Study *bench_study(int params, int results);
