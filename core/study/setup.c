#include "core/study/setup.h"

#include "core/space/spec.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char **copy_texts(char *const *texts, int count) {
    char **copy = allocate(count, sizeof *copy);
    for (int i = 0; i < count; i++)
        copy[i] = duplicate_text(texts[i]);
    return copy;
}

void setup_copy(Setup *to, const Setup *from) {
    *to = *from;
    space_copy(&to->space, &from->space);
    for (int i = 0; i < from->outcome_count; i++) {
        to->outcomes[i].name = duplicate_text(from->outcomes[i].name);
        to->outcomes[i].formula = duplicate_text(from->outcomes[i].formula);
    }
    to->labels = copy_texts(from->labels, from->label_count);
    to->hunches = duplicate(from->hunches, from->hunch_count, sizeof(Hunch));
    to->constraints = copy_texts(from->constraints, from->constraint_count);
    if (from->candidates)
        to->candidates =
            duplicate(from->candidates, from->candidate_count, from->space.count * sizeof(double));
    to->problem = duplicate_text(from->problem);
}

void setup_free(Setup *setup) {
    space_free(&setup->space);
    for (int i = 0; i < setup->outcome_count; i++) {
        free(setup->outcomes[i].name);
        free(setup->outcomes[i].formula);
    }
    list_free(setup->labels, setup->label_count);
    free(setup->hunches);
    list_free(setup->constraints, setup->constraint_count);
    free(setup->candidates);
    free(setup->problem);
    *setup = (Setup){0};
}

static void widen_candidates(Setup *setup) {
    int width = setup->space.count;
    double *wider = allocate(setup->candidate_count, width * sizeof *wider);
    for (int i = 0; i < setup->candidate_count; i++) {
        memcpy(wider + i * width, setup->candidates + i * (width - 1), (width - 1) * sizeof *wider);
        wider[i * width + width - 1] = setup->space.params[width - 1].backfill;
    }
    free(setup->candidates);
    setup->candidates = wider;
}

/* Those on a parameter: all, or the one at a level. Returns how many there were. */
static int drop_hunches(Setup *setup, int param, double level) {
    int before = setup->hunch_count;
    setup->hunch_count = 0;
    for (int i = 0; i < before; i++)
        if (setup->hunches[i].param != param || !(isnan(level) || setup->hunches[i].low == level))
            setup->hunches[setup->hunch_count++] = setup->hunches[i];
    return before - setup->hunch_count;
}

/* A hunch goes with the last of the values that it favours. */
static void drop_empty_hunches(Setup *setup) {
    for (int i = setup->hunch_count - 1; i >= 0; i--) {
        Hunch hunch = setup->hunches[i];
        const Param *param = &setup->space.params[hunch.param];
        if (param->context ||
            (param->kind == PARAM_CATEGORY ? !param_contains(param, hunch.low)
                                           : hunch.high < param->low || hunch.low > param->high))
            drop_hunches(setup, hunch.param, hunch.low);
    }
}

static bool put_param(Setup *setup, Param param, const char *backfill, Error *error) {
    if (backfill && param.context && !context_admit(&param, backfill, true, error)) {
        param_free(&param);
        return false;
    }
    if (backfill && !param_read(&param, backfill, &param.backfill, error)) {
        param_free(&param);
        return false;
    }
    int before = setup->space.count;
    if (!space_put(&setup->space, &param, error))
        return false;
    if (setup->candidate_count && setup->space.count > before)
        widen_candidates(setup);
    drop_empty_hunches(setup);
    return true;
}

bool setup_put_spec(Setup *setup, const char *spec, const char *backfill, Error *error) {
    Param param;
    return spec_parse(spec, &param, error) && put_param(setup, param, backfill, error);
}

bool setup_put_context(Setup *setup, const char *spec, const char *backfill, Error *error) {
    Param param;
    if (!spec_parse_context(spec, &param, error))
        return false;
    int known = spec_values(spec) ? -1 : space_find(&setup->space, param.name, &(Error){0});
    if (known < 0)
        return put_param(setup, param, backfill, error);
    param_free(&param);
    Param *old = &setup->space.params[known];
    char *own = spec_write(old);
    bool ok = old->context ||
              (spec_parse_context(own, &param, error) && put_param(setup, param, backfill, error));
    free(own);
    return ok;
}

bool setup_add_label(Setup *setup, const char *name, Error *error) {
    char *copy = duplicate_text(name), *trimmed = text_trim(copy);
    bool ok = name_check(trimmed, "a label's name", error);
    if (ok && name_find(setup->labels, sizeof(char *), setup->label_count, trimmed) < 0) {
        setup->labels = reallocate(setup->labels, setup->label_count + 1, sizeof(char *));
        setup->labels[setup->label_count++] = duplicate_text(trimmed);
    }
    free(copy);
    return ok;
}

static void put_hunch(Setup *setup, Hunch hunch) {
    bool level = setup->space.params[hunch.param].kind == PARAM_CATEGORY;
    drop_hunches(setup, hunch.param, level ? hunch.low : NAN);
    setup->hunches = reallocate(setup->hunches, setup->hunch_count + 1, sizeof hunch);
    setup->hunches[setup->hunch_count++] = hunch;
}

static bool favour_level(Setup *setup, int index, const char *label, Error *error) {
    const Param *param = &setup->space.params[index];
    double level;
    if (!param_read(param, label, &level, error))
        return false;
    put_hunch(setup, (Hunch){.param = index, .low = level, .high = level});
    return param_contains(param, level) ||
           fail_usage(error, "the level '%s' of %s is no longer offered", label, param->name);
}

static bool favour_levels(Setup *setup, int index, const char *list, Error *error) {
    if (favour_level(setup, index, list, &(Error){0})) /* a label may hold a comma */
        return true;
    int count;
    char **labels = list_split(list, &count, error);
    bool ok = labels;
    for (int i = 0; ok && i < count; i++)
        ok = favour_level(setup, index, labels[i], error);
    if (labels)
        list_free(labels, count);
    return ok;
}

bool setup_add_hunch(Setup *setup, const char *text, Error *error) {
    const Space *space = &setup->space;
    const char *values = NULL;
    int index = space->count ? assignment_find(&space->params->name, sizeof(Param), space->count,
                                               text, &values)
                             : -1;
    if (index < 0)
        return fail_usage(error,
                          "'%.200s' is not a hunch about a parameter, such as temp=60..70 "
                          "or solvent=THF",
                          text);
    const Param *param = &space->params[index];
    if (param->context)
        return fail_usage(error, "%s is a context, which is never chosen", param->name);
    if (param->kind == PARAM_CATEGORY)
        return favour_levels(setup, index, values, error);
    double low, high;
    if (!interval_parse(values, &low, &high))
        return fail_usage(error, "a hunch about %s is a number or a range such as 60..70, not '%s'",
                          param->name, values);
    if (high < param->low || low > param->high)
        return fail_usage(error, "the hunch %.200s lies outside the bounds, %s to %s", text,
                          number_exact(param->low).text, number_exact(param->high).text);
    put_hunch(
        setup,
        (Hunch){.param = index, .low = fmax(low, param->low), .high = fmin(high, param->high)});
    return true;
}

bool setup_remove_hunches(Setup *setup, const char *name, Error *error) {
    int index = space_find(&setup->space, name, error);
    return index >= 0 && (drop_hunches(setup, index, NAN) ||
                          fail_usage(error, "there is no hunch about %s", name));
}

bool setup_add_constraint(Setup *setup, const char *expression, Error *error) {
    if (setup->constraint_count == MAX_CONSTRAINTS)
        return fail_usage(error, "a study can have at most %d constraints", MAX_CONSTRAINTS);
    if (!text_is_utf8(expression))
        return fail_usage(error, "a constraint is not UTF-8 text");
    setup->constraints =
        reallocate(setup->constraints, setup->constraint_count + 1, sizeof(char *));
    setup->constraints[setup->constraint_count++] = duplicate_text(expression);
    return true;
}

int setup_outcome_index(const Setup *setup, int number) {
    for (int i = 0; i < setup->outcome_count; i++)
        if (setup->outcomes[i].number == number)
            return i;
    return -1;
}

int setup_objectives(const Setup *setup) {
    int count = 0;
    while (count < setup->outcome_count && setup->outcomes[count].goal != GOAL_BOUND)
        count++;
    return count;
}

int setup_find_outcome(const Setup *setup, const char *name) {
    return quantity_find(&setup->outcomes[0].name, sizeof(Outcome), setup->outcome_count, name);
}
