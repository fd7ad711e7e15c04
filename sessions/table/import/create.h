/* Making a study's file, with the old results that it starts from. */
#pragma once

#include "sessions/table/import/import.h"

/* `results`, `options` and `remarks` may be NULL. A bad row leaves no file. The import's remarks
 * hold only if it succeeds. */
bool study_create_from(const char *path, const Setup *setup, const Table *results,
                       const ImportOptions *options, Remarks *remarks, Error *error);

/* `results` and `options` may be NULL. A bad row leaves no file. `*summary` gets the import's
 * lines, or NULL; the caller frees them. */
bool study_create_with(const char *path, const Setup *setup, const Table *results,
                       const ImportOptions *options, char **summary, Error *error);

static inline bool study_create(const char *path, const Setup *setup, const Table *results,
                                char **summary, Error *error) {
    return study_create_with(path, setup, results, NULL, summary, error);
}
