/* Reads a trial's output as a terminal would have left it: without colour codes, and with only the
 * last state of a progress bar. Other control characters remain, so make each line printable. */
#pragma once

#include "models/support/error.h"

/* Calls `take` with each line from byte `offset` on or, unless `last` is 0, with only that many of
 * the last ones. Lines of over 64 kB come in pieces. A line lasts for the call. */
bool log_read(const char *path, long offset, int last,
              void (*take)(void *context, const char *line), void *context, Error *error);
