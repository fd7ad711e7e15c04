/* What a run records about the trials that it runs. */
#pragma once

#include "sessions/store/leases.h"

/* For a pending trial whose curve has no checkpoint to go on from: freezes it, and gives the run a
 * new trial `*id` with the same settings and the same stop. */
bool action_restart(Session *session, int run, int trial, int *id, Error *error);
