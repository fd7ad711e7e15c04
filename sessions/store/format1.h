/* Format 1, which cairn 0.1.0 wrote: reading it as it is, and migrating it. */
#pragma once

#include "sessions/store/reader.h"

extern const RowFormat FORMAT_1;

/* Within a transaction, replaces the file's tables by those of the present format. `history` is all
 * that they hold. */
void format1_migrate(Database *database, const StudyHistory *history);
