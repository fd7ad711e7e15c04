#include "core/simulation/demo.h"

#include "models/dabo/drawn_task.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Half of the trainer's DDIM steps, so that a new curve takes less than a frame. */
enum { CONFIGS = 200, DIMS = 4, DENOISING_STEPS = DDIM_STEPS / 2 };

const CurveProblem CURVE_PROBLEMS[] = {
    {"curves-easy", "Learning curves that keep close together"},
    {"curves-medium", "Learning curves of a usual tuning task"},
    {"curves-hard", "Learning curves that spread widely and cross"},
};

struct CurveDemo {
    DrawnTask task;
    bool drawn[CONFIGS];
    float y[CONFIGS][GRID_POINTS];
};

const CurveProblem *curve_problem_find(const char *name) {
    for (int i = 0; name && i < CURVE_PROBLEM_COUNT; i++)
        if (strcmp(name, CURVE_PROBLEMS[i].name) == 0)
            return &CURVE_PROBLEMS[i];
    return NULL;
}

static DrawnTask draw_task(const CurveProblem *problem, uint64_t seed) {
    enum { PROFILES_EACH = 8 };
    static const double SCORES[CURVE_PROBLEM_COUNT] = {1, 3.3, 8};
    int level = problem - CURVE_PROBLEMS;
    Random random = random_seeded(mix_bits(~seed), level);
    int profile = profile_by_difficulty(SCORES[level], random_below(&random, PROFILES_EACH));
    return drawn_task_new(&random, profile, CONFIGS, DIMS);
}

void curve_problem_setup(const CurveProblem *problem, uint64_t seed, Setup *setup) {
    static const char *const SPECS[DIMS] = {"x1=0..1", "x2=0..1", "x3=0..1", "x4=0..1"};
    Error error;
    bool made = setup_add_outcome(setup, GOAL_MAXIMIZE, "accuracy", &error);
    for (int d = 0; d < DIMS; d++)
        made &= setup_put_spec(setup, SPECS[d], NULL, &error);
    assert(made);
    setup->epochs = GRID_POINTS;
    setup->problem = duplicate_text(problem->name);
    setup->seed = seed;
    setup->candidate_count = CONFIGS;
    setup->candidates = allocate(CONFIGS * DIMS, sizeof *setup->candidates);
    DrawnTask task = draw_task(problem, seed);
    for (int i = 0; i < CONFIGS * DIMS; i++)
        setup->candidates[i] = round(task.landscape.x[i] * 1e4) / 1e4;
    drawn_task_free(&task);
}

CurveDemo *curve_demo_open(const Setup *setup) {
    const CurveProblem *problem = curve_problem_find(setup->problem);
    if (!problem || setup->space.count < DIMS)
        return NULL;
    CurveDemo *demo = allocate(1, sizeof *demo);
    demo->task = draw_task(problem, setup->seed);
    return demo;
}

void curve_demo_free(CurveDemo *demo) {
    if (demo)
        drawn_task_free(&demo->task);
    free(demo);
}

/* Always alone, since a curve's last bits would depend on its company. */
static void denoise(void *context, int row) {
    CurveDemo *demo = context;
    if (!demo->drawn[row])
        drawn_task_curves(&demo->task, row, 1, DENOISING_STEPS, demo->y[row]);
    demo->drawn[row] = true;
}

static double as_accuracy(float y) {
    return round(y * 1e5) / 1e3;
}

static double demo_value(void *context, const double *point, int epoch) {
    CurveDemo *demo = context;
    int nearest = 0;
    double least = INFINITY;
    for (int row = 0; row < CONFIGS; row++) {
        double distance = 0;
        for (int d = 0; d < DIMS; d++)
            distance += square(point[d] - demo->task.landscape.x[row * DIMS + d]);
        if (distance < least) {
            least = distance;
            nearest = row;
        }
    }
    denoise(demo, nearest);
    return as_accuracy(demo->y[nearest][clamp_int(epoch, 1, GRID_POINTS) - 1]);
}

CurveSource curve_demo_source(CurveDemo *demo) {
    return (CurveSource){demo_value, demo};
}

double curve_demo_optimum(CurveDemo *demo) {
    parallel_for(CONFIGS, denoise, demo);
    float best = 0;
    for (int row = 0; row < CONFIGS; row++)
        for (int j = 0; j < GRID_POINTS; j++)
            best = fmaxf(best, demo->y[row][j]);
    return as_accuracy(best);
}
