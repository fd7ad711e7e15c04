/* The α-PFN's one pass against the sampled entropy search that it was trained to stand in for. */
#include "core/insight/entropy.h"
#include "core/domain/sobol.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Points spread evenly miss the small region that matters late in a search, so some more are drawn
 * from where the optimum may be. */
enum { SAMPLES = OPTIMA_GROUP, EVEN = 384, LIKELY = 128, CANDIDATES = EVEN + LIKELY, PASSES = 5 };

static const struct {
    const char *problem;
    int results;
} CASES[] = {{"hills", 6},      {"branin2", 12},   {"sixhumpcamel2", 20},
             {"hartmann4", 25}, {"hartmann6", 50}, {"ackley5", 30}};

enum { AGREEMENT, AGREEMENT_EVEN, REPEATED, RANK, GREATEST, MEASURES };

/* Each is a mean over seeds. */
typedef struct {
    double measures[MEASURES][GAIN_KINDS];
    double pass, optima, search; /* seconds */
} Figures;

static Study *searched(const char *problem, int results, int seed) {
    Setup setup = {.seed = seed};
    problem_setup(problem_find(problem), &setup);
    Study *study = study_new(&setup);
    while (study->count < results) {
        Trial *trial = bench_ask(study);
        trial->values[0] = problem_measure(&study->setup, trial);
        trial->status = TRIAL_DONE;
    }
    return study;
}

/* Each run samples twice, and its times are the means. */
static SampledSearch sample(const Snapshot *snapshot, int group, const double *points,
                            Figures *figures) {
    Optima optima = {0};
    SampledSearch search = {0};
    double start = bench_cpu_seconds();
    optima_sample(snapshot, group, NULL, &optima);
    double sampled = bench_cpu_seconds();
    while (search.samples < SAMPLES)
        sampled_search_step(&search, snapshot, &optima, points, CANDIDATES);
    figures->optima += (sampled - start) / 2;
    figures->search += (bench_cpu_seconds() - sampled) / 2;
    optima_free(&optima);
    return search;
}

/* The share of the candidates that sampling puts below the α-PFN's choice. */
static double rank_of_choice(const double *quick, const double *slow) {
    int order[CANDIDATES], below = 0;
    order_descending(quick, CANDIDATES, order);
    for (int i = 0; i < CANDIDATES; i++)
        below += slow[i] <= slow[order[0]];
    return (double)below / CANDIDATES;
}

/* The caller frees them. */
static double *candidates_for(const Snapshot *snapshot) {
    const Setup *setup = &snapshot_study(snapshot)->setup;
    int width = setup->space.count;
    double *points = allocate(CANDIDATES, width * sizeof *points);
    for (int i = 0; i < EVEN * width; i++)
        points[i] =
            param_at(&setup->space.params[i % width], sobol(~setup->seed, i / width, i % width));
    Optima others = {0};
    for (int group = 2; group < 2 + LIKELY / OPTIMA_GROUP; group++)
        optima_sample(snapshot, group, NULL, &others);
    memcpy(points + EVEN * width, others.points, sizeof *points * LIKELY * width);
    optima_free(&others);
    return points;
}

static void compare(const Study *study, Figures *figures) {
    Snapshot *snapshot = snapshot_fit(study);
    double *points = candidates_for(snapshot), times[PASSES];
    Posterior posteriors[CANDIDATES];
    for (int i = 0; i < PASSES; i++) {
        double start = bench_cpu_seconds();
        snapshot_predict(snapshot, 0, points, CANDIDATES, posteriors);
        times[i] = bench_cpu_seconds() - start;
    }
    figures->pass = bench_median(times, PASSES);
    SampledSearch search = sample(snapshot, 0, points, figures);
    SampledSearch again = sample(snapshot, 1, points, figures);
    for (int kind = 0; kind < GAIN_KINDS; kind++) {
        const double *slow = search.gains[kind];
        double quick[CANDIDATES], greatest = 0;
        for (int i = 0; i < CANDIDATES; i++) {
            quick[i] = posteriors[i].score[acquisition_of_gain(kind)];
            greatest = fmax(greatest, quick[i]);
        }
        const double measures[MEASURES] = {correlation_of(quick, slow, CANDIDATES),
                                           correlation_of(quick, slow, EVEN),
                                           correlation_of(again.gains[kind], slow, CANDIDATES),
                                           rank_of_choice(quick, slow), greatest};
        for (int m = 0; m < MEASURES; m++)
            figures->measures[m][kind] = measures[m];
    }
    sampled_search_free(&search);
    sampled_search_free(&again);
    free(points);
    snapshot_free(snapshot);
}

static void print_triple(const double *values) {
    printf(" %.2f, %.2f, %.2f |", values[GAIN_PES], values[GAIN_MES], values[GAIN_JES]);
}

/* One acquisition needs the optima, and a pass for each of them and one more. */
static void print_row(const char *name, const Figures *figures) {
    double one = figures->optima + figures->search * (SAMPLES + 1) / (GAIN_KINDS * SAMPLES + 1);
    printf("| %s |", name);
    for (int m = 0; m < MEASURES; m++)
        print_triple(figures->measures[m]);
    printf(" %.1f | %.0f | %.0fx | %.0fx |\n", 1e3 * figures->pass, 1e3 * one, one / figures->pass,
           (figures->optima + figures->search) / figures->pass);
}

static void add_share(Figures *whole, const Figures *part, double share) {
    for (int m = 0; m < MEASURES; m++)
        for (int kind = 0; kind < GAIN_KINDS; kind++)
            whole->measures[m][kind] += share * part->measures[m][kind];
    whole->pass += share * part->pass;
    whole->optima += share * part->optima;
    whole->search += share * part->search;
}

BENCHMARK(entropy, "the α-PFN against sampled entropy search") {
    int seeds = bench_seeds(4);
    workers_set(1);
    printf("%d samples, %d seeds, one thread; %d even candidates and %d likely optima. Triples are "
           "PES, MES, JES.\nRank is the share of candidates that sampling puts no higher than the "
           "α-PFN's choice.\nThe sampled time is for one acquisition.\n\n",
           SAMPLES, seeds, EVEN, LIKELY);
    printf("| Problem, results | Correlation | On the even ones | Of two samplings | Rank | "
           "Greatest gain "
           "| One pass, ms | Sampled, ms | Speed-up | For all three |\n"
           "| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |\n");
    Figures all = {0};
    double *by_seed = allocate(GAIN_KINDS, seeds * sizeof *by_seed);
    double clear[GAIN_KINDS] = {0}, clear_runs[GAIN_KINDS] = {0};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Figures figures = {0};
        for (int seed = 0; seed < seeds; seed++) {
            Study *study = searched(CASES[i].problem, CASES[i].results, seed);
            Figures run = {0};
            compare(study, &run);
            add_share(&figures, &run, 1.0 / seeds);
            for (int kind = 0; kind < GAIN_KINDS; kind++) {
                bool is_clear = run.measures[GREATEST][kind] >= SLIGHT_GAIN;
                by_seed[kind * seeds + seed] += run.measures[AGREEMENT][kind] / COUNT_OF(CASES);
                clear[kind] += is_clear * run.measures[AGREEMENT][kind];
                clear_runs[kind] += is_clear;
            }
            study_free(study);
        }
        char *name = format_text("%s, %d", CASES[i].problem, CASES[i].results);
        print_row(name, &figures);
        add_share(&all, &figures, 1.0 / COUNT_OF(CASES));
        free(name);
    }
    print_row("Mean", &all);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        printf("\n%s: %.2f ± %.2f over the seeds; %.2f in the %.0f runs whose greatest gain "
               "reaches %g nat.",
               acquisition_name(acquisition_of_gain(kind)), all.measures[AGREEMENT][kind],
               bench_standard_error(by_seed + kind * seeds, seeds), clear[kind] / clear_runs[kind],
               clear_runs[kind], SLIGHT_GAIN);
    putchar('\n');
    free(by_seed);
}
