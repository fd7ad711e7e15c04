/* A file's bytes as UTF-8 text. */
#pragma once

#include "models/support/error.h"

#include <stddef.h>

/* `encoding` is NULL to detect it; `*guessed` is then its name, unless it is ASCII or Unicode. The
 * caller frees both texts. */
char *decode_text(const char *bytes, size_t size, const char *encoding, char **guessed,
                  Error *error);
