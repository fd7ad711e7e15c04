/* Learning curves from a table: long (a row for each epoch, as training logs are) or wide (a column
 * for each epoch). */
#pragma once

#include "sessions/table/import/rows.h"

/* Adds a Row for each run. */
bool curves_read(Rows *rows, Error *error);
