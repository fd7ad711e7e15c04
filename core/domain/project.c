#include "core/domain/project.h"

#include "core/domain/probe.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <string.h>

enum { NEWTON_STEPS = 24 };

typedef struct {
    Branch *branch;
    int free[MAX_PARAMS], free_count; /* the numbers that may still move */
    Clause **active;                  /* [branch.count] */
    double *changes;                  /* [branch.count] */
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
    double weights[MAX_PARAMS], step[MAX_PARAMS];
    for (int c = 0; c < projection->free_count; c++) {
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
                                        .columns = projection->free_count},
                        step);
    bool moved = false;
    for (int c = 0; c < projection->free_count; c++) {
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

/* Takes the last free number, and gives it a value that can be run, such that the others can still
 * make up for it. */
static bool round_last(Projection *projection, double *point) {
    const Branch *branch = projection->branch;
    int index = projection->free[--projection->free_count];
    const Param *param = &branch->space->params[index];
    double value = point[index], nearest = param_snap(param, value), before[MAX_PARAMS];
    if (nearest == value)
        return true;
    memcpy(before, point, branch->space->count * sizeof *point);
    /* The nearest value, its neighbours, and for the last part of a sum whatever is left. */
    for (int attempt = 0; attempt < (param_choices(param) ? 3 : 5); attempt++) {
        int side = (attempt == 1) == (value > nearest) ? 1 : -1;
        double rounded = attempt == 0  ? nearest
                         : attempt < 3 ? param_beside(param, nearest, side, 1e-5)
                                       : round_digits(value, attempt == 3 ? 11 : 15);
        point[index] = clamp(rounded, branch->low[index], branch->high[index]);
        if (solve(projection, point))
            return true;
        memcpy(point, before, branch->space->count * sizeof *point);
    }
    return false;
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
    bool ok = solve(&projection, point);
    while (ok && projection.free_count)
        ok = round_last(&projection, point);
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
