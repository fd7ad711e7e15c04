#include "tests/bench/kinds/kind.h"

#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/bench/bench.h"
#include "tests/bench/kinds/peer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double mean, error;
} Estimate;

typedef struct {
    Estimate cairn, peers[MAX_PEERS];
    double worst;
} TaskScores;

typedef struct {
    const Task *task;
    double *scores; /* [seeds] */
} Seeds;

bool kind_in_development(void) {
    const char *set = getenv("SET");
    return set && !strcmp(set, "development");
}

void task_set_box(Task *task, int dimensions, const double (*bounds)[2], int objectives,
                  int constraints) {
    Error unused;
    for (int i = 0; i < dimensions; i++) {
        char spec[96];
        snprintf(spec, sizeof spec, "x%d=%.17g..%.17g", i + 1, bounds[i][0], bounds[i][1]);
        setup_put_spec(&task->setup, spec, NULL, &unused);
    }
    for (int i = 0; i < objectives + constraints; i++) {
        char text[24];
        if (i < objectives)
            snprintf(text, sizeof text, "f%d", i + 1);
        else
            snprintf(text, sizeof text, "g%d<=0", i - objectives + 1);
        setup_add_outcome(&task->setup, i < objectives ? GOAL_MINIMIZE : GOAL_BOUND, text, &unused);
    }
}

void task_measure(const Task *task, int seed, Trial *trial) {
    Random random = random_seeded(seed, (1 << 20) + trial->id);
    task->evaluate(task, seed, trial->point, trial->values);
    trial->values[0] += task->noise * random_normal(&random);
    trial->status = TRIAL_DONE;
}

static void run_cairn(void *context, int seed) {
    const Seeds *seeds = context;
    const Task *task = seeds->task;
    Setup setup;
    setup_copy(&setup, &task->setup);
    setup.seed = seed;
    const char *rule = getenv("RULE");
    for (Acquisition each = 0; rule && each < ACQUISITION_COUNT; each++)
        if (!strcmp(rule, acquisition_name(each)))
            setup.acquisition = each;
    Study *study = study_new(&setup);
    for (int told = 0; told < task->evaluations;)
        for (bench_ask_for(study, (Request){.count = task->batch}); told < study->count; told++)
            task_measure(task, seed, &study->trials[told]);
    double answer[MAX_PARAMS];
    Model *model = task->noise ? model_fit(study) : NULL;
    bool answered = model && model_best(model, 0, answer, &(Prediction){0});
    seeds->scores[seed] = task->score(
        &(Attempt){.task = task, .seed = seed, .study = study, .answer = answered ? answer : NULL});
    if (model)
        model_free(model);
    study_free(study);
}

static Estimate estimate(const double *scores, int count) {
    return (Estimate){.mean = count ? mean_of(scores, count) : NAN,
                      .error = count > 1 ? bench_standard_error(scores, count) : NAN};
}

static TaskScores score_task(Kind kind, const Task *task, const Figures *figures) {
    Seeds seeds = {.task = task, .scores = allocate(kind.seeds, sizeof(double))};
    parallel_for(kind.seeds, run_cairn, &seeds);
    sort_ascending(seeds.scores, kind.seeds);
    TaskScores scores = {.cairn = estimate(seeds.scores, kind.seeds),
                         .worst = seeds.scores[kind.seeds - 1]};
    free(seeds.scores);
    for (int peer = 0; peer < figures->peer_count; peer++) {
        double recorded[MAX_PEER_SEEDS];
        scores.peers[peer] =
            estimate(recorded, figures_scores(figures, task->name, peer, recorded));
    }
    return scores;
}

/* A single recorded figure has no standard error. */
static void print_peer(Kind kind, int places, Estimate cairn, Estimate peer) {
    printf(" %8.*f", places, peer.mean);
    if (isnan(peer.error))
        printf("%8s", "");
    else
        printf(" ± %-5.*f", places, peer.error);
    printf(" (%4.2fx)",
           kind.logarithmic ? pow(10, cairn.mean - peer.mean) : cairn.mean / peer.mean);
}

static void print_scores(Kind kind, const char *name, const TaskScores *scores, int peers) {
    int places = kind.logarithmic ? 2 : 3;
    printf("%-26s %7.*f ± %-5.*f %7.*f", name, places, scores->cairn.mean, places,
           scores->cairn.error, places, scores->worst);
    for (const Estimate *peer = scores->peers; peer != scores->peers + peers; peer++)
        if (isnan(peer->mean))
            printf(" %24s", "");
        else
            print_peer(kind, places, scores->cairn, *peer);
    printf("\n");
}

static void include(Estimate *whole, Estimate part, int parts) {
    whole->mean += part.mean / parts;
    whole->error = hypot(whole->error, part.error / parts);
}

static const char *group_of(const Task *task) {
    return task->group ? task->group : "all";
}

/* Prints the mean of the group that tasks[first] begins, if it does. */
static void print_group(Kind kind, Task *const *tasks, const TaskScores *scores, int count,
                        int first, int peers) {
    const char *group = group_of(tasks[first]);
    int members = 0;
    for (int i = 0; i < count; i++)
        if (!strcmp(group_of(tasks[i]), group)) {
            if (i < first)
                return;
            members++;
        }
    TaskScores mean = {.worst = -INFINITY};
    for (int i = first; i < count; i++)
        if (!strcmp(group_of(tasks[i]), group)) {
            include(&mean.cairn, scores[i].cairn, members);
            mean.worst = fmax(mean.worst, scores[i].worst);
            for (int peer = 0; peer < peers; peer++)
                include(&mean.peers[peer], scores[i].peers[peer], members);
        }
    char name[64];
    snprintf(name, sizeof name, "mean: %s", group);
    print_scores(kind, name, &mean, peers);
}

static void compare(Kind kind, Task *const *tasks, int count, const Figures *figures) {
    printf("%s, %d seeds. In brackets, cairn's over the peer's.\n%-26s %15s %7s", kind.measure,
           kind.seeds, "", "cairn", "worst");
    for (int peer = 0; peer < figures->peer_count; peer++)
        printf(" %24s", figures->peers[peer]);
    printf("\n");
    TaskScores *scores = allocate(count, sizeof *scores);
    for (int i = 0; i < count; i++) {
        scores[i] = score_task(kind, tasks[i], figures);
        print_scores(kind, tasks[i]->name, &scores[i], figures->peer_count);
    }
    for (int i = 0; i < count; i++)
        print_group(kind, tasks, scores, count, i, figures->peer_count);
    free(scores);
}

void kind_run(Kind kind, Task *tasks, int count) {
    const char *text = getenv("TASKS"), *peer = getenv("PEER");
    Task **chosen = allocate(count, sizeof(Task *));
    int kept = 0;
    for (Task *task = tasks; task != tasks + count; task++)
        if (!text || strstr(task->name, text) || strstr(group_of(task), text))
            chosen[kept++] = task;
    kind.seeds = bench_seeds(kind.seeds);
    Figures figures = figures_read(kind.name);
    if (peer)
        peer_record(peer, kind, chosen, kept, &figures);
    else
        compare(kind, chosen, kept, &figures);
    figures_free(&figures);
    free(chosen);
    for (int i = 0; i < count; i++)
        setup_free(&tasks[i].setup);
}
