/* Outcomes and their roles. Declared in setup.h. */
#include "core/study/setup.h"

#include "core/space/spec.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double outcome_merit(const Outcome *outcome, double value) {
    if (outcome->goal != GOAL_TARGET)
        return outcome->goal == GOAL_MINIMIZE ? -value : value;
    double end = outcome->has_range ? outcome->target_end : outcome->target;
    return value > end ? end - value : value >= outcome->target ? 0 : value - outcome->target;
}

bool outcome_is_objective(const Outcome *outcome) {
    return outcome->goal != GOAL_BOUND;
}

bool outcome_has_bounds(const Outcome *outcome) {
    return isfinite(outcome->low) || isfinite(outcome->high);
}

bool outcome_is_tracked(const Outcome *outcome) {
    return !outcome_is_objective(outcome) && !outcome_has_bounds(outcome);
}

bool outcome_is_computed(const Outcome *outcome) {
    return outcome->formula;
}

double outcome_clamp(const Outcome *outcome, double value) {
    if (!outcome->has_limits || isnan(value))
        return value;
    return fmin(fmax(value, outcome->least), outcome->most);
}

bool outcome_check_value(const Outcome *outcome, double value, Error *error) {
    double limit = outcome_clamp(outcome, value);
    return !isfinite(value) || limit == value ||
           fail_usage(error, "%s cannot be %s: its %s limit is %s", outcome->name,
                      number_exact(value).text, value > limit ? "upper" : "lower",
                      number_exact(limit).text);
}

/* Whether a name such as "y>=1, y" rather holds a bound or a target of its own. */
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

/* These two leave the name in `text`. They split at the last sign, as a name may hold one too. */
static bool read_target(char *text, Outcome *outcome, Error *error) {
    char *sign = strrchr(text, '=');
    double end;
    if (!sign || !interval_parse(sign + 1, &outcome->target, &end) || isinf(end - outcome->target))
        return fail_usage(error, "'%s' is not a target such as ph=7.4 or visc=2000..4000", text);
    outcome->has_range = end > outcome->target;
    outcome->target_end = outcome->has_range ? end : 0;
    *sign = '\0';
    return !holds_another(text, "=") ||
           fail_usage(error, "give each target by itself, as in ph=7.4");
}

/* Takes "2000<=" off the front. Returns its sign, or 0 if there is no such thing. */
static char read_left_bound(char *text, Outcome *outcome) {
    char *sign = strpbrk(text, "<>");
    if (!sign)
        return 0;
    char way = *sign, *rest = sign + 1 + (sign[1] == '=');
    double value;
    *sign = '\0';
    bool found = number_parse(text, &value) && isfinite(value);
    *sign = way;
    if (!found)
        return 0;
    *(way == '<' ? &outcome->low : &outcome->high) = value;
    memmove(text, rest, strlen(rest) + 1);
    return way;
}

static bool read_bounds(char *text, const char *whole, Outcome *outcome, Error *error) {
    char left = read_left_bound(text, outcome), *sign = NULL;
    for (char *next = text; (next = strpbrk(next, "<>")); next++)
        sign = next;
    if (left && !sign)
        return true;
    double value;
    if (!sign || (left && left != *sign) || !number_parse(sign + 1 + (sign[1] == '='), &value) ||
        !isfinite(value))
        return fail_usage(error, "'%s' is not a bound such as cost<=5 or 2000<=visc<=4000", whole);
    *(*sign == '<' ? &outcome->high : &outcome->low) = value;
    *sign = '\0';
    return !holds_another(text, "<>") ||
           fail_usage(error, "give each outcome's bounds by themselves, as in 2000<=visc<=4000");
}

/* "yield" beside "yield (NMR)" is another objective of a new study; else it means that one. */
static Outcome *find_or_add(Setup *setup, char *name, bool objective, Error *error) {
    name = text_trim(name);
    if (!name_check(name, "an outcome's name", error))
        return NULL;
    int known = (objective && !setup->outcomes[0].number ? name_find : quantity_find)(
        &setup->outcomes[0].name, sizeof(Outcome), setup->outcome_count, name);
    if (known >= 0)
        return &setup->outcomes[known];
    if (setup->outcome_count == MAX_OUTCOMES) {
        error_set(error, STATUS_USAGE, "a study can have at most %d outcomes", MAX_OUTCOMES);
        return NULL;
    }
    setup->outcomes[setup->outcome_count] = (Outcome){
        .name = duplicate_text(name), .goal = GOAL_BOUND, .low = -INFINITY, .high = INFINITY};
    return &setup->outcomes[setup->outcome_count++];
}

static bool can_be_forecast(const Outcome *outcome) {
    return (outcome->goal == GOAL_MAXIMIZE || outcome->goal == GOAL_MINIMIZE) && !outcome->formula;
}

static bool comes_before(const Setup *setup, const Outcome *a, const Outcome *b) {
    if (outcome_is_objective(a) != outcome_is_objective(b))
        return outcome_is_objective(a);
    if (setup->epochs && !a->number && !b->number)
        return can_be_forecast(a) && !can_be_forecast(b);
    return a->number && (!b->number || a->number < b->number);
}

/* As a saved setup is read: the objectives, then the rest, each in the order of their numbers. */
static void sort_outcomes(Setup *setup) {
    Outcome *outcomes = setup->outcomes;
    for (int i = 1; i < setup->outcome_count; i++)
        for (int j = i; j && comes_before(setup, &outcomes[j], &outcomes[j - 1]); j--) {
            Outcome moved = outcomes[j];
            outcomes[j] = outcomes[j - 1];
            outcomes[j - 1] = moved;
        }
}

static bool set_goal(Setup *setup, Outcome *outcome, const Outcome *wanted, Error *error) {
    if (outcome_is_objective(outcome) && !outcome->number)
        return fail_usage(error, "%s is named as an objective twice", outcome->name);
    if (outcome_is_objective(wanted) && !outcome_is_objective(outcome) &&
        setup_objectives(setup) == MAX_OBJECTIVES)
        return fail_usage(error, "a study can have at most %d objectives", MAX_OBJECTIVES);
    outcome->goal = wanted->goal;
    outcome->target = wanted->target;
    outcome->has_range = wanted->has_range;
    outcome->target_end = wanted->target_end;
    sort_outcomes(setup);
    return true;
}

bool setup_add_outcome(Setup *setup, Goal goal, const char *text, Error *error) {
    Outcome wanted = {.goal = goal, .low = -INFINITY, .high = INFINITY};
    char *name = duplicate_text(text);
    bool read = goal == GOAL_TARGET ? read_target(name, &wanted, error)
                                    : goal != GOAL_BOUND || read_bounds(name, text, &wanted, error);
    Outcome *outcome = read ? find_or_add(setup, name, goal != GOAL_BOUND, error) : NULL;
    free(name);
    if (!outcome || goal != GOAL_BOUND)
        return outcome && set_goal(setup, outcome, &wanted, error);
    outcome->low = isfinite(wanted.low) ? wanted.low : outcome->low;
    outcome->high = isfinite(wanted.high) ? wanted.high : outcome->high;
    return true;
}

bool setup_track(Setup *setup, const char *name, Error *error) {
    char *copy = duplicate_text(name);
    Outcome *outcome = find_or_add(setup, copy, false, error);
    free(copy);
    if (!outcome)
        return false;
    if (!outcome->number)
        return !outcome_is_objective(outcome) ||
               fail_usage(error, "%s is named as an objective, so it is not only tracked", name);
    outcome->low = -INFINITY;
    outcome->high = INFINITY;
    return set_goal(setup, outcome, &(Outcome){.goal = GOAL_BOUND}, error);
}

static Outcome *find_assigned(Setup *setup, const char *text, const char **value) {
    int index = assignment_find(&setup->outcomes[0].name, sizeof(Outcome), setup->outcome_count,
                                text, value);
    return index < 0 ? NULL : &setup->outcomes[index];
}

bool setup_compute(Setup *setup, const char *text, Error *error) {
    const char *formula = NULL;
    Outcome *outcome = find_assigned(setup, text, &formula);
    formula = outcome ? formula : strchr(text, '=') ? strchr(text, '=') + 1 : "";
    formula += strspn(formula, " ");
    if (!*formula || !text_is_utf8(formula))
        return fail_usage(error, "'%.200s' is not a formula such as cost=2*loading+temp/100", text);
    char *name = format_text("%.*s", (int)strcspn(text, "="), text);
    outcome = outcome ? outcome : find_or_add(setup, name, false, error);
    free(name);
    if (outcome) {
        free(outcome->formula);
        outcome->formula = duplicate_text(formula);
        sort_outcomes(setup);
    }
    return outcome;
}

static bool refuse_assignment(const Setup *setup, const char *text, const char *form,
                              Error *error) {
    return fail_usage(
        error, "'%.200s' is not %s; the outcomes are: %s", text, form,
        name_list(&setup->outcomes[0].name, sizeof(Outcome), setup->outcome_count).text);
}

bool setup_set_limits(Setup *setup, const char *text, Error *error) {
    const char *value;
    Outcome *outcome = find_assigned(setup, text, &value);
    if (!outcome || (*value && (!interval_parse(value, &outcome->least, &outcome->most) ||
                                outcome->least == outcome->most)))
        return refuse_assignment(setup, text,
                                 "an outcome's limits, such as yield=0..100 or mass=0..", error);
    outcome->has_limits = *value;
    return true;
}

bool setup_set_noise(Setup *setup, const char *text, Error *error) {
    const char *value;
    Outcome *outcome = find_assigned(setup, text, &value);
    if (!outcome || (*value && !(number_parse(value, &outcome->noise) && outcome->noise >= 0 &&
                                 isfinite(outcome->noise))))
        return refuse_assignment(setup, text, "an outcome's standard deviation, such as yield=1.5",
                                 error);
    outcome->has_noise = *value;
    return true;
}
