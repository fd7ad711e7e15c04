#include "core/thaw/difficulty.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

struct ThawDifficulty {
    const ThawModel *model;
    double zero, range; /* the merit that counts as 0, and how much more counts as 1 */
    float y[MODEL_RUNS * GRID_POINTS], latest[MODEL_RUNS];
    Curves curves;
    Difficulty task;
};

/* An accuracy runs from 0 to its limit, and a loss from an ordinary first value down to its own. A
 * metric without a limit has only the network's scale. */
static void find_range(ThawDifficulty *difficulty) {
    const MetricScale *scale = &difficulty->model->scale;
    bool limited = isfinite(scale->limit);
    difficulty->zero = limited ? fmin(scale->knee, fmax(scale->floor, 0)) : scale->knee;
    difficulty->range = limited ? scale->limit - difficulty->zero : scale->unit;
}

static void rescale(const ThawDifficulty *difficulty, const float *places, int length, float *y) {
    const MetricScale *scale = &difficulty->model->scale;
    for (int i = 0; i < length; i++) {
        double merit = scale->sign * scale_from_unit(scale, places[i]);
        y[i] = clamp((merit - difficulty->zero) / difficulty->range, 0, 1);
    }
}

ThawDifficulty *difficulty_measure(const ThawModel *model) {
    ThawDifficulty *difficulty = allocate(1, sizeof *difficulty);
    difficulty->model = model;
    difficulty->curves = model->curves;
    difficulty->curves.y = difficulty->y;
    find_range(difficulty);
    for (int i = 0; i < model->count; i++) {
        float *y = difficulty->y + (long)i * GRID_POINTS;
        rescale(difficulty, curves_y(&model->curves, i), model->curves.length[i], y);
        difficulty->latest[i] = y[model->curves.length[i] - 1];
    }
    task_features(&difficulty->curves, difficulty->task.features);
    da_pfn_rate(&difficulty->task);
    return difficulty;
}

void difficulty_free(ThawDifficulty *difficulty) {
    free(difficulty);
}

double difficulty_of_task(const ThawDifficulty *difficulty) {
    return difficulty->task.scores[LEVEL_TASK];
}

Difficulty difficulty_of(const ThawDifficulty *difficulty, const Trial *run, const double *point) {
    const ThawModel *model = difficulty->model;
    Difficulty whole = difficulty->task;
    ScratchMark mark = scratch_mark();
    float *x = scratch(model->encoding->width, sizeof *x), y[GRID_POINTS];
    thaw_model_encode(model, run ? run->point : point, 1, x);
    config_features(&difficulty->curves, difficulty->latest, x, thaw_model_index(model, run),
                    whole.features);
    scratch_release(mark);
    int length = run ? thaw_model_curve(model, run, y) : 0;
    rescale(difficulty, y, length, y);
    curve_features(y, length, whole.features);
    da_pfn_rate(&whole);
    for (int i = 0; i < FEATURE_VOLATILITY; i++)
        whole.features[i] *= i == FEATURE_VARIANCE ? square(difficulty->range) : difficulty->range;
    if (length && grid_step(length - 1, model->timeline.steps) > 1)
        return whole;
    whole.scores[LEVEL_CURVE] = NAN;
    for (int i = LEVEL_FEATURES[LEVEL_CURVE]; i < LEVEL_FEATURES[LEVEL_CURVE + 1]; i++)
        whole.features[i] = NAN;
    return whole;
}

double difficulty_threshold(const ThawModel *model, double score) {
    return model->likely_best + pow(10, -1 - score / 4) * (1 - model->likely_best);
}

int difficulty_steps(const Timeline *timeline, double score) {
    return max_int(1, (int)(timeline->steps * exp(-score / 32)));
}
