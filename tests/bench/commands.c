/* Every command as a whole cold process on one thread, each time on a fresh copy of a study. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/store/session.h"
#include "tests/bench/bench.h"
#include "tests/bench/studies.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARAMS = 6, EPOCHS = 50, MOST_REPEATS = 31, SHOWN = 18 };
static const int SIZES[] = {20, 200, 2000, 10000};

typedef struct {
    const char *line;
    const char *before; /* not timed */
    enum { BOTH, PLAIN, CURVES } suits;
} Line;

#define RUN "run S --budget 1 -- sh -c 'echo cairn: epoch=${CAIRN_TO_EPOCH:-1} f=-1'"

/* The study is S, and its export T.csv. Trial 1 is pending, and trial 2 is not. */
static const Line LINES[] = {
    {"new N --from T.csv --minimize f", .suits = PLAIN},
    {"new N --from T.csv --minimize f --epochs 50", .suits = CURVES},
    {"ask S"},
    {"ask S -n 8"},
    {"tell S 1 -1"},
    {"add S x1=0 x2=0 x3=0 x4=0 x5=0 x6=0 f=-1"},
    {"best S"},
    {"status S"},
    {"list S"},
    {"edit S 2 --set x1=0.5"},
    {"exclude S 2"},
    {"include S 2", "cairn exclude S 2"},
    {"note S 2 cloudy"},
    {"drop S 1"},
    {"thaw S 2", .suits = CURVES},
    {"freeze S 2", "cairn thaw S 2", CURVES},
    {"space S -p x1=0..2"},
    {"history S"},
    {"undo S", "cairn exclude S 2"},
    {"redo S", "cairn exclude S 2 && cairn undo S"},
    {"rewind S 1", "cairn exclude S 2"},
    {"fork S N"},
    {"import S T.csv"},
    {"export S"},
    {"sheet S"},
    {"report S N.html"},
    {"insight S"},
    {"insight S 2"},
    {"predict S x1=0.5"},
    {RUN},
    {"log S $TRIAL", "cairn space S --acquisition random && cairn " RUN " 2>&1 && "
                     "TRIAL=$(basename S.runs/[0-9]*)"},
    {"help"},
};

typedef struct {
    double processor, elapsed, memory; /* ms, ms and MB */
} Cost;

/* Runs shell commands in the build folder's `commands`. False unless they print a Cost. */
static bool run_in_folder(const char *commands, Cost *cost) {
    char *script = format_text("cd \"$CAIRN_BUILD/commands\" && export CAIRN_THREADS=1 "
                               "PATH=\"$CAIRN_BUILD:$CAIRN_BUILD/tools:$PATH\" && %s",
                               commands);
    FILE *out = popen(script, "r");
    bool read = fscanf(out, "%lf %lf %lf", &cost->processor, &cost->elapsed, &cost->memory) == 3;
    free(script);
    return !pclose(out) && read;
}

/* Curves of 2 to 9 epochs, which fall towards each trial's value. */
static void make_curves(Study *study) {
    study->setup.epochs = EPOCHS;
    for (Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        trial->epochs_run = trial->epochs_spent = 2 + trial->id % 8;
        for (int epoch = 1; epoch <= trial->epochs_run; epoch++)
            trial_set_epoch(trial, epoch, round_digits(4 + trial->values[0] + 2.0 / epoch, 5));
        trial->values[0] = NAN;
        trial->status = TRIAL_FROZEN;
    }
}

static void save(Study *study) {
    if (system("rm -rf \"$CAIRN_BUILD/commands\" && mkdir \"$CAIRN_BUILD/commands\""))
        exit(1);
    char *path = format_text("%s/commands/original", getenv("CAIRN_BUILD"));
    Error error;
    Session *session = session_create(path, &study->setup, study->trials, study->count, &error);
    if (!session) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
    session_close(session);
    study_free(study);
    free(path);
}

static void prepare(int trials, bool curves) {
    Study *study = bench_study(PARAMS, trials);
    if (curves)
        make_curves(study);
    study->trials->status = TRIAL_PENDING;
    study->trials->values[0] = NAN;
    study->trials->to_epoch = study->setup.epochs;
    save(study);
    run_in_folder("cairn export original >T.csv", &(Cost){0});
}

/* Medians, over as many runs as fit in `enough` ms. NAN if the command fails. */
static Cost cost_of(const Line *line, double enough) {
    char *commands = format_text("rm -rf S S.runs N N.html && cp original S && { %s; } >/dev/null "
                                 "&& measure cairn %s 2>errors || { cat errors >&2; false; }",
                                 line->before ? line->before : ":", line->line);
    double processor[MOST_REPEATS], elapsed[MOST_REPEATS], memory = 0;
    int count = 0;
    for (Cost cost; count < MOST_REPEATS && enough > 0 && run_in_folder(commands, &cost); count++) {
        enough -= processor[count] = cost.processor;
        elapsed[count] = cost.elapsed;
        memory = fmax(memory, cost.memory);
    }
    free(commands);
    return count ? (Cost){bench_median(processor, count), bench_median(elapsed, count), memory}
                 : (Cost){NAN, NAN, NAN};
}

static bool suits(const Line *line, bool curves) {
    return line->suits != (curves ? PLAIN : CURVES);
}

static void print_table(bool curves) {
    Cost costs[COUNT_OF(LINES)][COUNT_OF(SIZES)] = {0};
    printf("\n| %s", curves ? "Freeze-thaw" : "One result a trial");
    for (int size = 0; size < COUNT_OF(SIZES); size++) {
        printf(" | %d trials", SIZES[size]);
        prepare(SIZES[size], curves);
        for (int i = 0; i < COUNT_OF(LINES); i++)
            if (suits(&LINES[i], curves))
                costs[i][size] = cost_of(&LINES[i], 20);
    }
    puts(" |\n| --- | --- | --- | --- | --- |");
    for (int i = 0; i < COUNT_OF(LINES); i++) {
        if (!suits(&LINES[i], curves))
            continue;
        const char *line = LINES[i].line;
        printf("| `%.*s`", strlen(line) > SHOWN ? (int)strcspn(line, " ") : SHOWN, line);
        for (int size = 0; size < COUNT_OF(SIZES); size++)
            printf(" | %.0f (%.0f)", costs[i][size].processor, costs[i][size].memory);
        puts(" |");
    }
}

static void print_cold_ask(void) {
    save(bench_study(PARAMS, 50));
    Cost cost = cost_of(&(Line){"ask S"}, 1000);
    printf("cold `cairn ask`, 50 results in 6 dimensions: %.1f ms of processor time, %.1f ms "
           "elapsed, %.0f MB\n",
           cost.processor, cost.elapsed, cost.memory);
}

BENCHMARK(commands, "whole cold processes, in ms of processor time (and MB at the peak)") {
    print_cold_ask();
    print_table(false);
    print_table(true);
}
