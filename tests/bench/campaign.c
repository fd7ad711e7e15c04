/* What it is worth to tell cairn that a cost is computed, and that a context drifts. */
#include "core/domain/results.h"
#include "core/search/suggest.h"
#include "core/study/computed.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "tests/bench/lab_tables.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must(bool ok, const Error *error) {
    if (ok)
        return;
    fprintf(stderr, "%s\n", error->message);
    exit(1);
}

static void print_mean(const double *values, int seeds) {
    printf(" %9.3f ± %.3f", mean_of(values, seeds), bench_standard_error(values, seeds));
}

/* The front of yield and cost */

enum { FRONT_TRIALS = 60, FRONT_MARKS = 3, FRONT_COLUMNS = FRONT_MARKS + 1, REFERENCES = 2 };
static const double FOUND = 0.95; /* of the whole front's hypervolume */

/* The corner from which a hypervolume is measured, and the table's own from there. */
typedef struct {
    const char *name;
    double yield, cost, whole;
} ReferencePoint;

typedef struct {
    LabTable yields, costs;
    char *formula; /* NULL to model the cost */
    ReferencePoint references[REFERENCES];
    int seeds;
    /* [REFERENCES][FRONT_COLUMNS][seeds]: the shortfall at each mark, then the trials to FOUND */
    double *figures;
} FrontRuns;

static double hypervolume(const double *yields, const double *costs, int count,
                          const ReferencePoint *reference) {
    int *order = allocate(count, sizeof *order);
    order_descending(yields, count, order);
    double volume = 0, dearest = reference->cost;
    for (const int *i = order; i != order + count; i++) {
        volume += fmax(yields[*i] - reference->yield, 0) * fmax(dearest - costs[*i], 0);
        dearest = fmin(dearest, costs[*i]);
    }
    free(order);
    return volume;
}

/* From the table's worst values, a hypervolume is nearly all in the best yield. From a tenth beyond
 * the front's own ends, as is usual, every part of the front counts. */
static void find_references(FrontRuns *runs) {
    const double *yields = runs->yields.values, *costs = runs->costs.values;
    int count = runs->costs.setup.candidate_count, top = 0, cheapest = 0;
    for (int n = 0; n < count; n++) {
        top = yields[n] > yields[top] || (yields[n] == yields[top] && costs[n] < costs[top]) ? n
                                                                                             : top;
        cheapest = costs[n] < costs[cheapest] ? n : cheapest;
    }
    runs->references[0] =
        (ReferencePoint){.name = "front's ends",
                         .yield = yields[cheapest] - (yields[top] - yields[cheapest]) / 10,
                         .cost = costs[top] + (costs[top] - costs[cheapest]) / 10};
    runs->references[1] = (ReferencePoint){.name = "table's worst", .cost = runs->costs.best};
    for (int r = 0; r < REFERENCES; r++)
        runs->references[r].whole = hypervolume(yields, costs, count, &runs->references[r]);
}

/* The table's costs are nearly sums of prices, which this reads back: the first row's cost, and
 * what each other base, ligand, and solvent at each concentration adds. The caller frees it. */
static char *price_list(const LabTable *costs) {
    const Space *space = &costs->setup.space;
    const double *first = costs->setup.candidates;
    int solvent = space_find(space, "solvent", &(Error){0});
    int strength = space_find(space, "concentration", &(Error){0});
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "cost=%.9f", costs->values[0]);
    for (int n = 1; n < costs->setup.candidate_count; n++) {
        const double *row = first + n * space->count;
        int changes = 0, changed = 0;
        bool diluted = row[solvent] != first[solvent] || row[strength] != first[strength];
        for (int i = 0; i < space->count; i++)
            if (i != solvent && i != strength && row[i] != first[i]) {
                changes++;
                changed = i;
            }
        if (changes + diluted != 1 || costs->values[n] == costs->values[0])
            continue;
        const Param *param = &space->params[diluted ? solvent : changed];
        fprintf(out, "%+.9f*(%s==%s)", costs->values[n] - costs->values[0], param->name,
                param_write(param, row[diluted ? solvent : changed], &(Numeral){0}));
        if (diluted)
            fprintf(out, "*(concentration==%s)", number_exact(row[strength]).text);
    }
    fclose(out);
    return text;
}

static Study *front_study(const FrontRuns *runs, int seed) {
    Study *study = lab_table_study(&runs->yields, seed);
    Error error = {0};
    must(setup_add_outcome(&study->setup, GOAL_MINIMIZE, "cost", &error) &&
             (!runs->formula || setup_compute(&study->setup, runs->formula, &error)),
         &error);
    return study;
}

static double price_list_error(const FrontRuns *runs) {
    Study *study = front_study(runs, 0);
    Error error = {0};
    Computed *computed = computed_new(&study->setup, &error);
    must(computed, &error);
    double worst = 0;
    for (int n = 0; n < study->setup.candidate_count; n++) {
        const double *row = study->setup.candidates + n * study->setup.space.count;
        worst = fmax(worst, fabs(computed_value(computed, 1, row) - runs->costs.values[n]));
    }
    computed_free(computed);
    study_free(study);
    return worst;
}

static void seek_front(void *context, int seed) {
    FrontRuns *runs = context;
    Study *study = front_study(runs, seed);
    double yields[FRONT_TRIALS], costs[FRONT_TRIALS];
    for (int n = 0; n < FRONT_TRIALS; n++) {
        Trial *trial = bench_ask(study);
        trial->values[0] = yields[n] = lab_table_value(&runs->yields, trial->point);
        trial->values[1] = costs[n] = lab_table_value(&runs->costs, trial->point);
        trial->status = TRIAL_DONE;
        study_derive(study);
    }
    for (int r = 0; r < REFERENCES; r++) {
        const ReferencePoint *reference = &runs->references[r];
        double *figures = runs->figures + r * FRONT_COLUMNS * runs->seeds + seed;
        figures[FRONT_MARKS * runs->seeds] = 1;
        for (int n = 0; n < FRONT_TRIALS; n++) {
            double share = hypervolume(yields, costs, n + 1, reference) / reference->whole;
            figures[n * FRONT_MARKS / FRONT_TRIALS * runs->seeds] = 1 - share;
            figures[FRONT_MARKS * runs->seeds] += share < FOUND;
        }
    }
    study_free(study);
}

static void print_front(FrontRuns *runs, const char *title) {
    parallel_for(runs->seeds, seek_front, runs);
    for (int r = 0; r < REFERENCES; r++) {
        printf("%-9s %-14s", title, runs->references[r].name);
        for (int column = 0; column < FRONT_COLUMNS; column++)
            print_mean(runs->figures + (r * FRONT_COLUMNS + column) * runs->seeds, runs->seeds);
        printf("\n");
    }
}

BENCHMARK(computed, "the front of yield and cost, with the cost computed or modelled") {
    FrontRuns runs = {.seeds = bench_seeds(60)};
    LabSource yields = {
        .name = "arylation_yield_cost", .outcome = "yield", .ignore = "new_index,cost"};
    LabSource costs = {.name = yields.name, .outcome = "cost", .ignore = "new_index,yield"};
    if (!lab_table_load(&yields, &runs.yields) || !lab_table_load(&costs, &runs.costs))
        return;
    find_references(&runs);
    runs.figures = allocate(REFERENCES * FRONT_COLUMNS * runs.seeds, sizeof *runs.figures);
    printf("Share of the hypervolume still missing, and trials to %g%% of it (%d if never), %d "
           "seeds\n%-9s %-14s %17s %17s %17s %17s\n",
           100 * FOUND, FRONT_TRIALS + 1, runs.seeds, "cost", "measured from", "after 20",
           "after 40", "after 60", "trials");
    print_front(&runs, "modelled");
    runs.formula = price_list(&runs.costs);
    print_front(&runs, "computed");
    printf("The price list gives the table's costs to within %.1g.\n", price_list_error(&runs));
    free(runs.formula);
    free(runs.figures);
    lab_table_free(&runs.yields);
    lab_table_free(&runs.costs);
}

/* A drifting context */

enum { DRIFT_TRIALS = 40, DRIFT_JUDGED = 20, DRIFT_SETTINGS = 3 };

typedef struct {
    bool told; /* of the humidity */
    int seeds;
    double
        *figures; /* [2][seeds]: the yield lost by the best prediction, and by the later trials */
} DriftRuns;

/* A peak that moves with the humidity, from and to places that the seed sets, and falls as it
 * rises. Gives the share of the day's best yield that the point gets. */
static double drifting_share(int seed, const double *point, double humidity) {
    Random random = random_seeded(seed, 1 << 21);
    double distance = 0;
    for (int i = 0; i < DRIFT_SETTINGS; i++) {
        double dry = 0.1 + 0.8 * random_uniform(&random), wet = 0.1 + 0.8 * random_uniform(&random);
        distance += square(point[i] - (dry + (wet - dry) * (humidity - 20) / 70));
    }
    return exp(-distance / 0.25);
}

static double best_yield(double humidity) {
    return 100 - 0.2 * humidity;
}

/* The season, and each day's weather. */
static double humidity_on(int day, int seed) {
    Random random = random_seeded(seed, (1 << 22) + day);
    return round(55 + 25 * sin(day / 6.0 + seed) + 5 * random_normal(&random));
}

static void follow_drift(void *context, int seed) {
    DriftRuns *runs = context;
    Setup setup = {.seed = seed};
    Error error = {0};
    must(setup_add_outcome(&setup, GOAL_MAXIMIZE, "yield", &error) &&
             setup_put_spec(&setup, "a=0..1", NULL, &error) &&
             setup_put_spec(&setup, "b=0..1", NULL, &error) &&
             setup_put_spec(&setup, "c=0..1", NULL, &error) &&
             (!runs->told || setup_put_context(&setup, "humidity", NULL, &error)),
         &error);
    Study *study = study_new(&setup);
    Random random = random_seeded(seed, 1 << 20);
    double humidity = 0, lost = 0, best[MAX_PARAMS];
    for (int day = 0; day <= DRIFT_TRIALS; day++) {
        humidity = humidity_on(day, seed);
        study_derive(study);
        if (runs->told)
            study_set_context(study, DRIFT_SETTINGS, humidity);
        if (day == DRIFT_TRIALS)
            break;
        Trial *trial = bench_ask(study);
        double yield = best_yield(humidity) * drifting_share(seed, trial->point, humidity);
        trial->values[0] = yield + random_normal(&random);
        trial->status = TRIAL_DONE;
        lost += day < DRIFT_TRIALS - DRIFT_JUDGED ? 0 : best_yield(humidity) - yield;
    }
    Snapshot *snapshot = snapshot_fit(study);
    runs->figures[seed] = snapshot_best(snapshot, 0, best, &(Posterior){0})
                              ? best_yield(humidity) * (1 - drifting_share(seed, best, humidity))
                              : NAN;
    runs->figures[runs->seeds + seed] = lost / DRIFT_JUDGED;
    snapshot_free(snapshot);
    study_free(study);
}

BENCHMARK(drift, "a yield whose peak moves with the humidity, told or ignored") {
    DriftRuns runs = {.seeds = bench_seeds(60)};
    runs.figures = allocate(2 * runs.seeds, sizeof *runs.figures);
    printf("Points of yield below the day's best, after %d trials, %d seeds\n%-10s %17s %17s\n",
           DRIFT_TRIALS, runs.seeds, "humidity", "best prediction", "the last 20 trials");
    for (int told = 0; told < 2; told++) {
        runs.told = told;
        parallel_for(runs.seeds, follow_drift, &runs);
        printf("%-10s", told ? "context" : "ignored");
        print_mean(runs.figures, runs.seeds);
        print_mean(runs.figures + runs.seeds, runs.seeds);
        printf("\n");
    }
    free(runs.figures);
}
