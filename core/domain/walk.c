#include "core/domain/walk.h"

#include "core/domain/project.h"
#include "models/support/memory.h"

#include <math.h>
#include <string.h>

/* In moves for each parameter. */
enum { BURN_IN = 8, THINNING = 1, MOST_SHRINKS = 20 };

typedef struct {
    Branch *branch;
    Random *random;
    double point[MAX_PARAMS]; /* continuous values are not rounded */
    int movers[MAX_PARAMS], mover_count;
    bool moves[MAX_PARAMS];
    int linear_bounds;
    /* For each relation. */
    double *excesses, *tolerances; /* of the linear ones, which are never evaluated */
    Clause **kept;
    double *changes;
} Walk;

/* The first of `indices` leads. The others change by `ratios` of its change. */
typedef struct {
    int indices[MAX_PARAMS], count;
    double ratios[MAX_PARAMS], before[MAX_PARAMS];
} WalkMove;

static bool is_equality(const Clause *relation) {
    return clause_equates(relation, relation->truth);
}

/* A comparison of levels, or != , has no use for slopes. */
static bool goes_by_slopes(const Clause *relation) {
    return relation->linear && !relation->part_count && !clause_compares_levels(relation) &&
           !clause_equates(relation, !relation->truth);
}

static void add_partner(const Walk *walk, const Clause *relation, WalkMove *move) {
    int first = random_below(walk->random, relation->param_count);
    for (int k = 0; k < relation->param_count; k++) {
        int index = relation->params[(first + k) % relation->param_count], place = 0;
        while (place < move->count && move->indices[place] != index)
            place++;
        if (place == move->count && walk->moves[index] && relation->slopes[index]) {
            move->indices[move->count++] = index;
            return;
        }
    }
}

static void choose_move(Walk *walk, WalkMove *move) {
    const Branch *branch = walk->branch;
    int leader = walk->movers[random_below(walk->random, walk->mover_count)], kept = 0;
    move->indices[0] = leader;
    move->count = 1;
    for (int r = 0; r < branch->count; r++) {
        Clause *relation = branch->relations[r];
        if (!goes_by_slopes(relation) ||
            !(is_equality(relation) || random_below(walk->random, walk->linear_bounds + 1) == 0))
            continue;
        walk->kept[kept] = relation;
        walk->changes[kept++] = -relation->slopes[leader];
        add_partner(walk, relation, move);
    }
    double weights[MAX_PARAMS];
    for (int c = 0; c < move->count; c++) {
        weights[c] = 1;
        move->before[c] = walk->point[move->indices[c]];
    }
    if (kept == 1 && move->count == 2) /* the usual case, and much quicker */
        move->ratios[1] = walk->changes[0] / walk->kept[0]->slopes[move->indices[1]];
    else if (kept)
        linear_system_solve(&(LinearSystem){.relations = walk->kept,
                                            .changes = walk->changes,
                                            .count = kept,
                                            .indices = move->indices + 1,
                                            .weights = weights,
                                            .columns = move->count - 1},
                            move->ratios + 1);
}

static double excess_after(const Walk *walk, const WalkMove *move, int r) {
    double excess = walk->excesses[r];
    for (int c = 0; c < move->count; c++)
        excess += walk->branch->relations[r]->slopes[move->indices[c]] *
                  (walk->point[move->indices[c]] - move->before[c]);
    return excess;
}

/* Puts the leader at `value`. `level` is the slice's, under a density that is 1 before the move. */
static bool try_move(Walk *walk, const WalkMove *move, double value, double level) {
    const Branch *branch = walk->branch;
    double density = 1, change = value - move->before[0];
    for (int c = 0; c < move->count; c++) {
        int i = move->indices[c];
        const Param *param = &branch->space->params[i];
        if (c) {
            value = move->before[c] + move->ratios[c] * change;
            if (value < branch->low[i] - param->step / 2 ||
                value > branch->high[i] + param->step / 2)
                return false;
            value = param->step || param->kind == PARAM_ORDERED ? param_snap(param, value) : value;
            density *= param->log ? move->before[c] / value : 1;
        }
        if (value < branch->low[i] || value > branch->high[i])
            return false;
        walk->point[i] = value;
    }
    for (int r = 0; r < branch->count; r++) {
        Clause *relation = branch->relations[r];
        if (!goes_by_slopes(relation)) {
            if (!clause_is(relation, relation->truth, walk->point))
                return false;
            continue;
        }
        double excess = excess_after(walk, move, r);
        double beyond = is_equality(relation) ? fabs(excess) : relation->truth ? excess : -excess;
        bool strict = relation->kind == (relation->truth ? CLAUSE_BELOW : CLAUSE_AT_MOST);
        if (beyond > (strict ? -1 : 1) * walk->tolerances[r])
            return false;
    }
    return density > level;
}

/* Draws the leader from its whole range, which shrinks towards where it is after each miss. */
static bool step(Walk *walk) {
    WalkMove move;
    choose_move(walk, &move);
    const Param *param = &walk->branch->space->params[move.indices[0]];
    bool continuous = param->kind == PARAM_RANGE && !param->step;
    double low = 0, high = 1, level = random_uniform(walk->random);
    for (int attempt = 0; attempt < MOST_SHRINKS; attempt++) {
        double unit = low + (high - low) * random_uniform(walk->random);
        double value = continuous ? param_from_unit(param, unit) : param_at(param, unit);
        if (value == move.before[0])
            break;
        if (try_move(walk, &move, value, level)) {
            for (int r = 0; r < walk->branch->count; r++)
                walk->excesses[r] = excess_after(walk, &move, r);
            return true;
        }
        *(value < move.before[0] ? &low : &high) = unit;
    }
    for (int c = 0; c < move.count; c++)
        walk->point[move.indices[c]] = move.before[c];
    return false;
}

/* Marks in `loose` the parameters that no relation reads, which are simply drawn anew. False if a
 * curved equality holds some still. */
static bool find_movers(Walk *walk, bool *loose) {
    const Branch *branch = walk->branch;
    const Space *space = branch->space;
    bool read[MAX_PARAMS] = {0}, still[MAX_PARAMS] = {0}, curved = false;
    for (int r = 0; r < branch->count; r++) {
        Clause *relation = branch->relations[r];
        bool stuck = is_equality(relation) && !goes_by_slopes(relation);
        double size = 0;
        for (int k = 0; k < relation->param_count; k++) {
            int i = relation->params[k];
            read[i] = true;
            still[i] |= stuck;
            size = fmax(size, fabs(relation->slopes[i] * walk->point[i]));
        }
        curved |= stuck;
        walk->excesses[r] = clause_difference(relation, walk->point);
        walk->tolerances[r] = 1e-9 * size + 1e-300;
        walk->linear_bounds += goes_by_slopes(relation) && !is_equality(relation);
    }
    for (int i = 0; i < space->count; i++)
        if (space->params[i].when_count)
            still[space->params[i].parent] = true;
    for (int i = 0; i < space->count; i++) {
        bool movable = branch_is_free(branch, walk->point, i) && !still[i];
        loose[i] = movable && !read[i];
        walk->moves[i] = movable && read[i];
        if (walk->moves[i])
            walk->movers[walk->mover_count++] = i;
    }
    return !curved;
}

int branch_walk(Branch *branch, Random *random, const double *start, int count, double *points) {
    int width = branch->space->count, found = 0;
    ScratchMark mark = scratch_mark();
    Walk walk = {.branch = branch,
                 .random = random,
                 .excesses = scratch(branch->count, sizeof(double)),
                 .tolerances = scratch(branch->count, sizeof(double)),
                 .kept = scratch(branch->count, sizeof(Clause *)),
                 .changes = scratch(branch->count, sizeof(double))};
    memcpy(walk.point, start, width * sizeof *start);
    bool loose[MAX_PARAMS];
    count = find_movers(&walk, loose) ? count : 1;
    for (int n = 0; n < count; n++) {
        int steps = (n ? THINNING : BURN_IN) * walk.mover_count, taken = 0;
        for (int i = 0; i < steps; i++)
            taken += step(&walk);
        if (n && 4 * taken < steps)
            break;
        double *point = points + found * width;
        for (int i = 0; i < width; i++)
            point[i] = loose[i] ? branch_draw_value(branch, i, random) : walk.point[i];
        found += branch_project(branch, random, point);
    }
    scratch_release(mark);
    return found;
}
