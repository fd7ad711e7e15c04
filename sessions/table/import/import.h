/* Brings a table's rows into a study, all of them or none. */
#pragma once

#include "sessions/store/session.h"
#include "sessions/table/read/table.h"

typedef enum { EPOCHS_FROM_TABLE, EPOCHS_FROM_0, EPOCHS_FROM_1 } EpochBase;

/* A zeroed one suits most tables. */
typedef struct {
    const char **settings; /* [setting_count]: NAME=VALUE, for settings that the table lacks */
    int setting_count;
    EpochBase epoch_base;
    bool again;     /* add rows even if the study has them, as new replicates */
    bool overwrite; /* the table's trial numbers are the study's, and its rows correct them */
} ImportOptions;

/* One action, which undo reverts; none if nothing is new. `options` may be NULL. On success
 * it adds to `remarks`, which may be NULL, what was done and what was passed over. */
bool import_table(Session *session, const Table *table, const ImportOptions *options,
                  Remarks *remarks, Error *error);

/* Whether the table may hold anything that the study lacks: a result, a setting, a note, a column.
 */
bool import_would_add(const Study *study, const Table *table);
