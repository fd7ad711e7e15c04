/* The SQL views `actions`, `trials` and `curves`, which show people the study as it stands, by name
 * and label. cairn itself never reads them. */
#pragma once

#include "sessions/store/database.h"
#include "sessions/store/history.h"

/* Within a transaction, makes them anew for the setup that is in force. */
void views_write(Database *database, const SetupVersion *version);
