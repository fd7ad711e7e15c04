/* The report's tables. */
#pragma once

#include "core/study/study.h"

#include <stdio.h>

/* Names and values, without what does not apply. */
void listing_point(FILE *out, const Space *space, const double *point);
/* The trials that are `chosen`, or all if that is NULL; the latest, where there are very many. */
void listing_trials(FILE *out, const Study *study, const bool *chosen);
void listing_setup(FILE *out, const Setup *setup);
