/* Reads rows into a history, checking each of them and their checksum.
 *
 * Every row of `history` ends in the sum of the hashes of all rows so far. That shows a changed or
 * lost row, which SQLite cannot notice. */
#pragma once

#include "sessions/store/schema.h"

typedef struct RowReader RowReader;

/* What differs between formats. */
typedef struct {
    const char *select_setups; /* position, setup, candidates; and perhaps source, name */
    uint64_t (*hash)(const SqlRow *row, TrialColumns columns);
    void (*read_trials)(RowReader *reader);
} RowFormat;

extern const RowFormat PRESENT_FORMAT;

/* Within a transaction, appends the actions that come after the history's. If that fails the
 * transaction, the history is as it was. */
void history_read(Database *database, const RowFormat *format, StudyHistory *history);

/* The rest is for a format's read_trials(). */

struct RowReader {
    Database *database;
    const RowFormat *format;
    StudyHistory *history; /* it already has the new actions, flips and setups */
    int from;              /* its position before them */
    TrialColumns columns;
    uint64_t digest; /* of the rows read so far */
};

/* `sql` selects the rows whose position is above its one parameter, in order. */
SqlQuery *reader_query(const RowReader *reader, const char *sql);
/* The next row, whose first cell is the position of one of the new actions. */
bool reader_next(RowReader *reader, SqlQuery *query, SqlRow *row);
/* Adds a version with that number and status, a point to fill in and no values. NULL on failure. */
TrialVersion *reader_add_trial(RowReader *reader, int position, int source, const SqlValue *id,
                               const SqlValue *status);
