/* A study's setup in words, for `cairn space` and the report. */
#pragma once

#include "core/study/setup.h"

/* A title, such as "parameter", and its text. A line that continues the last has the title "". */
typedef void SetupLine(void *context, const char *title, const char *text);

void setup_lines(const Setup *setup, SetupLine *add, void *context);
