#include "core/insight/optima.h"

#include "core/domain/domain.h"
#include "core/space/point_set.h"
#include "core/surrogate/fitted.h"
#include "models/alpha/paths.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DRAWS = 4096, POOL = 768, RESULTS = 64, CLIMBERS = 4, STRIDES = 12, MOST_ROUNDS = 48 };

/* Apart from the streams that suggestions use. */
static const uint64_t POOL_STREAM = 1ULL << 40;

/* The points at which every function is tried first. */
typedef struct {
    const Snapshot *snapshot;
    int width;
    Domain *domain;
    bool listed; /* there is nothing between them */
    PointSet points;
    double *x; /* encoded */
} Pool;

const char *optima_unsuited(const Setup *setup) {
    if (setup->epochs)
        return "entropy search is for studies without epochs";
    if (setup_objectives(setup) > 1)
        return "entropy search is about one optimum, and several objectives have a front instead";
    if (setup->outcomes[0].goal == GOAL_TARGET)
        return "entropy search is about a highest or lowest value, and this study has a target";
    if (setup->outcome_count > 1 || isfinite(setup->outcomes[0].low) ||
        isfinite(setup->outcomes[0].high))
        return "entropy search is about one outcome's optimum, and takes no account of bounds on "
               "outcomes";
    return NULL;
}

void optima_free(Optima *optima) {
    free(optima->points);
    free(optima->values);
    *optima = (Optima){0};
}

void optima_add(Optima *optima, const Space *space, const double *point, double value) {
    size_t size = space->count * sizeof *point;
    optima->points = grow(optima->points, optima->count, size);
    memcpy(optima->points + (size_t)optima->count * space->count, point, size);
    APPEND(optima->values, optima->count, value);
}

static Path *draw_function(const Snapshot *snapshot, int index, Random *random) {
    *random = random_seeded(snapshot->study->setup.seed, POOL_STREAM + 1 + index);
    return path_new(snapshot->models[0]->regression, random);
}

typedef struct {
    const Surrogate *model;
    const Path *path;
    double *values;
} Sweep;

static void hope_chunk(void *context, int first, int rows, const double *x) {
    const Sweep *sweep = context;
    double *hopes = sweep->values + first, *spreads = scratch(rows, sizeof *spreads);
    surrogate_sketch(sweep->model, x, rows, hopes, spreads);
    for (int r = 0; r < rows; r++)
        hopes[r] += 3 * spreads[r];
}

/* Keeps the points that have most hope of being the best. */
static void keep_hopeful(Pool *pool, const double *points, int count, int most) {
    double *hopes = allocate(count, sizeof *hopes);
    int *order = allocate(count, sizeof *order);
    for_each_chunk(pool->snapshot->encoding, points, count, hope_chunk,
                   &(Sweep){pool->snapshot->models[0], .values = hopes});
    order_descending(hopes, count, order);
    for (int i = 0; i < min_int(count, most); i++)
        point_set_add(&pool->points, points + (size_t)order[i] * pool->width);
    free(hopes);
    free(order);
}

/* The first of the model's results include its best, whose peaks may be too narrow to draw. */
static void keep_results(Pool *pool) {
    const Series *series = &pool->snapshot->models[0]->series;
    double point[MAX_PARAMS];
    for (int i = 0; i < min_int(series->count, RESULTS); i++) {
        memcpy(point, study_find(pool->snapshot->study, series->trials[i])->point,
               pool->width * sizeof *point);
        if (domain_settle(pool->domain, point))
            point_set_add(&pool->points, point);
    }
}

static void keep_draws(Pool *pool) {
    Random random = random_seeded(pool->snapshot->study->setup.seed, POOL_STREAM);
    double *draws = allocate(DRAWS, pool->width * sizeof *draws);
    int count = 0;
    for (int i = 0; i < DRAWS; i++)
        count += domain_draw(pool->domain, &random, draws + count * pool->width);
    keep_hopeful(pool, draws, count, POOL / 2);
    for (int i = 0; i < min_int(count, POOL / 2); i++)
        point_set_add(&pool->points, draws + i * pool->width);
    free(draws);
}

static Pool pool_open(const Snapshot *snapshot) {
    const Setup *setup = &snapshot->study->setup;
    Pool pool = {snapshot, setup->space.count, domain_new(setup, NULL, &(Error){0}),
                 .points.width = setup->space.count};
    if (!pool.domain)
        return pool;
    int count;
    const double *list = domain_list(pool.domain, &count);
    pool.listed = list;
    if (list)
        keep_hopeful(&pool, list, count, DRAWS);
    else
        keep_draws(&pool);
    keep_results(&pool);
    pool.x = allocate(pool.points.count, snapshot->encoding->width * sizeof *pool.x);
    encode(snapshot->encoding, pool.points.points, pool.points.count, pool.x);
    return pool;
}

/* Tries points near `point`, and moves it to the best if that is higher. */
static bool stride(const Pool *pool, const Path *path, Random *random, double reach, double *point,
                   double *height) {
    const Encoding *encoding = pool->snapshot->encoding;
    ScratchMark mark = scratch_mark();
    double *near = scratch(STRIDES, pool->width * sizeof *near);
    double *x = scratch(STRIDES, encoding->width * sizeof *x), from = *height;
    double reaches[MAX_PARAMS], heights[STRIDES];
    int count = 0;
    for (int i = 0; i < pool->width; i++)
        reaches[i] = reach;
    for (int i = 0; i < STRIDES; i++)
        count += domain_near(pool->domain, random, point, reaches, near + count * pool->width);
    encode(encoding, near, count, x);
    path_values(path, x, count, heights);
    for (int i = 0; i < count; i++)
        if (heights[i] > *height) {
            *height = heights[i];
            memcpy(point, near + i * pool->width, pool->width * sizeof *point);
        }
    scratch_release(mark);
    return *height > from;
}

/* Climbs from several of the pool's highest points, and gives the greatest height reached. */
static double maximise(const Pool *pool, const Path *path, Random *random, double *best) {
    int count = pool->points.count;
    int rounds = pool->listed ? 0 : min_int(4 + 4 * pool->width, MOST_ROUNDS);
    ScratchMark mark = scratch_mark();
    double *heights = scratch(count, sizeof *heights), point[MAX_PARAMS], highest = -INFINITY;
    int *order = scratch(count, sizeof *order);
    path_values(path, pool->x, count, heights);
    order_descending(heights, count, order);
    /* The very highest tend to lie on one hill. */
    for (int climber = 0, rank = 0; climber < CLIMBERS && rank < count;
         climber++, rank = 3 * rank + 1) {
        double height = heights[order[rank]], reach = fmin(pow(count, -1.0 / pool->width), 0.2);
        memcpy(point, point_set_at(&pool->points, order[rank]), pool->width * sizeof *point);
        for (int round = 0; round < rounds; round++)
            reach *= stride(pool, path, random, reach, point, &height) ? 1 : 0.5;
        if (height > highest)
            memcpy(best, point, pool->width * sizeof *point);
        highest = fmax(highest, height);
    }
    scratch_release(mark);
    return highest;
}

void optima_sample(const Snapshot *snapshot, int first, int count, const atomic_bool *cancel,
                   Optima *optima) {
    Pool pool = pool_open(snapshot);
    for (int i = first; i < first + count && pool.points.count && !(cancel && *cancel); i++) {
        Random random;
        Path *path = draw_function(snapshot, i, &random);
        double point[MAX_PARAMS], height = maximise(&pool, path, &random, point);
        optima_add(optima, &snapshot->study->setup.space, point,
                   warp_invert(&snapshot->models[0]->warp, height));
        path_free(path);
    }
    domain_free(pool.domain);
    point_set_free(&pool.points);
    free(pool.x);
}

static void trace_chunk(void *context, int first, int rows, const double *x) {
    const Sweep *sweep = context;
    path_values(sweep->path, x, rows, sweep->values + first);
    for (int r = first; r < first + rows; r++)
        sweep->values[r] = warp_invert(&sweep->model->warp, sweep->values[r]);
}

void optima_trace(const Snapshot *snapshot, int index, const double *points, int count,
                  double *values) {
    Path *path = draw_function(snapshot, index, &(Random){0});
    for_each_chunk(snapshot->encoding, points, count, trace_chunk,
                   &(Sweep){snapshot->models[0], path, values});
    path_free(path);
}

double optima_ceiling(const Snapshot *snapshot, int outcome, double share, double *leader) {
    const Surrogate *model = snapshot->models[outcome];
    if (leader)
        *leader = warp_invert(&model->warp, model->regression->fitted[model->regression->leader]);
    return warp_invert(&model->warp,
                       model->regression->fitted[model->regression->leader] +
                           headroom_quantile(context_headroom(model->context), share));
}
