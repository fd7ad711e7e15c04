/* The parts of a setup that are read from a table. Nothing here keeps a pointer into the table.
 * On failure the setup may be half changed, and is fit only to be freed. */
#pragma once

#include "sessions/table/read/table.h"

/* In both, `setup` already holds its outcomes, its epochs and any parameters that the user gave,
 * which say how to read their columns. `remarks`, which may be NULL, gets what was left out. */

/* Adds a parameter for each other column of settings, with the bounds or levels found there.
 * import_table() then brings in the rows. */
bool infer_space(Setup *setup, const Table *table, Remarks *remarks, Error *error);

/* The same, and makes the table's distinct rows the only choices. */
bool infer_candidates(Setup *setup, const Table *table, Remarks *remarks, Error *error);

/* Gives a category's levels the numbers of a table that has a row for each level. The column of
 * labels is named after the parameter, or is the first if `param`, which may be NULL, names it. */
bool infer_descriptors(Setup *setup, const char *param, const Table *table, Error *error);
