/* Freeze-thaw search from other tasks' sweeps, against cairn's own cold start. */
#include "core/thaw/prior.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/curve_tasks.h"

#include <stdio.h>
#include <stdlib.h>

enum { SOURCES = 3, SOURCE_EPOCHS = 300, SOURCE_SEED = 1000, EPOCHS = 100 };

typedef enum { START_COLD, START_WARM, START_SHUFFLED, START_REVERSED, STARTS } SweepStart;
static const char *const START_NAMES[STARTS] = {"Cold", "Three sources", "Their settings shuffled",
                                                "Their order reversed"};

static Study *as_source(const Study *sweep, SweepStart start, Random *random) {
    Study *copy = study_copy(sweep);
    for (int i = copy->count - 1; start == START_SHUFFLED && i > 0; i--) {
        Trial *other = &copy->trials[random_below(random, i + 1)];
        double *point = other->point;
        other->point = copy->trials[i].point;
        copy->trials[i].point = point;
    }
    for (Trial *run = copy->trials; start == START_REVERSED && run < copy->trials + copy->count;
         run++) {
        double result = trial_result(&copy->setup, run, 0, NULL);
        for (int i = 0; i < run->curve_count; i++)
            run->curve[i].value = -result;
    }
    return copy;
}

/* The sources are drawn from the family's other tasks. Adds the mean trust in them at the end. */
static double final_regret(const CurveTask *tasks, Study *const *sweeps, int count, int target,
                           SweepStart start, int seed, double *trust) {
    Study *study = curve_task_study(&tasks[target], ACQUISITION_AUTO, seed);
    Random random = random_seeded(seed, target);
    double *keys = allocate(count, sizeof *keys), regret[EPOCHS], weights[SOURCES] = {0};
    int *order = allocate(count, sizeof *order);
    for (int i = 0; i < count; i++)
        keys[i] = i == target ? -1 : random_uniform(&random);
    order_descending(keys, count, order);
    for (int i = 0; start != START_COLD && i < SOURCES; i++)
        APPEND(study->sources, study->source_count,
               (StudySource){.number = i + 1,
                             .name = duplicate_text(tasks[order[i]].name),
                             .study = as_source(sweeps[order[i]], start, &random)});
    curve_task_train(&tasks[target], study, EPOCHS, true, regret);
    thaw_source_weights(study, weights);
    *trust += mean_of(weights, SOURCES);
    study_free(study);
    free(keys);
    free(order);
    return regret[EPOCHS - 1];
}

static void print_family(const CurveTask *tasks, int count, int seeds) {
    Study **sweeps = allocate(count, sizeof *sweeps);
    for (int i = 0; i < count; i++)
        sweeps[i] =
            curve_task_search(&tasks[i], ACQUISITION_AUTO, SOURCE_SEED, SOURCE_EPOCHS, true, NULL);
    printf("%s: regret after %d epochs, over %d tasks of %d seeds.\n\n",
           FAMILY_NAMES[tasks->family], EPOCHS, count, seeds);
    printf("| Start | Regret | Against cold | Trust |\n| --- | --- | --- | --- |\n");
    int searches = count * seeds;
    double *regrets = allocate(searches, sizeof *regrets), cold = 0;
    for (int start = 0; start < STARTS; start++) {
        double trust = 0;
        for (int i = 0; i < searches; i++)
            regrets[i] = final_regret(tasks, sweeps, count, i % count, start, i / count, &trust);
        double mean = mean_of(regrets, searches);
        cold = start == START_COLD ? mean : cold;
        printf("| %s | %.3f ± %.3f | %.2f | %.2f |\n", START_NAMES[start], mean,
               bench_standard_error(regrets, searches), mean / cold, trust / searches);
        fflush(stdout);
    }
    for (int i = 0; i < count; i++)
        study_free(sweeps[i]);
    free(sweeps);
    free(regrets);
}

/* A family's tasks lie together, as their files are in order. */
static void run_family(int family) {
    int count, first = 0, size = 0;
    CurveTask *tasks = curve_tasks_load(&count);
    if (!tasks)
        return;
    for (int i = count - 1; i >= 0; i--)
        if (tasks[i].family == family) {
            first = i;
            size++;
        }
    if (size > SOURCES)
        print_family(tasks + first, size, bench_seeds(10));
    curve_tasks_free(tasks, count);
}

BENCHMARK(sweeps, "freeze-thaw on LCBench from three other tasks' sweeps") {
    run_family(0);
}

BENCHMARK(sweeps_taskset, "the same on TaskSet, where its constants were chosen") {
    run_family(1);
}
