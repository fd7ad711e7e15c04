/* Studies without a file, for the tests of core. */
#pragma once

#include "core/model/model.h"

static const char SQUARE[] = "a=0..1;b=0..1";

/* `specs` is parameters separated by semicolons, and likewise `constraints`, which may be NULL.
 * The study maximises y with seed 1. */
Study *loop_study(const char *specs, const char *constraints);
/* The same, but gives the error instead of failing the test. */
bool loop_setup(Setup *setup, const char *specs, const char *constraints, Error *error);

/* `pattern` `count` times, with the number for each #: "x0+x1+x2". It lasts until the test ends. */
const char *loop_repeat(const char *pattern, const char *separator, int count);

/* Fills the outcomes' values; NAN in the first means that the trial failed. */
typedef void Objective(const double *point, double *values);
/* A peak of 1 at (0.3, 0.6) on the square, alone or with a + b as a second outcome. */
Objective loop_hill, loop_hill_and_sum;

/* Asks as requested, leaves the trials pending, and returns how many there were. */
int loop_ask(Study *study, Request request);
void loop_tell_all(Study *study, Objective *objective);
void loop_run(Study *study, Objective *objective, int steps);
Trial *loop_add(Study *study, const double *point, double value);
