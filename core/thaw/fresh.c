#include "core/thaw/fresh.h"

#include "core/domain/design.h"
#include "core/domain/hunch.h"
#include "core/thaw/focus.h"
#include "models/dabo/landscape.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TRIES = 8, SEARCHED_ROWS = 2048, POOL_DRAWS = 384, POOL_NEAR = 6, AVOIDED_RUNS = 32 };
/* One start in this many ignores the sources, which is how a misleading one is found out. */
enum { BLIND_EVERY = 4 };
enum { MOST_FAVOURED_STARTS = 32 };
/* Favoured points keep about this far apart, as a root mean square over the unit columns. */
static const double APART = 0.15;

FreshPoints fresh_open(const Study *study, const ThawModel *model, const ThawPrior *prior,
                       Domain *domain, Random *random) {
    FreshPoints fresh = {.study = study,
                         .model = model,
                         .prior = prior,
                         .pool.width = study->setup.space.count,
                         .domain = domain,
                         .random = random,
                         .tried = tried_of(study),
                         .taken.width = study->setup.space.count};
    fresh.runs = fresh.tried.count;
    for (int i = 0; i < study->count; i++) {
        fresh.runs += study->trials[i].status == TRIAL_DROPPED && study->trials[i].curve_count;
        point_set_add(&fresh.taken, study->trials[i].point);
        if (study->trials[i].planned)
            point_set_add(&fresh.taken, study->trials[i].planned);
    }
    fresh.list = domain_list(domain, &fresh.listed);
    fresh.order = allocate(fresh.listed, sizeof *fresh.order);
    for (int i = 0; i < fresh.listed; i++)
        fresh.order[i] = i;
    return fresh;
}

void fresh_close(FreshPoints *fresh) {
    tried_free(&fresh->tried);
    point_set_free(&fresh->taken);
    point_set_free(&fresh->pool);
    free(fresh->order);
}

static bool claim(FreshPoints *fresh, const double *point) {
    int before = fresh->taken.count;
    return point_set_add(&fresh->taken, point) == before;
}

static const double *listed_point(const FreshPoints *fresh, int place) {
    return fresh->list + (long)fresh->order[place] * fresh->taken.width;
}

/* Moves a random one of the rows from `place` on to there. */
static const double *shuffle_in(FreshPoints *fresh, int place) {
    int other = place + random_below(fresh->random, fresh->listed - place);
    int row = fresh->order[other];
    fresh->order[other] = fresh->order[place];
    fresh->order[place] = row;
    return listed_point(fresh, place);
}

int fresh_anywhere(FreshPoints *fresh, int wanted, double *points) {
    int width = fresh->taken.width, found = 0;
    while (found < wanted && fresh->dealt < fresh->listed) {
        memcpy(points + found * width, shuffle_in(fresh, fresh->dealt++), width * sizeof *points);
        found += claim(fresh, points + found * width);
    }
    for (int i = 0; !fresh->list && found < wanted && i < TRIES * (1 + 32 / wanted); i++) {
        const double *drawn = points + found * width;
        int count =
            domain_sample(fresh->domain, fresh->random, wanted - found, points + found * width);
        for (; count--; drawn += width)
            found += claim(fresh, memmove(points + found * width, drawn, width * sizeof *points));
    }
    return found;
}

/* Makes a point that can be run from one that may lack values or lie outside. */
static bool adapt(FreshPoints *fresh, const double *origin, double *point) {
    const Space *space = &fresh->study->setup.space;
    for (int i = 0; i < space->count; i++)
        point[i] = isnan(origin[i]) && !space->params[i].context
                       ? domain_value_at(fresh->domain, i, random_uniform(fresh->random))
                       : origin[i];
    return domain_settle(fresh->domain, point);
}

static void fill_pool(FreshPoints *fresh) {
    int width = fresh->pool.width, count = 0;
    const double *leaders = fresh->prior ? prior_leaders(fresh->prior, &count) : NULL;
    double centre[MAX_PARAMS], point[MAX_PARAMS], reach[MAX_PARAMS];
    for (int i = 0; i < width; i++)
        reach[i] = 0.12;
    for (int i = 0; i < count; i++) {
        if (!adapt(fresh, leaders + i * width, centre))
            continue;
        point_set_add(&fresh->pool, centre);
        for (int j = 0; !fresh->list && j < POOL_NEAR; j++)
            if (domain_near(fresh->domain, fresh->random, centre, reach, point))
                point_set_add(&fresh->pool, point);
    }
    for (int i = 0; i < min_int(SEARCHED_ROWS, fresh->listed - fresh->dealt); i++)
        point_set_add(&fresh->pool, shuffle_in(fresh, fresh->dealt + i));
    double *drawn = allocate(POOL_DRAWS, width * sizeof *drawn);
    count = fresh->list ? 0 : domain_sample(fresh->domain, fresh->random, POOL_DRAWS, drawn);
    for (int i = 0; i < count; i++)
        point_set_add(&fresh->pool, drawn + i * width);
    free(drawn);
}

/* Marks down the encoded points x [count][width] that lie near `point`. */
static void keep_apart(const Encoding *encoding, const double *point, const double *x, int count,
                       double *worth) {
    ScratchMark mark = scratch_mark();
    double *centre = scratch(encoding->width, sizeof *centre), reach = 0;
    encode(encoding, point, 1, centre);
    for (int d = 0; d < encoding->width; d++)
        reach += encoding->cols[d] * square(APART);
    for (int i = 0; i < count; i++) {
        double squares = 0;
        for (int d = 0; d < encoding->width; d++)
            squares += square(x[(long)i * encoding->width + d] - centre[d]);
        /* However sharp a source's peak, all but the same settings twice would tell nothing. */
        if (squares < 8 * reach)
            worth[i] -= exp(-squares / reach) + 3 * fmax(1 - 8 * squares / reach, 0);
    }
    scratch_release(mark);
}

int fresh_favoured(FreshPoints *fresh, int turn, int wanted, double *points) {
    const Setup *setup = &fresh->study->setup;
    if (!fresh->pool.count)
        fill_pool(fresh);
    int width = fresh->pool.width, count = fresh->pool.count, found = 0;
    const double *pool = fresh->pool.points;
    Encoding *encoding = encoding_of_setup(setup, &(Observations){0}, NULL, 0);
    double *worth = allocate(count, sizeof *worth),
           *x = allocate(count, encoding->width * sizeof *x);
    encode(encoding, pool, count, x);
    if (fresh->prior)
        prior_standings(fresh->prior, pool, count, turn, worth);
    for (long i = 0; i < count; i++)
        worth[i] += log(hunch_weight(setup, pool + i * width, fresh->runs) *
                        thaw_model_keeps(fresh->model, NULL, pool + i * width, setup->epochs));
    const PointSet *tried = &fresh->tried.points;
    for (long i = max_int(tried->count - AVOIDED_RUNS, 0); i < tried->count; i++)
        keep_apart(encoding, tried->points + i * width, x, count, worth);
    for (int left = count; left > 0 && found < wanted; left--) {
        long best = 0;
        for (int i = 1; i < count; i++)
            best = worth[i] > worth[best] ? i : best;
        if (isinf(worth[best]))
            break;
        worth[best] = -INFINITY;
        if (claim(fresh, pool + best * width))
            keep_apart(
                encoding,
                memcpy(points + width * found++, pool + best * width, width * sizeof *points), x,
                count, worth);
    }
    encoding_free(encoding);
    free(worth);
    free(x);
    return found;
}

int fresh_elsewhere(FreshPoints *fresh, int wanted, double *points) {
    const ThawModel *model = fresh->model;
    const Setup *setup = &fresh->study->setup;
    double merits[MODEL_RUNS];
    int order[MODEL_RUNS], found = 0;
    for (int i = 0; i < model->count; i++)
        merits[i] = at_context(&setup->space, model->trials[i]->point)
                        ? -INFINITY
                        : merit_by(setup, model->trials[i], setup->epochs);
    order_descending(merits, model->count, order);
    for (int i = 0; i < min_int(wanted, model->count) && isfinite(merits[order[i]]); i++) {
        double *point = points + found * fresh->taken.width;
        found += adapt(fresh, model->trials[order[i]]->point, point) && claim(fresh, point);
    }
    return found;
}

int fresh_start(FreshPoints *fresh, int wanted, double *points) {
    int width = fresh->taken.width, found = 0;
    Design *design = wanted ? design_new(fresh->domain, &fresh->study->setup, &fresh->tried) : NULL;
    for (; found < wanted; found++) {
        double *point = points + found * width;
        int turn = fresh->runs + 1;
        bool favoured = prior_trust(fresh->prior) > 0 && turn % BLIND_EVERY &&
                        found < MOST_FAVOURED_STARTS &&
                        fresh_favoured(fresh, turn - 1 - turn / BLIND_EVERY, 1, point);
        if (!favoured &&
            (design_next(design, &fresh->taken, point) ? !claim(fresh, point)
                                                       : !fresh_anywhere(fresh, 1, point)))
            break;
        tried_add(&fresh->tried, point);
        fresh->runs++;
    }
    design_free(design);
    return found;
}

static int nearest_rows(FreshPoints *fresh, const ThawModel *model, const double *const *centres,
                        int count, int wanted, double *points) {
    int width = fresh->taken.width, dims = model->encoding->width, found = 0;
    int rows = min_int(SEARCHED_ROWS, fresh->listed - fresh->dealt);
    ScratchMark mark = scratch_mark();
    float *x = scratch((size_t)rows * dims, sizeof *x), *centre = scratch(dims, sizeof *centre);
    double *squares = scratch(rows, sizeof *squares);
    for (int r = 0; r < rows; r++)
        thaw_model_encode(model, shuffle_in(fresh, fresh->dealt + r), 1, x + (long)r * dims);
    for (int c = 0; c < count; c++) {
        thaw_model_encode(model, centres[c], 1, centre);
        for (int r = 0; r < rows; r++)
            squares[r] = thaw_model_distance(model, centre, x + (long)r * dims);
        for (int left = rows; left > 0 && found < wanted * (c + 1) / count; left--) {
            int nearest = 0;
            for (int r = 1; r < rows; r++)
                nearest = squares[r] < squares[nearest] ? r : nearest;
            squares[nearest] = INFINITY;
            memcpy(points + found * width, listed_point(fresh, fresh->dealt + nearest),
                   width * sizeof *points);
            found += claim(fresh, points + found * width);
        }
    }
    scratch_release(mark);
    return found;
}

/* A parameter that matters less moves further, and all move less as the search matures. */
static void draw_reach(const ThawModel *model, Random *random, double *reach) {
    const Encoding *encoding = model->encoding;
    const float *relevance = peaks_relevance(model->regression);
    double step = (0.4 + 0.6 * model->youth) * random_magnitude(random, 0.04, 0.25);
    for (int i = 0; i < encoding->space->count; i++) {
        double share = 1e-6;
        for (int column = encoding->first[i]; column < encoding->first[i + 1]; column++)
            share += square(relevance[column]);
        reach[i] =
            fmin(step * encoding_span(encoding, i) / sqrt(share * encoding->space->count), 0.4);
    }
}

/* Draws again each number that stopped at a bound. The regression is least sure there, so it would
 * shortlist those points, and the runs would pile up in the corners. */
static bool move_off_bounds(FreshPoints *fresh, const double *centre, const double *reach,
                            double *point) {
    const Space *space = &fresh->study->setup.space;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (param->kind == PARAM_CATEGORY || param->context || isnan(centre[i]) ||
            domain_constrains(fresh->domain, i) ||
            (point[i] != param->low && point[i] != param->high))
            continue;
        for (int tries = 0; tries < TRIES; tries++) {
            double unit = param_to_unit(param, centre[i]) + reach[i] * random_normal(fresh->random);
            if (0 < unit && unit < 1) {
                point[i] = param_from_unit(param, unit);
                break;
            }
        }
    }
    return domain_settle(fresh->domain, point);
}

int fresh_near(FreshPoints *fresh, const double *const *centres, int count, int wanted,
               double *points) {
    const ThawModel *model = fresh->model;
    if (fresh->list)
        return nearest_rows(fresh, model, centres, count, wanted, points);
    int found = 0;
    for (int i = 0; count && found < wanted && i < 2 * wanted; i++) {
        double reach[MAX_PARAMS] = {0}, *point = points + found * fresh->taken.width;
        draw_reach(model, fresh->random, reach);
        found += domain_near(fresh->domain, fresh->random, centres[i % count], reach, point) &&
                 move_off_bounds(fresh, centres[i % count], reach, point) && claim(fresh, point);
    }
    return found;
}
