#include "ui/present/maps/choice.h"

#include "core/domain/clause.h"
#include "core/domain/probe.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>

enum { FEWEST_PARTS = 3, FEWEST_PROFILES = 4 };

const char *map_kind_name(MapKind kind) {
    static const char *const NAMES[MAP_KIND_COUNT] = {[MAP_SLICE] = "slice",
                                                      [MAP_TERNARY] = "ternary",
                                                      [MAP_TABLE] = "table",
                                                      [MAP_PROFILES] = "profiles"};
    return NAMES[kind];
}

bool param_varies(const Param *param) {
    return !param->context && param_choices(param) != 1;
}

/* By its slopes, so that it may be written in any way. */
static Mixture mixture_in(Clause *rule, const Space *space) {
    Mixture mixture = {0};
    if (rule->kind != CLAUSE_EQUAL || !rule->linear || rule->part_count)
        return mixture;
    double point[MAX_PARAMS], slope = NAN;
    for (int i = 0; i < space->count; i++)
        point[i] = param_at(&space->params[i], 0.5);
    clause_measure_slopes(rule, point, 0.25);
    for (int k = 0; k < rule->param_count; k++) {
        int i = rule->params[k];
        const Param *param = &space->params[i];
        if (param_choices(param) == 1 && !param->context)
            continue;
        slope = mixture.count++ ? slope : rule->slopes[i];
        if (param->kind != PARAM_RANGE || param->log || param->context || param->when_count ||
            !(fabs(rule->slopes[i] / slope - 1) < 1e-6))
            return (Mixture){0};
        mixture.is_part[i] = true;
        mixture.total += point[i];
    }
    mixture.total = round_digits(mixture.total - clause_difference(rule, point) / slope, 12);
    return mixture.count >= FEWEST_PARTS ? mixture : (Mixture){0};
}

static Mixture find_mixture(const Setup *setup) {
    Clause root = {0};
    Mixture largest = {0};
    if (setup->constraint_count && clause_parse(setup, &root, &(Error){0})) {
        clause_probe(&root);
        for (int i = 0; i < root.part_count; i++) {
            Mixture mixture = mixture_in(&root.parts[i], &setup->space);
            largest = mixture.count > largest.count ? mixture : largest;
        }
    }
    clause_free(&root);
    return largest;
}

static bool has_cells(const Param *param) {
    Axis axis = axis_of_param(param);
    return axis_has_cells(&axis);
}

MapChoice map_choice(const Setup *setup) {
    MapChoice choice = {.mixture = find_mixture(setup)};
    int varying = 0, categories = 0, ranges = 0;
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        varying += param_varies(param);
        categories += param_varies(param) && param->kind == PARAM_CATEGORY;
        ranges += param_varies(param) && !has_cells(param);
    }
    bool tabular = categories && (!ranges || (categories >= 2 && ranges <= categories));
    const struct {
        MapKind kind;
        bool suits;
    } CANDIDATES[] = {{MAP_TERNARY, choice.mixture.count > 0},
                      {MAP_TABLE, tabular},
                      {MAP_PROFILES, varying >= FEWEST_PROFILES},
                      {MAP_SLICE, true},
                      {MAP_TABLE, !tabular && (categories || varying - ranges >= 2)},
                      {MAP_PROFILES, varying > 1 && varying < FEWEST_PROFILES}};
    for (int i = 0; i < COUNT_OF(CANDIDATES); i++)
        if (CANDIDATES[i].suits)
            choice.kinds[choice.count++] = CANDIDATES[i].kind;
    return choice;
}

int params_by_importance(const Space *space, const Importance *importance, int *order) {
    bool listed[MAX_PARAMS] = {0};
    int count = 0, ranked = importance ? importance->count : 0;
    for (int n = 0; n < ranked + space->count; n++) {
        int i = n < ranked ? importance->items[n].param : n - ranked;
        if (i < space->count && !listed[i] && param_varies(&space->params[i])) {
            listed[i] = true;
            order[count++] = i;
        }
    }
    order[count] = -1;
    return count;
}

/* The most plentiful part comes first, since without it the triangle could have next to no room. */
static void ternary_axes(const Space *space, const Mixture *mixture, const int *order,
                         SliceSpec *cut) {
    bool chosen[MAX_PARAMS] = {0};
    int most = -1, corners[FEWEST_PARTS] = {0};
    for (const int *i = order; *i >= 0; i++)
        if (mixture->is_part[*i] && (most < 0 || cut->through[*i] - space->params[*i].low >
                                                     cut->through[most] - space->params[most].low))
            most = *i;
    chosen[max_int(most, 0)] = true;
    for (int found = 1; *order >= 0 && found < FEWEST_PARTS; order++)
        if (mixture->is_part[*order] && !chosen[*order]) {
            chosen[*order] = true;
            found++;
        }
    for (int i = 0, found = 0; i < space->count; i++)
        if (chosen[i])
            corners[found++] = i;
    cut->third = corners[0];
    cut->across = corners[1];
    cut->up = corners[2];
}

/* A slice is best over ranges, and a table over categories or else other listed values. */
static int fitness(MapKind kind, const Space *space, int index, const double *through) {
    const Param *param = &space->params[index];
    int fit = kind == MAP_TABLE   ? has_cells(param) + (param->kind == PARAM_CATEGORY)
              : kind == MAP_SLICE ? param->kind != PARAM_CATEGORY
                                  : 0;
    return param_applies(space, index, through) ? fit : -1;
}

void map_axes(MapKind kind, const Space *space, const Mixture *mixture, const int *order,
              SliceSpec *cut) {
    cut->ternary = kind == MAP_TERNARY;
    if (cut->ternary) {
        ternary_axes(space, mixture, order, cut);
        return;
    }
    int best[2] = {-1, -1};
    for (int n = 0; n < 2; n++)
        for (const int *i = order; *i >= 0; i++)
            if (*i != best[0] && (best[n] < 0 || fitness(kind, space, *i, cut->through) >
                                                     fitness(kind, space, best[n], cut->through)))
                best[n] = *i;
    if (best[0] < 0) /* Nothing varies. */
        for (best[0] = 0; best[0] + 1 < space->count && space->params[best[0]].context;)
            best[0]++;
    if (kind == MAP_PROFILES)
        best[1] = -1;
    /* A table's longer list goes down it. Other axes are in the order of the study's own columns.
     */
    bool swap = best[1] >= 0 && (kind == MAP_TABLE ? param_choices(&space->params[best[0]]) >
                                                         param_choices(&space->params[best[1]])
                                                   : best[0] > best[1]);
    cut->across = best[swap];
    cut->up = best[!swap];
}

void mixture_balance(const Mixture *mixture, const Space *space, const bool *held, double *point) {
    double room = mixture->total, spare = 0;
    int movable = 0;
    for (int i = 0; i < space->count; i++)
        if (mixture->is_part[i]) {
            room -= held[i] ? point[i] : space->params[i].low;
            spare += held[i] ? 0 : point[i] - space->params[i].low;
            movable += !held[i];
        }
    if (fabs(room - spare) <= 1e-11 * fabs(mixture->total))
        return;
    double left = fmax(room, 0);
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (!mixture->is_part[i] || held[i])
            continue;
        double own = point[i] - param->low;
        double share = movable == 1 ? 1 : spare > 0 ? fmin(own / spare, 1) : 1.0 / movable;
        double step = param->step ?: pow(10, floor(log10(param->high - param->low)) - 4);
        double amount = movable-- == 1 ? left : fmin(step * round(share * left / step), left);
        point[i] = round_digits(param->low + amount, 12);
        spare -= own;
        left -= amount;
    }
}
