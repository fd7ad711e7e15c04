#include "core/domain/project.h"

#include "core/space/geometry.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <string.h>

enum { NEWTON_STEPS = 24, STEPS_TRIED = 10 /* on each side */, SPARE_SOLVES = 80 };

typedef struct {
    Branch *branch;
    int free[MAX_PARAMS], free_count; /* the numbers that may still move */
    int solves_left;
    Clause **active; /* [branch.count] */
    double *changes; /* [branch.count] */
} Projection;

static double along(const LinearSystem *system, const double *vector, const Clause *relation) {
    double sum = 0;
    for (int c = 0; c < system->columns; c++)
        sum += vector[c] * relation->slopes[system->indices[c]];
    return sum;
}

/* Gram-Schmidt: each relation's direction is made to leave the earlier ones as they are. */
void linear_system_solve(const LinearSystem *system, double *step) {
    int columns = system->columns;
    ScratchMark mark = scratch_mark();
    double *directions = scratch((size_t)system->count * columns, sizeof *directions);
    memset(step, 0, columns * sizeof *step);
    for (int r = 0; r < system->count; r++) {
        const Clause *relation = system->relations[r];
        double *direction = directions + r * columns;
        for (int c = 0; c < columns; c++)
            direction[c] = system->weights[c] * relation->slopes[system->indices[c]];
        double unhindered = along(system, direction, relation);
        for (int earlier = 0; earlier < r; earlier++) {
            double overlap = along(system, direction, system->relations[earlier]);
            for (int c = 0; overlap && c < columns; c++)
                direction[c] -= overlap * directions[earlier * columns + c];
        }
        double effect = r ? along(system, direction, relation) : unhindered;
        double length = system->changes[r] - along(system, step, relation);
        double scale = effect > 1e-9 * unhindered ? 1 / effect : 0;
        for (int c = 0; c < columns; c++) {
            direction[c] *= scale;
            step[c] += length * direction[c];
        }
    }
    scratch_release(mark);
}

/* Each number moves in proportion to the room that it has in the direction that it is pushed. A
 * mixture is thus rescaled as a whole, and no step crosses a bound by much. False if none moved. */
static bool newton_step(Projection *projection, int active, double *point) {
    const Branch *branch = projection->branch;
    int columns = projection->free_count;
    double weights[MAX_PARAMS], step[MAX_PARAMS];
    for (int c = 0; c < columns; c++) {
        int i = projection->free[c];
        double push = 0, steepest = 0;
        for (int r = 0; r < active; r++) {
            double slope = projection->active[r]->slopes[i];
            push += projection->changes[r] * slope;
            steepest = fabs(slope) > steepest ? fabs(slope) : steepest;
        }
        double room = push < 0 ? point[i] - branch->low[i] : branch->high[i] - point[i];
        weights[c] = steepest ? room / steepest : 0;
    }
    linear_system_solve(&(LinearSystem){.relations = projection->active,
                                        .changes = projection->changes,
                                        .count = active,
                                        .indices = projection->free,
                                        .weights = weights,
                                        .columns = columns},
                        step);
    bool moved = false;
    for (int c = 0; c < columns; c++) {
        int i = projection->free[c];
        double before = point[i], after = before + step[c];
        /* What cancellation leaves of 0 would never become 0. */
        point[i] =
            clamp(fabs(after) < 1e-9 * fabs(before) ? 0 : after, branch->low[i], branch->high[i]);
        moved |= point[i] != before;
    }
    return moved;
}

/* Moves the free numbers, off their steps if need be, until every relation holds. */
static bool solve(Projection *projection, double *point) {
    const Branch *branch = projection->branch;
    for (int round = 0, active = 0; round < NEWTON_STEPS; round++) {
        bool all_hold = true;
        for (int r = 0; r < branch->count; r++) {
            Clause *relation = branch->relations[r];
            bool broken = !clause_is(relation, relation->truth, point);
            if (broken &&
                (!isfinite(relation->excess) || clause_equates(relation, !relation->truth)))
                return false;
            all_hold &= !broken;
            /* A bound that was broken stays pressed, or two of them would take turns. */
            int place = 0;
            while (place < active && projection->active[place] != relation)
                place++;
            if (place == active && (broken || clause_equates(relation, relation->truth)))
                projection->active[active++] = relation;
        }
        if (all_hold)
            return true;
        for (int r = 0; r < active; r++) {
            projection->changes[r] = -projection->active[r]->excess;
            if (!projection->active[r]->linear)
                clause_measure_slopes(projection->active[r], point, 1e-4);
        }
        if (!newton_step(projection, active, point))
            return false;
    }
    return false;
}

static bool round_all(Projection *projection, double *point);

/* Gives a number that is no longer free this value, and rounds the rest to make up for it. Sets
 * *solved if they could at least off their steps. Leaves the point as it was on failure. */
static bool round_to(Projection *projection, int index, double value, double *point, bool *solved) {
    const Branch *branch = projection->branch;
    double before[MAX_PARAMS];
    memcpy(before, point, branch->space->count * sizeof *point);
    point[index] = clamp(value, branch->low[index], branch->high[index]);
    *solved = point[index] == before[index] ||
              (projection->solves_left-- > 0 && solve(projection, point));
    if (*solved && round_all(projection, point))
        return true;
    memcpy(point, before, branch->space->count * sizeof *point);
    return false;
}

/* A depth-first search, from the last free number. It tries the nearest value and then those beyond
 * it, since steps of 3 and 5 reach a given sum only now and then. */
static bool round_all(Projection *projection, double *point) {
    if (!projection->free_count)
        return true;
    int index = projection->free[--projection->free_count];
    const Param *param = &projection->branch->space->params[index];
    bool stepped = param_choices(param), solved, open[2] = {true, true};
    double value = point[index], nearest = param_snap(param, value),
           reached[2] = {nearest, nearest};
    bool ok = round_to(projection, index, nearest, point, &solved);
    for (int k = 0; !ok && k < 2 * (stepped ? STEPS_TRIED : 1); k++) {
        int up = (k % 2 == 0) == (value > nearest);
        double next = open[up] ? param_beside(param, reached[up], up ? 1 : -1, 1e-5) : reached[up];
        ok = next != reached[up] && round_to(projection, index, next, point, &open[up]);
        reached[up] = next;
    }
    /* The last part of a sum takes whatever is left. */
    for (int digits = 11; !ok && !stepped && digits <= 15; digits += 4)
        ok = round_to(projection, index, round_digits(value, digits), point, &solved);
    projection->free_count++;
    return ok;
}

static double coarseness(const Param *param) {
    return param->kind == PARAM_ORDERED ? INFINITY : param->step;
}

/* Finest first. They are rounded from the last, so that finer ones can make up the difference. */
static void list_free_numbers(Projection *projection, const double *point) {
    const Branch *branch = projection->branch;
    const Param *params = branch->space->params;
    bool read[MAX_PARAMS] = {0};
    for (int r = 0; r < branch->count; r++)
        for (int k = 0; k < branch->relations[r]->param_count; k++)
            read[branch->relations[r]->params[k]] = true;
    projection->free_count = 0;
    for (int i = branch->space->count - 1; i >= 0; i--) {
        if (!read[i] || params[i].kind == PARAM_CATEGORY || !branch_is_free(branch, point, i))
            continue;
        int *place = projection->free + projection->free_count++;
        for (; place > projection->free && coarseness(&params[place[-1]]) > coarseness(&params[i]);
             place--)
            *place = place[-1];
        *place = i;
    }
}

static bool solve_and_round(Branch *branch, double *point) {
    ScratchMark mark = scratch_mark();
    Projection projection;
    projection.branch = branch;
    projection.active = scratch(branch->count, sizeof *projection.active);
    projection.changes = scratch(branch->count, sizeof *projection.changes);
    list_free_numbers(&projection, point);
    projection.solves_left = 3 * projection.free_count + SPARE_SOLVES;
    bool ok = solve(&projection, point) && round_all(&projection, point);
    scratch_release(mark);
    return ok;
}

bool branch_project(Branch *branch, Random *random, double *point) {
    double start[MAX_PARAMS];
    memcpy(start, point, branch->space->count * sizeof *point);
    if (solve_and_round(branch, point))
        return true;
    /* Slopes mislead at a jump, and rounding may miss the few steps that meet a curve. */
    memcpy(point, start, branch->space->count * sizeof *point);
    bool changed = false;
    for (int r = 0; r < branch->count; r++) {
        Clause *relation = branch->relations[r];
        if ((!relation->linear || clause_equates(relation, !relation->truth)) &&
            !clause_is(relation, relation->truth, point))
            changed |= branch_try_values(branch, relation, random, point);
    }
    return changed && solve_and_round(branch, point);
}
