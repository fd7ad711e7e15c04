/* Objectives that cairn evaluates itself: test functions, and formulas that the user types. */
#pragma once

#include "core/study/study.h"

typedef struct {
    const char *name, *about;
    int dimensions;
    const double (*bounds)[2]; /* [dimensions], or [1] if `cube` */
    bool cube;
    Goal goal;
    double optimum;
    double (*value)(const double *x, int dimensions);
} Problem;

extern const Problem PROBLEMS[];
extern const int PROBLEM_COUNT;

/* NULL if the name is not a built-in problem's. */
const Problem *problem_find(const char *name);

/* The same for a name as typed, where "branin" will do for "branin2". */
const Problem *problem_choose(const char *name);

/* Fills an empty setup, all but its seed and noise. */
void problem_setup(const Problem *problem, Setup *setup);

/* Makes a formula over the setup's parameters its objective. Setup.problem then holds it. */
bool problem_set_formula(Setup *setup, const char *formula, Error *error);

/* Whether Setup.problem can be evaluated over the setup's parameters. */
bool problem_check(const Setup *setup, Error *error);

/* The true values at points [count][space.count]; NAN where a formula is undefined. */
void problem_values(const Setup *setup, const double *points, int count, double *values);
/* A trial's measurement: the true value, and noise that depends on the seed and its number. */
double problem_measure(const Setup *setup, const Trial *trial);
/* How far the true value at `point` falls short of the optimum; NAN for a formula. */
double problem_regret(const Setup *setup, const double *point);
/* Says that a built-in objective without added noise is exact, and whether it is never negative.
 * Benchmarks never call it. */
void problem_declare_exact(Setup *setup);
