/* Where a built-in problem learns from sources: the same search without them, to draw beside it. */
#pragma once

#include "core/simulation/race.h"
#include "ui/tui/jobs.h"

enum { COLD_TRIALS = 60 };

/* Starts zeroed. */
typedef struct {
    Race *race; /* of one search */
} ColdStart;

/* Fills `cold` in the background, once, if the study is of that kind. */
void cold_start_update(Jobs *jobs, const Study *study, ColdStart *cold);
void cold_start_release(void *cold);
/* The true value of its best result after each of as many trials as the study has done. Returns
 * how many that is; 0 if there is no such search. */
int cold_start_best(const ColdStart *cold, const Study *study, double best[COLD_TRIALS]);
