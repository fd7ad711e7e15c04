/* Difficulty as DABO defines it: on the metric's own scale, where an accuracy runs from 0 to 1. The
 * network's scale will not do, since it stretches every study to much the same span. */
#pragma once

#include "core/thaw/model.h"

typedef struct ThawDifficulty ThawDifficulty;

/* Borrows the model. */
ThawDifficulty *difficulty_measure(const ThawModel *model);
void difficulty_free(ThawDifficulty *difficulty);

double difficulty_of_task(const ThawDifficulty *difficulty);
/* Of the run or, if that is NULL, a new one at `point`. Volatility and saturation are ratios, and
 * the other features have the metric's units. The curve's level is NAN until it has two steps. */
Difficulty difficulty_of(const ThawDifficulty *difficulty, const Trial *run, const double *point);

/* What DC-MFPI makes of a task's score, on the model's scale; and of a configuration's, in steps.
 */
double difficulty_threshold(const ThawModel *model, double score);
int difficulty_steps(const Timeline *timeline, double score);
