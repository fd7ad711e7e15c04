#include "sessions/actions/setup_edit.h"
#include "core/space/spec.h"

#include "core/study/problems.h"
#include "models/support/memory.h"
#include "sessions/table/infer/infer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool lift_bounds(Setup *setup, const char *name, Error *error) {
    int index = setup_find_outcome(setup, name);
    if (index < 0)
        return fail_usage(error, "no outcome is named '%s'", name);
    setup->outcomes[index].low = -INFINITY;
    setup->outcomes[index].high = INFINITY;
    return true;
}

static bool remove_constraint(Setup *setup, const char *text, Error *error) {
    double number = 0;
    number_parse(text, &number);
    for (int i = 0; i < setup->constraint_count; i++)
        if (number == i + 1 || !strcmp(setup->constraints[i], text)) {
            free(setup->constraints[i]);
            memmove(&setup->constraints[i], &setup->constraints[i + 1],
                    (--setup->constraint_count - i) * sizeof *setup->constraints);
            return true;
        }
    return fail_usage(error, "there is no constraint '%s'; give its text or its number", text);
}

static bool read_descriptors(Setup *setup, const SetupEdit *edit, Error *error) {
    const char *path = access(edit->text, F_OK) ? spec_values(edit->text) : NULL;
    char *name = path ? spec_name(edit->text) : NULL;
    Table *table = table_read(path ? path : edit->text, edit->reading, error);
    bool ok = table && infer_descriptors(setup, name, table, error);
    table_free(table);
    free(name);
    return ok;
}

static bool set_judge(Setup *setup, const char *text, Error *error) {
    if (!setup->epochs)
        return fail_usage(error, "only a study with epochs has a best and a last one");
    setup->last_epoch = !strcmp(text, "last");
    return setup->last_epoch || !strcmp(text, "best") ||
           fail_usage(error, "a run is judged by its 'best' or 'last' epoch, not '%s'", text);
}

static bool set_formula(Setup *setup, const char *text, Error *error) {
    if (setup->epochs)
        return fail_usage(error, "a formula gives one value, so it cannot go with epochs");
    if (!problem_set_formula(setup, text, error))
        return false;
    problem_declare_exact(setup);
    return true;
}

bool setup_apply(Setup *setup, const SetupEdit *edit, Error *error) {
    switch (edit->part) {
    case SETUP_PARAM:
        return setup_put_spec(setup, edit->text, edit->backfill, error);
    case SETUP_CONTEXT:
        return setup_put_context(setup, edit->text, edit->backfill, error);
    case SETUP_TRACK:
        return setup_track(setup, edit->text, error);
    case SETUP_COMPUTE:
        return setup_compute(setup, edit->text, error);
    case SETUP_LIMITS:
        return setup_set_limits(setup, edit->text, error);
    case SETUP_KNOWN_NOISE:
        return setup_set_noise(setup, edit->text, error);
    case SETUP_LABEL:
        return setup_add_label(setup, edit->text, error);
    case SETUP_HUNCH:
        return setup_add_hunch(setup, edit->text, error);
    case SETUP_UNHUNCH:
        return setup_remove_hunches(setup, edit->text, error);
    case SETUP_LEARN_FROM:
    case SETUP_UNLEARN:
        return true;
    case SETUP_MAXIMIZE:
        return setup_add_outcome(setup, GOAL_MAXIMIZE, edit->text, error);
    case SETUP_MINIMIZE:
        return setup_add_outcome(setup, GOAL_MINIMIZE, edit->text, error);
    case SETUP_TARGET:
        return setup_add_outcome(setup, GOAL_TARGET, edit->text, error);
    case SETUP_REQUIRE:
        return setup_add_outcome(setup, GOAL_BOUND, edit->text, error);
    case SETUP_UNREQUIRE:
        return lift_bounds(setup, edit->text, error);
    case SETUP_CONSTRAINT:
        return setup_add_constraint(setup, edit->text, error);
    case SETUP_UNCONSTRAINT:
        return remove_constraint(setup, edit->text, error);
    case SETUP_WHEN:
        return space_set_condition(&setup->space, edit->text, error);
    case SETUP_DESCRIPTORS:
        return read_descriptors(setup, edit, error);
    case SETUP_ACQUISITION:
        return acquisition_parse(edit->text, &setup->acquisition, error);
    case SETUP_FORMULA:
        return set_formula(setup, edit->text, error);
    default:
        return set_judge(setup, edit->text, error);
    }
}
