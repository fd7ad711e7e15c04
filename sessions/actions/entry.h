/* Results and settings as people type them, on the command line or on screen. */
#pragma once

#include "core/study/setup.h"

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

/* A typed result, sorted by what its words name. The texts are borrowed from the words. */
typedef struct {
    const char *settings[MAX_PARAMS]; /* by parameter; NULL if not given */
    const char *values[MAX_OUTCOMES]; /* by outcome, likewise */
    int setting_count, value_count;   /* how many were given */
    /* Freeze-thaw, in place of `values`: NAN is no validation, and a last INFINITY divergence. */
    double *curve;
    int curve_count;
} Typed;

/* Adds NAME=VALUE words, and bare values in the outcomes' order, to a Typed that starts zeroed.
 * The caller frees `curve`, even on failure. */
bool entry_sort(const Setup *setup, Words words, Typed *typed, Error *error);
/* Sets the typed settings in `point`, clears those that then do not apply, and fails if one that
 * does apply has no value. */
bool entry_point(const Space *space, const Typed *typed, double *point, Error *error);
