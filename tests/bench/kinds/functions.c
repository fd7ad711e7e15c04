/* Test functions of one objective in a box, without noise and with it. */
#include "tests/bench/functions.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/kinds/kind.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A mean of logarithms needs a floor, or extra digits on one easy problem would decide it. */
static const double LEAST_REGRET = 1e-4;

static void evaluate(const Task *task, int seed, const double *point, double *values) {
    (void)seed;
    const Problem *problem = task->data;
    values[0] = problem->value(point, problem->dimensions);
}

static double log_regret(const Attempt *attempt) {
    const Problem *problem = attempt->task->data;
    const double *point = attempt->answer ? attempt->answer : study_best(attempt->study, 0)->point;
    return log10(fmax(problem->value(point, problem->dimensions) - problem->optimum, LEAST_REGRET));
}

void task_set_problem(Task *task, const Problem *problem) {
    snprintf(task->name, sizeof task->name, "%s", problem->name);
    problem_setup(problem, &task->setup);
    task->data = problem;
    task->evaluate = evaluate;
    task->score = log_regret;
}

static double deviation_over_box(const Problem *problem) {
    Random random = random_seeded(0, 0);
    double values[512], point[MAX_PARAMS];
    for (int n = 0; n < COUNT_OF(values); n++) {
        for (int i = 0; i < problem->dimensions; i++) {
            const double *bounds = problem->bounds[problem->cube ? 0 : i];
            point[i] = bounds[0] + (bounds[1] - bounds[0]) * random_uniform(&random);
        }
        values[n] = problem->value(point, problem->dimensions);
    }
    return deviation_of(values, COUNT_OF(values));
}

BENCHMARK(regret, "test functions, beside Optuna and BoTorch") {
    /* The first built-in problem is only for teaching. */
    const Problem *problems = kind_in_development() ? OWN_PROBLEMS : PROBLEMS + 1;
    int count = kind_in_development() ? OWN_PROBLEM_COUNT : PROBLEM_COUNT - 1;
    Task *tasks = allocate(count, sizeof *tasks);
    for (int i = 0; i < count; i++) {
        tasks[i] = (Task){.evaluations = 50};
        task_set_problem(&tasks[i], &problems[i]);
    }
    kind_run((Kind){.name = "regret",
                    .measure = "Mean log10 regret after 50 evaluations",
                    .seeds = 30,
                    .logarithmic = true},
             tasks, count);
    free(tasks);
}

enum { PIT_DIMENSIONS = 6, PIT_TASKS = 2 };

/* Four pits in a plain, drawn anew for each seed, and the first the deepest. Their centres are
 * drawn from `margin` inside the box, and moved onto it if that is negative. */
static double pits(double margin, int seed, const double *x) {
    static const double DEPTHS[] = {3.3, 2.9, 1.2, 1.2};
    Random random = random_seeded(seed, 777);
    double deepest = 0;
    for (int pit = 0; pit < COUNT_OF(DEPTHS); pit++) {
        double distance = 0;
        for (int i = 0; i < PIT_DIMENSIONS; i++) {
            double steepness = 0.1 + 17 * pow(random_uniform(&random), 1.5);
            double centre = clamp(margin + (1 - 2 * margin) * random_uniform(&random), 0, 1);
            distance += steepness * square(x[i] - centre);
        }
        deepest = fmax(deepest, DEPTHS[pit] * exp(-distance));
    }
    return DEPTHS[0] - deepest;
}

static void evaluate_pits(const Task *task, int seed, const double *point, double *values) {
    values[0] = pits(*(const double *)task->data, seed, point);
}

static double log_pit_regret(const Attempt *attempt) {
    double regret = pits(*(const double *)attempt->task->data, attempt->seed, attempt->answer);
    return log10(fmax(regret, LEAST_REGRET));
}

/* Under noise about as large as the values' spread. */
static void set_pit_tasks(Task *tasks) {
    static const double MARGINS[PIT_TASKS] = {0.1, -0.2};
    static const double BOX[PIT_DIMENSIONS][2] = {{0, 1}, {0, 1}, {0, 1}, {0, 1}, {0, 1}, {0, 1}};
    for (int i = 0; i < PIT_TASKS; i++) {
        tasks[i] = (Task){.evaluations = 100,
                          .noise = 0.316,
                          .data = &MARGINS[i],
                          .evaluate = evaluate_pits,
                          .score = log_pit_regret};
        snprintf(tasks[i].name, sizeof tasks[i].name, i ? "pits at the ends" : "pits inside");
        task_set_box(&tasks[i], PIT_DIMENSIONS, BOX, 1, 0);
    }
}

BENCHMARK(noise, "noisy test functions, beside Optuna and BoTorch") {
    static const char *const NAMES[] = {"branin2", "hartmann4", "hartmann6", "ackley5", "ackley8"};
    static const double CENTRED[1][2] = {{-32.768, 32.768}};
    bool development = kind_in_development();
    int count = development ? OWN_PROBLEM_COUNT : COUNT_OF(NAMES);
    Task *tasks = allocate(count + PIT_TASKS, sizeof *tasks);
    Problem *problems = allocate(count, sizeof *problems);
    for (int i = 0; i < count; i++) {
        problems[i] = development ? OWN_PROBLEMS[i] : *problem_find(NAMES[i]);
        /* The α-PFN paper's suite has Ackley's usual box. */
        if (problems[i].value == problem_find("ackley5")->value) {
            problems[i].bounds = CENTRED;
            problems[i].cube = true;
        }
        tasks[i] = (Task){.evaluations = 100, .noise = 0.316};
        if (development)
            tasks[i].noise = (i % 3 ? 0.2 : 0.02) * deviation_over_box(&problems[i]);
        task_set_problem(&tasks[i], &problems[i]);
    }
    if (development) {
        set_pit_tasks(tasks + count);
        count += PIT_TASKS;
    }
    kind_run((Kind){.name = "noise",
                    .measure = "Mean log10 regret of the recommended point after 100 evaluations",
                    .seeds = 30,
                    .logarithmic = true},
             tasks, count);
    free(problems);
    free(tasks);
}
