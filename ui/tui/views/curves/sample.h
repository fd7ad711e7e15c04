/* A few of a drawn task's curves, to show on the start screen what each difficulty is like. */
#pragma once

#include "core/simulation/demo.h"
#include "models/dabo/curves.h"
#include "ui/tui/app.h"

enum { SAMPLE_CURVES = 14 };

typedef struct {
    const CurveProblem *problem; /* NULL until one has been drawn */
    double values[SAMPLE_CURVES][GRID_POINTS];
} CurveSample;

/* A job's work: denoises the curves of the problem that the CurveSample names. */
void sample_compute(void *data, Progress *progress);
/* An empty panel, unless the sample is of that problem. */
void draw_sample(const CurveSample *sample, const CurveProblem *problem, Canvas canvas);
