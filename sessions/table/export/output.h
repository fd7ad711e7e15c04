/* A file that appears whole or not at all, and the checks on what it would replace. */
#pragma once

#include "models/support/error.h"

#include <stdio.h>

typedef struct {
    char *target, *temporary; /* no temporary for a pipe or a device */
    FILE *out;
} Output;

/* Write to `out`, and then call output_finish(), which frees the rest. */
bool output_open(Output *output, const char *path, Error *error);
bool output_finish(Output *output, const char *path, Error *error);
/* Instead of output_finish(), to leave what was there. Returns false. */
bool output_discard(Output *output);

bool file_has_content(const char *path);
/* Ignores case. */
bool file_starts_with(const char *path, const char *start);
bool check_not_study(const char *path, Error *error);
