#include "core/domain/domain.h"

#include "core/domain/constraints.h"
#include "core/space/geometry.h"
#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    USUAL_LIST = 8192,
    LONGEST_LIST = 1 << 20,
    REJECTIONS = 24, /* for each point found, beyond which a walk is quicker */
    FAILED_WALKS = 8,
    FEASIBILITY_DRAWS = 400,
};
/* The shares of draws that go to a branch chosen at random, where some branch is thin, and of
 * nearby points that try for another branch. */
static const double BRANCH_SHARE = 0.6, JUMP_SHARE = 0.3;

/* The values that a parameter is kept to: a fixed one, or those under which a fixed one applies. */
typedef struct {
    double *values; /* [count], ascending */
    int count;      /* 0 if it is not kept to any */
    bool must_apply;
} Restriction;

struct Domain {
    const Setup *setup;
    const Space *space;
    Constraints *constraints;
    Restriction *restrictions; /* [space.count] */
    bool held[MAX_PARAMS];     /* whether each has one */
    const double *list; /* [list_count][space.count]: `owned`, the whole candidate table, or NULL */
    double *owned;
    int list_count;
};

static bool is_among(const double *values, int count, double value) {
    while (count && values[count - 1] != value)
        count--;
    return count;
}

static bool allows(const Domain *domain, int index, double value) {
    const Restriction *restriction = &domain->restrictions[index];
    return isnan(value)
               ? !restriction->must_apply
               : !restriction->count || is_among(restriction->values, restriction->count, value);
}

static void restrict_to(Domain *domain, int index, const double *values, int count) {
    Restriction *restriction = &domain->restrictions[index];
    free(restriction->values);
    restriction->values = duplicate(values, count, sizeof *values);
    restriction->count = count;
    sort_ascending(restriction->values, count);
    domain->held[index] = true;
    free(domain->owned);
    domain->list = domain->owned = NULL;
    domain->list_count = 0;
}

void domain_hold(Domain *domain, int index, double value) {
    restrict_to(domain, index, &value, 1);
}

static bool refuse_fixed(const Space *space, int fixed, int child, Error *error) {
    const Param *param = &space->params[child], *parent = &space->params[param->parent];
    char values[200] = "";
    for (int k = 0; k < param->when_count; k++)
        snprintf(values + strlen(values), sizeof values - strlen(values), "%s%s", k ? " or " : "",
                 param_write(parent, param->when[k], &(Numeral){0}));
    return fail_usage(error,
                      "%s cannot be fixed: it applies only where %s is %s, which the space or "
                      "another fixed value rules out",
                      space->params[fixed].name, parent->name, values);
}

/* Keeps the parameters that a fixed one depends on to the values under which it applies. */
static bool make_apply(Domain *domain, int fixed, Error *error) {
    const Param *params = domain->space->params;
    for (int child = fixed;; child = params[child].parent) {
        domain->restrictions[child].must_apply = true;
        const Param *param = &params[child];
        if (!param->when_count)
            return true;
        const Param *parent = &params[param->parent];
        double *values = allocate(param->when_count, sizeof *values);
        int count = 0;
        for (int k = 0; k < param->when_count; k++)
            if (param_contains(parent, param->when[k]) &&
                allows(domain, param->parent, param->when[k]))
                values[count++] = param->when[k];
        restrict_to(domain, param->parent, values, count);
        free(values);
        if (!count)
            return refuse_fixed(domain->space, fixed, child, error);
    }
}

Domain *domain_new(const Setup *setup, const double *fixed, Error *error) {
    Domain *domain = allocate(1, sizeof *domain);
    *domain = (Domain){.setup = setup,
                       .space = &setup->space,
                       .constraints = constraints_with_bounds(setup, error),
                       .restrictions = allocate(setup->space.count, sizeof(Restriction))};
    bool ok = domain->constraints;
    for (int i = 0; i < setup->space.count; i++)
        if (fixed && !isnan(fixed[i]))
            domain_hold(domain, i, fixed[i]);
        else if (setup->space.params[i].context)
            domain_hold(domain, i, setup->space.params[i].now);
    for (int i = 0; ok && fixed && i < setup->space.count; i++)
        ok = isnan(fixed[i]) || make_apply(domain, i, error);
    if (ok)
        return domain;
    domain_free(domain);
    return NULL;
}

Domain *domain_of_request(const Setup *setup, const Request *request, Error *error) {
    Domain *domain = domain_new(setup, request->fixed, error);
    for (int i = 0; domain && request->settled && i < setup->space.count; i++)
        if (!isnan(request->settled[i]))
            domain_hold(domain, i, request->settled[i]);
    return domain;
}

void domain_free(Domain *domain) {
    if (!domain)
        return;
    for (int i = 0; i < domain->space->count; i++)
        free(domain->restrictions[i].values);
    free(domain->restrictions);
    constraints_free(domain->constraints);
    free(domain->owned);
    free(domain);
}

double domain_choices(const Domain *domain, int index) {
    return domain->held[index] ? domain->restrictions[index].count
                               : param_choices(&domain->space->params[index]);
}

double domain_choice(const Domain *domain, int index, int choice) {
    return domain->held[index] ? domain->restrictions[index].values[choice]
                               : param_choice(&domain->space->params[index], choice);
}

double domain_value_at(const Domain *domain, int index, double unit) {
    const Restriction *restriction = &domain->restrictions[index];
    return domain->held[index] ? restriction->values[(int)(unit * restriction->count)]
                               : param_at(&domain->space->params[index], unit);
}

bool domain_constrains(const Domain *domain, int index) {
    return constraints_read(domain->constraints, index);
}

bool domain_permits(Domain *domain, const double *point) {
    for (int i = 0; i < domain->space->count; i++)
        if (domain->held[i] && !allows(domain, i, point[i]))
            return false;
    return constraints_hold(domain->constraints, point);
}

static bool offers_row(Domain *domain, const double *row) {
    for (int i = 0; i < domain->space->count; i++)
        if (!domain->space->params[i].context && !param_contains(&domain->space->params[i], row[i]))
            return false;
    return domain_permits(domain, row);
}

static void take_list(Domain *domain, PointSet *points) {
    domain->list = domain->owned =
        duplicate(points->points, points->count, points->width * sizeof(double));
    domain->list_count = points->count;
    point_set_free(points);
}

/* A context makes some of the table's rows the same. So may a condition that came after the table,
 * or it leaves them incomplete. */
static bool candidates_conform(const Setup *setup) {
    bool conditional = false;
    for (int i = 0; i < setup->space.count; i++) {
        if (setup->space.params[i].context)
            return false;
        conditional = conditional || setup->space.params[i].when_count;
    }
    for (size_t i = 0; conditional && i < (size_t)setup->candidate_count; i++)
        if (!point_is_whole(&setup->space, setup->candidates + i * setup->space.count))
            return false;
    return true;
}

/* Whether the table has rows of its own for the level of a context that is at hand. */
static bool has_rows_for(const Domain *domain, int index) {
    const Param *param = &domain->space->params[index];
    size_t count =
        param->context && param->kind == PARAM_CATEGORY ? domain->setup->candidate_count : 0;
    for (size_t n = 0; n < count; n++)
        if (domain->setup->candidates[n * domain->space->count + index] ==
            domain_choice(domain, index, 0))
            return true;
    return false;
}

static void list_conformed_candidates(Domain *domain) {
    const Space *space = domain->space;
    PointSet points = {.width = space->count};
    double point[MAX_PARAMS];
    bool own_rows[MAX_PARAMS];
    for (int i = 0; i < space->count; i++)
        own_rows[i] = has_rows_for(domain, i);
    for (size_t n = 0; n < (size_t)domain->setup->candidate_count; n++) {
        memcpy(point, domain->setup->candidates + n * points.width, points.width * sizeof *point);
        for (int i = 0; i < space->count; i++)
            if (space->params[i].context && (!own_rows[i] || isnan(point[i])))
                point[i] = domain_choice(domain, i, 0);
        point_conform(space, point);
        bool whole = true;
        for (int i = 0; i < space->count; i++)
            whole &=
                !isnan(point[i]) || space->params[i].context || !param_applies(space, i, point);
        if (whole && offers_row(domain, point))
            point_set_add(&points, point);
    }
    take_list(domain, &points);
}

/* The table is copied only once a row has been left out. */
static void list_candidates(Domain *domain) {
    const Setup *setup = domain->setup;
    size_t width = setup->space.count;
    for (int i = 0; i < setup->candidate_count; i++) {
        const double *row = setup->candidates + i * width;
        bool offered = offers_row(domain, row);
        if (!offered && !domain->owned)
            domain->owned =
                duplicate(setup->candidates, setup->candidate_count * width, sizeof *row);
        if (offered && domain->owned)
            memcpy(domain->owned + domain->list_count * width, row, width * sizeof *row);
        domain->list_count += offered;
    }
    domain->list = domain->owned ? domain->owned : setup->candidates;
}

static void list_grid(Domain *domain, int size) {
    const Space *space = domain->space;
    PointSet points = {.width = space->count};
    int choices[MAX_PARAMS];
    double values[MAX_PARAMS], point[MAX_PARAMS];
    for (int i = 0; i < space->count; i++)
        choices[i] = (int)domain_choices(domain, i);
    for (int n = 0; n < size; n++) {
        /* Like an odometer's wheels, each turns only when the one before it comes round. */
        for (int i = 0, rest = n, carry = 1; carry && i < space->count; rest /= choices[i++]) {
            values[i] = domain_choice(domain, i, rest % choices[i]);
            carry = rest % choices[i] == 0;
        }
        memcpy(point, values, space->count * sizeof *point);
        point_conform(space, point);
        if (domain_permits(domain, point))
            point_set_add(&points, point);
    }
    take_list(domain, &points);
}

const double *domain_list_within(Domain *domain, int limit, int *count) {
    double size = 1;
    for (int i = 0; i < domain->space->count; i++)
        size *= domain_choices(domain, i);
    *count = 0;
    if (!domain->setup->candidate_count && !(size >= 1 && size <= limit))
        return NULL;
    if (!domain->list && !domain->setup->candidate_count)
        list_grid(domain, (int)size);
    else if (!domain->list && candidates_conform(domain->setup))
        list_candidates(domain);
    else if (!domain->list)
        list_conformed_candidates(domain);
    *count = domain->list_count;
    return domain->list;
}

const double *domain_list(Domain *domain, int *count) {
    return domain_list_within(domain, USUAL_LIST, count);
}

static void draw_in_box(const Domain *domain, Random *random, double *point) {
    for (int i = 0; i < domain->space->count; i++)
        point[i] = domain_value_at(domain, i, random_uniform(random));
    point_conform(domain->space, point);
}

/* Exactly even, by rejection or from the list. It gives up once too few points pass. */
static int sample_exactly(Domain *domain, Random *random, int count, double *points) {
    size_t width = domain->space->count;
    int found = 0, row_count;
    for (int tries = 0;
         !domain->setup->candidate_count && found < count && tries < REJECTIONS * (found + 1);
         tries++) {
        draw_in_box(domain, random, points + found * width);
        found += constraints_hold(domain->constraints, points + found * width);
    }
    const double *rows = found < count ? domain_list(domain, &row_count) : NULL;
    for (; rows && row_count && found < count; found++)
        memcpy(points + found * width, rows + random_below(random, row_count) * width,
               width * sizeof *rows);
    return found;
}

static int sample_branches(Domain *domain, Random *random, int count, double *points) {
    int found = 0;
    for (int failures = 0; found < count && failures < FAILED_WALKS * (found + 1 + count / 8);) {
        double start[MAX_PARAMS];
        draw_in_box(domain, random, start);
        int walked =
            constraints_sample(domain->constraints, domain->held, start, random, count - found,
                               points + (size_t)found * domain->space->count);
        found += walked;
        failures += !walked;
    }
    return found;
}

int domain_sample(Domain *domain, Random *random, int count, double *points) {
    size_t width = domain->space->count;
    bool table = domain->setup->candidate_count;
    int found = 0;
    if (!table && constraints_have_thin_branch(domain->constraints))
        found = sample_branches(domain, random,
                                (int)(BRANCH_SHARE * count + random_uniform(random)), points);
    found += sample_exactly(domain, random, count - found, points + found * width);
    if (found < count && !domain_list(domain, &(int){0}))
        found += sample_branches(domain, random, count - found, points + found * width);
    return found;
}

bool domain_draw(Domain *domain, Random *random, double *point) {
    return domain_sample(domain, random, 1, point);
}

bool domain_any(Domain *domain) {
    int count;
    double point[MAX_PARAMS];
    Random random = random_seeded(0, 0);
    for (int i = 0; i < FEASIBILITY_DRAWS && !domain->list; i++)
        if (domain_draw(domain, &random, point))
            return true;
    return domain_list_within(domain, LONGEST_LIST / domain->space->count, &count) && count;
}

static bool move_to_nearest(Domain *domain, double *point) {
    const Space *space = domain->space;
    int count;
    const double *rows = domain_list(domain, &count), *nearest = NULL;
    double least = INFINITY;
    for (int n = 0; least && n < count; n++) {
        const double *row = rows + (size_t)n * space->count;
        double distance = point_squared_distance(space, row, point);
        if (distance < least) {
            least = distance;
            nearest = row;
        }
    }
    if (nearest)
        memcpy(point, nearest, space->count * sizeof *point);
    return nearest;
}

/* Gives the point values that the fixed ones allow, and clears what does not apply. */
static void conform(const Domain *domain, Random *random, double *point) {
    for (int i = 0; i < domain->space->count; i++)
        if (domain->space->params[i].context || (domain->held[i] && !allows(domain, i, point[i])))
            point[i] = domain_value_at(
                domain, i, domain->restrictions[i].count > 1 ? random_uniform(random) : 0);
    point_conform(domain->space, point);
}

bool domain_settle(Domain *domain, double *point) {
    double fixed[MAX_PARAMS];
    for (int i = 0; i < domain->space->count; i++) {
        const Param *param = &domain->space->params[i];
        if (param->context)
            point[i] = domain_choice(domain, i, 0);
        else if (isnan(point[i]) ||
                 (param->kind == PARAM_CATEGORY && !param_contains(param, point[i])))
            point[i] = param_at(param, 0.5);
        else if (param->kind != PARAM_CATEGORY)
            point[i] = param_snap(param, point[i]);
        fixed[i] = domain->held[i] ? 0 : NAN;
    }
    conform(domain, &(Random){0}, point);
    if (domain->setup->candidate_count)
        return move_to_nearest(domain, point);
    return constraints_repair(domain->constraints, fixed, point) && domain_permits(domain, point);
}

bool domain_change(Domain *domain, Random *random, const double *origin, int index, double *point) {
    bool held[MAX_PARAMS];
    for (int i = 0; i < domain->space->count; i++)
        held[i] = domain->held[i] || i == index;
    conform(domain, random, point);
    return constraints_follow(domain->constraints, held, origin, random, point) &&
           domain_permits(domain, point);
}

static double move(const Param *param, Random *random, double value, double reach) {
    if (param->context)
        return value;
    if (isnan(value) || (param->kind == PARAM_CATEGORY &&
                         (!param_contains(param, value) || random_uniform(random) < reach)))
        return param_at(param, random_uniform(random));
    if (param->kind == PARAM_CATEGORY)
        return value;
    double unit = param_to_unit(param, value) + (reach ? reach * random_normal(random) : 0);
    return param_snap(param, param_from_unit(param, clamp(unit, 0, 1)));
}

/* Changes one of the parameters that decide the branch: it is left out, or drawn anew, or it takes
 * over another's amount, as when one ingredient replaces another. Gives its index. */
static int jump(Domain *domain, Random *random, double *origin, double *point) {
    int count;
    const int *switches = constraints_switches(domain->constraints, &count);
    int index = switches[random_below(random, count)],
        other = switches[random_below(random, count)];
    for (int tries = 0; !origin[other] && tries < count; tries++)
        other = switches[random_below(random, count)];
    const Param *param = &domain->space->params[index], *donor = &domain->space->params[other];
    double fresh = param_at(param, random_uniform(random));
    if (param->kind == PARAM_CATEGORY || isnan(origin[index]) || random_below(random, 3) == 0) {
        point[index] = fresh;
    } else if (origin[index] || donor->kind == PARAM_CATEGORY || !(fabs(origin[other]) > 0)) {
        point[index] = origin[index] ? param_snap(param, 0) : fresh;
    } else {
        point[index] =
            param_snap(param, param_from_unit(param, param_to_unit(donor, origin[other])));
        point[other] = origin[other] = param_snap(donor, 0);
    }
    return index;
}

bool domain_near(Domain *domain, Random *random, const double *centre, const double *reach,
                 double *point) {
    int switches, changed = -1;
    double origin[MAX_PARAMS];
    for (int i = 0; i < domain->space->count; i++) {
        const Param *param = &domain->space->params[i];
        origin[i] = param->context ? domain_choice(domain, i, 0) : centre[i];
        point[i] = move(param, random, origin[i], reach[i]);
    }
    constraints_switches(domain->constraints, &switches);
    if (switches && random_uniform(random) < JUMP_SHARE)
        changed = jump(domain, random, origin, point);
    return domain_change(domain, random, origin, changed, point);
}
