/* A file's bytes as UTF-8 text. */
#pragma once

#include "models/support/error.h"

#include <stddef.h>

/* If `encoding` is NULL and there is no byte-order mark, the bytes are UTF-8 or else Windows-1252.
 * In that last case `*assumed` is set to its name. The caller frees both texts. */
char *decode_text(const char *bytes, size_t size, const char *encoding, char **assumed,
                  Error *error);
