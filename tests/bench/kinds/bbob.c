/* COCO's 24 BBOB functions. `make bench` builds their library from $DATA/coco. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "tests/bench/bench.h"
#include "tests/bench/kinds/kind.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { FUNCTIONS = 24, INSTANCES = 2, DEVELOPMENT_INSTANCE = 3 };

static struct {
    void *(*problem)(size_t function, size_t dimensions, size_t instance);
    void (*evaluate)(void *problem, const double *x, double *y);
    double (*optimum)(const void *problem);
    void (*free)(void *problem);
} coco;

/* A COCO problem keeps its working arrays in itself. */
static pthread_mutex_t coco_lock = PTHREAD_MUTEX_INITIALIZER;

static bool coco_load(void) {
    const char *build = getenv("CAIRN_BUILD");
    char *path = format_text("%s/libcoco.so", build ? build : "build");
    void *library = dlopen(path, RTLD_NOW);
    free(path);
    if (!library) {
        printf("Skipped: needs DATA=dir, a folder that holds coco/coco.c.\n");
        return false;
    }
    coco.problem = dlsym(library, "coco_get_bbob_problem");
    coco.evaluate = dlsym(library, "coco_evaluate_function");
    coco.optimum = dlsym(library, "coco_problem_get_best_value");
    coco.free = dlsym(library, "coco_problem_free");
    return true;
}

static void *instance_of(const Task *task, int seed) {
    return ((void *const *)task->data)[seed % INSTANCES];
}

static void evaluate(const Task *task, int seed, const double *point, double *values) {
    pthread_mutex_lock(&coco_lock);
    coco.evaluate(instance_of(task, seed), point, values);
    pthread_mutex_unlock(&coco_lock);
}

static double log_regret(const Attempt *attempt) {
    double optimum = coco.optimum(instance_of(attempt->task, attempt->seed));
    return log10(fmax(study_best(attempt->study, 0)->values[0] - optimum, 1e-4));
}

BENCHMARK(bbob, "the BBOB functions, beside SciPy's COBYQA") {
    /* The odd functions are apart, since no default was chosen on any instance of them. */
    static const char *const GROUPS[2][2] = {{"5-D, even", "5-D, odd"},
                                             {"10-D, even", "10-D, odd"}};
    if (!coco_load())
        return;
    bool development = kind_in_development();
    void *instances[2 * FUNCTIONS][INSTANCES];
    Task *tasks = allocate(COUNT_OF(instances), sizeof *tasks);
    double bounds[10][2];
    for (int i = 0; i < COUNT_OF(bounds); i++)
        bounds[i][0] = -5, bounds[i][1] = 5;
    int count = 0;
    for (int size = 0; size < 2; size++)
        for (int function = 1; function <= FUNCTIONS; function++) {
            if (development && function % 2)
                continue;
            int dimensions = 5 * (size + 1);
            for (int i = 0; i < INSTANCES; i++)
                instances[count][i] =
                    coco.problem(function, dimensions, development ? DEVELOPMENT_INSTANCE : i + 1);
            Task *task = &tasks[count];
            *task = (Task){.group = GROUPS[size][function % 2],
                           .evaluations = 20 * dimensions,
                           .data = instances[count++],
                           .evaluate = evaluate,
                           .score = log_regret};
            snprintf(task->name, sizeof task->name, "f%02d %d-D%s", function, dimensions,
                     development ? " i3" : "");
            task_set_box(task, dimensions, bounds, 1, 0);
        }
    kind_run((Kind){.name = "bbob",
                    .measure = "Mean log10 regret after 20 evaluations for each dimension",
                    .seeds = 4,
                    .logarithmic = true},
             tasks, count);
    for (int i = 0; i < count * INSTANCES; i++)
        coco.free(instances[i / INSTANCES][i % INSTANCES]);
    free(tasks);
}
