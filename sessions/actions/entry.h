/* Results and settings as people type them, on the command line or on screen. */
#pragma once

#include "core/study/study.h"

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

/* Whether a NAME=VALUE word gives a context something that it cannot read yet. */
bool entry_has_new_levels(const Space *space, Words words);
/* Adds those levels to `space`, which is the study's or a copy of it. */
bool entry_add_levels(const Study *study, Space *space, Words words, Error *error);
/* A copy of the study under the context that NAME=VALUE words give, new levels included. Words
 * about anything else are passed over. */
Study *entry_study_at(const Study *study, Words words, Error *error);

/* A typed result, sorted by what its words name. The texts are borrowed from the words. */
typedef struct {
    const char *settings[MAX_PARAMS]; /* by parameter; NULL if not given */
    const char *values[MAX_OUTCOMES]; /* by outcome, likewise */
    int setting_count, value_count;   /* how many were given */
    TrialLabel *labels;               /* the names are the setup's */
    int label_count;
    /* Freeze-thaw, in place of values[0]: NAN is no validation, and a last INFINITY divergence. */
    double *curve;
    int curve_count;
    /* Likewise for the other outcomes, which never diverge. */
    double *other_curves[MAX_OUTCOMES];
    int other_counts[MAX_OUTCOMES];
} Typed;

/* Adds NAME=VALUE words, and bare values in the outcomes' order, to a Typed that starts zeroed.
 * The caller frees it, even on failure. */
bool entry_sort(const Setup *setup, Words words, Typed *typed, Error *error);
void typed_free(Typed *typed);
/* Sets the typed settings in `point`, clears those that then do not apply, and fails if one that
 * does apply has no value. */
bool entry_point(const Space *space, const Typed *typed, double *point, Error *error);
