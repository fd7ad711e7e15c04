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

bool setup_put_spec(Setup *setup, const char *spec, const char *backfill, Error *error) {
    Param param;
    if (!spec_parse(spec, &param, error))
        return false;
    if (backfill && !param_read(&param, backfill, &param.backfill, error)) {
        param_free(&param);
        return false;
    }
    int before = setup->space.count;
    if (!space_put(&setup->space, &param, error))
        return false;
    if (setup->candidate_count && setup->space.count > before)
        widen_candidates(setup);
    return true;
}

/* Whether a name such as "2000<=visc" or "y>=1, y" is rather a bound or a target of its own. */
static bool holds_another(const char *name, const char *signs) {
    const char *sign = strpbrk(name, signs);
    if (!sign)
        return false;
    char *end;
    strtod(name, &end);
    if (end > name && end + strspn(end, " ") == sign)
        return true;
    const char *value = sign + 1 + (sign[1] == '=');
    strtod(value, &end);
    return end > value && (strchr(",;&", end[strspn(end, " ")]) || !strncmp(end, " and ", 5));
}

/* Splits NAME=VALUE, NAME<=VALUE or NAME>=VALUE, leaving the name in `text`. */
static bool read_outcome(char *text, Outcome *outcome, Error *error) {
    if (outcome->goal != GOAL_TARGET && outcome->goal != GOAL_BOUND)
        return true;
    bool target = outcome->goal == GOAL_TARGET;
    const char *signs = target ? "=" : "<>";
    char *sign = NULL; /* the last, as a name may hold one too */
    for (char *next = text; (next = strpbrk(next, signs)); next++)
        sign = next;
    double value;
    if (!sign || !number_parse(sign + 1 + (sign[1] == '='), &value) || !isfinite(value))
        return fail_usage(error, "'%s' is not %s", text,
                          target ? "a target such as ph=7.4" : "a bound such as cost<=5");
    *(target ? &outcome->target : *sign == '<' ? &outcome->high : &outcome->low) = value;
    *sign = '\0';
    return !holds_another(text, signs) ||
           fail_usage(error, "give each %s by itself, as in %s", target ? "target" : "bound",
                      target ? "ph=7.4" : "visc>=2000 and then visc<=4000");
}

static bool put_outcome(Setup *setup, Outcome outcome, const char *name, Error *error) {
    /* "yield" beside "yield (NMR)" is another objective, but a bound is on one that is there. */
    int known = (outcome.goal == GOAL_BOUND ? quantity_find : name_find)(
        &setup->outcomes[0].name, sizeof(Outcome), setup->outcome_count, name);
    int objectives = setup_objectives(setup);
    if (known >= 0 && outcome.goal == GOAL_BOUND) {
        Outcome *old = &setup->outcomes[known];
        old->low = isfinite(outcome.low) ? outcome.low : old->low;
        old->high = isfinite(outcome.high) ? outcome.high : old->high;
        return true;
    }
    if (known >= 0 && setup->outcomes[known].goal != GOAL_BOUND)
        return fail_usage(error, "%s is named as an objective twice", name);
    if (outcome.goal != GOAL_BOUND && objectives == MAX_OBJECTIVES)
        return fail_usage(error, "a study can have at most %d objectives", MAX_OBJECTIVES);
    if (known < 0 && setup->outcome_count == MAX_OUTCOMES)
        return fail_usage(error, "a study can have at most %d outcomes", MAX_OUTCOMES);
    if (known >= 0) { /* Its bound came first. */
        Outcome wanted = outcome;
        outcome = setup->outcomes[known];
        outcome.goal = wanted.goal;
        outcome.target = wanted.target;
        free(outcome.name);
    }
    int end = known >= 0 ? known : setup->outcome_count++;
    int place = outcome.goal == GOAL_BOUND ? end : objectives;
    memmove(&setup->outcomes[place + 1], &setup->outcomes[place], (end - place) * sizeof outcome);
    outcome.name = duplicate_text(name);
    setup->outcomes[place] = outcome;
    return true;
}

bool setup_add_outcome(Setup *setup, Goal goal, const char *text, Error *error) {
    Outcome outcome = {.goal = goal, .low = -INFINITY, .high = INFINITY};
    char *copy = duplicate_text(text);
    bool ok = read_outcome(copy, &outcome, error) &&
              name_check(text_trim(copy), "an outcome's name", error) &&
              put_outcome(setup, outcome, text_trim(copy), error);
    free(copy);
    return ok;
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

double outcome_merit(const Outcome *outcome, double value) {
    if (outcome->goal == GOAL_TARGET)
        return -fabs(value - outcome->target);
    return outcome->goal == GOAL_MINIMIZE ? -value : value;
}
