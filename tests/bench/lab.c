/* Replays the table on which chemists played against an optimiser. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "tests/bench/lab_tables.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    LabTable lab;
    int batch, marks[2], seeds;
    double *found; /* [2][seeds]: the best value at each mark */
} Replay;

static void replay_free(Replay *replay) {
    lab_table_free(&replay->lab);
    free(replay->found);
}

static void replay_seed(void *context, int seed) {
    Replay *replay = context;
    Study *study = lab_table_study(&replay->lab, seed);
    for (int mark = 0; mark < 2; mark++) {
        for (int told = study->count; told < replay->marks[mark];) {
            for (bench_ask_for(study, (Request){.count = replay->batch}); told < study->count;
                 told++) {
                Trial *trial = &study->trials[told];
                trial->values[0] = lab_table_value(&replay->lab, trial->point);
                trial->status = TRIAL_DONE;
            }
        }
        replay->found[mark * replay->seeds + seed] = study_best(study, 0)->values[0];
    }
    study_free(study);
}

static void replay_all(Replay *replay) {
    replay->seeds = bench_seeds(60);
    replay->found = allocate(2 * replay->seeds, sizeof *replay->found);
    parallel_for(replay->seeds, replay_seed, replay);
}

BENCHMARK(lab, "direct arylation in batches, beside EDBO and chemists") {
    /* Shields et al., Nature 590, 2021: the means of their 50 players and of 50 runs of EDBO. */
    static const double CHEMISTS[] = {88.4, 94.2}, EDBO[] = {91.6, 99.8};
    Replay replay = {.batch = 5, .marks = {20, 50}};
    if (!lab_table_load(&LAB_SOURCES[0], &replay.lab))
        return;
    replay_all(&replay);
    printf("Direct arylation in batches of 5, mean best yield\n");
    for (int mark = 0; mark < 2; mark++) {
        const double *found = replay.found + mark * replay.seeds;
        printf("after %d: cairn %.1f ± %.1f, chemists %.1f, EDBO %.1f\n", replay.marks[mark],
               mean_of(found, replay.seeds), bench_standard_error(found, replay.seeds),
               CHEMISTS[mark], EDBO[mark]);
    }
    replay_free(&replay);
}
