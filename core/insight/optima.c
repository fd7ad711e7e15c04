#include "core/insight/optima.h"

#include "core/domain/domain.h"
#include "core/space/point_set.h"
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
    const Surrogate *model;
    int width;
    Domain *domain;
    bool listed; /* there is nothing between them */
    PointSet points;
} StartingPoints;

const char *optima_unsuited(const Setup *setup) {
    if (setup->epochs)
        return "entropy search is for studies without epochs";
    if (setup_objectives(setup) > 1)
        return "entropy search is about one optimum, and several objectives have a front instead";
    if (setup->outcomes[0].goal == GOAL_TARGET)
        return "entropy search is about a highest or lowest value, and this study has a target";
    if (setup->outcome_count > 1 || outcome_is_bounded(&setup->outcomes[0]))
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

static SampledFunction *draw_function(const Snapshot *snapshot, int index, Random *random) {
    *random = random_seeded(snapshot_study(snapshot)->setup.seed, POOL_STREAM + 1 + index);
    return surrogate_sample(snapshot_surrogate(snapshot, 0), random);
}

/* Keeps the points with the highest upper confidence bounds. */
static void keep_promising(StartingPoints *pool, const double *points, int count, int most) {
    double *bounds = allocate(2 * count, sizeof *bounds), *spreads = bounds + count;
    int *order = allocate(count, sizeof *order);
    surrogate_moments(pool->model, points, count, bounds, spreads);
    for (int i = 0; i < count; i++)
        bounds[i] += 3 * spreads[i];
    order_descending(bounds, count, order);
    for (int i = 0; i < min_int(count, most); i++)
        point_set_add(&pool->points, points + (size_t)order[i] * pool->width);
    free(bounds);
    free(order);
}

/* The first of the model's results include its best, whose peaks may be too narrow to draw. */
static void keep_results(StartingPoints *pool) {
    const Observations *results = surrogate_observations(pool->model);
    double point[MAX_PARAMS];
    for (int i = 0; i < min_int(results->count, RESULTS); i++) {
        memcpy(point, observed_point(results, i), pool->width * sizeof *point);
        if (domain_settle(pool->domain, point))
            point_set_add(&pool->points, point);
    }
}

static void keep_draws(StartingPoints *pool, Random random) {
    double *draws = allocate(DRAWS, pool->width * sizeof *draws);
    int count = 0;
    for (int i = 0; i < DRAWS; i++)
        count += domain_draw(pool->domain, &random, draws + count * pool->width);
    keep_promising(pool, draws, count, POOL / 2);
    for (int i = 0; i < min_int(count, POOL / 2); i++)
        point_set_add(&pool->points, draws + i * pool->width);
    free(draws);
}

static StartingPoints find_starting_points(const Snapshot *snapshot) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    StartingPoints pool = {.model = snapshot_surrogate(snapshot, 0),
                           .width = setup->space.count,
                           .domain = domain_new(setup, NULL, &(Error){0}),
                           .points.width = setup->space.count};
    if (!pool.domain)
        return pool;
    int count;
    const double *list = domain_list(pool.domain, &count);
    pool.listed = list;
    if (list)
        keep_promising(&pool, list, count, DRAWS);
    else
        keep_draws(&pool, random_seeded(setup->seed, POOL_STREAM));
    keep_results(&pool);
    return pool;
}

/* Tries points near `point`, and moves it to the best if that is higher. */
static bool stride(const StartingPoints *pool, const SampledFunction *function, Random *random,
                   double reach, double *point, double *height) {
    double near[STRIDES * MAX_PARAMS], reaches[MAX_PARAMS], heights[STRIDES], from = *height;
    int count = 0;
    for (int i = 0; i < pool->width; i++)
        reaches[i] = reach;
    for (int i = 0; i < STRIDES; i++)
        count += domain_near(pool->domain, random, point, reaches, near + count * pool->width);
    sampled_function_values(function, near, count, heights);
    for (int i = 0; i < count; i++)
        if (heights[i] > *height) {
            *height = heights[i];
            memcpy(point, near + i * pool->width, pool->width * sizeof *point);
        }
    return *height > from;
}

/* Climbs from several of the pool's highest points, and gives the greatest height reached. */
static double maximise(const StartingPoints *pool, const SampledFunction *function, Random *random,
                       double *best) {
    int count = pool->points.count;
    int rounds = pool->listed ? 0 : min_int(4 + 4 * pool->width, MOST_ROUNDS);
    ScratchMark mark = scratch_mark();
    double *heights = scratch(count, sizeof *heights), point[MAX_PARAMS], highest = -INFINITY;
    int *order = scratch(count, sizeof *order);
    sampled_function_values(function, pool->points.points, count, heights);
    order_descending(heights, count, order);
    /* The very highest tend to lie on one hill. */
    for (int climber = 0, rank = 0; climber < CLIMBERS && rank < count;
         climber++, rank = 3 * rank + 1) {
        double height = heights[order[rank]], reach = fmin(pow(count, -1.0 / pool->width), 0.2);
        memcpy(point, point_set_at(&pool->points, order[rank]), pool->width * sizeof *point);
        for (int round = 0; round < rounds; round++)
            reach *= stride(pool, function, random, reach, point, &height) ? 1 : 0.5;
        if (height > highest)
            memcpy(best, point, pool->width * sizeof *point);
        highest = fmax(highest, height);
    }
    scratch_release(mark);
    return highest;
}

void optima_sample(const Snapshot *snapshot, int first, int count, const atomic_bool *cancel,
                   Optima *optima) {
    StartingPoints pool = find_starting_points(snapshot);
    for (int i = first; i < first + count && pool.points.count && !(cancel && *cancel); i++) {
        Random random;
        SampledFunction *function = draw_function(snapshot, i, &random);
        double point[MAX_PARAMS], height = maximise(&pool, function, &random, point);
        optima_add(optima, &snapshot_study(snapshot)->setup.space, point,
                   surrogate_to_user(pool.model, height));
        sampled_function_free(function);
    }
    domain_free(pool.domain);
    point_set_free(&pool.points);
}

void optima_trace(const Snapshot *snapshot, int index, const double *points, int count,
                  double *values) {
    SampledFunction *function = draw_function(snapshot, index, &(Random){0});
    sampled_function_values(function, points, count, values);
    for (int i = 0; i < count; i++)
        values[i] = surrogate_to_user(snapshot_surrogate(snapshot, 0), values[i]);
    sampled_function_free(function);
}

double optima_ceiling(const Snapshot *snapshot, int outcome, double share, double *leader) {
    const Surrogate *model = snapshot_surrogate(snapshot, outcome);
    *leader = surrogate_to_user(model, surrogate_best_fitted(model));
    return surrogate_to_user(model,
                             surrogate_best_fitted(model) + surrogate_headroom(model, share));
}
