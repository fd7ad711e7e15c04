/* The loop's speed at 50 results in 6 dimensions, beside the peers' in the same run. */
#include "core/surrogate/snapshot.h"
#include "models/alpha/context.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "tests/bench/studies.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RESULTS = 50, PARAMS = 6, CANDIDATES = 2048, REPEATS = 41 };

static double median_ms(void (*work)(void *), void *context, int repeats, double (*clock)(void)) {
    double *times = allocate(repeats, sizeof *times);
    for (int i = 0; i < repeats; i++) {
        times[i] = -clock();
        work(context);
        times[i] += clock();
    }
    double median = bench_median(times, repeats);
    free(times);
    return 1e3 * median;
}

typedef struct {
    Study *study;
    int count;
} Asking;

static void ask(void *context) {
    const Asking *asking = context;
    Proposals proposals;
    if (!study_suggest(asking->study, &(Request){.count = asking->count}, &proposals, &(Error){0}))
        abort();
    proposals_free(&proposals);
}

/* `auto` takes two kinds of step in turn, so this is the slower of two turns. */
static double suggestion_ms(int params, int results, int count, int repeats) {
    double slower = 0;
    for (int turn = 0; turn < 2; turn++) {
        Asking asking = {.study = bench_study(params, results + turn), .count = count};
        slower = fmax(slower, median_ms(ask, &asking, repeats, bench_cpu_seconds));
        study_free(asking.study);
    }
    return slower;
}

static double *random_points(int count, int params) {
    double *points = allocate(count, params * sizeof *points);
    Random random = random_seeded(2, 0);
    for (int i = 0; i < count * params; i++)
        points[i] = random_uniform(&random);
    return points;
}

typedef struct {
    Snapshot *snapshot;
    double *points;
    Posterior posteriors[CANDIDATES];
} TimedScoring;

static void score(void *context) {
    TimedScoring *scoring = context;
    snapshot_predict(scoring->snapshot, 0, scoring->points, CANDIDATES, scoring->posteriors);
}

/* The α-PFN's matrix products for those candidates, and nothing else. */
static void multiply(void *memory) {
    enum { KEYS = RESULTS + 1, HEADS = 4 * TRUNK_LAYERS };
    static const int SHAPES[][3] = {
        /* outputs, inputs, times */
        {96, 22, 1},
        {96, 96, 2 + 2 * TRUNK_LAYERS},
        {KEYS, 24, HEADS},
        {24, KEYS, HEADS},
        {192, 96, TRUNK_LAYERS},
        {96, 192, TRUNK_LAYERS},
        {4, 96, 1},
        {128, 96, 2},
        {144, 128, 1},
    };
    float *a = memory, *b = a + 192 * 192, *c = b + 192 * 192;
    for (int chunk = 0; chunk < CANDIDATES / CHUNK_ROWS; chunk++)
        for (int s = 0; s < COUNT_OF(SHAPES); s++)
            for (int i = 0; i < SHAPES[s][2]; i++)
                cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, SHAPES[s][0], CHUNK_ROWS,
                            SHAPES[s][1], 1, a, SHAPES[s][1], b, CHUNK_ROWS, 1, c, CHUNK_ROWS);
}

static void print_throughput(void) {
    Study *study = bench_study(PARAMS, RESULTS);
    TimedScoring *scoring = allocate(1, sizeof *scoring);
    scoring->snapshot = snapshot_fit(study);
    scoring->points = random_points(CANDIDATES, PARAMS);
    float *memory = allocate(3 * 192 * 192, sizeof *memory);
    double alone = median_ms(score, scoring, REPEATS, seconds_now),
           products = median_ms(multiply, memory, REPEATS, seconds_now);
    workers_set(2);
    double paired = median_ms(score, scoring, REPEATS, seconds_now);
    workers_set(1);
    printf("%-44s %8.1f ms\n", "2,048 candidates, all acquisitions", alone);
    printf("%-44s %8.0f %%   (%s kernels)\n", "  share of sgemm's rate at those shapes",
           100 * products / alone, openblas_get_corename());
    printf("%-44s %8.2f x\n", "  speed-up on two threads", alone / paired);
    snapshot_free(scoring->snapshot);
    free(scoring->points);
    free(scoring);
    free(memory);
    study_free(study);
}

static void print_peers(double ours) {
    if (!getenv("PEERS")) {
        printf("PEERS=1 times Optuna and BoTorch too; it installs them from conda-forge.\n");
        return;
    }
    FILE *peers = popen("tests/bench/peers/python latency.py", "r");
    for (char line[128], *comma;
         peers && fgets(line, sizeof line, peers) && (comma = strchr(line, ','));) {
        double theirs = strtod(comma + 1, NULL);
        printf("  %-42.*s %8.1f ms  (%.0f times as long)\n", (int)(comma - line), line, theirs,
               theirs / ours);
    }
    if (!peers || pclose(peers))
        printf("The peers could not be timed.\n");
}

BENCHMARK(speed, "50 results in 6 dimensions, on one thread") {
    workers_set(1);
    double ours = suggestion_ms(PARAMS, RESULTS, 1, REPEATS);
    printf("%-44s %8.1f ms\n", "One suggestion, fitting included", ours);
    print_peers(ours);
    printf("%-44s %8.1f ms\n", "A batch of 8", suggestion_ms(PARAMS, RESULTS, 8, 5));
    print_throughput();
}

/* Three objectives, all of which are minimised. */
static Study *front_study(int results) {
    Study *study = bench_study(PARAMS, results);
    setup_add_outcome(&study->setup, GOAL_MINIMIZE, "g", &(Error){0});
    setup_add_outcome(&study->setup, GOAL_MINIMIZE, "h", &(Error){0});
    for (Trial *trial = study->trials; trial != study->trials + results; trial++) {
        const double *x = trial->point;
        trial->values[1] = square(x[0] - 0.8) + square(x[1] - 0.7) + x[2] * x[3] + 0.2 * x[5];
        trial->values[2] = exp(x[0] + x[4]) - sin(3 * x[2]) + square(x[5] - 0.5);
    }
    return study;
}

BENCHMARK(batch_speed, "large batches at 100 results, on one thread") {
    static const int SIZES[] = {8, 24, 96, 384, 1000};
    workers_set(1);
    printf("%8s %18s %21s\n", "batch", "one objective, ms", "three objectives, ms");
    Asking one = {.study = bench_study(PARAMS, 100)}, three = {.study = front_study(100)};
    for (int i = 0; i < COUNT_OF(SIZES); i++) {
        one.count = three.count = SIZES[i];
        int repeats = SIZES[i] > 100 ? 1 : 3;
        printf("%8d %18.0f %21.0f\n", SIZES[i], median_ms(ask, &one, repeats, bench_cpu_seconds),
               median_ms(ask, &three, repeats, bench_cpu_seconds));
    }
    three.count = 96;
    three.study->setup.candidates = random_points(MAX_CANDIDATES, PARAMS);
    three.study->setup.candidate_count = MAX_CANDIDATES;
    printf("\n96 among 100,000 rows, with three objectives: %.0f ms\n",
           median_ms(ask, &three, 3, bench_cpu_seconds));
    study_free(one.study);
    study_free(three.study);
}

static double prediction_error(int results) {
    enum { TESTS = 1000 };
    Study *study = bench_study(PARAMS, results);
    Snapshot *snapshot = snapshot_fit(study);
    double *points = random_points(TESTS, PARAMS), sum = 0;
    Posterior *posteriors = allocate(TESTS, sizeof *posteriors);
    snapshot_predict(snapshot, 0, points, TESTS, posteriors);
    for (int i = 0; i < TESTS; i++)
        sum += square(posteriors[i].mean - bench_objective(points + i * PARAMS, PARAMS));
    free(posteriors);
    free(points);
    snapshot_free(snapshot);
    study_free(study);
    return sqrt(sum / TESTS);
}

BENCHMARK(scale, "larger studies, on one thread") {
    static const int SIZES[] = {50, 100, 200, 500, 1000, 2000, 10000},
                     WIDTHS[] = {6, 25, 50, 100, 200};
    workers_set(1);
    printf("%8s %15s %16s\n", "results", "suggestion, ms", "error (RMS)");
    for (int i = 0; i < COUNT_OF(SIZES); i++)
        printf("%8d %15.1f %16.4f\n", SIZES[i],
               suggestion_ms(PARAMS, SIZES[i], 1, SIZES[i] > 500 ? 1 : 5),
               prediction_error(SIZES[i]));
    printf("\n%8s %15s   at 100 results\n", "columns", "suggestion, ms");
    for (int i = 0; i < COUNT_OF(WIDTHS); i++)
        printf("%8d %15.1f\n", WIDTHS[i], suggestion_ms(WIDTHS[i], 100, 1, 5));
    Asking asking = {.study = bench_study(PARAMS, RESULTS), .count = 1};
    asking.study->setup.candidates = random_points(MAX_CANDIDATES, PARAMS);
    asking.study->setup.candidate_count = MAX_CANDIDATES;
    printf("\nOne choice among 100,000 rows, at 50 results: %.0f ms\n",
           median_ms(ask, &asking, 3, bench_cpu_seconds));
    study_free(asking.study);
}
