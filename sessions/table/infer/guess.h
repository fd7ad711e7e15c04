/* A parameter from the values in its column. */
#pragma once

#include "sessions/table/read/table.h"

/* Adds the parameter `name` to the space. `listed` means that only these values can be run. */
bool guess_param(Space *space, const char *name, const Table *table, int column, bool listed,
                 Remarks *remarks, Error *error);

/* Widens the parameter's bounds or levels to take in every value in its column. */
bool guess_cover(Space *space, int index, const Table *table, int column, Remarks *remarks,
                 Error *error);

/* Where a parameter's cells are filled under just some levels of another, it applies only there.
 * `columns` is [space->count], each a column or -1. */
void guess_condition(Space *space, int index, const Table *table, const int *columns);

/* Adds a constraint if three or more neighbouring columns always sum to 1, or to 100. */
bool guess_mixture(Setup *setup, const Table *table, const int *columns, Error *error);
