/* Ending a run whose state lives only in the process that trains it. */
#pragma once

#include "sessions/store/session.h"

/* Freezes a pending trial for good: a later thaw starts its settings again. `run` holds it, or is
 * 0. The reason goes into the history. */
bool action_stop(Session *session, int run, int trial, const char *reason, Error *error);
