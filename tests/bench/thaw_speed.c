/* The time of one freeze-thaw decision, on studies that successive halving has filled. */
#include "core/simulation/replay.h"
#include "core/thaw/policy.h"
#include "core/thaw/snapshot.h"
#include "models/support/memory.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "tests/bench/parametric_curves.h"

#include <stdio.h>
#include <stdlib.h>

enum { CONFIGS = 4000, DIMS = 7, REPEATS = 15 };

static Study *filled_study(int observations) {
    Random random = random_seeded(1, 0);
    Landscape landscape = landscape_draw(&random, CONFIGS, DIMS);
    float *y = allocate(CONFIGS * GRID_POINTS, sizeof *y);
    double *values = allocate(CONFIGS * GRID_POINTS, sizeof *values);
    parametric_curves(&landscape, &random, y);
    for (int i = 0; i < CONFIGS * GRID_POINTS; i++)
        values[i] = y[i];
    Setup setup = {.epochs = GRID_POINTS, .seed = 1};
    Error error;
    setup_add_outcome(&setup, GOAL_MAXIMIZE, "accuracy", &error);
    for (int d = 0; d < DIMS; d++)
        setup_put_spec(&setup, (char[]){'a' + d, '=', '0', '.', '.', '1', 0}, NULL, &error);
    setup.candidate_count = CONFIGS;
    setup.candidates = allocate(CONFIGS * DIMS, sizeof *setup.candidates);
    for (int i = 0; i < CONFIGS * DIMS; i++)
        setup.candidates[i] = landscape.x[i];
    CurveTable *table = curve_table_new(&setup, values);
    Study *study = study_new(&setup);
    /* Two epochs at the least, for about five and a half observations a curve. */
    Request request = {.count = 8, .acquisition = ACQUISITION_HALVING, .least_epochs = 2};
    while ((request.epochs_left = observations - study_epochs_spent(study)) > 0 &&
           replay_step(study, &request, curve_table_source(table), &error))
        continue;
    curve_table_free(table);
    landscape_free(&landscape);
    free(values);
    free(y);
    return study;
}

static void decide(const Study *study) {
    Proposals proposals;
    Error error;
    if (thaw_suggest(study, &(Request){0}, &proposals, &error))
        proposals_free(&proposals);
}

static void draw(const Study *study) {
    Error error;
    ThawForecast forecast;
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, &error);
    thaw_snapshot_forecast(snapshot, study->trials[study->count - 1].id, NULL, &forecast);
    thaw_snapshot_free(snapshot);
}

static double milliseconds(void (*work)(const Study *), const Study *study) {
    double times[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        double start = bench_cpu_seconds();
        work(study);
        times[i] = 1e3 * (bench_cpu_seconds() - start);
    }
    return bench_median(times, REPEATS);
}

BENCHMARK(thaw_speed, "one freeze-thaw decision with 256 new candidates, on one thread") {
    static const int OBSERVATIONS[] = {100, 1000, 10000};
    workers_set(1);
    printf(
        "| Observations | Curves | Decision | With a forecast fan |\n| --- | --- | --- | --- |\n");
    for (int i = 0; i < COUNT_OF(OBSERVATIONS); i++) {
        Study *study = filled_study(OBSERVATIONS[i]);
        double decision = milliseconds(decide, study), picture = milliseconds(draw, study);
        printf("| %d | %d | %.1f ms | %.1f ms |\n", OBSERVATIONS[i], study->count, decision,
               picture);
        study_free(study);
    }
    printf("\nifBO's network takes 898 ms at 1,000 observations (recorded).\n");
}
