/* Freeze-thaw on real training. SET, TASKS, SEEDS and PEER are as in kinds/kind.h, and EPOCHS
 * keeps to the budgets up to that. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/trainers/optuna.h"
#include "tests/bench/trainers/tuning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const int BUDGETS[] = {300, 1000};

static bool is_chosen(const Trainer *trainer) {
    const char *text = getenv("TASKS");
    return trainer->reported != kind_in_development() && (!text || strstr(trainer->name, text));
}

static int budget_count(void) {
    const char *most = getenv("EPOCHS");
    return most && strtol(most, NULL, 10) < BUDGETS[1] ? 1 : COUNT_OF(BUDGETS);
}

/* How far searches fall short of the best value known. */
typedef struct {
    double mean, error, worst;
} Excess;

static Excess excess_of(const Trainer *trainer, double *bests, int count) {
    for (int i = 0; i < count; i++)
        bests[i] = (bests[i] - trainer->best) * (trainer_maximises(trainer) ? -1 : 1);
    sort_ascending(bests, count);
    return (Excess){.mean = mean_of(bests, count),
                    .error = bench_standard_error(bests, count),
                    .worst = count ? bests[count - 1] : NAN};
}

static Excess tune(const Trainer *trainer, Tuning tuning, int seeds) {
    double bests[MAX_PEER_SEEDS];
    for (int seed = 0; seed < seeds; seed++) {
        Study *study = trainer_tune(trainer, seed, tuning);
        bests[seed] = trial_result(&study->setup, study_best(study, 0), 0, NULL);
        study_free(study);
    }
    return excess_of(trainer, bests, seeds);
}

static Excess optuna_excess(const Trainer *trainer, int budget, int seeds) {
    double bests[MAX_PEER_SEEDS];
    Figures figures = optuna_figures();
    int count = optuna_bests(&figures, trainer, budget, bests);
    figures_free(&figures);
    return excess_of(trainer, bests, min_int(count, seeds));
}

static int seed_count(int usual) {
    return min_int(bench_seeds(usual), MAX_PEER_SEEDS);
}

/* The geometric mean, over trainers, of one excess over another. */
typedef struct {
    double logs, squares;
    int count;
} ExcessRatio;

static double add_ratio(ExcessRatio *ratio, Excess ours, Excess theirs) {
    ratio->logs += log(ours.mean / theirs.mean);
    ratio->squares += square(ours.error / ours.mean) + square(theirs.error / theirs.mean);
    ratio->count++;
    return ours.mean / theirs.mean;
}

static void print_ratio(const char *name, ExcessRatio ratio) {
    double mean = exp(ratio.logs / ratio.count);
    printf("%s: %.2f ± %.2f.\n", name, mean, mean * sqrt(ratio.squares) / ratio.count);
}

static void record_optuna(int seeds) {
    PeerProcess process = peer_start("trainers.py", NULL);
    for (int seed = 0; seed < seeds; seed++)
        for (const Trainer *trainer = TRAINERS; trainer < TRAINERS + TRAINER_COUNT; trainer++)
            if (is_chosen(trainer))
                optuna_record(process, trainer, seed, BUDGETS, budget_count());
    peer_stop(process);
}

BENCHMARK(trainers, "excess over the best known result, against Optuna's TPE with ASHA") {
    int seeds = seed_count(12);
    if (getenv("PEER")) {
        record_optuna(seeds);
        return;
    }
    for (const int *budget = BUDGETS; budget < BUDGETS + budget_count(); budget++) {
        printf("\n| %d epochs, %d seeds | cairn | Optuna | Ratio | cairn's worst | Optuna's |\n"
               "| --- | --- | --- | --- | --- | --- |\n",
               *budget, seeds);
        ExcessRatio ratio = {0};
        for (const Trainer *trainer = TRAINERS; trainer < TRAINERS + TRAINER_COUNT; trainer++) {
            if (!is_chosen(trainer))
                continue;
            Excess ours = tune(trainer, (Tuning){.epochs = *budget}, seeds);
            Excess theirs = optuna_excess(trainer, *budget, MAX_PEER_SEEDS);
            printf("| %s | %.3g ± %.2g | %.3g ± %.2g | %.2f | %.3g | %.3g |\n", trainer->name,
                   ours.mean, ours.error, theirs.mean, theirs.error,
                   add_ratio(&ratio, ours, theirs), ours.worst,
                   optuna_excess(trainer, *budget, seeds).worst);
        }
        print_ratio("\nGeometric mean of the ratios", ratio);
    }
}
