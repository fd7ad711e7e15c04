#include "sessions/table/infer/condition.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/infer/blanks.h"
#include "sessions/table/infer/dependent.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What the rows with one of a parent's values show of its child. */
enum { FILLED = 1, EMPTY = 2 };

static bool is_empty(const Profiles *profiles, const Profile *child, int row) {
    return child->fill ? !*table_cell(profiles->table, profiles->row_of[row], child->column)
                       : child->codes[row] == BLANK;
}

/* Returns seen[1 + parent->distinct], where the first is for rows without the parent. A trial that
 * failed early lacks settings that would have applied, so its gaps are no evidence. */
static int *observe(const Profiles *profiles, const Profile *parent, const Profile *child) {
    int *seen = allocate(1 + parent->distinct, sizeof *seen);
    for (int row = 0; row < profiles->rows; row++)
        seen[1 + parent->codes[row]] |= !is_empty(profiles, child, row) ? FILLED
                                        : profiles->done[row]           ? EMPTY
                                                                        : 0;
    return seen;
}

/* A choice among few values may include None; a draw from a range cannot. */
static bool could_be_none(const Profile *profile) {
    return profile->marked && !profile->given &&
           (profile->labels || (profile->distinct <= 4 * FEW_LEVELS && profile_is_whole(profile)) ||
            profile->distinct <= FEW_LEVELS);
}

/* As units_2 is filled from n_layers=3 on. */
static bool is_threshold(const Profile *parent, const int *seen) {
    for (int i = 1; i < parent->distinct; i++)
        if (seen[i] & FILLED && seen[i + 1] & EMPTY)
            return false;
    return profile_is_whole(parent) && parent->high <= 4 * FEW_LEVELS;
}

/* The chance that the parent explains the child's `empty` cells by accident; above 1 if it does
 * not. */
static double doubt_parent(const Profiles *profiles, const Profile *parent, const Profile *child,
                           int empty) {
    int *seen = observe(profiles, parent, child), mixed = 0, explained = 0;
    for (int i = 0; i < parent->distinct; i++) {
        mixed += seen[1 + i] == (FILLED | EMPTY);
        explained += seen[1 + i] == EMPTY ? parent->counts[i] : 0;
    }
    bool orphans = seen[0] & FILLED, layered = child->marked && is_threshold(parent, seen);
    free(seen);
    bool repeats = 2 * parent->distinct <= parent->filled &&
                   (parent->labels || parent->distinct <= 4 * FEW_LEVELS);
    if (orphans || !explained || !(repeats || layered))
        return INFINITY;
    if (mixed) { /* Under some of its values the child is never there, and under others it may be
                    None. */
        double chance = parent->distinct * pow(empty / (double)(empty + child->filled), explained);
        return could_be_none(child) && parent->labels && chance < 0.02 ? 0.98 + chance : INFINITY;
    }
    double chance = chance_of_following(parent, (int[]){empty, child->filled}, 2);
    if (!child->marked) /* One empty cell is more likely a slip than a rule. */
        return empty > 1 ? chance / 2 : INFINITY;
    bool numbered = layered && strpbrk(child->name, "0123456789");
    if (numbered || !could_be_none(child))
        return chance / (numbered ? 20 : 2);
    return repeats && chance < (child->labels ? 0.13 : 0.3) ? chance / 2 : INFINITY;
}

static void explain_gaps(Profiles *profiles, Profile *child, const bool *settled) {
    int empty = 0;
    for (int row = 0; row < profiles->rows; row++)
        empty += profiles->done[row] && child->codes[row] == BLANK;
    double least = 1;
    const Profile *best = NULL;
    for (EACH_PROFILE(parent, profiles)) {
        if (!empty || !settled[parent->column] || !profile_varies(parent) ||
            (parent->given && !param_choices(&profiles->setup->space.params[parent->param])))
            continue;
        double doubt = doubt_parent(profiles, parent, child, empty);
        best = doubt < least ? parent : best;
        least = fmin(least, doubt);
    }
    child->parent = best;
    if (empty && could_be_none(child) && condition_first_gap(profiles, child) >= 0)
        profile_fill(profiles, child, NONE_LABEL);
}

/* A deep layer is seldom drawn, so units_3 takes the range of units_0 and the others. */
static void share_ranges(Profiles *profiles, Profile *child) {
    for (EACH_PROFILE(other, profiles))
        if (other->use == USE_SETTING && other->numbers && other->distinct > FEW_LEVELS &&
            names_are_siblings(other->name, child->name)) {
            child->low = fmin(child->low, other->low);
            child->high = fmax(child->high, other->high);
            child->continuous = true;
        }
}

/* Whether the rows show all that the parent's `code`-th value needs: one of them has a result, or a
 * setting that no lower value has. */
static bool is_understood(const Profiles *profiles, const Profile *parent, int code) {
    bool understood = false;
    for (int row = 0; row < profiles->rows; row++)
        understood |= parent->codes[row] == code && profiles->done[row];
    for (EACH_PROFILE(child, profiles)) {
        if (understood || child->parent != parent)
            continue;
        int *seen = observe(profiles, parent, child);
        understood = seen[1 + code] & FILLED && !(seen[code] & FILLED);
        free(seen);
    }
    return understood;
}

/* Nothing shows what applies at a number that was never tried, or only in a trial that failed
 * before its other settings were drawn. */
static void confine_parent(const Profiles *profiles, Profile *parent) {
    parent->listed |= !profile_is_whole(parent) || parent->high - parent->low >= parent->distinct;
    for (int code = parent->distinct - 1; code > 0 && !is_understood(profiles, parent, code);
         code--)
        parent->high = parent->numbers[code - 1];
}

void conditions_find(Profiles *profiles) {
    double *fullness = allocate(profiles->count, sizeof *fullness);
    int *order = allocate(profiles->count, sizeof *order);
    bool *settled = allocate(profiles->count, sizeof *settled);
    for (EACH_PROFILE(profile, profiles))
        fullness[profile->column] = profile->filled;
    /* A parent is filled wherever its child is, so it comes first, and no circle can arise. */
    order_descending(fullness, profiles->count, order);
    for (int i = 0; i < profiles->count; i++) {
        Profile *profile = &profiles->columns[order[i]];
        if (profile->use == USE_SETTING && profile->filled)
            explain_gaps(profiles, profile, settled);
        if (profile->parent && profile->marked && profile->numbers &&
            profile->filled <= 2 * FEW_LEVELS)
            share_ranges(profiles, profile);
        settled[order[i]] = true;
    }
    for (EACH_PROFILE(profile, profiles))
        if (profile->parent && profile->parent->numbers)
            confine_parent(profiles, &profiles->columns[profile->parent->column]);
    free(fullness);
    free(order);
    free(settled);
}

int condition_first_gap(const Profiles *profiles, const Profile *profile) {
    int *seen = profile->parent ? observe(profiles, profile->parent, profile) : NULL, row = 0;
    while (row < profiles->rows && !(profiles->done[row] && profile->codes[row] == BLANK &&
                                     (!seen || seen[1 + profile->parent->codes[row]] & FILLED)))
        row++;
    free(seen);
    return row < profiles->rows ? row : -1;
}

/* A number that the user allows but the table lacks goes with its neighbours: a setting too many
 * does no harm, and one too few cannot be run. */
static bool applies_at(const Profile *parent, const int *seen, const Param *param, double value) {
    if (parent->labels) {
        int code = name_find(parent->labels, sizeof(char *), parent->distinct,
                             param->levels[(int)value].label);
        return code >= 0 && seen[1 + code] & FILLED;
    }
    int below = 0, above = 0;
    for (int i = 0; i < parent->distinct; i++) {
        below = seen[1 + i] && parent->numbers[i] <= value ? seen[1 + i] : below;
        above = !above && parent->numbers[i] >= value ? seen[1 + i] : above;
    }
    return (below | above) & FILLED;
}

void conditions_apply(const Profiles *profiles, Space *space) {
    for (EACH_PROFILE(profile, profiles)) {
        if (!profile->parent)
            continue;
        Param *child = &space->params[profile->param];
        const Param *parent = &space->params[profile->parent->param];
        int *seen = observe(profiles, profile->parent, profile);
        for (int i = 0; i < fmin(param_choices(parent), MAX_LEVELS); i++)
            if (applies_at(profile->parent, seen, parent, param_choice(parent, i)))
                APPEND(child->when, child->when_count, param_choice(parent, i));
        /* Old trials keep their setting, though the user's bounds have left its parent's value out.
         */
        for (int i = 0; profile->parent->numbers && i < profile->parent->distinct; i++) {
            double value = profile->parent->numbers[i];
            if (seen[1 + i] & FILLED && param_snap(parent, value) != value)
                APPEND(child->when, child->when_count, value);
        }
        child->parent = profile->parent->param;
        free(seen);
    }
}
