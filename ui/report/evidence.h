/* The report's pictures, each beside the words that it bears out. */
#pragma once

#include "ui/present/chart/svg.h"
#include "ui/report/recommendation.h"

/* Nothing, unless there are several objectives and a result that counts. */
void evidence_of_front(const Svg *svg, const Study *study, const Recommendation *advice);
void evidence_of_outcome(const Svg *svg, const Model *model, const Findings *findings,
                         const Recommendation *advice);
void evidence_of_priors(FILE *out, const Model *model);
