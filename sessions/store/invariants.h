/* What the rest of cairn takes for granted about a setup and a trial. Checked on all that is read,
 * as a file may be damaged or a stranger's, and on all that is written. A flaw is NULL, or
 * what is wrong. */
#pragma once

#include "sessions/store/history.h"

enum {
    MAX_NOTE = 100000,
    MAX_GIVEN_NUMBER = (1 << 29) - 1, /* that a trial may bring with it, leaving room for more */
};

/* Leaves the candidates to points_flaw(). */
const char *setup_flaw(const Setup *setup);
/* Whether trials made under `before` keep their meaning under `after`. */
const char *succession_flaw(const Setup *before, const Setup *after);
/* `points` is [count][space->count]. */
const char *points_flaw(const Space *space, const double *points, int count);
/* Its curve may hold NAN, which removes an epoch. */
const char *trial_flaw(const Setup *setup, const Trial *trial);

/* These fail on a flaw, in words for the user. */
bool setup_check_sound(const Setup *setup, const Setup *before, Error *error);
bool trial_check_sound(const Setup *setup, const Trial *trial, Error *error);
/* Adds a first setup and its trials to a history, if they are sound: the study's own, or a
 * source's. Trials keep their numbers where those ascend. */
bool checked_add_study(StudyHistory *history, int source, const char *name, const Study *study,
                       Error *error);
