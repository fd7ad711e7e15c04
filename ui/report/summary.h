/* The report's first page: the recommendation, and every outcome against its specification. */
#pragma once

#include "ui/report/recommendation.h"

#include <stdio.h>

/* `findings` has one for each outcome. */
void summary_write(FILE *out, const Study *study, const Findings *findings,
                   const Recommendation *advice);
