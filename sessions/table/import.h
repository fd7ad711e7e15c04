/* Brings a table's rows into a study, all of them or none. */
#pragma once

#include "sessions/session.h"
#include "sessions/table/table.h"

/* A zeroed one suits most tables. */
typedef struct {
    const char **settings; /* NAME=VALUE, for parameters that the table has no column for */
    int setting_count;
    const char *below; /* the number to take for a result such as <LOD, or "failed"; or NULL */
    bool again;        /* add rows even if the study has them, as new replicates */
} ImportOptions;

/* One action, which undo reverts; none if nothing is new. `options` may be NULL. `*summary` gets
 * lines for the user on what was done and what was passed over; the caller frees them. */
bool import_table(Session *session, const Table *table, const ImportOptions *options,
                  char **summary, Error *error);
