/* The bytes of a CSV or TSV file as records. */
#pragma once

#include "models/support/error.h"
#include "sessions/table/read/records.h"

#include <stddef.h>

/* `encoding` is NULL, and `delimiter` 0, to go by the file. `records` starts zeroed; free it even
 * on failure. */
bool delimited_read(const char *bytes, size_t size, const char *encoding, char delimiter,
                    Records *records, Error *error);
