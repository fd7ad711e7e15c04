/* Checks that need to know which points are feasible. */
#pragma once

#include "core/study/study.h"

/* Whether the parts fit together and some point can be run. Call before saving a setup. */
bool setup_check(const Setup *setup, Error *error);

/* Marks the trials that break a constraint by more than a weighing error: violates[study->count].
 */
void study_violations(const Study *study, bool *violates);
bool point_violates(const Setup *setup, const double *point);
