#include "core/domain/constraints.h"

#include "core/domain/probe.h"
#include "core/domain/project.h"
#include "core/domain/walk.h"
#include "core/space/geometry.h"
#include "core/study/computed.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double WEIGHING_ERROR = 0.015;
/* A walk stays on one branch, so where there are several it gives fewer points. */
enum { LONG_WALK = 32, SHORT_WALK = 3, BRANCHES_COMPARED = 8 };

struct Constraints {
    Clause root;
    Branch branch;
    const Setup *setup;
    Computed *computed; /* NULL unless it heeds the bounds on computed outcomes */
    /* From here on, set by prepare(), which mere checking does without. */
    bool thin;
    int switches[MAX_PARAMS], switch_count;
    bool is_parent[MAX_PARAMS], conditional;
};

Constraints *constraints_new(const Setup *setup, Error *error) {
    Constraints *constraints = allocate(1, sizeof *constraints);
    constraints->branch.space = &setup->space;
    if (clause_parse(setup, &constraints->root, error))
        return constraints;
    constraints_free(constraints);
    return NULL;
}

static bool bounds_settings(const Setup *setup, const Computed *computed, int outcome) {
    bool varies = false;
    for (int i = 0; i < setup->space.count; i++)
        varies |= computed_uses(computed, outcome, i);
    return varies && outcome_has_bounds(&setup->outcomes[outcome]);
}

/* As clauses, the bounds guide a point into a thin region. The exact values have the last word. */
Constraints *constraints_with_bounds(const Setup *setup, Error *error) {
    Computed *computed = setup_has_computed(setup) ? computed_new(setup, &(Error){0}) : NULL;
    Constraints *constraints = constraints_new(setup, error);
    if (constraints) {
        constraints->setup = setup;
        constraints->computed = computed;
    } else {
        computed_free(computed);
    }
    for (int k = 0; constraints && computed && k < setup->outcome_count; k++) {
        const Outcome *outcome = &setup->outcomes[k];
        for (int side = 0; side < 2 && bounds_settings(setup, computed, k); side++) {
            double bound = side ? outcome->high : outcome->low;
            char *text = format_text("(%s)%s(%s)", outcome->formula,
                                     side ? "<=" : ">=", number_exact(bound).text);
            bool ok = isinf(bound) || clause_add(&constraints->root, text, error);
            free(text);
            if (!ok) {
                error_prefix(error, "the bound on %.200s", outcome->name);
                constraints_free(constraints);
                return NULL;
            }
        }
    }
    return constraints;
}

void constraints_free(Constraints *constraints) {
    if (!constraints)
        return;
    computed_free(constraints->computed);
    clause_free(&constraints->root);
    free(constraints->branch.relations);
    free(constraints);
}

static int count_clauses(const Clause *clause) {
    int count = 1;
    for (int i = 0; i < clause->part_count; i++)
        count += count_clauses(&clause->parts[i]);
    return count;
}

static void note_switches(Constraints *constraints, const Clause *clause, bool thin,
                          bool *switches) {
    constraints->thin |= thin;
    for (int k = 0; k < clause->param_count; k++)
        switches[clause->params[k]] = true;
}

static void prepare(Constraints *constraints) {
    Clause *root = &constraints->root;
    if (constraints->branch.relations)
        return;
    constraints->branch.relations = allocate(count_clauses(root), sizeof(Clause *));
    clause_probe(root);
    bool switches[MAX_PARAMS] = {0};
    for (const Clause *rule = root->parts; rule != root->parts + root->part_count; rule++) {
        if (rule->vanishes)
            note_switches(constraints, rule, true, switches);
        for (int i = 0; i < rule->part_count; i++)
            note_switches(constraints, &rule->parts[i], rule->parts[i].rare, switches);
    }
    for (int i = 0; i < root->space->count; i++) {
        const Param *param = &root->space->params[i];
        if (switches[i] && !param->context)
            constraints->switches[constraints->switch_count++] = i;
        if (param->when_count)
            constraints->conditional = constraints->is_parent[param->parent] = true;
    }
}

bool constraints_have_equation(Constraints *constraints) {
    prepare(constraints);
    const Clause *root = &constraints->root;
    for (const Clause *rule = root->parts; rule != root->parts + root->part_count; rule++)
        if (rule->kind == CLAUSE_EQUAL && !rule->vanishes && !rule->stepwise &&
            clause_reads_numbers(rule))
            return true;
    return false;
}

bool constraints_have_thin_branch(Constraints *constraints) {
    prepare(constraints);
    return constraints->thin;
}

const int *constraints_switches(Constraints *constraints, int *count) {
    prepare(constraints);
    *count = constraints->switch_count;
    return constraints->switches;
}

bool constraints_read(const Constraints *constraints, int param) {
    for (int k = 0; k < constraints->root.param_count; k++)
        if (constraints->root.params[k] == param)
            return true;
    return false;
}

static bool hold_within(Constraints *constraints, const double *point, double tolerance) {
    for (int i = 0; i < constraints->root.part_count; i++) {
        Clause *rule = &constraints->root.parts[i];
        if (!clause_is_moot(rule, point) && !clause_holds(rule, point, tolerance))
            return false;
    }
    return true;
}

static bool keeps_bounds(Constraints *constraints, const double *point) {
    const Setup *setup = constraints->setup;
    for (int k = 0; k < setup->outcome_count; k++) {
        const Outcome *outcome = &setup->outcomes[k];
        bool known = outcome->formula && outcome_has_bounds(outcome);
        for (int i = 0; known && i < setup->space.count; i++)
            known = !(setup->space.params[i].context && isnan(point[i]) &&
                      computed_uses(constraints->computed, k, i));
        double value = known ? computed_value(constraints->computed, k, point) : 0;
        if (known && !(value >= outcome->low && value <= outcome->high))
            return false;
    }
    return true;
}

bool constraints_hold(Constraints *constraints, const double *point) {
    return hold_within(constraints, point, 0) &&
           (!constraints->computed || keeps_bounds(constraints, point));
}

bool constraints_nearly_hold(Constraints *constraints, const double *point) {
    return hold_within(constraints, point, WEIGHING_ERROR);
}

/* The projection may have moved a number that other parameters depend on. */
static bool finish(Constraints *constraints, Random *random, double *point) {
    if (constraints->conditional)
        branch_complete(&constraints->branch, random, point);
    return constraints_hold(constraints, point);
}

bool constraints_follow(Constraints *constraints, const bool *held, const double *origin,
                        Random *random, double *point) {
    if (constraints_hold(constraints, point))
        return true;
    prepare(constraints);
    Branch *branch = &constraints->branch;
    const Space *space = branch->space;
    double guide[MAX_PARAMS];
    bool own[MAX_PARAMS];
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        own[i] = held[i] || param->kind == PARAM_CATEGORY || constraints->is_parent[i] ||
                 isnan(point[i]) || isnan(origin[i]) || !param_contains(param, origin[i]);
        guide[i] = own[i] ? point[i] : origin[i];
    }
    if (!branch_choose(branch, &constraints->root, held, false, random, guide))
        return false;
    for (int i = 0; i < space->count; i++)
        point[i] =
            own[i] || isnan(guide[i]) ? guide[i] : clamp(point[i], branch->low[i], branch->high[i]);
    return branch_project(branch, random, point) && finish(constraints, random, point);
}

bool constraints_repair(Constraints *constraints, const double *fixed, double *point) {
    if (constraints_hold(constraints, point))
        return true;
    prepare(constraints);
    const Space *space = constraints->root.space;
    size_t size = space->count * sizeof *point;
    bool held[MAX_PARAMS] = {0};
    for (int i = 0; i < space->count; i++)
        held[i] = !isnan(fixed[i]);
    double start[MAX_PARAMS], moved[MAX_PARAMS], least = INFINITY;
    memcpy(start, point, size);
    Random random = random_seeded(0, 0);
    for (int i = 0; i < (constraints->switch_count ? BRANCHES_COMPARED : 1); i++) {
        memcpy(moved, start, size);
        if (!constraints_follow(constraints, held, start, &random, moved))
            continue;
        double distance = point_squared_distance(space, start, moved);
        if (distance < least) {
            least = distance;
            memcpy(point, moved, size);
        }
    }
    return isfinite(least);
}

int constraints_sample(Constraints *constraints, const bool *held, const double *start,
                       Random *random, int count, double *points) {
    prepare(constraints);
    Branch *branch = &constraints->branch;
    int width = branch->space->count, kept = 0;
    double point[MAX_PARAMS];
    memcpy(point, start, width * sizeof *point);
    if (!branch_choose(branch, &constraints->root, held, true, random, point))
        return 0;
    branch_draw_scattered(branch, random, point);
    if (!branch_project(branch, random, point))
        return 0;
    count = min_int(count,
                    constraints->switch_count || constraints->conditional ? SHORT_WALK : LONG_WALK);
    count = branch_walk(branch, random, point, count, points);
    for (int n = 0; n < count; n++)
        if (finish(constraints, random, points + n * width))
            memmove(points + kept++ * width, points + n * width, width * sizeof *points);
    if (!kept && finish(constraints, random, point))
        memcpy(points + kept++ * width, point, width * sizeof *point);
    return kept;
}
