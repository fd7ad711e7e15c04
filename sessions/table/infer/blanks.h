/* What an empty cell stands for, in the few places where that is certain. */
#pragma once

#include "sessions/table/read/table.h"

/* pandas writes Python's None as an empty cell. */
#define NONE_LABEL "None"

/* Fills those of defaults[space.count] that are NAN: with 0 for a part of a mixture, and with the
 * level None for a column that a tuning tool wrote. `columns` is as Roles.params. */
void blanks_fill(const Setup *setup, const Table *table, const int *columns, double *defaults);
