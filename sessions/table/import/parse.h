/* Reads a table's rows as trials of a study, without comparing them with its own. */
#pragma once

#include "sessions/table/import/rows.h"

/* Borrows its arguments. */
Rows *rows_read(const Study *study, const Table *table, const ImportOptions *options, Error *error);
