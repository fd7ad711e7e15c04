/* What the rest of cairn takes for granted about a setup and a trial. Checked on all that is read,
 * as a file may be damaged or a stranger's, and on all that is written. Each function returns NULL,
 * or what is wrong. */
#pragma once

#include "core/study/study.h"

enum { MAX_NOTE = 100000 };

const char *setup_flaw(const Setup *setup);
/* Whether trials made under `before` keep their meaning under `after`. */
const char *succession_flaw(const Setup *before, const Setup *after);
/* `points` is [count][space->count]. */
const char *points_flaw(const Space *space, const double *points, int count);
/* Its curve may hold NAN, which removes an epoch. */
const char *trial_flaw(const Setup *setup, const Trial *trial);
