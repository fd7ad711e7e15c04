/* An earlier campaign that is only a table, as a study to learn from. */
#pragma once

#include "sessions/table/import/options.h"
#include "sessions/table/read/table.h"

/* A study of the table's results, with those of `setup`'s parameters and measured outcomes that it
 * has columns for. Bounds, levels, units and epochs are the table's own. A row that lacks a setting
 * is passed over. `options` and `remarks` may be NULL. */
Study *source_from_table(const Setup *setup, const Table *table, const ImportOptions *options,
                         Remarks *remarks, Error *error);
/* The same from a file, which is read as `reading` says. */
Study *source_from_file(const Setup *setup, const char *path, const TableOptions *reading,
                        Remarks *remarks, Error *error);
