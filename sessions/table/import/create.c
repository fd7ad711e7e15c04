#include "sessions/table/import/create.h"

#include "sessions/actions/actions.h"
#include "sessions/table/read/remarks.h"

#include <stdlib.h>

bool study_create_from(const char *path, const Setup *setup, const Table *results,
                       const ImportOptions *options, Remarks *remarks, Error *error) {
    Session *session = session_create(NULL, setup, NULL, 0, error);
    bool ok = session && (!results || import_table(session, results, options, remarks, error)) &&
              session_fork(session, path, 0, error);
    session_close(session);
    return ok;
}

bool study_create_with(const char *path, const Setup *setup, const Table *results,
                       const ImportOptions *options, char **summary, Error *error) {
    Remarks remarks = {0};
    bool ok = study_create_from(path, setup, results, options, &remarks, error);
    *summary = NULL;
    for (int i = 0; ok && i < remarks.count; i++)
        remark(summary, "%s", remarks.items[i].message);
    remarks_free(&remarks);
    return ok;
}
