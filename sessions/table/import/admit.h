/* What a table adds to a setup by itself: levels of a context, and labels. */
#pragma once

#include "core/study/study.h"
#include "sessions/table/import/options.h"
#include "sessions/table/read/table.h"

/* A quick test of whether setup_admit() could change anything. */
bool setup_may_grow(const Setup *setup, const Table *table);
/* Gives each context the levels that the table or the options name, and declares the wells of an
 * export. `study` has the trials so far, or is NULL. */
bool setup_admit(Setup *setup, const Study *study, const Table *table, const ImportOptions *options,
                 Error *error);

/* Lets a category read every cell of a column. */
bool param_admit_column(Param *param, const Table *table, int column, Error *error);

/* Makes a label of each column that has no role, unless it changes from epoch to epoch. */
void setup_keep_labels(Setup *setup, const Table *table);
