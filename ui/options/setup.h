/* The options that make a study or change its setup, and carrying them out. */
#pragma once

#include "ui/options/arguments.h"

extern const Option NEW_OPTIONS[], SPACE_OPTIONS[];

/* About the tables that were read: as sources, to infer the space, and to import results. */
typedef struct {
    Remarks sources, inferred, imported;
} SetupRemarks;

/* Makes the study in memory, and saves a copy at `path` unless that is NULL. The caller frees the
 * remarks, which start zeroed, even on failure. */
Session *arguments_create(const Arguments *arguments, const char *path, SetupRemarks *remarks,
                          Error *error);
void setup_remarks_free(SetupRemarks *remarks);

/* With no option it succeeds, and `*changed` is false. The remarks are about sources. */
bool arguments_change_setup(Session *session, const Arguments *arguments, bool *changed,
                            Remarks *remarks, Error *error);
