/* A right hunch and a wrong one, each against none. $TASKS may list the problems to run. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "tests/bench/functions.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { HUNCH_NONE, HUNCH_RIGHT, HUNCH_WRONG, HUNCH_ARMS } HunchArm;

enum { HUNCHED = 2, MARKS = 2 };
static const int MARK_AT[MARKS] = {10, 40};
/* On the unit axis: a hunch's width, and how far a wrong one's middle lies from the optimum. */
static const double WIDTH = 0.2, AMISS = 0.35;

typedef struct {
    const Problem *problem;
    double optimum[MAX_PARAMS]; /* on the unit axes */
    int seeds;
    double *regrets; /* [HUNCH_ARMS][MARKS][seeds], log10 */
} HunchRuns;

static double regret_at(const Problem *problem, const double *units) {
    double x[MAX_PARAMS];
    for (int i = 0; i < problem->dimensions; i++) {
        const double *bounds = problem->bounds[problem->cube ? 0 : i];
        x[i] = bounds[0] + units[i] * (bounds[1] - bounds[0]);
    }
    return fabs(problem->value(x, problem->dimensions) - problem->optimum);
}

/* By hill climbing from many starts, with steps of every size. */
static void locate_optimum(const Problem *problem, double *optimum) {
    Random random = random_seeded(0, 0);
    double least = INFINITY;
    for (int start = 0; start < 40; start++) {
        double units[MAX_PARAMS] = {0}, regret = INFINITY;
        for (int i = 0; i < problem->dimensions; i++)
            units[i] = random_uniform(&random);
        for (int step = 0; step < 5000; step++) {
            double *unit = &units[step % problem->dimensions], before = *unit;
            *unit =
                clamp(*unit + pow(1e-3, random_uniform(&random)) * random_normal(&random), 0, 1);
            double moved = regret_at(problem, units);
            *unit = moved < regret ? *unit : before;
            regret = fmin(regret, moved);
        }
        if (regret < least)
            memcpy(optimum, units, problem->dimensions * sizeof *units);
        least = fmin(least, regret);
    }
}

static void add_hunches(const HunchRuns *runs, HunchArm arm, Setup *setup) {
    Random random = random_seeded(setup->seed, 1 << 20);
    int order[MAX_PARAMS];
    random_order(&random, setup->space.count, order);
    for (int n = 0; arm != HUNCH_NONE && n < min_int(HUNCHED, setup->space.count); n++) {
        const Param *param = &setup->space.params[order[n]];
        double best = runs->optimum[order[n]], low = best - WIDTH * random_uniform(&random);
        while (arm == HUNCH_WRONG && fabs(clamp(low, 0, 1 - WIDTH) + WIDTH / 2 - best) < AMISS)
            low = (1 - WIDTH) * random_uniform(&random);
        low = clamp(low, 0, 1 - WIDTH);
        APPEND(setup->hunches, setup->hunch_count,
               (Hunch){order[n], param_from_unit(param, low), param_from_unit(param, low + WIDTH)});
    }
}

static void run_one(void *context, int index) {
    HunchRuns *runs = context;
    const Problem *problem = runs->problem;
    int seed = index % runs->seeds, arm = index / runs->seeds;
    Setup setup = {.seed = seed};
    problem_setup(problem, &setup);
    add_hunches(runs, arm, &setup);
    Study *study = study_new(&setup);
    for (int mark = 0; mark < MARKS; mark++) {
        while (study->count < MARK_AT[mark]) {
            Trial *trial = bench_ask(study);
            trial->values[0] = problem->value(trial->point, problem->dimensions);
            trial->status = TRIAL_DONE;
        }
        runs->regrets[(arm * MARKS + mark) * runs->seeds + seed] =
            log10(fmax(fabs(study_best(study, 0)->values[0] - problem->optimum), 1e-8));
    }
    study_free(study);
}

/* Seed for seed, against no hunch. */
static void compare(const Problem *const *problems, int count, int seeds) {
    printf(
        "Change in mean log10 regret against no hunch, %d seeds. A hunch is a fifth of the range, "
        "in each of %d parameters.\n%-18s %15s %15s %15s %15s\n",
        seeds, HUNCHED, "problem", "right, 10", "right, 40", "wrong, 10", "wrong, 40");
    double means[HUNCH_ARMS * MARKS] = {0}, errors[HUNCH_ARMS * MARKS] = {0};
    const char *wanted = getenv("TASKS");
    int done = 0;
    for (int p = 0; p < count; p++) {
        if (wanted && !strstr(wanted, problems[p]->name))
            continue;
        done++;
        HunchRuns runs = {.problem = problems[p],
                          .seeds = seeds,
                          .regrets = allocate(HUNCH_ARMS * MARKS * seeds, sizeof(double))};
        locate_optimum(problems[p], runs.optimum);
        parallel_for(HUNCH_ARMS * seeds, run_one, &runs);
        printf("%-18s", problems[p]->name);
        for (int column = MARKS; column < HUNCH_ARMS * MARKS; column++) {
            double *changes = runs.regrets + column * seeds;
            for (int seed = 0; seed < seeds; seed++)
                changes[seed] -= runs.regrets[column % MARKS * seeds + seed];
            double mean = mean_of(changes, seeds), error = bench_standard_error(changes, seeds);
            printf(" %+8.2f ± %.2f", mean, error);
            means[column] += mean;
            errors[column] = hypot(errors[column], error);
        }
        printf("\n");
        fflush(stdout);
        free(runs.regrets);
    }
    printf("%-18s", "mean");
    for (int column = MARKS; column < HUNCH_ARMS * MARKS; column++)
        printf(" %+8.2f ± %.2f", means[column] / done, errors[column] / done);
    printf("\n");
}

BENCHMARK(hunch, "a right hunch and a wrong one, against none") {
    const Problem *problems[] = {problem_find("hartmann4"), problem_find("ackley5"),
                                 problem_find("styblinski4"), problem_find("rosenbrock4")};
    compare(problems, COUNT_OF(problems), bench_seeds(100));
}

BENCHMARK(hunch_own, "the same, on the functions on which its strength was chosen") {
    static const char *const NAMES[] = {"wells3", "funnel4", "alpine3", "zakharov4", "training6"};
    const Problem *problems[COUNT_OF(NAMES)];
    int count = 0;
    for (int i = 0; i < OWN_PROBLEM_COUNT * COUNT_OF(NAMES); i++)
        if (!strcmp(OWN_PROBLEMS[i / COUNT_OF(NAMES)].name, NAMES[i % COUNT_OF(NAMES)]))
            problems[count++] = &OWN_PROBLEMS[i / COUNT_OF(NAMES)];
    compare(problems, count, bench_seeds(20));
}
