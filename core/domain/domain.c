#include "core/domain/domain.h"

#include "core/domain/constraints.h"
#include "core/domain/sobol.h"
#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_LIST = 8192, LONGEST_LIST = 1 << 20, REJECTIONS = 8, FEASIBILITY_DRAWS = 3000 };

struct Domain {
    const Setup *setup;
    const Space *space;
    Constraints *constraints;
    double fixed[MAX_PARAMS];
    int leaning[MAX_PARAMS];
    bool listed;
    const double *list; /* [list_count][space.count]: `owned`, or the whole candidate table */
    double *owned;
    int list_count;
};

Domain *domain_new(const Setup *setup, const double *fixed, Error *error) {
    Constraints *constraints = constraints_new(setup, error);
    if (!constraints)
        return NULL;
    Domain *domain = allocate(1, sizeof *domain);
    *domain = (Domain){.setup = setup, .space = &setup->space, .constraints = constraints};
    for (int i = 0; i < setup->space.count; i++)
        domain->fixed[i] = fixed ? fixed[i] : NAN;
    constraints_leaning(constraints, domain->leaning);
    return domain;
}

void domain_free(Domain *domain) {
    if (!domain)
        return;
    constraints_free(domain->constraints);
    free(domain->owned);
    free(domain);
}

bool domain_permits(Domain *domain, const double *point) {
    return constraints_hold(domain->constraints, point);
}

/* Gives the point its fixed values and clears what does not apply. */
static void conform(const Domain *domain, double *point) {
    const Space *space = domain->space;
    for (int i = 0; i < space->count; i++)
        if (!isnan(domain->fixed[i]))
            point[i] = domain->fixed[i];
    point_conform(space, point);
}

static bool offers_row(Domain *domain, const double *row) {
    for (int i = 0; i < domain->space->count; i++)
        if (!param_contains(&domain->space->params[i], row[i]) ||
            (!isnan(domain->fixed[i]) && !isnan(row[i]) && row[i] != domain->fixed[i]))
            return false;
    return domain_permits(domain, row);
}

static void take_list(Domain *domain, PointSet *points) {
    domain->list = domain->owned =
        duplicate(points->points, points->count, points->width * sizeof(double));
    domain->list_count = points->count;
    point_set_free(points);
}

/* A condition that came after the table may make some of its rows the same, or incomplete. */
static bool candidates_conform(const Setup *setup) {
    bool conditional = false;
    for (int i = 0; i < setup->space.count; i++)
        conditional = conditional || setup->space.params[i].when_count;
    for (size_t i = 0; conditional && i < (size_t)setup->candidate_count; i++)
        if (!point_is_whole(&setup->space, setup->candidates + i * setup->space.count))
            return false;
    return true;
}

static void list_conformed_candidates(Domain *domain) {
    const Setup *setup = domain->setup;
    PointSet points = {.width = setup->space.count};
    double point[MAX_PARAMS];
    for (size_t i = 0; i < (size_t)setup->candidate_count; i++) {
        memcpy(point, setup->candidates + i * points.width, points.width * sizeof *point);
        point_conform(domain->space, point);
        if (point_is_whole(domain->space, point) && offers_row(domain, point))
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

static double free_choices(const Domain *domain, int index) {
    return isnan(domain->fixed[index]) ? param_choices(&domain->space->params[index]) : 1;
}

static void list_grid(Domain *domain, int size) {
    const Space *space = domain->space;
    PointSet points = {.width = space->count};
    int choices[MAX_PARAMS];
    double point[MAX_PARAMS];
    for (int i = 0; i < space->count; i++)
        choices[i] = (int)free_choices(domain, i);
    for (int n = 0; n < size; n++) {
        for (int i = 0, rest = n; i < space->count; rest /= choices[i++])
            point[i] = param_choice(&space->params[i], rest % choices[i]);
        conform(domain, point);
        if (domain_permits(domain, point))
            point_set_add(&points, point);
    }
    take_list(domain, &points);
}

const double *domain_list_within(Domain *domain, int limit, int *count) {
    if (!domain->listed) {
        double size = 1;
        for (int i = 0; i < domain->space->count; i++)
            size *= free_choices(domain, i);
        if (!candidates_conform(domain->setup))
            list_conformed_candidates(domain);
        else if (domain->setup->candidate_count)
            list_candidates(domain);
        else if (size >= 1 && size <= limit)
            list_grid(domain, (int)size);
        domain->listed = domain->list;
    }
    *count = domain->list_count;
    return domain->list;
}

const double *domain_list(Domain *domain, int *count) {
    return domain_list_within(domain, USUAL_LIST, count);
}

bool domain_any(Domain *domain) {
    int count;
    double point[MAX_PARAMS];
    Random random = random_seeded(0, 0);
    for (int i = 0; !domain->setup->candidate_count && i < FEASIBILITY_DRAWS; i++)
        if (domain_draw(domain, &random, point))
            return true;
    return domain_list_within(domain, LONGEST_LIST / domain->space->count, &count) && count;
}

static bool move_to_nearest(Domain *domain, double *point) {
    const Space *space = domain->space;
    int count;
    const double *rows = domain_list(domain, &count), *nearest = NULL;
    double units[MAX_PARAMS], least = INFINITY;
    for (int i = 0; i < space->count; i++)
        units[i] = param_to_unit(&space->params[i], point[i]);
    for (int n = 0; n < count; n++) {
        const double *row = rows + (size_t)n * space->count;
        double distance = 0;
        for (int i = 0; i < space->count && distance < least; i++) {
            if (row[i] == point[i] || isnan(row[i]) || isnan(point[i]))
                continue;
            const Param *param = &space->params[i];
            distance +=
                param->kind == PARAM_CATEGORY ? 1 : square(param_to_unit(param, row[i]) - units[i]);
        }
        if (distance < least) {
            least = distance;
            nearest = row;
        }
    }
    if (nearest)
        memcpy(point, nearest, space->count * sizeof *point);
    return nearest;
}

/* For a point that is already on the steps. */
static bool finish(Domain *domain, double *point) {
    conform(domain, point);
    if (domain->setup->candidate_count)
        return move_to_nearest(domain, point);
    if (!constraints_repair(domain->constraints, domain->fixed, point))
        return false;
    /* A repair may have moved a number that another parameter depends on. */
    return !domain->setup->constraint_count || point_is_whole(domain->space, point);
}

bool domain_settle(Domain *domain, double *point) {
    for (int i = 0; i < domain->space->count; i++) {
        const Param *param = &domain->space->params[i];
        if (isnan(point[i]) || (param->kind == PARAM_CATEGORY && !param_contains(param, point[i])))
            point[i] = param_at(param, 0.5);
        else if (param->kind != PARAM_CATEGORY)
            point[i] = param_snap(param, point[i]);
    }
    return finish(domain, point);
}

static bool place(Domain *domain, const double *units, bool repair, double *point) {
    for (int i = 0; i < domain->space->count; i++)
        point[i] = param_at(&domain->space->params[i], units[i]);
    conform(domain, point);
    if (!repair || domain_permits(domain, point))
        return domain->setup->candidate_count ? repair && finish(domain, point)
                                              : domain_permits(domain, point);
    /* Exponential parts, rescaled to their sum, are uniform on a simplex. */
    for (int i = 0; i < domain->space->count; i++) {
        double part = fmin(-log1p(-units[i]) / 3, 1);
        double unit = domain->leaning[i] < 0 ? part : domain->leaning[i] ? 1 - part : units[i];
        point[i] = param_at(&domain->space->params[i], unit);
    }
    return finish(domain, point);
}

bool domain_draw(Domain *domain, Random *random, double *point) {
    int width = domain->space->count, count;
    if (domain->listed || domain->setup->candidate_count) {
        const double *rows = domain_list(domain, &count);
        if (count)
            memcpy(point, rows + (size_t)random_below(random, count) * width,
                   width * sizeof *point);
        return count;
    }
    double units[MAX_PARAMS];
    for (int attempt = 1; attempt <= REJECTIONS; attempt++) {
        for (int i = 0; i < width; i++)
            units[i] = random_uniform(random);
        if (place(domain, units, attempt == REJECTIONS, point))
            return true;
    }
    return false;
}

bool domain_start(Domain *domain, int index, double *point) {
    double units[MAX_PARAMS];
    /* Other scramblings stand in for a point that is ruled out, so that the start is not all on the
     * constraints' borders. */
    for (int attempt = 1; attempt <= REJECTIONS; attempt++) {
        for (int i = 0; i < domain->space->count; i++)
            units[i] = sobol(domain->setup->seed + mix_bits(attempt - 1), index, i);
        if (place(domain, units, attempt == REJECTIONS || domain->setup->candidate_count, point))
            return true;
    }
    return false;
}

static double move(const Param *param, Random *random, double value, double reach) {
    if (isnan(value) || (param->kind == PARAM_CATEGORY &&
                         (!param_contains(param, value) || random_uniform(random) < reach)))
        return param_at(param, random_uniform(random));
    if (param->kind == PARAM_CATEGORY)
        return value;
    double unit = param_to_unit(param, value) + (reach ? reach * random_normal(random) : 0);
    return param_snap(param, param_from_unit(param, clamp(unit, 0, 1)));
}

bool domain_near(Domain *domain, Random *random, const double *centre, const double *reach,
                 double *point) {
    for (int i = 0; i < domain->space->count; i++)
        point[i] = move(&domain->space->params[i], random, centre[i], reach[i]);
    return finish(domain, point);
}
