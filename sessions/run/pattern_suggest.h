/* Proposes a pattern for a command whose output had no result that cairn could read. */
#pragma once

#include "core/study/setup.h"

/* A pattern that would read the first measured outcome from this output, and its epoch if the study
 * has epochs; or NULL. The caller frees it. */
char *pattern_suggest(const Setup *setup, const char *output);
