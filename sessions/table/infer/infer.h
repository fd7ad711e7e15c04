/* The parts of a setup that are read from a table. Nothing here keeps a pointer into the table.
 * On failure the setup may be half changed, and is fit only to be freed. */
#pragma once

#include "sessions/table/read/table.h"

typedef struct {
    bool candidates;    /* make the table's distinct rows the only choices */
    bool conditions;    /* the user has conditions to add, which may account for empty cells */
    const char **fills; /* [fill_count]: NAME=VALUE, for the rows that lack a setting */
    int fill_count;
    bool imported; /* the candidates come with a table of results */
} InferOptions;

/* Adds a parameter for each column of settings, with the bounds or levels found there, and the
 * conditions and mixtures that the rows show. import_table() then brings in the results.
 *
 * `setup` already holds its outcomes, its epochs, and any parameters and constraints that the user
 * gave. `remarks`, which may be NULL, gets what was left out and why. */
bool infer_setup(Setup *setup, const Table *table, const InferOptions *options, Remarks *remarks,
                 Error *error);

/* Gives a category's levels the numbers of a table that has a row for each level. The column of
 * labels is named after the parameter, or is the first if `param`, which may be NULL, names it. */
bool infer_descriptors(Setup *setup, const char *param, const Table *table, Error *error);
