/* Regret with default settings, beside the peers' on the same problems. */
#include "core/domain/results.h"
#include "core/search/suggest.h"
#include "core/surrogate/snapshot.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "tests/bench/functions.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A mean of logarithms needs a floor, or one exact hit would decide it. */
static const double LEAST_REGRET = 1e-8;

/* The peers' mean log10 regret, with their defaults: Optuna 4.8.0's GPSampler (10 seeds plain, 3
 * noisy), and BoTorch 0.13.0's SingleTaskGP with LogEI (5 and 3). */
typedef struct {
    const char *problem;
    double optuna, botorch;
} PeerRegret;

static const PeerRegret PLAIN[] = {
    {"branin2", -4.47, -2.54},       {"hartmann4", -2.90, -2.09}, {"hartmann6", -2.18, -0.70},
    {"ackley5", 1.06, 1.08},         {"ackley8", 1.20, 1.24},     {"rosenbrock4", 2.43, 2.65},
    {"levy6", 0.22, 0.26},           {"styblinski4", 1.38, 1.16}, {"michalewicz5", 0.41, 0.26},
    {"sixhumpcamel2", -2.46, -2.21},
};
static const PeerRegret NOISY[] = {
    {"branin2", -1.34, -1.60}, {"hartmann4", -0.66, -0.93}, {"hartmann6", -0.28, -0.94},
    {"ackley5", 0.77, 0.71},   {"ackley8", 0.95, 0.69},
};

typedef struct {
    Problem problem;
    Acquisition acquisition;
    double noise;
    int evaluations, seeds;
    double *regrets; /* [seeds] */
} Runs;

/* Without noise the answer is the best point measured, and with noise the one recommended. */
static void run_seed(void *context, int seed) {
    Runs *runs = context;
    const Problem *problem = &runs->problem;
    Setup setup = {.seed = seed, .acquisition = runs->acquisition};
    problem_setup(problem, &setup);
    Study *study = study_new(&setup);
    Random random = random_seeded(seed, 1 << 20);
    for (int i = 0; i < runs->evaluations; i++) {
        Trial *trial = bench_ask(study);
        trial->values[0] = problem->value(trial->point, problem->dimensions) +
                           runs->noise * random_normal(&random);
        trial->status = TRIAL_DONE;
    }
    double recommended[MAX_PARAMS];
    Snapshot *snapshot = runs->noise ? snapshot_fit(study) : NULL;
    const double *answer = snapshot && snapshot_best(snapshot, 0, recommended, &(Posterior){0})
                               ? recommended
                               : study_best(study, 0)->point;
    runs->regrets[seed] =
        log10(fmax(problem->value(answer, problem->dimensions) - problem->optimum, LEAST_REGRET));
    snapshot_free(snapshot);
    study_free(study);
}

typedef struct {
    double mean, error;
} Estimate;

static Estimate measure(Runs runs) {
    runs.regrets = allocate(runs.seeds, sizeof *runs.regrets);
    parallel_for(runs.seeds, run_seed, &runs);
    Estimate estimate = {mean_of(runs.regrets, runs.seeds),
                         bench_standard_error(runs.regrets, runs.seeds)};
    free(runs.regrets);
    return estimate;
}

static void include(Estimate *whole, Estimate part, int parts) {
    whole->mean += part.mean / parts;
    whole->error = hypot(whole->error, part.error / parts);
}

/* The peers' noisy suite has Ackley's usual box, with the optimum in the middle. */
static Problem peer_problem(const char *name, double noise) {
    static const double CENTRED[1][2] = {{-32.768, 32.768}};
    Problem problem = *problem_find(name);
    if (noise && problem.value == problem_find("ackley5")->value)
        problem.bounds = CENTRED;
    return problem;
}

static void compare(const PeerRegret *peers, int count, Runs runs) {
    Estimate all = {0};
    double optuna = 0, botorch = 0;
    printf("Mean log10 regret after %d evaluations, noise %g, %d seeds\n", runs.evaluations,
           runs.noise, runs.seeds);
    printf("%-16s %14s %10s %14s\n", "problem", "cairn", "Optuna GP", "BoTorch LogEI");
    for (const PeerRegret *peer = peers; peer != peers + count; peer++) {
        runs.problem = peer_problem(peer->problem, runs.noise);
        Estimate ours = measure(runs);
        printf("%-16s %7.2f ± %4.2f %10.2f %14.2f\n", peer->problem, ours.mean, ours.error,
               peer->optuna, peer->botorch);
        include(&all, ours, count);
        optuna += peer->optuna / count;
        botorch += peer->botorch / count;
    }
    printf("%-16s %7.2f ± %4.2f %10.2f %14.2f   %.1f times below the best peer\n\n", "mean",
           all.mean, all.error, optuna, botorch, pow(10, fmin(optuna, botorch) - all.mean));
}

BENCHMARK(regret, "test functions, beside Optuna and BoTorch") {
    compare(PLAIN, COUNT_OF(PLAIN), (Runs){.evaluations = 50, .seeds = bench_seeds(30)});
    compare(NOISY, COUNT_OF(NOISY),
            (Runs){.noise = 0.316, .evaluations = 100, .seeds = bench_seeds(30)});
}

BENCHMARK(acquisitions, "each acquisition alone, on cairn's own 15 test functions") {
    int seeds = bench_seeds(6);
    printf("Mean log10 regret after 50 evaluations, %d seeds\n", seeds);
    for (Acquisition acquisition = 0; acquisition < ACQUISITION_COUNT; acquisition++) {
        if (!acquisition_suits(acquisition, false))
            continue;
        Estimate all = {0};
        for (int i = 0; i < OWN_PROBLEM_COUNT; i++)
            include(&all,
                    measure((Runs){.problem = OWN_PROBLEMS[i],
                                   .acquisition = acquisition,
                                   .evaluations = 50,
                                   .seeds = seeds}),
                    OWN_PROBLEM_COUNT);
        printf("%-8s %6.2f ± %4.2f\n", acquisition_name(acquisition), all.mean, all.error);
    }
}

BENCHMARK(noise, "regret on Hartmann as noise rises") {
    static const char *const NAMES[] = {"hartmann4", "hartmann6"};
    static const double NOISES[] = {0.316, 0.4, 0.5};
    int seeds = bench_seeds(20);
    printf("Mean log10 regret of the recommended point after 100 evaluations, %d seeds\n", seeds);
    for (int p = 0; p < COUNT_OF(NAMES); p++)
        for (int n = 0; n < COUNT_OF(NOISES); n++) {
            Estimate ours = measure((Runs){.problem = *problem_find(NAMES[p]),
                                           .noise = NOISES[n],
                                           .evaluations = 100,
                                           .seeds = seeds});
            printf("%-10s noise %-6g %6.2f ± %4.2f\n", NAMES[p], NOISES[n], ours.mean, ours.error);
        }
}
