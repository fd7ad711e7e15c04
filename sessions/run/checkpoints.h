/* What the trials' folders hold, for those who want the weights: telling, and copying to a fork. */
#pragma once

#include "sessions/store/session.h"

/* Sets Trial.checkpoint in a copy of the session's study, for the best runs and those on the front.
 */
void checkpoints_find(const Session *session, Study *study);

/* Gives a new fork of the study its own copies of the folders that hold the very runs that it has,
 * and counts them. A trial that is running is left out. */
bool checkpoints_copy(const Session *session, Session *fork, int *count, Error *error);
