/* Lines for the user on what was done with a table. A NULL text has no lines yet. */
#pragma once

#include "sessions/table/read/table.h"

void remark(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* "lead: a, b, c" for the columns that are `chosen`, if any is. */
void remark_columns(char **text, const char *lead, const Table *table, const bool *chosen);
/* The encoding that was guessed and the lines that were set aside. */
void remark_reading(char **text, const Table *table);

/* The same two, for a list. */
void remarks_add_columns(Remarks *remarks, const char *lead, const Table *table,
                         const bool *chosen);
void remarks_add_reading(Remarks *remarks, const Table *table);

static inline const char *plural(int count) {
    return count == 1 ? "" : "s";
}
