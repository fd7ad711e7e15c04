#include "sessions/table/import/create.h"

#include "core/space/spec.h"
#include "sessions/actions/actions.h"
#include "sessions/table/import/admit.h"
#include "sessions/table/infer/infer.h"

#include <stdlib.h>

/* These name parameters, which a table may still have to bring. */
static bool needs_params(SetupPart part) {
    return part == SETUP_WHEN || part == SETUP_DESCRIPTORS || part == SETUP_FORMULA ||
           part == SETUP_COMPUTE || part == SETUP_LIMITS || part == SETUP_KNOWN_NOISE ||
           part == SETUP_HUNCH;
}

static bool adds_param(SetupPart part) {
    return part == SETUP_PARAM || part == SETUP_CONTEXT;
}

/* So that a table's column for a computed outcome is not taken for a setting. */
static void track_computed(Setup *setup, const NewStudy *study) {
    for (const SetupEdit *edit = study->edits; edit < study->edits + study->edit_count; edit++) {
        char *name = edit->part == SETUP_COMPUTE ? spec_name(edit->text) : NULL;
        const char *formula;
        if (name && assignment_find(&setup->outcomes->name, sizeof(Outcome), setup->outcome_count,
                                    edit->text, &formula) < 0)
            setup_track(setup, name, &(Error){0});
        free(name);
    }
}

static bool apply_edits(Setup *setup, NewStudy *study, bool late, Error *error) {
    for (int i = 0; i < study->edit_count; i++) {
        const SetupEdit *edit = study->refused = &study->edits[i];
        int known = setup->space.count;
        if (needs_params(edit->part) != late)
            continue;
        if (!setup_apply(setup, edit, error))
            return false;
        if (adds_param(edit->part) && setup->space.count == known) {
            char *name = spec_name(edit->text);
            error_set(error, STATUS_USAGE, "the parameter %.200s is given twice", name);
            free(name);
            return false;
        }
    }
    study->refused = NULL;
    return true;
}

/* Only the table can show that R=Me base=a,b is for its column "R=Me base", and not for R. */
static void match_headers(Space *space, const NewStudy *study, const Table *table) {
    Param *param = space->params, fresh;
    for (const SetupEdit *edit = study->edits; edit < study->edits + study->edit_count; edit++) {
        param += edit->part == SETUP_CONTEXT;
        if (edit->part != SETUP_PARAM)
            continue;
        const char *values;
        int column =
            assignment_find(table->names, sizeof(char *), table->columns, edit->text, &values);
        if (column >= 0 && values > spec_values(edit->text)) {
            Space header = {.params = &(Param){.name = table->names[column]}, .count = 1};
            char *spec = spec_respell(&header, edit->text);
            if (spec_parse(spec, &fresh, &(Error){0})) {
                param_free(param);
                *param = fresh;
            }
            free(spec);
        }
        param++;
    }
}

/* With candidates, they alone make the space. The caller frees `*results`. */
static bool read_tables(Setup *setup, NewStudy *study, Table **results, Error *error) {
    InferOptions options = {.candidates = study->candidates,
                            .fills = study->import.settings,
                            .fill_count = study->import.setting_count,
                            .imported = study->results};
    for (int i = 0; i < study->edit_count; i++)
        options.conditions |= study->edits[i].part == SETUP_WHEN;
    if (!study->candidates && !study->results)
        return true;
    Table *table = study->read(study->context, study->candidates, setup, error);
    if (!table)
        return false;
    match_headers(&setup->space, study, table);
    track_computed(setup, study);
    bool ok = (!study->candidates || setup_admit(setup, NULL, table, &study->import, error)) &&
              infer_setup(setup, table, &options, &study->inferred, error);
    if (!study->candidates) {
        *results = table;
        return ok;
    }
    table_free(table);
    if (ok && study->results)
        ok = (*results = study->read(study->context, false, setup, error));
    return ok;
}

/* A formula or a condition may name a context's levels. */
static bool finish_setup(Setup *setup, NewStudy *study, const Table *results, Error *error) {
    if ((results && !setup_admit(setup, NULL, results, &study->import, error)) ||
        !apply_edits(setup, study, true, error))
        return false;
    if (results)
        setup_keep_labels(setup, results);
    return true;
}

Session *study_assemble(Setup *setup, NewStudy *study, Error *error) {
    Table *results = NULL;
    Session *session = NULL;
    study->import.inferred = !study->candidates;
    if (apply_edits(setup, study, false, error) && read_tables(setup, study, &results, error) &&
        finish_setup(setup, study, results, error))
        session = session_create(NULL, setup, NULL, 0, error);
    bool ok =
        session &&
        (!results || import_table(session, results, &study->import, &study->imported, error)) &&
        action_learn(session, study->edits, study->edit_count, error);
    table_free(results);
    if (ok)
        return session;
    session_close(session);
    return NULL;
}

bool study_create(const char *path, Setup *setup, NewStudy *study, Error *error) {
    Session *session = study_assemble(setup, study, error);
    bool ok = session && session_fork(session, path, 0, error);
    session_close(session);
    return ok;
}
