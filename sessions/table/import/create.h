/* Making a study's file from what the user typed and the tables that they named. */
#pragma once

#include "sessions/actions/setup_edit.h"
#include "sessions/table/import/import.h"

typedef struct {
    const SetupEdit *edits; /* [edit_count], in any order of parts */
    int edit_count;
    bool candidates, results; /* whether there is a table of each */
    /* Reads one of the two. `setup` holds the names known so far. */
    Table *(*read)(void *context, bool candidates, const Setup *setup, Error *error);
    void *context;
    ImportOptions import;
    /* What making it leaves. The caller frees the remarks, which hold only on success. */
    Remarks inferred, imported;
    const SetupEdit *refused; /* the edit that was at fault, or NULL */
} NewStudy;

/* Completes `setup`, which comes with its seed, epochs and noise, and makes the study in memory,
 * with the old results. */
Session *study_assemble(Setup *setup, NewStudy *study, Error *error);
/* Saves it instead. A failure leaves no file. */
bool study_create(const char *path, Setup *setup, NewStudy *study, Error *error);
