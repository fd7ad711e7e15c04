#include "core/domain/constraints.h"

#include "core/space/expression.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Relative slack for round-off, so that 0.1 + 0.2 <= 0.3 holds. */
static const double SLACK = 1e-12;
static const double WEIGHING_ERROR = 0.015;
enum { NEWTON_STEPS = 24 };

typedef enum { AT_MOST, BELOW, EQUAL, TRUTH } Kind;

/* left <= right, left < right, left == right, or a condition `left` that must be true. */
typedef struct {
    Kind kind;
    Expression *left, *right;
    int *params, param_count; /* those that it reads */
    double *slopes;           /* [space.count], of left - right */
    double *direction;        /* [space.count], a Newton step's */
    double excess;            /* left - right, as last measured */
    bool sloped, active;
} Relation;

struct Constraints {
    const Space *space;
    Relation *relations;
    int count;
    int *order, order_count; /* the numbers that relations read, coarsest first */
    bool *locked;            /* [space.count] */
};

/* The first of `signs` outside all brackets in [text, end), or `end`. */
static const char *find_outside(const char *text, const char *end, const char *signs) {
    for (int depth = 0; text < end && (depth || !strchr(signs, *text)); text++)
        depth += (*text == '(') - (*text == ')');
    return text;
}

static bool add_relation(Constraints *all, Relation relation, Error *error) {
    int width = all->space->count;
    relation.slopes = allocate(2 * width, sizeof *relation.slopes);
    relation.direction = relation.slopes + width;
    bool compiled = relation.left && (relation.right || relation.kind == TRUTH);
    for (int i = 0; compiled && i < width; i++)
        if (expression_uses(relation.left, i) ||
            (relation.right && expression_uses(relation.right, i)))
            APPEND(relation.params, relation.param_count, i);
    APPEND(all->relations, all->count, relation);
    return compiled && (relation.param_count || fail_usage(error, "it names no parameter"));
}

/* A chain such as 1 <= a+b < 3 gives a relation for each sign. */
static bool add_comparisons(Constraints *all, const char *text, const char *end, Error *error) {
    const Space *space = all->space;
    const char *sign = find_outside(text, end, "<>=");
    if (sign == end || find_outside(text, end, "|?!") != end) {
        if (find_outside(text, end, "|?!") == end && strcspn(text, "<>=") >= (size_t)(end - text))
            return fail_usage(error, "it compares nothing; write such as a+b<=1 or a+b+c==100");
        return add_relation(
            all, (Relation){TRUTH, expression_compile(space, text, end - text, error)}, error);
    }
    while (sign != end) {
        const char *after = sign + 1 + (sign[1] == '='), *next = find_outside(after, end, "<>=");
        Expression *left = expression_compile(space, text, sign - text, error);
        Expression *right = expression_compile(space, after, next - after, error);
        Kind kind = *sign == '=' ? EQUAL : sign[1] == '=' ? AT_MOST : BELOW;
        if (!add_relation(
                all, *sign == '>' ? (Relation){kind, right, left} : (Relation){kind, left, right},
                error))
            return false;
        text = after;
        sign = next;
    }
    return true;
}

static bool add_constraint(Constraints *all, const char *typed, Error *error) {
    char *translated = expression_translate(all->space, typed, error);
    if (!translated)
        return false;
    const char *text = translated, *end = text + strlen(text);
    bool splits = find_outside(text, end, "|?") == end, ok = true;
    for (const char *joint = NULL; ok && joint != end;
         text = joint + (joint == end ? 0 : 1 + (joint[1] == '&'))) {
        joint = splits ? find_outside(text, end, "&") : end;
        ok = add_comparisons(all, text, joint, error);
    }
    free(translated);
    return ok;
}

/* Rounding goes from coarse to fine, so that the finer parameters can make up the difference. */
static void order_by_coarseness(Constraints *all) {
    int width = all->space->count;
    double *coarseness = allocate(width, sizeof *coarseness);
    for (const Relation *relation = all->relations; relation != all->relations + all->count;
         relation++)
        for (int k = 0; relation->kind != TRUTH && k < relation->param_count; k++) {
            int i = relation->params[k];
            const Param *param = &all->space->params[i];
            if (param->kind == PARAM_CATEGORY || coarseness[i])
                continue;
            coarseness[i] = param->kind == PARAM_ORDERED ? INFINITY : param->step + 1e-300;
            all->order_count++;
        }
    all->order = allocate(width, sizeof *all->order);
    order_descending(coarseness, width, all->order);
    free(coarseness);
}

Constraints *constraints_new(const Setup *setup, Error *error) {
    Constraints *all = allocate(1, sizeof *all);
    all->space = &setup->space;
    all->locked = allocate(setup->space.count, sizeof *all->locked);
    for (int i = 0; i < setup->constraint_count; i++)
        if (!add_constraint(all, setup->constraints[i], error)) {
            error_prefix(error, "constraint '%.200s'", setup->constraints[i]);
            constraints_free(all);
            return NULL;
        }
    if (all->count)
        order_by_coarseness(all);
    return all;
}

void constraints_free(Constraints *constraints) {
    if (!constraints)
        return;
    for (int i = 0; i < constraints->count; i++) {
        Relation *relation = &constraints->relations[i];
        expression_free(relation->left);
        expression_free(relation->right);
        free(relation->params);
        free(relation->slopes);
    }
    free(constraints->relations);
    free(constraints->order);
    free(constraints->locked);
    free(constraints);
}

/* Also measures the relation's excess. One whose parameters all do not apply holds. */
static bool holds(const Space *space, Relation *relation, const double *point) {
    int absent = 0;
    relation->excess = 0;
    while (absent < relation->param_count && isnan(point[relation->params[absent]]))
        absent++;
    if (absent == relation->param_count)
        return true;
    double left = expression_value(relation->left, point);
    if (relation->kind == TRUTH)
        return left != 0 && !isnan(left);
    double right = expression_value(relation->right, point), size = fmax(fabs(left), fabs(right));
    relation->excess = left - right;
    if (!isfinite(size))
        return relation->kind != EQUAL && left < right;
    /* Against zero, as in a+b-c==0, only the terms tell the size of the round-off. */
    for (int k = 0; (!left || !right) && k < relation->param_count; k++)
        if (space->params[relation->params[k]].kind != PARAM_CATEGORY)
            size = fmax(size, 1e-3 * fabs(point[relation->params[k]]));
    if (relation->kind == BELOW) {
        relation->excess += 1e3 * SLACK * size; /* aim inside */
        return left - right < -SLACK * size;
    }
    return (relation->kind == EQUAL ? fabs(left - right) : left - right) <= SLACK * size;
}

bool constraints_hold(Constraints *constraints, const double *point) {
    for (int i = 0; i < constraints->count; i++)
        if (!holds(constraints->space, &constraints->relations[i], point))
            return false;
    return true;
}

bool constraints_nearly_hold(Constraints *constraints, const double *point) {
    for (int i = 0; i < constraints->count; i++) {
        Relation *relation = &constraints->relations[i];
        if (holds(constraints->space, relation, point))
            continue;
        if (relation->kind == TRUTH)
            return false;
        double left = expression_value(relation->left, point);
        double right = expression_value(relation->right, point);
        if (!(fabs(left - right) <= WEIGHING_ERROR * fmax(fabs(left), fabs(right))))
            return false;
    }
    return true;
}

static void measure_slopes(const Space *space, Relation *relation, double *point) {
    double base =
        expression_value(relation->left, point) - expression_value(relation->right, point);
    for (int k = 0; k < relation->param_count; k++) {
        int i = relation->params[k];
        const Param *param = &space->params[i];
        double value = point[i], nudge = 1e-4 * (param->log ? value : param->high - param->low);
        relation->slopes[i] = 0;
        if (param->kind == PARAM_CATEGORY || isnan(value) || !nudge)
            continue;
        point[i] += nudge = value + nudge > param->high ? -nudge : nudge;
        double moved =
            expression_value(relation->left, point) - expression_value(relation->right, point);
        relation->slopes[i] = isfinite(moved - base) ? (moved - base) / nudge : 0;
        point[i] = value;
    }
    relation->sloped = true;
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Each parameter moves in proportion to the room that it has in the direction that it is pushed.
 * A mixture is thus rescaled as a whole, and no step crosses a bound by much. */
static void share_out(const Constraints *all, const double *point, double *shares) {
    for (int i = 0; i < all->space->count; i++) {
        const Param *param = &all->space->params[i];
        double push = 0, steepest = 0;
        for (const Relation *r = all->relations; r != all->relations + all->count; r++)
            if (r->active) {
                push -= r->excess * r->slopes[i];
                steepest = fmax(steepest, fabs(r->slopes[i]));
            }
        double room = push < 0 ? point[i] - param->low : param->high - point[i];
        shares[i] = steepest && !all->locked[i] && !isnan(room) ? room / steepest : 0;
    }
}

/* Solves the active relations' linear forms together: each one's direction is made to leave the
 * earlier ones as they are. False if nothing could move. */
static bool newton_step(Constraints *all, double *point) {
    int width = all->space->count;
    double shares[MAX_PARAMS], step[MAX_PARAMS] = {0};
    share_out(all, point, shares);
    bool moved = false;
    for (Relation *r = all->relations; r != all->relations + all->count; r++) {
        if (!r->active)
            continue;
        for (int i = 0; i < width; i++)
            r->direction[i] = shares[i] * r->slopes[i];
        double unhindered = dot(r->direction, r->slopes, width);
        for (const Relation *earlier = all->relations; earlier != r; earlier++) {
            double overlap = earlier->active ? dot(r->direction, earlier->slopes, width) : 0;
            for (int i = 0; overlap && i < width; i++)
                r->direction[i] -= overlap * earlier->direction[i];
        }
        double effect = dot(r->direction, r->slopes, width);
        r->active = effect > 1e-9 * unhindered;
        double length = -r->excess - dot(step, r->slopes, width);
        for (int i = 0; r->active && i < width; i++) {
            r->direction[i] /= effect;
            step[i] += length * r->direction[i];
        }
    }
    for (int i = 0; i < width; i++)
        if (step[i]) {
            double before = point[i];
            point[i] =
                clamp(before + step[i], all->space->params[i].low, all->space->params[i].high);
            moved |= point[i] != before;
        }
    return moved;
}

/* Moves the unlocked numbers, off their steps if need be, until every comparison holds. */
static bool project(Constraints *all, double *point) {
    for (int i = 0; i < all->count; i++)
        all->relations[i].active = false;
    for (int round = 0; round < NEWTON_STEPS; round++) {
        bool all_hold = true;
        for (Relation *r = all->relations; r != all->relations + all->count; r++) {
            bool broken = r->kind != TRUTH && !holds(all->space, r, point);
            if (broken && !isfinite(r->excess))
                return false;
            /* A bound that was broken stays pressed, or two of them would take turns. */
            r->active |= broken || r->kind == EQUAL;
            all_hold &= !broken;
        }
        if (all_hold)
            return true;
        /* Old slopes serve for two steps, which is all that a linear relation needs. */
        for (Relation *r = all->relations; r != all->relations + all->count; r++)
            if (r->active && (!r->sloped || round > 1))
                measure_slopes(all->space, r, point);
        if (!newton_step(all, point) && round > 1)
            return false;
    }
    return false;
}

/* Locks a parameter at a value that can be run, such that the others can still make up for it. */
static bool round_one(Constraints *all, int index, double *point) {
    const Param *param = &all->space->params[index];
    double choices = param_choices(param), value = point[index], unit = param_to_unit(param, value);
    double gap = choices ? 1 / fmax(choices - 1, 1) : 1e-5, before[MAX_PARAMS];
    memcpy(before, point, all->space->count * sizeof *point);
    all->locked[index] = true;
    /* The nearest value, its neighbours, and for the last part of a sum whatever is left. */
    for (int attempt = 0; attempt < (choices ? 3 : 5); attempt++) {
        point[index] =
            attempt == 0 ? param_snap(param, value)
            : attempt < 3
                ? param_snap(param, param_from_unit(param, unit + (attempt == 1 ? -gap : gap)))
                : clamp(round_digits(value, attempt == 3 ? 11 : 15), param->low, param->high);
        if (project(all, point))
            return true;
        memcpy(point, before, all->space->count * sizeof *point);
    }
    return false;
}

bool constraints_repair(Constraints *constraints, const double *fixed, double *point) {
    if (constraints_hold(constraints, point))
        return true;
    for (int i = 0; i < constraints->space->count; i++)
        constraints->locked[i] = !isnan(fixed[i]) || isnan(point[i]);
    if (!project(constraints, point))
        return false;
    for (int k = 0; k < constraints->order_count; k++) {
        int index = constraints->order[k];
        if (!constraints->locked[index] && !round_one(constraints, index, point))
            return false;
    }
    return constraints_hold(constraints, point);
}

void constraints_leaning(Constraints *constraints, int *leaning) {
    const Space *space = constraints->space;
    double middle[MAX_PARAMS];
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        middle[i] = param->kind == PARAM_CATEGORY ? 0 : param_from_unit(param, 0.5);
        leaning[i] = 0;
    }
    for (int k = 0; k < constraints->count; k++) {
        Relation *relation = &constraints->relations[k];
        if (relation->kind == TRUTH || relation->param_count < 3 || holds(space, relation, middle))
            continue;
        measure_slopes(space, relation, middle);
        for (int i = 0; i < space->count; i++)
            if (relation->slopes[i])
                leaning[i] = relation->excess * relation->slopes[i] > 0 ? -1 : 1;
    }
}
