#include "sessions/table/import/create.h"

#include "core/space/spec.h"
#include "sessions/actions/actions.h"
#include "sessions/table/infer/infer.h"

#include <stdlib.h>

/* These name parameters, which a table may still have to bring. */
static bool needs_params(SetupPart part) {
    return part == SETUP_WHEN || part == SETUP_DESCRIPTORS || part == SETUP_FORMULA;
}

static bool apply_edits(Setup *setup, NewStudy *study, bool late, Error *error) {
    for (int i = 0; i < study->edit_count; i++) {
        const SetupEdit *edit = study->refused = &study->edits[i];
        int known = setup->space.count;
        if (needs_params(edit->part) != late)
            continue;
        if (!setup_apply(setup, edit, error))
            return false;
        if (edit->part == SETUP_PARAM && setup->space.count == known) {
            char *name = spec_name(edit->text);
            error_set(error, STATUS_USAGE, "the parameter %.200s is given twice", name);
            free(name);
            return false;
        }
    }
    study->refused = NULL;
    return true;
}

/* With candidates, they alone make the space. The caller frees `*results`. */
static bool read_tables(Setup *setup, NewStudy *study, Table **results, Error *error) {
    if (study->candidates) {
        Table *table = study->read(study->context, true, setup, error);
        bool ok = table && infer_candidates(setup, table, &study->inferred, error);
        table_free(table);
        if (!ok)
            return false;
    }
    if (!study->results)
        return true;
    *results = study->read(study->context, false, setup, error);
    return *results && (study->candidates || infer_space(setup, *results, &study->inferred, error));
}

bool study_create(const char *path, Setup *setup, NewStudy *study, Error *error) {
    Table *results = NULL;
    Session *session = NULL;
    if (apply_edits(setup, study, false, error) && read_tables(setup, study, &results, error) &&
        apply_edits(setup, study, true, error))
        session = session_create(NULL, setup, NULL, 0, error);
    bool ok =
        session &&
        (!results || import_table(session, results, &study->import, &study->imported, error)) &&
        session_fork(session, path, 0, error);
    session_close(session);
    table_free(results);
    return ok;
}
