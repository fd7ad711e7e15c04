/* PES, MES and JES, each alone, scored as in the α-PFN paper (Rakotoarison et al., ICML 2026): by
 * the true value at the point that the model would recommend. */
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "tests/bench/curve_tasks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RULES = 3, STAGES = 2, STAGE_LENGTH = 50 };
static const Acquisition ENTROPY_RULES[RULES] = {ACQUISITION_PES, ACQUISITION_MES, ACQUISITION_JES};
static const double PAPER_NOISE = 0.316;

/* The paper's α-PFN after 50 and 100 iterations, read from its figures. */
static const struct {
    const char *problem;
    double regrets[RULES][STAGES];
} PAPER[] = {
    {.problem = "branin2", .regrets = {{-1.880, -2.041}, {-1.966, -2.102}, {-1.965, -2.042}}},
    {.problem = "hartmann4", .regrets = {{-0.917, -1.238}, {-0.767, -0.993}, {-0.875, -1.125}}},
    {.problem = "hartmann6", .regrets = {{-0.153, -0.495}, {-0.461, -0.656}, {-0.369, -0.744}}},
};

typedef struct {
    const Problem *problem; /* NULL for a table */
    const CurveTask *table;
    Acquisition rule;
    int seeds;
    double *scores; /* [STAGES][seeds] */
} RuleRuns;

static double true_value(const RuleRuns *runs, const double *point) {
    return runs->problem ? runs->problem->value(point, runs->problem->dimensions)
                         : -curve_task_truth(runs->table, point, GRID_POINTS);
}

/* For a table, that is the share of its rows that end better than the one recommended. */
static double inference_score(const RuleRuns *runs, const Study *study) {
    double point[MAX_PARAMS];
    Model *model = model_fit(study);
    double value = model_best(model, 0, point, &(Prediction){0}) ? true_value(runs, point) : NAN;
    model_free(model);
    if (runs->problem)
        return log10(value - runs->problem->optimum);
    const Setup *setup = &study->setup;
    int better = 0;
    for (size_t row = 0; row < (size_t)setup->candidate_count; row++)
        better += true_value(runs, setup->candidates + row * setup->space.count) < value;
    return 100.0 * better / setup->candidate_count;
}

static void run_rule(void *context, int seed) {
    const RuleRuns *runs = context;
    Setup setup = {0};
    if (runs->problem)
        problem_setup(runs->problem, &setup);
    else
        setup_copy(&setup, &runs->table->setup);
    setup.epochs = 0;
    setup.seed = seed;
    setup.acquisition = runs->rule;
    Study *study = study_new(&setup);
    Random random = random_seeded(seed, 1 << 20);
    for (int stage = 0; stage < STAGES; stage++) {
        for (int i = 0; i < STAGE_LENGTH; i++) {
            Trial *trial = bench_ask(study);
            trial->values[0] = true_value(runs, trial->point) +
                               (runs->problem ? PAPER_NOISE * random_normal(&random) : 0);
            trial->status = TRIAL_DONE;
        }
        runs->scores[stage * runs->seeds + seed] = inference_score(runs, study);
    }
    study_free(study);
}

/* `paper` is NULL, or its figures at each stage. RULE=NAME runs that one alone. */
static void print_rule(const char *name, RuleRuns runs, const double *paper) {
    const char *only = getenv("RULE"), *tasks = getenv("TASKS");
    if ((only && strcmp(only, acquisition_name(runs.rule)) != 0) || (tasks && !strstr(name, tasks)))
        return;
    runs.scores = allocate(STAGES, runs.seeds * sizeof *runs.scores);
    parallel_for(runs.seeds, run_rule, &runs);
    printf("%-22s %-7s", name, acquisition_name(runs.rule));
    for (int stage = 0; stage < STAGES; stage++) {
        const double *scores = runs.scores + stage * runs.seeds;
        printf("   %6.2f ± %4.2f", mean_of(scores, runs.seeds),
               bench_standard_error(scores, runs.seeds));
        if (paper)
            printf(" (%5.2f)", paper[stage]);
    }
    printf("\n");
    free(runs.scores);
}

BENCHMARK(paper, "each entropy rule alone, beside the α-PFN paper's curves") {
    int seeds = bench_seeds(30);
    printf("Mean log10 inference regret after 50 and 100 evaluations, the start included, with\n"
           "noise %g, over %d seeds. The paper's is in brackets.\n",
           PAPER_NOISE, seeds);
    for (int p = 0; p < COUNT_OF(PAPER); p++)
        for (int r = 0; r < RULES; r++)
            print_rule(PAPER[p].problem,
                       (RuleRuns){.problem = problem_find(PAPER[p].problem),
                                  .rule = ENTROPY_RULES[r],
                                  .seeds = seeds},
                       PAPER[p].regrets[r]);
}

/* The paper gives accuracies on continuous stand-ins for five tasks. These tables have two of the
 * tasks and only their losses, so the figures cannot be set side by side. */
BENCHMARK(paper_lcbench, "each entropy rule alone, on the α-PFN paper's LCBench tasks") {
    static const Acquisition RIVALS[] = {ACQUISITION_PES, ACQUISITION_MES, ACQUISITION_JES,
                                         ACQUISITION_EI, ACQUISITION_RANDOM};
    int count, seeds = bench_seeds(20);
    CurveTask *tasks = curve_tasks_load(&count);
    if (!tasks)
        return;
    printf("Percentage of the 2,000 rows whose last loss is below that of the row recommended\n"
           "after 50 and 100 evaluations, over %d seeds.\n",
           seeds);
    for (const CurveTask *task = tasks; task != tasks + count; task++)
        if (strstr(task->name, "Fashion-MNIST") || strstr(task->name, "segment"))
            for (int r = 0; r < COUNT_OF(RIVALS); r++)
                print_rule(task->name, (RuleRuns){.table = task, .rule = RIVALS[r], .seeds = seeds},
                           NULL);
    curve_tasks_free(tasks, count);
}
