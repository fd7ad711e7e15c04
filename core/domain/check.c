#include "core/domain/check.h"

#include "core/domain/constraints.h"
#include "core/domain/domain.h"
#include "core/study/computed.h"
#include "core/study/problems.h"

#include <math.h>
#include <string.h>

/* Names head the columns of an export and come before the = of NAME=VALUE. */
static bool check_name(const Setup *setup, const char *name, Error *error) {
    if (!strcmp(name, "trial") || !strcmp(name, "status") ||
        (setup->epochs && !strcmp(name, "epoch")))
        return fail_usage(error, "the name '%s' is taken by one of cairn's own columns", name);
    return true;
}

static bool check_label(const Setup *setup, const char *label, Error *error) {
    for (int i = 0; i < setup->space.count; i++)
        if (!strcmp(label, setup->space.params[i].name))
            return fail_usage(error, "%s is both a parameter and a label", label);
    for (int i = 0; i < setup->outcome_count; i++)
        if (!strcmp(label, setup->outcomes[i].name))
            return fail_usage(error, "%s is both an outcome and a label", label);
    return check_name(setup, label, error);
}

static bool check_specification(const Outcome *outcome, Error *error) {
    if (outcome_is_computed(outcome) && outcome->has_noise && outcome->noise)
        return fail_usage(error, "%s is computed, so it has no noise", outcome->name);
    if (!outcome->has_limits)
        return true;
    if (outcome->low > outcome->most || outcome->high < outcome->least)
        return fail_usage(error, "no value within the limits of %s meets its bounds",
                          outcome->name);
    double end = outcome->has_range ? outcome->target_end : outcome->target;
    return outcome->goal != GOAL_TARGET ||
           (outcome->target <= outcome->most && end >= outcome->least) ||
           fail_usage(error, "the target of %s lies outside its limits", outcome->name);
}

static bool check_names(const Setup *setup, Error *error) {
    for (int i = 0; i < setup->space.count; i++)
        if (!check_name(setup, setup->space.params[i].name, error))
            return false;
    for (int i = 0; i < setup->outcome_count; i++) {
        const Outcome *outcome = &setup->outcomes[i];
        if (!check_name(setup, outcome->name, error))
            return false;
        for (int j = 0; j < setup->space.count; j++)
            if (!strcmp(outcome->name, setup->space.params[j].name))
                return fail_usage(error, "%s is both a parameter and an outcome", outcome->name);
        if (outcome->low > outcome->high)
            return fail_usage(error, "no value of %s can meet both of its bounds", outcome->name);
        if (!check_specification(outcome, error))
            return false;
    }
    for (int i = 0; i < setup->label_count; i++)
        if (!check_label(setup, setup->labels[i], error))
            return false;
    return true;
}

static bool check_kind(const Setup *setup, Error *error) {
    if (setup->epochs && (setup->epochs < 2 || setup->epochs > MAX_EPOCHS))
        return fail_usage(error, "a run must have 2 to %d epochs", MAX_EPOCHS);
    const Outcome *first = &setup->outcomes[0];
    if (setup->epochs &&
        (first->goal == GOAL_TARGET || first->formula || outcome_has_bounds(first)))
        return fail_usage(error, "with epochs, the first objective is the curve that is forecast: "
                                 "it is measured, maximised or minimised, and has no bounds");
    if (!acquisition_check(setup->acquisition, setup->epochs, error))
        return false;
    if (setup->candidate_count > MAX_CANDIDATES)
        return fail_usage(error, "a study can have at most %d candidates", MAX_CANDIDATES);
    return !setup->problem || setup->epochs || problem_check(setup, error);
}

static bool check_columns(const Space *space, Error *error) {
    int columns = 0;
    for (int i = 0; i < space->count; i++)
        columns += space->params[i].kind == PARAM_CATEGORY ? space->params[i].count : 1;
    return columns <= MAX_COLUMNS ||
           fail_usage(error, "the numbers and levels come to %d in all, and the limit is %d",
                      columns, MAX_COLUMNS);
}

static bool check_computed(const Setup *setup, Error *error) {
    int measured = 0;
    for (int i = 0; i < setup->outcome_count; i++)
        measured += !setup->outcomes[i].formula && !outcome_is_tracked(&setup->outcomes[i]);
    if (!measured)
        return fail_usage(error,
                          "a study needs an objective or a bound that is measured, not computed");
    Computed *computed = computed_new(setup, error);
    bool ok = computed;
    computed_free(computed);
    return ok;
}

/* What is feasible under a constraint on the context is not known until that is. */
static bool depends_on_context(const Setup *setup) {
    Constraints *constraints = constraints_new(setup, &(Error){0});
    bool depends = false;
    for (int i = 0; constraints && i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        depends = depends || (param->context && constraints_read(constraints, i)) ||
                  (param->when_count && setup->space.params[param->parent].context);
    }
    constraints_free(constraints);
    return depends;
}

static bool check_feasible(const Setup *setup, Error *error) {
    Domain *domain = domain_new(setup, NULL, error);
    if (!domain)
        return false;
    bool feasible = domain_any(domain);
    domain_free(domain);
    return feasible ||
           fail_usage(error, "the space is infeasible: %s",
                      setup->candidate_count ? "no candidate lies within the bounds and constraints"
                                             : "no settings were found that meet all the "
                                               "constraints, on the steps and within the bounds");
}

static bool check_feasible_in_context(const Setup *setup, Error *error) {
    if (!space_has_context(&setup->space))
        return check_feasible(setup, error);
    Study any = {0};
    setup_copy(&any.setup, setup);
    for (int i = 0; i < setup->space.count; i++)
        if (setup->space.params[i].context)
            study_set_context(&any, i, setup->space.params[i].kind != PARAM_CATEGORY);
    bool ok = depends_on_context(&any.setup) || check_feasible(&any.setup, error);
    setup_free(&any.setup);
    return ok;
}

bool setup_check(const Setup *setup, Error *error) {
    int chosen = 0;
    for (int i = 0; i < setup->space.count; i++)
        chosen += !setup->space.params[i].context;
    if (!chosen)
        return fail_usage(error, "a study needs a parameter, such as temp=20..80");
    if (!setup_objectives(setup))
        return fail_usage(error, "a study needs an objective") ||
               advise(error, REMEDY_MAXIMIZE, "", "NAME") ||
               advise(error, REMEDY_MINIMIZE, "if less is better", "NAME");
    return check_names(setup, error) && check_columns(&setup->space, error) &&
           check_kind(setup, error) && check_computed(setup, error) &&
           check_feasible_in_context(setup, error);
}

void study_violations(const Study *study, bool *violates) {
    Constraints *constraints = constraints_new(&study->setup, &(Error){0});
    for (int i = 0; i < study->count; i++)
        violates[i] = constraints && !constraints_nearly_hold(constraints, study->trials[i].point);
    constraints_free(constraints);
}

bool point_violates(const Setup *setup, const double *point) {
    bool violates;
    study_violations(
        &(Study){.setup = *setup, .trials = &(Trial){.point = (double *)point}, .count = 1},
        &violates);
    return violates;
}
