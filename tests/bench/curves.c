/* Freeze-thaw search on the public curves: against the peers, and DABO's rule against ifBO's. */
#include "core/thaw/snapshot.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/curve_tasks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MARKS = 3, LONGEST = 1000, COMPARED_EPOCHS = 200 };
static const int BUDGETS[MARKS] = {100, 300, LONGEST};

/* Measured on the same tables, though given the scores in place of raw losses. */
static const struct {
    const char *name;
    double regret[CURVE_FAMILIES][MARKS];
} PEERS[] = {
    {"ASHA (recorded)", {{0.142, 0.091, 0.056}, {0.324, 0.202, 0.081}}},
    {"Optuna TPE, Hyperband (recorded)", {{0.345, 0.172, 0.055}, {0.704, 0.426, 0.098}}},
};

typedef struct {
    double *values;
    int count;
} CurveTaskSample;

/* Longer searches get fewer seeds: a half, then a quarter. */
static int seeds_at(int mark, int seeds) {
    return max_int(1, seeds >> mark);
}

/* Told no budget, one search serves for every mark up to its length. */
static void search_task(const CurveTask *task, Acquisition acquisition, bool budget_given,
                        int seeds, CurveTaskSample *samples) {
    double regret[LONGEST];
    for (int seed = 0; seed < seeds; seed++) {
        bool searched = false;
        for (int mark = MARKS - 1; mark >= 0; mark--) {
            if (seed >= seeds_at(mark, seeds))
                continue;
            if (budget_given || !searched)
                study_free(curve_task_search(task, acquisition, seed, BUDGETS[mark], budget_given,
                                             regret));
            searched = true;
            APPEND(samples[mark].values, samples[mark].count, regret[BUDGETS[mark] - 1]);
        }
    }
}

static void print_method(const char *name, const CurveTask *tasks, int count,
                         Acquisition acquisition, bool budget_given, int seeds) {
    CurveTaskSample samples[CURVE_FAMILIES][MARKS] = {0};
    for (int i = 0; i < count; i++)
        search_task(&tasks[i], acquisition, budget_given, seeds, samples[tasks[i].family]);
    printf("| %s |", name);
    for (int family = 0; family < CURVE_FAMILIES; family++)
        for (CurveTaskSample *each = samples[family]; each < samples[family] + MARKS; each++) {
            printf(" %.3f ± %.3f |", mean_of(each->values, each->count),
                   bench_standard_error(each->values, each->count));
            free(each->values);
        }
    printf("\n");
}

static void print_peers(void) {
    for (int peer = 0; peer < COUNT_OF(PEERS); peer++) {
        printf("| %s |", PEERS[peer].name);
        for (int i = 0; i < CURVE_FAMILIES * MARKS; i++)
            printf(" %.3f |", PEERS[peer].regret[i / MARKS][i % MARKS]);
        printf("\n");
    }
}

BENCHMARK(curves, "normalised regret of freeze-thaw search from raw losses") {
    int count, seeds = bench_seeds(4);
    CurveTask *tasks = curve_tasks_load(&count);
    if (!tasks)
        return;
    printf("Mean ± standard error, with %d, %d and %d seeds a task.\n\n| Epochs |",
           seeds_at(0, seeds), seeds_at(1, seeds), seeds_at(2, seeds));
    for (int i = 0; i < CURVE_FAMILIES * MARKS; i++)
        printf(" %s %d |", FAMILY_NAMES[i / MARKS], BUDGETS[i % MARKS]);
    printf("\n| --- | --- | --- | --- | --- | --- | --- |\n");
    print_method("auto, told the budget", tasks, count, ACQUISITION_AUTO, true, seeds);
    print_method("auto, not told", tasks, count, ACQUISITION_AUTO, false, seeds);
    print_method("halving", tasks, count, ACQUISITION_HALVING, false, seeds);
    print_method("random", tasks, count, ACQUISITION_RANDOM, false, seeds);
    print_peers();
    curve_tasks_free(tasks, count);
}

static double task_difficulty(const Study *study) {
    Error error;
    ThawForecast forecast;
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, &error);
    thaw_snapshot_forecast(snapshot, study->trials[0].id, NULL, &forecast);
    thaw_snapshot_free(snapshot);
    return forecast.difficulty.scores[LEVEL_TASK];
}

/* The mean final regret over the seeds. Adds a half of the mean difficulty that the searches saw.
 */
static double final_regret(const CurveTask *task, Acquisition acquisition, double *difficulty) {
    int seeds = bench_seeds(2);
    double regret[COMPARED_EPOCHS], mean = 0;
    for (int seed = 0; seed < seeds; seed++) {
        Study *study = curve_task_search(task, acquisition, seed, COMPARED_EPOCHS, false, regret);
        mean += regret[COMPARED_EPOCHS - 1] / seeds;
        *difficulty += task_difficulty(study) / seeds / 2;
        study_free(study);
    }
    return mean;
}

BENCHMARK(mfpi, "DC-MFPI against MFPI-random, by task difficulty") {
    int count;
    CurveTask *tasks = curve_tasks_load(&count);
    if (!tasks)
        return;
    double *difficulty = allocate(count, sizeof *difficulty), *gain = allocate(count, sizeof *gain);
    double aware_mean = 0, blind_mean = 0;
    printf("Regret after %d epochs, %d seeds.\n\n", COMPARED_EPOCHS, bench_seeds(2));
    printf("| Task | Difficulty | DC-MFPI | MFPI-random |\n| --- | --- | --- | --- |\n");
    for (int i = 0; i < count; i++) {
        double aware = final_regret(&tasks[i], ACQUISITION_DC_MFPI, &difficulty[i]);
        double blind = final_regret(&tasks[i], ACQUISITION_MFPI_RANDOM, &difficulty[i]);
        gain[i] = blind - aware;
        aware_mean += aware / count;
        blind_mean += blind / count;
        printf("| %s | %.1f | %.3f | %.3f |\n", tasks[i].name, difficulty[i], aware, blind);
    }
    printf("| Mean | %.1f | %.3f | %.3f |\n\n", mean_of(difficulty, count), aware_mean, blind_mean);
    printf("Gain %.3f ± %.3f; its correlation with difficulty is %.2f.\n", mean_of(gain, count),
           bench_standard_error(gain, count), correlation_of(difficulty, gain, count));
    free(difficulty);
    free(gain);
    curve_tasks_free(tasks, count);
}
