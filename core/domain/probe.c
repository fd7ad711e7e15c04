#include "core/domain/probe.h"

#include "core/space/geometry.h"
#include "models/support/stats.h"

#include <math.h>
#include <string.h>

enum { PROBES = 64, SLOPE_PROBES = 6 };
/* Far enough from 0, along an axis, to tell a value from round-off. */
static const double OFF_ZERO = 1e-3;

static double off_zero(const Param *param) {
    return param_beside(param, 0, param->high > 0 ? 1 : -1, OFF_ZERO);
}

static bool holds_with(Clause *clause, double *point, int index, double value) {
    point[index] = value;
    return clause_is(clause, true, point);
}

int clause_find_zeros(Clause *clause, const double *point, const bool *may_vanish, Random *random,
                      bool *zeros) {
    const Space *space = clause->space;
    double trial[MAX_PARAMS];
    int order[MAX_PARAMS], count = 0;
    memcpy(trial, point, space->count * sizeof *point);
    memset(zeros, 0, space->count * sizeof *zeros);
    for (int k = 0; k < clause->param_count; k++)
        if (may_vanish[clause->params[k]])
            trial[clause->params[k]] = 0;
    if (!clause_is(clause, true, trial))
        return -1;
    /* From all at 0, each is let go in turn if the rest can do without it. */
    random_order(random, clause->param_count, order);
    for (int k = 0; k < 2 * clause->param_count; k++) {
        int i = clause->params[order[k % clause->param_count]];
        if (!may_vanish[i] || (point[i] == 0) != (k >= clause->param_count))
            continue;
        const Param *param = &space->params[i];
        double usual = point[i] ? point[i] : param->high > 0 ? param->high : param->low;
        zeros[i] =
            !holds_with(clause, trial, i, off_zero(param)) || !holds_with(clause, trial, i, usual);
        trial[i] = zeros[i] ? 0 : usual;
        count += zeros[i];
    }
    return count;
}

/* Whether the zeros are needed each for itself. In a==b*c, a and b can leave 0 together. */
static bool zeros_are_isolated(Clause *clause, const double *point, const bool *zeros, int count) {
    const Space *space = clause->space;
    double trial[MAX_PARAMS];
    bool above = false, below = false;
    for (int i = 0; i < space->count; i++)
        trial[i] = zeros[i] ? 0 : point[i];
    for (int i = 0; i < space->count; i++)
        for (int direction = -1; zeros[i] && direction <= 1; direction += 2) {
            double beside = param_beside(&space->params[i], 0, direction, OFF_ZERO);
            if (beside && holds_with(clause, trial, i, beside))
                return false;
            above |= beside && clause->excess > 0;
            below |= beside && clause->excess < 0;
            trial[i] = 0;
        }
    return count == 1 || (count < clause->param_count && !(above && below));
}

static void draw_values(const Clause *clause, Random *random, double *point) {
    for (int k = 0; k < clause->param_count; k++) {
        const Param *param = &clause->space->params[clause->params[k]];
        double value = param->context ? param->now : param_at(param, random_uniform(random));
        bool kept = value || param->context || param->kind == PARAM_CATEGORY;
        point[clause->params[k]] = kept ? value : off_zero(param);
    }
}

/* A rational function with the same slopes at a few random points has them everywhere. */
static bool is_linear(Clause *clause, Random *random, double *point) {
    double first[MAX_PARAMS];
    for (int probe = 0; clause->rational && probe < SLOPE_PROBES; probe++) {
        draw_values(clause, random, point);
        for (int i = 0; i < clause->part_count; i++)
            clause->states[i] = probe < 2 ? probe : random_below(random, 2);
        clause_measure_slopes(clause, point, 0.4);
        if (!probe)
            memcpy(first, clause->slopes, clause->space->count * sizeof *first);
        for (int i = 0; i < clause->space->count; i++)
            if (fabs(clause->slopes[i] - first[i]) > 1e-7 * fabs(first[i]))
                return false;
    }
    return clause->rational;
}

static void probe_comparison(Clause *clause, Random *random) {
    const Space *space = clause->space;
    double point[MAX_PARAMS] = {0};
    bool may_vanish[MAX_PARAMS], zeros[MAX_PARAMS], above = false, below = false;
    clause->linear = is_linear(clause, random, point);
    for (int i = 0; i < space->count; i++) {
        bool read = expression_uses(clause->left, i) || expression_uses(clause->right, i);
        may_vanish[i] = read && param_can_be_zero(&space->params[i]);
    }
    /* mod(a,5)==0 holds at 0, but that is only one root of many. */
    bool try_zeros = !clause->linear && !(clause->stepwise && clause->kind == CLAUSE_EQUAL);
    bool numeric = clause_reads_numbers(clause);
    int held = 0;
    for (int probe = 0; numeric && probe < PROBES; probe++) {
        draw_values(clause, random, point);
        held += clause_holds(clause, point, 0);
        above |= clause->excess > 0;
        below |= clause->excess < 0;
        int count = try_zeros && !clause->vanishes && probe < PROBES / 8
                        ? clause_find_zeros(clause, point, may_vanish, random, zeros)
                        : 0;
        clause->vanishes |= count > 0 && zeros_are_isolated(clause, point, zeros, count);
    }
    clause->also_nonzero = held || (above && below);
    clause->rare = numeric && min_int(held, PROBES - held) < PROBES / 8;
}

/* Three bounds that each keep a fifth of a range together keep less than a hundredth. */
static void probe_joint(Clause *clause, Random *random) {
    double point[MAX_PARAMS];
    for (int k = 0; k < clause->param_count; k++)
        if (clause->space->params[clause->params[k]].kind == PARAM_CATEGORY)
            return;
    int agreed = 0;
    for (int probe = 0; probe < PROBES; probe++) {
        draw_values(clause, random, point);
        agreed += clause_holds(clause, point, 0) == (clause->kind == CLAUSE_ALL);
    }
    clause->rare = agreed < PROBES / 8;
}

void clause_probe(Clause *root) {
    for (Clause *part = root->parts; part != root->parts + root->part_count; part++) {
        Random random = random_seeded(0, 0);
        (part->left ? probe_comparison : probe_joint)(part, &random);
        clause_probe(part);
        root->rare |= part->rare;
    }
}
