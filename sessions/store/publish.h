/* How a new study gets its file. */
#pragma once

#include "sessions/store/database.h"

/* Writes a database that is in memory to a new file, whole or not at all, and never over another.
 */
bool database_publish(Database *database, const char *path, Error *error);
