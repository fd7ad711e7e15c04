/* Small studies with epochs, for the tests of freeze-thaw. */
#pragma once

#include "core/model/model.h"

/* A loss that falls to 0.2 at a = 0.7, times `scale`, plus `offset`. */
typedef struct {
    int epochs;
    double scale, offset;
    double unstable; /* runs with b above 1 less this diverge */
} Bowl;

Study *bowl_study_of(const char *first, const char *second, Goal goal, int epochs);
Study *bowl_study(Goal goal, int epochs);
double bowl_value(void *context, const double *point, int epoch);
/* NAN is an epoch without validation. */
Trial *bowl_add_run(Study *study, double a, double b, const double *values, int count);
/* Eight runs of four epochs, of which trial 6 is the best. */
Study *bowl_begun(void);
Proposal bowl_next(const Study *study, Request request);
