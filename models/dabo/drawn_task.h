/* A whole task from the diffusion model: a landscape, each configuration's final level, and the
 * noise that its curve is denoised from. Drawing is instant; the cost is in each curve. */
#pragma once

#include "models/dabo/curves.h"
#include "models/dabo/diffusion.h"
#include "models/dabo/landscape.h"

typedef struct {
    const float *profile;
    Landscape landscape;
    float *level, *rank; /* [count], in [0, 1] */
    float *modes;        /* [count][SHAPE_POINTS]: the noise, by frequency */
} DrawnTask;

/* Of the profiles in order of how near their tasks' difficulty is to `score`, that at `rank`. */
int profile_by_difficulty(double score, int rank);

DrawnTask drawn_task_new(Random *random, int profile, int count, int dims);
void drawn_task_free(DrawnTask *task);

/* Fills y [count][GRID_POINTS] with the curves from number `first`, in `steps` of DDIM. */
void drawn_task_curves(const DrawnTask *task, int first, int count, int steps, float *y);

/* What the model is told of a configuration: fills condition[CONFIG_CONDITIONS]. Only the points
 * of `configs` are read; `rank` is its level's among them all. */
void config_condition(const Curves *configs, const float *level, int index, float rank,
                      float *condition);
