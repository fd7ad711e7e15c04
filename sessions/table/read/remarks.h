/* What the user is told of how a table was read. */
#pragma once

#include "sessions/table/read/table.h"

/* "lead: a, b, c" for the columns that are `chosen`, if any is. */
void remarks_add_columns(Remarks *remarks, const char *lead, const Table *table,
                         const bool *chosen);
/* The encoding that was assumed and the lines that were set aside. */
void remarks_add_reading(Remarks *remarks, const Table *table);
