/* The tables of the present format, as share/doc/format.md describes them. */
#pragma once

#include "sessions/store/database.h"
#include "sessions/store/history.h"

/* The columns of `trial_versions`. After them come p1, p2... for the parameters, and y1, y2... for
 * the outcomes by their numbers. */
enum {
    CELL_POSITION,
    CELL_SOURCE,
    CELL_TRIAL,
    CELL_STATUS,
    CELL_EXCLUDED,
    CELL_NOTE,
    CELL_REASON,
    CELL_EPOCHS_RUN,
    CELL_TO_EPOCH,
    CELL_EPOCHS_SPENT,
    CELL_SECONDS,
    CELL_ORIGIN,
    CELL_DETAILS,
    CELL_FIRST_PARAM,
    MAX_TRIAL_CELLS = CELL_FIRST_PARAM + MAX_PARAMS + MAX_OUTCOMES,
};

/* How many of those further columns there are. */
typedef struct {
    int params, outcomes;
} TrialColumns;

/* As many as any setup up to `position` has needed. */
TrialColumns schema_columns(const StudyHistory *history, int position);
/* "position, source, ..., p1, p2, y1". The caller frees it. */
char *schema_column_names(TrialColumns columns);

/* Makes the tables, with no rows. */
void schema_create(Database *database, TrialColumns columns);
void schema_widen(Database *database, TrialColumns from, TrialColumns to);

/* A row's part in the checksum. Null cells count for nothing, so adding a column changes no hash.
 * `columns` matters only for a row of `trial_versions`. */
uint64_t schema_row_hash(const SqlRow *row, TrialColumns columns);

/* The words for a kind of action. */
extern char *const ACTION_NAMES[ACTION_KIND_COUNT];
