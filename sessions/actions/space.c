/* The action that changes the setup of a study under way. */
#include "sessions/actions/actions.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/actions/learn.h"
#include "sessions/actions/promote.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const SetupEdit *items;
    int count;
} EditList;

static bool change_param(Setup *setup, const SetupEdit *edit, Error *error) {
    int known = setup->space.count;
    char *spec =
        edit->backfill ? duplicate_text(edit->text) : spec_respell(&setup->space, edit->text);
    bool ok = setup_apply(
        setup, &(SetupEdit){.part = edit->part, .text = spec, .backfill = edit->backfill}, error);
    free(spec);
    if (ok && edit->backfill && setup->space.count == known)
        return fail_usage(error, "only a new parameter takes a value for earlier trials");
    return ok;
}

static bool apply(Setup *setup, const SetupEdit *edit, Error *error) {
    bool param = edit->part == SETUP_PARAM || edit->part == SETUP_CONTEXT;
    return (param ? change_param : setup_apply)(setup, edit, error);
}

/* Whether the new parameter applies to some old trial or candidate, which then needs a value. */
static bool needs_backfill(const Study *study, const Space *space, int index) {
    int known = study->setup.space.count;
    double point[MAX_PARAMS];
    for (int i = known; i < space->count; i++)
        point[i] = space->params[i].backfill;
    int candidates = space->params[index].context ? 0 : study->setup.candidate_count;
    const Setup *old = &study->setup;
    int label =
        quantity_find(old->labels, sizeof(char *), old->label_count, space->params[index].name);
    for (int i = 0; i < study->count + candidates; i++) {
        if (label >= 0 && i < study->count && trial_label(&study->trials[i], old->labels[label]))
            continue;
        memcpy(point,
               i < study->count ? study->trials[i].point
                                : study->setup.candidates + (i - study->count) * known,
               known * sizeof *point);
        if (param_applies(space, index, point))
            return true;
    }
    return false;
}

static bool check_new_params(const Study *study, const Space *space, Error *error) {
    for (int i = study->setup.space.count; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (isnan(param->backfill) && needs_backfill(study, space, i))
            return fail_usage(
                       error, "%s is a new parameter; so far there are: %s", param->name,
                       name_list(&space->params->name, sizeof(Param), study->setup.space.count)
                           .text) ||
                   advise(error, REMEDY_BACKFILL, "to give the value that it had in earlier trials",
                          "%s=%s", param->name,
                          isinf(param->low)
                              ? "VALUE"
                              : param_write(param, param->kind == PARAM_CATEGORY ? 0 : param->low,
                                            &(Numeral){0}));
    }
    return true;
}

static void describe(Change *change, const EditList *edits) {
    static const char *const WORDS[] = {
        [SETUP_PARAM] = "",
        [SETUP_MAXIMIZE] = "maximize ",
        [SETUP_MINIMIZE] = "minimize ",
        [SETUP_TARGET] = "target ",
        [SETUP_REQUIRE] = "require ",
        [SETUP_UNREQUIRE] = "no bounds on ",
        [SETUP_CONSTRAINT] = "constraint ",
        [SETUP_UNCONSTRAINT] = "no constraint ",
        [SETUP_WHEN] = "",
        [SETUP_DESCRIPTORS] = "descriptors ",
        [SETUP_ACQUISITION] = "acquisition ",
        [SETUP_JUDGE] = "judge by epoch ",
        [SETUP_CONTEXT] = "context ",
        [SETUP_TRACK] = "track ",
        [SETUP_COMPUTE] = "compute ",
        [SETUP_LIMITS] = "limits ",
        [SETUP_KNOWN_NOISE] = "known noise ",
        [SETUP_LABEL] = "label ",
        [SETUP_HUNCH] = "hunch ",
        [SETUP_UNHUNCH] = "no hunch about ",
        [SETUP_LEARN_FROM] = "learn from ",
        [SETUP_UNLEARN] = "no longer learn from ",
    };
    char *line = duplicate_text("changed the space:");
    for (int i = 0; i < edits->count; i++) {
        char *longer = format_text("%s%s %s%s", line, i ? ";" : "", WORDS[edits->items[i].part],
                                   edits->items[i].text);
        free(line);
        line = longer;
    }
    change_describe(change, "%s", line);
    free(line);
}

static bool gives_up_role(const Setup *setup, const SetupEdit *edit) {
    return edit->part == SETUP_TRACK && setup_find_outcome(setup, edit->text) >= 0;
}

static bool check_trial_limits(const Outcome *outcome, const Trial *trial, int index,
                               Error *error) {
    OutcomeCurve curve = trial_curve(trial, index);
    bool ok = outcome_check_value(outcome, trial->values[index], error);
    for (int i = 0; ok && i < curve.count; i++)
        ok = outcome_check_value(outcome, curve.points[i].value, error);
    if (!ok) {
        error_prefix(error, "trial %d", trial->id);
        error_advise(error, REMEDY_EDIT, "to correct it", "%d %s=VALUE", trial->id, outcome->name);
        error_advise(error, REMEDY_EXCLUDE, "to set it aside", "%d", trial->id);
    }
    return ok;
}

/* New limits must hold the results so far. */
static bool check_limits(const Study *study, const Setup *setup, Error *error) {
    for (int k = 0; k < study->setup.outcome_count; k++) {
        const Outcome *old = &study->setup.outcomes[k];
        const Outcome *outcome = &setup->outcomes[setup_outcome_index(setup, old->number)];
        if (!outcome->has_limits || outcome_is_computed(outcome) ||
            (old->has_limits && old->least == outcome->least && old->most == outcome->most))
            continue;
        for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
            if (!trial->excluded && !check_trial_limits(outcome, trial, k, error))
                return false;
    }
    return true;
}

static bool is_about_source(const SetupEdit *edit) {
    return edit->part == SETUP_LEARN_FROM || edit->part == SETUP_UNLEARN;
}

static bool apply_sources(Change *change, const EditList *edits, Error *error) {
    for (int i = 0; i < edits->count; i++)
        if (is_about_source(&edits->items[i]) && !change_learn(change, &edits->items[i], error))
            return false;
    return true;
}

static bool decide_setup(Change *change, const Study *study, void *context, Error *error) {
    const EditList *edits = context;
    Setup *setup = change_setup(change);
    /* Old roles are given up first, to make room for new objectives and bounds. */
    for (int first = 1; first >= 0; first--)
        for (const SetupEdit *edit = edits->items; edit < edits->items + edits->count; edit++)
            if (gives_up_role(&study->setup, edit) == first && !apply(setup, edit, error))
                return false;
    describe(change, edits);
    return check_new_params(study, &setup->space, error) && check_limits(study, setup, error) &&
           change_promote_labels(change, study, error) && apply_sources(change, edits, error);
}

bool action_setup(Session *session, const SetupEdit *edits, int count, Error *error) {
    return session_change(session, ACTION_SETUP, decide_setup, &(EditList){edits, count}, error);
}

bool action_learn(Session *session, const SetupEdit *edits, int count, Error *error) {
    SetupEdit *sources = NULL;
    int source_count = 0;
    for (int i = 0; i < count; i++)
        if (is_about_source(&edits[i]))
            APPEND(sources, source_count, edits[i]);
    bool ok = !source_count || action_setup(session, sources, source_count, error);
    free(sources);
    return ok;
}

static bool decide_source(Change *change, const Study *study, void *context, Error *error) {
    (void)study;
    const StudySource *source = context;
    change_describe(change, "changed the space: learn from %s", source->name);
    return change_add_source(change, source->name, source->study, error);
}

bool action_add_source(Session *session, const char *name, const Study *source, Error *error) {
    StudySource borrowed = {.name = (char *)name, .study = (Study *)source};
    return session_change(session, ACTION_SETUP, decide_source, &borrowed, error);
}
