/* Freeze-thaw tasks drawn by the diffusion model. A task follows from its setup's problem and seed,
 * so a saved demo resumes; a curve is denoised only when it is first asked for. */
#pragma once

#include "core/simulation/replay.h"

typedef struct {
    const char *name, *about;
} CurveProblem;

/* "curves-easy", "curves-medium" and "curves-hard". */
enum { CURVE_PROBLEM_COUNT = 3 };
extern const CurveProblem CURVE_PROBLEMS[CURVE_PROBLEM_COUNT];

/* NULL if the name, which may be NULL, is none of theirs. */
const CurveProblem *curve_problem_find(const char *name);

/* Fills an empty setup: parameters, candidates, outcome, epochs, problem and seed. */
void curve_problem_setup(const CurveProblem *problem, uint64_t seed, Setup *setup);

/* One thread uses a CurveDemo at a time. */
typedef struct CurveDemo CurveDemo;

/* NULL if the setup's problem is not one of these. Borrows nothing. */
CurveDemo *curve_demo_open(const Setup *setup);
void curve_demo_free(CurveDemo *demo);

/* Borrows the demo. A point that is no candidate gets the nearest one's curve. */
CurveSource curve_demo_source(CurveDemo *demo);

/* The best value of any curve at any epoch. Denoises them all, which takes about a second. */
double curve_demo_optimum(CurveDemo *demo);
