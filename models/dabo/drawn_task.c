#include "models/dabo/drawn_task.h"

#include "models/dabo/da_pfn.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

/* A profile opens with the task's three features, then its final levels at these quantiles.
 * Later come a low and a high quantile of its first values. */
static const double QUANTILES[] = {0, 0.03, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.95, 0.98, 1};
enum { PROFILE_LEVELS = FEATURE_VARIANCE, PROFILE_FIRSTS = 25 };

/* A task whose best run stays below this looks broken, however easy it is. */
static const double LEAST_BEST = 0.5;

/* How far the task's score is from that one, on its whole curves and on their first values. */
static double misfit(const float *profile, double score) {
    Difficulty whole = {0};
    for (int k = 0; k < PROFILE_LEVELS; k++)
        whole.features[k] = feature_expand(k, 2 * profile[k] + 3);
    Difficulty begun = whole;
    begun.features[FEATURE_SPAN] = (profile[PROFILE_FIRSTS + 1] - profile[PROFILE_FIRSTS]) / 4;
    begun.features[FEATURE_DIVERSITY] = begun.features[FEATURE_SPAN] / 2.5f;
    da_pfn_rate(&whole);
    da_pfn_rate(&begun);
    return hypot(whole.scores[LEVEL_TASK] - score, begun.scores[LEVEL_TASK] - score);
}

int profile_by_difficulty(double score, int rank) {
    double fits[DIFFUSION_PROFILES];
    int order[DIFFUSION_PROFILES];
    for (int i = 0; i < DIFFUSION_PROFILES; i++) {
        const float *profile = diffusion_profile(i);
        double best = (profile[PROFILE_LEVELS + COUNT_OF(QUANTILES) - 1] + 2) / 4;
        fits[i] = best < LEAST_BEST ? -INFINITY : -misfit(profile, score);
    }
    order_descending(fits, DIFFUSION_PROFILES, order);
    return order[rank];
}

static float level_at(const float *profile, double rank) {
    int below = 0;
    while (below < COUNT_OF(QUANTILES) - 2 && rank > QUANTILES[below + 1])
        below++;
    const float *ends = profile + PROFILE_LEVELS + below;
    double part = (rank - QUANTILES[below]) / (QUANTILES[below + 1] - QUANTILES[below]);
    return (ends[0] + part * (ends[1] - ends[0]) + 2) / 4;
}

/* The slow modes vary smoothly over the landscape, so that the curves do too. */
static void draw_modes(DrawnTask *task, Random *random) {
    for (int k = 0; k < SHAPE_POINTS; k++) {
        bool slow = FIELD_SPEED + k < LANDSCAPE_FIELDS;
        double common = sqrt(slow ? 0.1 : 0.05) * random_normal(random);
        for (int i = 0; i < task->landscape.count; i++) {
            double smooth = slow ? landscape_field(&task->landscape, FIELD_SPEED + k)[i] : 0;
            task->modes[i * SHAPE_POINTS + k] =
                common + sqrt(0.7) * smooth + sqrt(slow ? 0.2 : 0.95) * random_normal(random);
        }
    }
}

DrawnTask drawn_task_new(Random *random, int profile, int count, int dims) {
    DrawnTask task = {.profile = diffusion_profile(profile),
                      .landscape = landscape_draw(random, count, dims),
                      .level = allocate(count, sizeof(float)),
                      .rank = allocate(count, sizeof(float)),
                      .modes = allocate(count * SHAPE_POINTS, sizeof(float))};
    int *order = allocate(count, sizeof *order);
    order_descending(landscape_field(&task.landscape, FIELD_QUALITY), count, order);
    for (int i = 0; i < count; i++) {
        task.rank[order[i]] = 1 - (float)i / (count - 1);
        task.level[order[i]] = level_at(task.profile, task.rank[order[i]]);
    }
    free(order);
    draw_modes(&task, random);
    return task;
}

void drawn_task_free(DrawnTask *task) {
    landscape_free(&task->landscape);
    free(task->level);
    free(task->rank);
    free(task->modes);
}

void config_condition(const Curves *configs, const float *level, int index, float rank,
                      float *condition) {
    float features[DIFFICULTY_FEATURES];
    config_features(configs, level, curves_x(configs, index), index, features);
    condition[0] = feature_compress(FEATURE_VARIANCE, features[FEATURE_VARIANCE]) / 2 - 2;
    condition[1] = feature_compress(FEATURE_SLOPE, features[FEATURE_SLOPE]) / 2 - 2;
    condition[2] = 4 * level[index] - 2;
    condition[3] = 4 * rank - 2;
}

/* The orthonormal inverse cosine transform. */
static void noise_from(const float *modes, float *noise) {
    for (int j = 0; j < SHAPE_POINTS; j++) {
        double sum = modes[0];
        for (int k = 1; k < SHAPE_POINTS; k++)
            sum += M_SQRT2 * modes[k] * cos(M_PI / SHAPE_POINTS * k * (j + 0.5));
        noise[j] = sum / sqrt(SHAPE_POINTS);
    }
}

void drawn_task_curves(const DrawnTask *task, int first, int count, int steps, float *y) {
    ScratchMark mark = scratch_mark();
    float *shapes = scratch(count * SHAPE_POINTS, sizeof *shapes);
    float *configs = scratch(count * CONFIG_CONDITIONS, sizeof *configs);
    Curves all = {
        .count = task->landscape.count, .dims = task->landscape.dims, .x = task->landscape.x};
    for (int i = 0; i < count; i++) {
        config_condition(&all, task->level, first + i, task->rank[first + i],
                         configs + i * CONFIG_CONDITIONS);
        noise_from(task->modes + (first + i) * SHAPE_POINTS, shapes + i * SHAPE_POINTS);
    }
    diffusion_denoise(task->profile, configs, shapes, count, steps);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < GRID_POINTS; j++)
            y[i * GRID_POINTS + j] = clamp(
                task->level[first + i] + 0.01 * sinh(2.0 * shapes[i * SHAPE_POINTS + j]), 0, 1);
    scratch_release(mark);
}
