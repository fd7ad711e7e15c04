/* Brings a table's rows into a study, all of them or none. */
#pragma once

#include "sessions/store/session.h"
#include "sessions/table/import/options.h"
#include "sessions/table/read/table.h"

/* One action, which undo reverts; none if nothing is new. `options` may be NULL. On success
 * it adds to `remarks`, which may be NULL, what was done and what was passed over. */
bool import_table(Session *session, const Table *table, const ImportOptions *options,
                  Remarks *remarks, Error *error);

/* Whether the table may hold anything that the study lacks: a result, a setting, a note, a column.
 */
bool import_would_add(const Study *study, const Table *table);
