/* Starts from three earlier campaigns, against cairn's own cold start. $FAMILIES and $STARTS may
 * list the rows to run, and $CAMPAIGNS name a folder that keeps the cold campaigns between runs. */
#include "core/surrogate/snapshot.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "tests/bench/studies.h"
#include "tests/bench/transfer_families.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { SOURCES = 3, SOURCE_SIZE = 30, COVERED = 10, MARK_COUNT = 3 };
static const int MARKS[MARK_COUNT] = {5, 10, 20};

/* The sources are cairn's own cold campaigns, those with their values shuffled, or random rows. */
typedef enum { START_COLD, START_WARM, START_SHUFFLED, START_RANDOM_ROWS, START_KINDS } StartKind;
static const char *const START_NAMES[] = {"cold", "campaigns", "shuffled", "random rows"};

typedef struct {
    const Family *family;
    StartKind kind;
    int seeds;
    Study **studies[START_KINDS]; /* [seeds] */
    int *covered;                 /* [seeds] */
} Campaigns;

/* Whether the variable is unset or mentions the name. */
static bool is_wanted(const char *variable, const char *name) {
    const char *list = getenv(variable);
    return !list || strstr(list, name);
}

static bool foresaw(const Study *study, const double *point, double value) {
    Snapshot *snapshot = snapshot_fit(study);
    Detail detail = {.measured_low = NAN};
    if (snapshot_surrogate(snapshot, 0))
        snapshot_detail(snapshot, 0, point, &detail);
    snapshot_free(snapshot);
    return detail.measured_low <= value && value <= detail.measured_high;
}

/* Returns how many of the first COVERED values fell in the 90% range that was given for them. */
static int run_campaign(const Family *family, int task, Study *study, int size) {
    int covered = 0;
    while (study->count < size) {
        Trial *trial = bench_ask(study);
        double value = family->value(family, task, trial->point);
        if (study->source_count && study->count <= COVERED)
            covered += foresaw(study, trial->point, value);
        trial->values[0] = value;
        trial->status = TRIAL_DONE;
    }
    return covered;
}

static void shuffle_values(Study *study, Random *random) {
    for (int i = study->count - 1; i > 0; i--) {
        double *other = study->trials[random_below(random, i + 1)].values, value = *other;
        *other = study->trials[i].values[0];
        study->trials[i].values[0] = value;
    }
}

/* A seed's task is its remainder, so the cold campaigns of other seeds serve as its sources. */
static void add_sources(const Campaigns *all, Study *study, int seed) {
    const Family *family = all->family;
    Random random = random_seeded(seed, 7);
    int tasks[MOST_TASKS];
    random_order(&random, family->tasks, tasks);
    for (const int *task = tasks; study->source_count < SOURCES; task++) {
        if (*task == seed % family->tasks)
            continue;
        int runs = (all->seeds - 1 - *task) / family->tasks + 1;
        int other = *task + family->tasks * random_below(&random, runs);
        Study *source;
        if (all->kind == START_RANDOM_ROWS) {
            source = family_study(family, *task, 1000 + SOURCES * seed + study->source_count);
            source->setup.acquisition = ACQUISITION_RANDOM;
            run_campaign(family, *task, source, SOURCE_SIZE);
        } else {
            source = study_copy(all->studies[START_COLD][other]);
        }
        if (all->kind == START_SHUFFLED)
            shuffle_values(source, &(Random){mix_bits(seed) + *task});
        StudySource entry = {.number = study->source_count + 1,
                             .name = format_text("task %d", *task),
                             .study = source};
        APPEND(study->sources, study->source_count, entry);
    }
}

/* Takes the campaign's points from $CAMPAIGNS, if an earlier run left them there. */
static void run_cold(const Family *family, int task, Study *study) {
    const char *folder = getenv("CAMPAIGNS");
    char *path =
        folder ? format_text("%s/%s.%d", folder, family->name, (int)study->setup.seed) : NULL;
    FILE *file = path ? fopen(path, "a+") : NULL;
    size_t size = family->setup.space.count * sizeof(double);
    double point[MAX_PARAMS];
    while (file && fread(point, size, 1, file)) {
        Trial *trial = study_add(study, study->count + 1, point);
        trial->values[0] = family->value(family, task, point);
        trial->status = TRIAL_DONE;
    }
    int known = study->count;
    run_campaign(family, task, study, SOURCE_SIZE);
    for (int i = known; file && i < study->count; i++)
        fwrite(study->trials[i].point, size, 1, file);
    if (file)
        fclose(file);
    free(path);
}

static void run_seed(void *context, int seed) {
    const Campaigns *all = context;
    int task = seed % all->family->tasks;
    Study *study = all->studies[all->kind][seed] = family_study(all->family, task, seed);
    if (all->kind == START_COLD) {
        run_cold(all->family, task, study);
        return;
    }
    add_sources(all, study, seed);
    all->covered[seed] = run_campaign(all->family, task, study, MARKS[MARK_COUNT - 1]);
}

/* The mean, with its standard error. */
static double regret_after(const Campaigns *all, StartKind kind, int mark, double *error) {
    const Family *family = all->family;
    double *regrets = allocate(all->seeds, sizeof *regrets);
    for (int seed = 0; seed < all->seeds; seed++) {
        int task = seed % family->tasks;
        double found = -INFINITY;
        for (int i = 0; i < mark; i++)
            found = fmax(found, all->studies[kind][seed]->trials[i].values[0]);
        regrets[seed] = (family->best[task] - found) / (family->best[task] - family->median[task]);
    }
    double mean = mean_of(regrets, all->seeds);
    *error = bench_standard_error(regrets, all->seeds);
    free(regrets);
    return mean;
}

static void write_trials(FILE *file, const Family *family, int seed, int source,
                         const Study *study) {
    const char *task = family->table.setup.space.params[0].levels[seed % family->tasks].label;
    for (const Trial *trial = study->trials; trial != study->trials + study->count; trial++) {
        fprintf(file, "%s,%d,%s,%d,%.17g", family->name, seed, task, source, trial->values[0]);
        for (int p = 0; p < study->setup.space.count; p++)
            fprintf(file, ",%s", study->setup.space.params[p].levels[(int)trial->point[p]].label);
        fputc('\n', file);
    }
}

/* For peers/multitask.py, which starts from the same sources. Source 0 is the study itself. */
static void write_runs(const Campaigns *all, FILE *file) {
    for (int seed = 0; file && all->studies[START_WARM] && seed < all->seeds; seed++) {
        const Study *study = all->studies[START_WARM][seed];
        write_trials(file, all->family, seed, 0, study);
        for (int s = 0; s < SOURCES; s++)
            write_trials(file, all->family, seed, 1 + s, study->sources[s].study);
    }
}

/* Prints the family's rows, and adds its regrets to totals [START_KINDS][MARK_COUNT]. */
static void compare_starts(const Family *family, double totals[][MARK_COUNT], FILE *runs) {
    Campaigns all = {.family = family, .seeds = max_int(bench_seeds(120), family->tasks)};
    all.covered = allocate(all.seeds, sizeof *all.covered);
    for (all.kind = 0; all.kind < START_KINDS; all.kind++) {
        if (all.kind != START_COLD && !is_wanted("STARTS", START_NAMES[all.kind]))
            continue;
        all.studies[all.kind] = allocate(all.seeds, sizeof(Study *));
        parallel_for(all.seeds, run_seed, &all);
        printf("%-16s %-12s", family->name, START_NAMES[all.kind]);
        for (int m = 0; m < MARK_COUNT; m++) {
            double error, regret = regret_after(&all, all.kind, MARKS[m], &error);
            printf("  %.3f ± %.3f", regret, error);
            totals[all.kind][m] += regret;
        }
        int covered = 0;
        for (int seed = 0; seed < all.seeds; seed++)
            covered += all.covered[seed];
        if (all.kind != START_COLD)
            printf("  %7.0f%%", 100.0 * covered / (COVERED * all.seeds));
        printf("\n");
    }
    write_runs(&all, runs);
    for (int kind = 0; kind < START_KINDS; kind++) {
        for (int seed = 0; all.studies[kind] && seed < all.seeds; seed++)
            study_free(all.studies[kind][seed]);
        free(all.studies[kind]);
    }
    free(all.covered);
}

static void print_heading(void) {
    printf("(best - found) / (best - median), %d seeds; and how often the first %d values fell in "
           "their 90%% ranges\n%-16s %-12s  %13s  %13s  %13s  %8s\n",
           bench_seeds(120), COVERED, "family", "sources", "after 5", "after 10", "after 20",
           "covered");
}

static void print_ratios(double totals[][MARK_COUNT]) {
    for (int kind = START_WARM; kind < START_KINDS; kind++) {
        if (!totals[kind][0])
            continue;
        printf("%-16s %-12s", "all, over cold", START_NAMES[kind]);
        for (int m = 0; m < MARK_COUNT; m++)
            printf("  %13.2f", totals[kind][m] / totals[START_COLD][m]);
        printf("\n");
    }
}

typedef struct {
    const char *name, *path, *task;
} MeasuredFamily;

static void compare_measured(const MeasuredFamily *families, int count, double totals[][MARK_COUNT],
                             FILE *runs) {
    for (const MeasuredFamily *f = families; f != families + count; f++) {
        Family family;
        if (!is_wanted("FAMILIES", f->name))
            continue;
        if (!family_load(f->name, f->path, f->task, &family))
            return;
        compare_starts(&family, totals, runs);
        family_free(&family);
    }
}

BENCHMARK(transfer, "three earlier campaigns on other substrates, against a cold start") {
    static const MeasuredFamily FAMILIES[] = {
        {.name = "suzuki", .path = "families/suzuki", .task = "task"},
        {.name = "buchwald", .path = "families/buchwald", .task = "task"},
    };
    double totals[START_KINDS][MARK_COUNT] = {0};
    const char *path = getenv("RUNS");
    FILE *runs = path ? fopen(path, "w") : NULL;
    print_heading();
    compare_measured(FAMILIES, COUNT_OF(FAMILIES), totals, runs);
    print_ratios(totals);
    if (runs)
        fclose(runs);
}

BENCHMARK(transfer_development, "the same on the families that the constants were chosen on") {
    static const MeasuredFamily FAMILIES[] = {
        {.name = "aryl. bases", .path = "tables/arylation", .task = "base"},
        {.name = "aryl. solvents", .path = "tables/arylation", .task = "solvent"},
        {.name = "aryl. ligands", .path = "tables/arylation", .task = "ligand"},
        {.name = "redoxmers", .path = "tables/redoxmers_ered", .task = "r3_label"},
        {.name = "barrels", .path = "tables/crossed_barrel", .task = "n"},
    };
    double totals[START_KINDS][MARK_COUNT] = {0};
    print_heading();
    for (int i = 0; i < SYNTHETIC_FAMILIES; i++) {
        Family family;
        family_make(i, &family);
        if (is_wanted("FAMILIES", family.name))
            compare_starts(&family, totals, NULL);
        family_free(&family);
    }
    compare_measured(FAMILIES, COUNT_OF(FAMILIES), totals, NULL);
    print_ratios(totals);
}

static void time_suggestions(int results) {
    enum { REPEATS = 21 };
    Study *study = bench_study(6, results);
    Random random = random_seeded(1, 0);
    for (int s = 0; s < 10; s++) {
        StudySource source = {
            .number = s + 1, .name = format_text("%d", s), .study = bench_study(6, 100)};
        for (Trial *trial = source.study->trials; trial != source.study->trials + 100; trial++) {
            for (int p = 0; p < 6; p++)
                trial->point[p] = random_uniform(&random);
            trial->values[0] =
                (1 + s) * bench_objective(trial->point, 6) + 0.1 * random_normal(&random);
        }
        APPEND(study->sources, study->source_count, source);
    }
    double times[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        Proposals proposals;
        study->setup.seed = i;
        double start = bench_cpu_seconds();
        if (study_suggest(study, &(Request){0}, &proposals, &(Error){0}))
            proposals_free(&proposals);
        times[i] = 1000 * (bench_cpu_seconds() - start);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%11d %8.1f %8.0f\n", results, bench_median(times, REPEATS), usage.ru_maxrss / 1024.0);
    study_free(study);
}

BENCHMARK(transfer_speed, "a suggestion with 10 sources of 100 results, 6 parameters, one thread") {
    static const int RESULTS[] = {0, 10, 11, 50, 51};
    workers_set(1);
    printf("The peak memory is the whole process's, so run this alone.\n%11s %8s %8s\n",
           "own results", "CPU ms", "peak MB");
    for (int i = 0; i < COUNT_OF(RESULTS); i++)
        time_suggestions(RESULTS[i]);
}
