/* A setup, all but its candidates, as the JSON that a study's file holds. */
#pragma once

#include "core/study/setup.h"

/* The caller frees it. It cannot be read back if some text is not UTF-8 or some number is not
 * finite. */
char *setup_to_json(const Setup *setup);
/* Fills an empty setup, which the caller frees even on failure. Checks only the JSON's shape, and
 * refuses a key that it does not know, which rewriting would lose. */
bool setup_from_json(const char *text, Setup *setup);
