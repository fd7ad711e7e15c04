/* The table of runs, and which of them are still under way. Each call needs a transaction. */
#pragma once

#include "sessions/store/database.h"

enum { HEARTBEAT_SECONDS = 15, HEARTBEAT_LASTS = 120 };

/* Adds this process as a run that begins at `position`, and returns its id. */
int runs_add(Database *database, int position);
/* `cells` are a run's host, pid, birth and seen. */
bool run_is_under_way(const SqlValue *cells);
bool run_is_remote(const SqlValue *cells);
void runs_end_own(Database *database);
/* The position at which the oldest run that is under way began, or 0 if there is none. */
int runs_began(Database *database);
