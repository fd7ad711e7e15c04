/* Results and settings as people type them, on the command line or on screen. */
#pragma once

#include "core/setup.h"

/* Borrowed texts. */
typedef struct {
    const char *const *items;
    int count;
} Words;

/* Splits a typed line at white space outside quotes: `81.2 "bath temp"=60`. The caller frees the
 * list with list_free(). */
char **entry_split(const char *line, int *count, Error *error);

/* A measurement, which may be nan or inf. The message for `85,3` names the comma. */
bool entry_value(const char *text, double *value, Error *error);

/* Sets the values in point[space->count] that NAME=VALUE words name, and leaves the others. */
bool entry_settings(const Space *space, Words words, double *point, Error *error);
