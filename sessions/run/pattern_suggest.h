/* Proposes a pattern for a command whose output had no result that cairn could read. */
#pragma once

#include "core/study/setup.h"

/* A pattern that would read the outcome from this output, and the epoch too if it is a study's
 * curve; or NULL. The caller frees it. */
char *pattern_suggest(const Setup *setup, int outcome, const char *output);
