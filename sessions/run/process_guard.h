/* The guard of process.h. Private to process.c. */
#pragma once

#include "sessions/run/process.h"

/* Call in a fresh fork, with all signals blocked. Sends the Ending down `socket`. */
_Noreturn void guard_run(const ProcessPlan *plan, char *const *environment, int socket);
