/* Freeze-thaw on real training. SET, TASKS, SEEDS and PEER are as in kinds/kind.h, and EPOCHS
 * keeps to the budgets up to that. */
#include "core/domain/domain.h"
#include "core/domain/results.h"
#include "models/dabo/landscape.h"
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
    if (count && bests[0] < 0)
        fprintf(stderr, "The best known value of %s is beaten by %.3g.\n", trainer->name,
                -bests[0]);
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
    int seeds = seed_count(8);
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

/* The least loss of a whole run, or of its negated score. */
static double least_loss(const Trainer *trainer, const double *point) {
    Training *training = training_new(trainer, point);
    double least = INFINITY, value = 0;
    while (training->epoch < trainer->epochs && !isnan(value)) {
        value = training_epoch(training);
        least = fmin(least, trainer_maximises(trainer) ? -value : value);
    }
    training_free(training);
    return least;
}

/* Owes nothing to either tuner: random runs, then ever closer mutations of ever fewer leaders. */
static double evolve(const Trainer *trainer) {
    enum { RUNS = 1000, RANDOM_RUNS = 150, MOST_PARENTS = 20 };
    Setup setup;
    trainer_setup(trainer, &setup);
    Domain *domain = domain_of_request(&setup, &(Request){0}, &(Error){0});
    Random random = random_seeded(0, 0);
    double(*points)[TRAINER_PARAMS] = allocate(RUNS, sizeof *points), merits[RUNS];
    int order[RUNS];
    for (int run = 0; run < RUNS; run++) {
        double left = 1 - (double)run / RUNS, reach[TRAINER_PARAMS];
        for (int i = 0; i < TRAINER_PARAMS; i++)
            reach[i] = left * random_magnitude(&random, 0.03, 0.3);
        int parent = (int)(MOST_PARENTS * left * random_uniform(&random));
        if (run < RANDOM_RUNS ||
            !domain_near(domain, &random, points[order[parent]], reach, points[run]))
            domain_sample(domain, &random, 1, points[run]);
        merits[run] = -least_loss(trainer, points[run]);
        order_descending(merits, run + 1, order);
    }
    free(points);
    domain_free(domain);
    setup_free(&setup);
    return trainer_maximises(trainer) ? merits[order[0]] : -merits[order[0]];
}

BENCHMARK(trainers_best, "the best of 1,000 whole runs by evolution, beside the best known") {
    printf("| Trainer | Found | Known |\n| --- | --- | --- |\n");
    for (const Trainer *trainer = TRAINERS; trainer < TRAINERS + TRAINER_COUNT; trainer++)
        if (is_chosen(trainer))
            printf("| %s | %.6g | %.6g |\n", trainer->name, evolve(trainer), trainer->best);
}

/* Prints each way's mean excess, and the first's over the others'. */
static void compare(const char *const *names, const Tuning *tunings, int count) {
    enum { MOST_WAYS = 3 };
    ExcessRatio ratios[MOST_WAYS] = {0};
    int seeds = seed_count(8);
    printf("| %d seeds |", seeds);
    for (int i = 0; i < count; i++)
        printf(" %s |", names[i]);
    printf("\n|%.*s\n", 6 * (count + 1), " --- | --- | --- | --- |");
    for (const Trainer *trainer = TRAINERS; trainer < TRAINERS + TRAINER_COUNT; trainer++) {
        if (!is_chosen(trainer))
            continue;
        printf("| %s |", trainer->name);
        Excess excess[MOST_WAYS];
        for (int i = 0; i < count; i++) {
            excess[i] = tune(trainer, tunings[i], seeds);
            add_ratio(&ratios[i], excess[0], excess[i]);
            printf(" %.3g ± %.2g |", excess[i].mean, excess[i].error);
        }
        printf("\n");
    }
    for (int i = 1; i < count; i++) {
        printf("\n%s over ", names[0]);
        print_ratio(names[i], ratios[i]);
    }
}

BENCHMARK(trainers_stopping, "excess after 300 epochs of a script without checkpoints") {
    compare((const char *[]){"Stopped by the forecast", "Left to finish", "Stopped by halving"},
            (Tuning[]){{.epochs = 300, .whole_runs = true},
                       {.epochs = 300, .whole_runs = true, .unstopped = true},
                       {.epochs = 300, .whole_runs = true, .acquisition = ACQUISITION_HALVING}},
            3);
}

BENCHMARK(trainers_time, "excess after a budget of time that pays for about 300 ordinary epochs") {
    compare((const char *[]){"By gain per second", "Ignoring cost"},
            (Tuning[]){{.seconds = 0.75}, {.seconds = 0.75, .blind = true}}, 2);
}

typedef struct {
    double count, better, worse;
} Coverage;

static void cover(const Trainer *trainer, const Model *model, const double *point,
                  Coverage *coverage) {
    Prediction prediction;
    model_predict(model, 0, 0, point, &prediction);
    Training *training = training_new(trainer, point);
    double value = 0;
    while (training->epoch < prediction.epoch && !isnan(value))
        value = training_epoch(training);
    training_free(training);
    bool above = value > prediction.high, below = value < prediction.low;
    coverage->count++;
    coverage->better += trainer_maximises(trainer) ? above : below;
    coverage->worse += (trainer_maximises(trainer) ? below : above) || isnan(value);
}

enum { UNTRIED_ANYWHERE, UNTRIED_NEAR, UNTRIED_CHOSEN, UNTRIED_KINDS };

static void cover_untried(const Trainer *trainer, int seed, int epochs, Coverage *coverages) {
    enum { EACH = 8 };
    Study *study = trainer_tune(trainer, seed, (Tuning){.epochs = epochs});
    Model *model = model_fit(study);
    Error error;
    Request request = {.count = EACH, .whole_runs = true};
    Domain *domain = domain_of_request(&study->setup, &request, &error);
    Random random = random_seeded(seed, epochs);
    double point[TRAINER_PARAMS], reach[TRAINER_PARAMS];
    for (int i = 0; i < TRAINER_PARAMS; i++)
        reach[i] = 0.05;
    for (int i = 0; i < EACH; i++) {
        if (domain_sample(domain, &random, 1, point))
            cover(trainer, model, point, &coverages[UNTRIED_ANYWHERE]);
        if (domain_near(domain, &random, study_best(study, 0)->point, reach, point))
            cover(trainer, model, point, &coverages[UNTRIED_NEAR]);
    }
    Proposals proposals;
    model_suggest(model, &request, &proposals, &error);
    for (int i = 0; i < proposals.count; i++)
        cover(trainer, model, proposals.items[i].point, &coverages[UNTRIED_CHOSEN]);
    proposals_free(&proposals);
    domain_free(domain);
    model_free(model);
    study_free(study);
}

BENCHMARK(trainers_forecasts, "how often an untried configuration ends within its 90% interval") {
    static const int SEEN[] = {30, 100, 300};
    printf("In brackets, how often it ends better.\n\n"
           "| Epochs seen | Anywhere | Near the best | The next to start |\n| --- | --- | --- | "
           "--- |\n");
    for (const int *epochs = SEEN; epochs < SEEN + COUNT_OF(SEEN); epochs++) {
        Coverage coverages[UNTRIED_KINDS] = {0};
        for (const Trainer *trainer = TRAINERS; trainer < TRAINERS + TRAINER_COUNT; trainer++)
            for (int seed = 0; is_chosen(trainer) && seed < seed_count(4); seed++)
                cover_untried(trainer, seed, *epochs, coverages);
        printf("| %d |", *epochs);
        for (const Coverage *each = coverages; each < coverages + UNTRIED_KINDS; each++)
            printf(" %.0f%% (%.0f%%) |", 100 - 100 * (each->better + each->worse) / each->count,
                   100 * each->better / each->count);
        printf("\n");
    }
}
