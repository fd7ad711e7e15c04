#include "sessions/table/import/create.h"

#include "sessions/actions/actions.h"

#include <stdlib.h>

bool study_create_with(const char *path, const Setup *setup, const Table *results,
                       const ImportOptions *options, char **summary, Error *error) {
    *summary = NULL;
    Session *session = session_create(NULL, setup, NULL, 0, error);
    bool ok = session && (!results || import_table(session, results, options, summary, error)) &&
              session_fork(session, path, 0, error);
    session_close(session);
    if (!ok) {
        free(*summary);
        *summary = NULL;
    }
    return ok;
}
