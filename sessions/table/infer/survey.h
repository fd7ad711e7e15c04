/* Which of a table's columns hold settings, as against bookkeeping and other outcomes. */
#pragma once

#include "sessions/table/read/roles.h"

typedef enum { USE_NONE, USE_SETTING, USE_BOOKKEEPING, USE_OUTCOME } Use;

/* Fills uses[table->columns]; a column that has a role is USE_NONE. In a table of candidates a
 * column of names stays, since it tells the user what to run. */
void survey_columns(const Setup *setup, const Table *table, const Roles *roles, bool candidates,
                    Use *uses);
