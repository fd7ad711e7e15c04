/* Replays public tables of real experiments, with repeats averaged. */
#include "core/point_set.h"
#include "core/suggest.h"
#include "models/base/memory.h"
#include "models/base/stats.h"
#include "models/base/workers.h"
#include "sessions/table/infer.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name, *outcome, *ignore;
    double botorch[2]; /* LogEI's regret after 20 and 40, from 5 random starts, over 10 seeds */
} Source;

static const Source SOURCES[] = {
    {"direct_arylation", "yield", "entry", {0.083, 0.040}},
    {"suzuki", "yield", "entry", {0.072, 0.036}},
    {"crossed_barrel", "toughness", NULL, {0.235, 0.128}},
    {"p3ht", "Conductivity (measured) (S/cm)", NULL, {0.117, 0.063}},
};

typedef struct {
    Setup setup;
    PointSet rows;
    double *values; /* [rows.count] */
    int batch, marks[2], seeds;
    double *found; /* [2][seeds]: the best value at each mark */
} Replay;

static bool average_repeats(Replay *replay, const Table *table, Error *error) {
    const Space *space = &replay->setup.space;
    int *counts = allocate(table->rows, sizeof *counts), outcome = table_find(table, replay->setup.outcomes[0].name);
    replay->rows.width = space->count;
    replay->values = allocate(table->rows, sizeof *replay->values);
    bool ok = true;
    for (int row = 0; ok && row < table->rows; row++) {
        double point[MAX_PARAMS], value = 0;
        for (int p = 0; p < space->count; p++)
            ok &= param_read(&space->params[p], table_cell(table, row, table_find(table, space->params[p].name)), &point[p], error);
        ok = ok && table_number(table, row, outcome, &value, error);
        int at = point_set_add(&replay->rows, point);
        replay->values[at] += (value - replay->values[at]) / ++counts[at];
    }
    free(counts);
    return ok;
}

static void replay_free(Replay *replay) {
    setup_free(&replay->setup);
    point_set_free(&replay->rows);
    free(replay->values);
    free(replay->found);
}

static bool load(const Source *source, Replay *replay) {
    char *relative = format_text("lab/%s.csv", source->name), *path = bench_data(relative);
    Error error = {0};
    Table *table = path ? table_read(path, &(TableOptions){.ignore = source->ignore}, &error) : NULL;
    bool ok = table && setup_add_outcome(&replay->setup, GOAL_MAXIMIZE, source->outcome, &error) &&
              infer_candidates(&replay->setup, table, NULL, &error) && average_repeats(replay, table, &error);
    if (error.status)
        printf("%s\n", error.message);
    if (!ok)
        replay_free(replay);
    table_free(table);
    free(relative);
    free(path);
    return ok;
}

static void replay_seed(void *context, int seed) {
    Replay *replay = context;
    Setup setup;
    setup_copy(&setup, &replay->setup);
    setup.seed = seed;
    Study *study = study_new(&setup);
    for (int mark = 0; mark < 2; mark++) {
        for (int told = study->count; told < replay->marks[mark];) {
            for (bench_ask_for(study, (Request){.count = replay->batch}); told < study->count; told++) {
                Trial *trial = &study->trials[told];
                trial->values[0] = replay->values[point_set_find(&replay->rows, trial->point)];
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

static void print_regret(const Source *source, Replay *replay) {
    replay_all(replay);
    sort_ascending(replay->values, replay->rows.count);
    double best = replay->values[replay->rows.count - 1], span = best - quantile_of(replay->values, replay->rows.count, 0.5);
    printf("%-18s", source->name);
    for (int mark = 0; mark < 2; mark++) {
        const double *found = replay->found + mark * replay->seeds;
        printf(" %7.3f ± %.3f %8.3f", (best - mean_of(found, replay->seeds)) / span, bench_standard_error(found, replay->seeds) / span, source->botorch[mark]);
    }
    printf("\n");
}

BENCHMARK(lab, "tables of real experiments, beside BoTorch, EDBO and chemists") {
    printf("(best - found) / (best - median), %d seeds\n%-18s %15s %8s %15s %8s\n", bench_seeds(60), "table", "after 20", "BoTorch", "after 40", "BoTorch");
    for (int i = 0; i < COUNT_OF(SOURCES); i++) {
        Replay replay = {.batch = 1, .marks = {20, 40}};
        if (!load(&SOURCES[i], &replay))
            return;
        print_regret(&SOURCES[i], &replay);
        replay_free(&replay);
    }
    /* Shields et al., Nature 590, 2021: the means of their 50 players and of 50 runs of EDBO. */
    static const double CHEMISTS[] = {88.4, 94.2}, EDBO[] = {91.6, 99.8};
    Replay replay = {.batch = 5, .marks = {20, 50}};
    if (!load(&SOURCES[0], &replay))
        return;
    replay_all(&replay);
    printf("\nDirect arylation in batches of 5, mean best yield\n");
    for (int mark = 0; mark < 2; mark++) {
        const double *found = replay.found + mark * replay.seeds;
        printf("after %d: cairn %.1f ± %.1f, chemists %.1f, EDBO %.1f\n", replay.marks[mark], mean_of(found, replay.seeds),
               bench_standard_error(found, replay.seeds), CHEMISTS[mark], EDBO[mark]);
    }
    replay_free(&replay);
}
