#include "core/domain/branch.h"

#include "core/domain/probe.h"
#include "core/space/geometry.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <string.h>

enum { VALUES_TRIED = 64 /* on each side */, SCATTERED_DRAWS = 4096 };
/* The least move along a continuous axis that rounding keeps. */
static const double LEAST_MOVE = 2e-5;

/* A branch while it is being chosen. */
typedef struct {
    Branch *branch;
    bool explore;
    Random *random;
    double *point;
} Chooser;

bool branch_is_free(const Branch *branch, const double *point, int index) {
    return branch->low[index] < branch->high[index] && !isnan(point[index]);
}

double branch_draw_value(const Branch *branch, int index, Random *random) {
    const Param *param = &branch->space->params[index];
    double low = branch->low[index], high = branch->high[index];
    if (low == high)
        return low;
    double value = param_at(param, random_uniform(random));
    if (value >= low && value <= high)
        return value;
    double from = param_to_unit(param, low), to = param_to_unit(param, high);
    value = param_snap(param, param_from_unit(param, from + (to - from) * random_uniform(random)));
    return clamp(value, low, high);
}

void branch_complete(const Branch *branch, Random *random, double *point) {
    for (int i = 0; i < branch->space->count; i++)
        if (isnan(point[i]) && !branch->space->params[i].context)
            point[i] = branch_draw_value(branch, i, random);
    point_conform(branch->space, point);
}

/* Whether the relations that read nothing but this parameter have their truths. */
static bool admits(const Branch *branch, int index, const double *point) {
    for (int r = 0; r < branch->count; r++) {
        Clause *relation = branch->relations[r];
        if (relation->param_count == 1 && relation->params[0] == index &&
            !clause_is(relation, relation->truth, point))
            return false;
    }
    return true;
}

static bool try_value(Branch *branch, Clause *relation, int index, double value, double *point) {
    point[index] = value;
    return value >= branch->low[index] && value <= branch->high[index] &&
           clause_is(relation, relation->truth, point) && admits(branch, index, point);
}

static bool try_param(Branch *branch, Clause *relation, int index, Random *random, double *point) {
    const Param *param = &branch->space->params[index];
    double before = point[index], reached[2] = {before, before};
    if (param->kind == PARAM_CATEGORY) {
        int order[MAX_LEVELS];
        random_order(random, param->count, order);
        for (int k = 0; k < param->count; k++)
            if (param_contains(param, order[k]) &&
                try_value(branch, relation, index, order[k], point))
                return true;
    }
    for (int k = random_below(random, 2); param->kind != PARAM_CATEGORY && k < 2 * VALUES_TRIED;
         k++) {
        double next = param_beside(param, reached[k % 2], k % 2 ? 1 : -1, 1.0 / VALUES_TRIED);
        if (next != reached[k % 2] && try_value(branch, relation, index, next, point))
            return true;
        reached[k % 2] = next;
    }
    point[index] = before;
    return false;
}

bool branch_try_values(Branch *branch, Clause *relation, Random *random, double *point) {
    int first = random_below(random, relation->param_count);
    for (int k = 0; k < relation->param_count; k++) {
        int index = relation->params[(first + k) % relation->param_count];
        if (branch_is_free(branch, point, index) &&
            try_param(branch, relation, index, random, point)) {
            branch_complete(branch, random, point);
            return true;
        }
    }
    return false;
}

static bool is_scattered(const Branch *branch, const Clause *relation) {
    bool scattered = !relation->linear && clause_equates(relation, relation->truth);
    for (int k = 0; scattered && k < relation->param_count; k++)
        scattered = param_choices(&branch->space->params[relation->params[k]]);
    return scattered && clause_reads_numbers(relation);
}

/* Whether the relations hold, but for the equations that are left to Newton's method. */
static bool holds_unsolved(const Branch *branch, const double *point) {
    for (int r = 0; r < branch->count; r++) {
        Clause *relation = branch->relations[r];
        if ((!clause_equates(relation, relation->truth) || is_scattered(branch, relation)) &&
            !clause_is(relation, relation->truth, point))
            return false;
    }
    return true;
}

/* Bisects along one of the equation's numbers, if its sides cross there. */
static void solve_on_steps(const Branch *branch, Clause *relation, Random *random, double *point) {
    int index = relation->params[random_below(random, relation->param_count)];
    if (branch->space->params[index].kind == PARAM_CATEGORY ||
        !branch_is_free(branch, point, index))
        return;
    double drawn = point[index], ends[2] = {branch->low[index], branch->high[index]}, excess[2];
    for (int side = 0; side < 2; side++) {
        point[index] = ends[side];
        if (clause_is(relation, relation->truth, point))
            return;
        excess[side] = relation->excess;
    }
    while (excess[0] * excess[1] < 0) {
        point[index] = param_snap(&branch->space->params[index], (ends[0] + ends[1]) / 2);
        if (!(point[index] > ends[0] && point[index] < ends[1]))
            break;
        if (clause_is(relation, relation->truth, point))
            return;
        ends[relation->excess * excess[0] < 0] = point[index];
    }
    point[index] = drawn;
}

void branch_draw_scattered(Branch *branch, Random *random, double *point) {
    const Space *space = branch->space;
    bool read[MAX_PARAMS] = {0}, scattered = false;
    Clause *curve = NULL;
    for (int r = 0; r < branch->count; r++) {
        Clause *relation = branch->relations[r];
        if (is_scattered(branch, relation)) {
            scattered = true;
            curve = relation->stepwise ? curve : relation;
        }
        for (int k = 0; k < relation->param_count; k++)
            read[relation->params[k]] = space->params[relation->params[k]].kind != PARAM_CATEGORY;
    }
    /* Ever fewer tries while they fail, so that an infeasible space is refused quickly. */
    int tries = scattered ? SCATTERED_DRAWS / (1 + branch->misses++ / 8) : 0;
    double drawn[MAX_PARAMS];
    for (int n = 0; n < tries; n++) {
        for (int i = 0; i < space->count; i++)
            drawn[i] = read[i] && branch_is_free(branch, point, i)
                           ? branch_draw_value(branch, i, random)
                           : point[i];
        /* Solving finds rarer points, but is even only where there is one root. */
        if (curve && n >= tries / 4)
            solve_on_steps(branch, curve, random, drawn);
        if (holds_unsolved(branch, drawn)) {
            memcpy(point, drawn, space->count * sizeof *point);
            branch->misses = 0;
            return;
        }
    }
}

static bool narrow(Chooser *chooser, int index, double low, double high) {
    Branch *branch = chooser->branch;
    branch->low[index] = low = fmax(low, branch->low[index]);
    branch->high[index] = high = fmin(high, branch->high[index]);
    double before = chooser->point[index];
    chooser->point[index] = clamp(before, low, high);
    if (low > high || (low == high && !admits(branch, index, chooser->point)))
        return false;
    if (chooser->point[index] != before)
        branch_complete(branch, chooser->random, chooser->point);
    return true;
}

static bool add_relation(Chooser *chooser, Clause *clause, bool truth) {
    Branch *branch = chooser->branch;
    clause->truth = truth;
    branch->relations[branch->count++] = clause;
    /* Newton's method can neither change a level nor pull two equal sides apart. */
    bool smooth = !clause_equates(clause, !truth) && !clause_compares_levels(clause);
    return smooth || clause_is(clause, truth, chooser->point) ||
           branch_try_values(branch, clause, chooser->random, chooser->point);
}

/* A number that is compared with a constant only has its side of the box cut. */
static bool require_bound(Chooser *chooser, Clause *clause, bool truth, int index, bool on_left) {
    const Branch *branch = chooser->branch;
    const Param *param = &branch->space->params[index];
    double *point = chooser->point, before = point[index];
    double edge = expression_value(on_left ? clause->right : clause->left, point);
    edge = param_choices(param) ? param_snap(param, edge) : clamp(edge, param->low, param->high);
    int inward = on_left == truth ? -1 : 1;
    if (clause_equates(clause, !truth)) {
        if (edge != branch->low[index] && edge != branch->high[index])
            return add_relation(chooser, clause, truth);
        inward = edge == branch->low[index] ? 1 : -1;
    }
    point[index] = edge;
    if (!clause_is(clause, truth, point))
        point[index] = edge = param_beside(param, edge, inward, LEAST_MOVE);
    bool reached = clause_is(clause, truth, point), equal = clause_equates(clause, truth);
    point[index] = before;
    return reached && narrow(chooser, index, equal || inward > 0 ? edge : -INFINITY,
                             equal || inward < 0 ? edge : INFINITY);
}

/* Holds at 0 the numbers that make such a comparison as a*b==0 true. False if it does not. */
static bool hold_zeros(Chooser *chooser, Clause *clause) {
    const Branch *branch = chooser->branch;
    bool may_vanish[MAX_PARAMS], zeros[MAX_PARAMS], at_zero = false;
    for (int k = 0; k < clause->param_count; k++) {
        int i = clause->params[k];
        may_vanish[i] = branch_is_free(branch, chooser->point, i) && branch->low[i] <= 0 &&
                        branch->high[i] >= 0 && param_can_be_zero(&branch->space->params[i]);
        at_zero |= may_vanish[i] && chooser->point[i] == 0;
    }
    if (clause->also_nonzero && !(chooser->explore ? random_below(chooser->random, 2) : at_zero))
        return false;
    int count = clause_find_zeros(clause, chooser->point, may_vanish, chooser->random, zeros);
    bool held = count > 0 || (!count && !clause->also_nonzero); /* by a zero of another rule's */
    for (int k = 0; held && k < clause->param_count; k++)
        held = !zeros[clause->params[k]] || narrow(chooser, clause->params[k], 0, 0);
    return held;
}

static bool require(Chooser *chooser, Clause *clause, bool truth);

/* Leaves everything as it was if the clause cannot be required, or if `keep` is false. */
static bool attempt(Chooser *chooser, Clause *clause, bool truth, bool keep) {
    Branch *branch = chooser->branch;
    double *arrays[] = {branch->low, branch->high, chooser->point}, saved[3][MAX_PARAMS];
    int count = branch->count;
    for (int i = 0; i < 3; i++)
        memcpy(saved[i], arrays[i], branch->space->count * sizeof(double));
    bool possible = require(chooser, clause, truth);
    if (possible && keep)
        return true;
    branch->count = count;
    for (int i = 0; i < 3; i++)
        memcpy(arrays[i], saved[i], branch->space->count * sizeof(double));
    return possible;
}

/* How far the comparison, with its states as they are, is from having its truth. */
static double shortfall(Chooser *chooser, Clause *clause, bool truth) {
    return clause_is(clause, truth, chooser->point) ? 0 : fabs(clause->excess) + 1e-300;
}

/* Flips switches, in `order`, that bring the comparison nearer to its truth. Later passes also take
 * flips that change nothing, as (a>0)*(b>0)==1 may need two. */
static void flip_switches(Chooser *chooser, Clause *clause, bool truth, const int *order) {
    double least = shortfall(chooser, clause, truth);
    for (int k = 0; least && k < 3 * clause->part_count; k++) {
        int i = order[k % clause->part_count];
        bool state = !clause->states[i];
        clause->states[i] = state;
        double now = shortfall(chooser, clause, truth);
        bool level = now == least && k >= clause->part_count && random_below(chooser->random, 2);
        if ((now < least || level || isnan(least)) &&
            attempt(chooser, &clause->parts[i], state, false))
            least = now;
        else
            clause->states[i] = !state;
    }
}

/* Whether a switch can be left open. It can if a flip could only help, as leaving one more part out
 * does in count(a,b,c)<=2. When exploring it also can if there are enough without it, and then it
 * stays flipped for the next. That leaves 2<=count(a,b,c,d)<=3 room for its second half. */
static bool may_flip(Chooser *chooser, Clause *clause, bool truth, int part) {
    if (clause->kind == CLAUSE_EQUAL || clause->kind == CLAUSE_UNEQUAL)
        return false;
    double before = clause_difference(clause, chooser->point);
    clause->states[part] = !clause->states[part];
    double change = clause_difference(clause, chooser->point) - before;
    bool helps = truth ? change < 0 : change > 0;
    if (!helps && chooser->explore && clause_is(clause, truth, chooser->point))
        return true;
    clause->states[part] = !clause->states[part];
    return helps;
}

static bool require_switches(Chooser *chooser, Clause *clause, bool truth, bool counts_only) {
    ScratchMark mark = scratch_mark();
    int *order = scratch(clause->part_count, sizeof *order);
    random_order(chooser->random, clause->part_count, order);
    /* A share that varies reaches every count, and the extremes seldom. */
    double share = chooser->explore ? 1 - sqrt(random_uniform(chooser->random)) : 0;
    for (int i = 0; i < clause->part_count; i++) {
        Clause *part = &clause->parts[i];
        bool state = clause_holds(part, chooser->point, 0);
        bool flips = part->rare && random_uniform(chooser->random) < share &&
                     attempt(chooser, part, !state, false);
        clause->states[i] = state != flips;
    }
    /* Where it reads numbers too, they may do the work instead. */
    if (counts_only || random_below(chooser->random, 2))
        flip_switches(chooser, clause, truth, order);
    bool ok = !counts_only || clause_is(clause, truth, chooser->point);
    for (int k = 0; ok && k < clause->part_count; k++) {
        Clause *part = &clause->parts[order[k]];
        bool state = clause->states[order[k]];
        ok = (counts_only && clause_holds(part, chooser->point, 0) == state &&
              may_flip(chooser, clause, truth, order[k])) ||
             require(chooser, part, state);
    }
    scratch_release(mark);
    return ok;
}

static bool require_comparison(Chooser *chooser, Clause *clause, bool truth) {
    const Branch *branch = chooser->branch;
    bool any_free = false, counts_only = true;
    for (int k = 0; k < clause->param_count; k++) {
        int i = clause->params[k];
        any_free |= branch_is_free(branch, chooser->point, i);
        counts_only &= !expression_uses(clause->left, i) && !expression_uses(clause->right, i);
    }
    if (!any_free)
        return clause_holds(clause, chooser->point, 0) == truth;
    if (clause->part_count && !require_switches(chooser, clause, truth, counts_only))
        return false;
    if (counts_only)
        return true;
    bool on_left = expression_is_constant(clause->right);
    int index = expression_variable(on_left ? clause->left : clause->right);
    if (index >= 0 && (on_left || expression_is_constant(clause->left)) &&
        branch->space->params[index].kind != PARAM_CATEGORY)
        return require_bound(chooser, clause, truth, index, on_left);
    return (clause->vanishes && truth && hold_zeros(chooser, clause)) ||
           add_relation(chooser, clause, truth);
}

/* Whether the part's turn comes in the first pass. */
static bool goes_first(Chooser *chooser, const Clause *whole, Clause *part, bool truth, bool all) {
    if (all) /* A count needs many switches to be open, where an `or` can adapt. */
        return part->left && !part->vanishes;
    return (chooser->explore && whole->rare) || clause_holds(part, chooser->point, 0) == truth;
}

/* In `solvent!=THF or temp<=25`, the low temperatures are a branch only for THF. */
static void rule_out_levels(Chooser *chooser, Clause *choice, bool truth) {
    for (int i = 0; i < choice->part_count; i++)
        if (clause_compares_levels(&choice->parts[i]))
            attempt(chooser, &choice->parts[i], !truth, true);
}

static bool require_parts(Chooser *chooser, Clause *clause, bool truth, bool root) {
    bool all = (clause->kind == CLAUSE_ALL) == truth, result = all;
    int count = clause->part_count;
    ScratchMark mark = scratch_mark();
    int *order = scratch(count, sizeof *order);
    random_order(chooser->random, count, order);
    /* Plain bounds come before all, as they leave no choice. */
    for (int k = 0; all && result && k < count; k++)
        if (clause->parts[k].linear && !clause->parts[k].part_count)
            result = (root && clause_is_moot(&clause->parts[k], chooser->point)) ||
                     require(chooser, &clause->parts[k], truth);
    for (int k = 0; result == all && k < 2 * count; k++) {
        Clause *part = &clause->parts[order[k % count]];
        if ((all && part->linear && !part->part_count) ||
            (root && clause_is_moot(part, chooser->point)) ||
            goes_first(chooser, clause, part, truth, all) != (k < count))
            continue;
        result = all ? require(chooser, part, truth) : attempt(chooser, part, truth, true);
        if (!all && result && chooser->explore && clause->rare && !clause_compares_levels(part))
            rule_out_levels(chooser, clause, truth);
    }
    scratch_release(mark);
    return result;
}

static bool require(Chooser *chooser, Clause *clause, bool truth) {
    return clause->left ? require_comparison(chooser, clause, truth)
                        : require_parts(chooser, clause, truth, false);
}

bool branch_choose(Branch *branch, Clause *root, const bool *held, bool explore, Random *random,
                   double *point) {
    branch->count = 0;
    for (int i = 0; i < branch->space->count; i++) {
        const Param *param = &branch->space->params[i];
        bool category = param->kind == PARAM_CATEGORY, keeps = held[i] && !isnan(point[i]);
        branch->low[i] = keeps ? point[i] : category ? 0 : param->low;
        branch->high[i] = keeps ? point[i] : category ? param->count - 1 : param->high;
    }
    Chooser chooser = {.branch = branch, .explore = explore, .random = random, .point = point};
    return require_parts(&chooser, root, true, true);
}
