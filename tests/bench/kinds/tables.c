/* Tables of real experiments in $DATA/tables, from their labels alone: one at a time, and in
 * plates. Tables that share a source are on the same side of the split. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/functions.h"
#include "tests/bench/kinds/kind.h"
#include "tests/bench/lab_tables.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_TASKS = 20 };

static const char *const DEVELOPMENT[] = {
    "arylation", "suzuki_b1",   "redoxmers_ered", "redoxmers_gsol", "perovskites",
    "p3ht",      "photo_pce10", "photo_wf3",      "crossed_barrel", NULL};
static const char *const REPORTED[] = {
    "buchwald_a", "buchwald_c",   "buchwald_e",     "mmli_opv",       "suzuki_flow",
    "fullerenes", "liquid_water", "oer_plate_3496", "oer_plate_3851", "oer_plate_4098",
    NULL};

typedef struct {
    Task tasks[MAX_TASKS];
    LabTable tables[MAX_TASKS];
    int count, table_count;
} TaskList;

static void evaluate(const Task *task, int seed, const double *point, double *values) {
    (void)seed;
    values[0] = lab_table_value(task->data, point);
}

/* The mean of (best - found) / (best - median): after each plate but the first, or after each
 * experiment but the first ten. */
static double mean_regret(const Attempt *attempt) {
    const LabTable *table = attempt->task->data;
    int batch = attempt->task->batch, marks = 0;
    double found = -INFINITY, sum = 0;
    for (int done = 1; done <= attempt->study->count; done++) {
        found = fmax(found, attempt->study->trials[done - 1].values[0]);
        if (batch ? done > batch && done % batch == 0 : done > 10) {
            sum += (table->best - found) / (table->best - table->median);
            marks++;
        }
    }
    return sum / marks;
}

/* NULL if it cannot be read. */
static Task *add_table(TaskList *list, const char *name) {
    LabTable *table = &list->tables[list->table_count];
    char *path = format_text("../tables/%s", name);
    bool loaded = lab_table_load(&(LabSource){.name = path, .outcome = "y"}, table);
    free(path);
    if (!loaded)
        return NULL;
    list->table_count++;
    Task *task = &list->tasks[list->count++];
    *task = (Task){.data = table, .evaluate = evaluate, .score = mean_regret};
    snprintf(task->name, sizeof task->name, "%s", name);
    setup_copy(&task->setup, &table->setup);
    return task;
}

static void run_and_free(Kind kind, TaskList *list) {
    if (list->count)
        kind_run(kind, list->tasks, list->count);
    for (int i = 0; i < list->table_count; i++)
        lab_table_free(&list->tables[i]);
    free(list);
}

BENCHMARK(tables, "tables of real experiments, beside BoTorch") {
    TaskList *list = allocate(1, sizeof *list);
    Task *task;
    for (const char *const *name = kind_in_development() ? DEVELOPMENT : REPORTED;
         *name && (task = add_table(list, *name)); name++) {
        task->evaluations = 50;
        task->group = "numbers";
        for (int i = 0; i < task->setup.space.count; i++)
            if (task->setup.space.params[i].kind == PARAM_CATEGORY)
                task->group = "categories";
    }
    run_and_free((Kind){.name = "tables",
                        .measure = "(best - found) / (best - median), over experiments 11 to 50",
                        .seeds = 60},
                 list);
}

static const struct {
    const char *group;
    int size, plates;
} PLATES[] = {{"plates of 8", 8, 6}, {"plates of 24", 24, 3}, {"plates of 96", 96, 2}};

static void set_plates(Task *task, int which) {
    char name[sizeof task->name];
    snprintf(name, sizeof name, "%s", task->name);
    snprintf(task->name, sizeof task->name, "%s by %d", name, PLATES[which].size);
    task->group = PLATES[which].group;
    task->batch = PLATES[which].size;
    task->evaluations = PLATES[which].size * PLATES[which].plates;
}

BENCHMARK(plates, "plates of 8, 24 and 96 from tables, beside BoTorch's qLogEI") {
    static const char *const NAMES[2][4] = {
        {"buchwald_a", "mmli_opv", "suzuki_flow", "oer_plate_3851"},
        {"arylation", "redoxmers_ered", "redoxmers_gsol", "crossed_barrel"}};
    TaskList *list = allocate(1, sizeof *list);
    Task *task;
    for (int i = 0;
         i < 4 * COUNT_OF(PLATES) && (task = add_table(list, NAMES[kind_in_development()][i % 4]));
         i++)
        set_plates(task, i / 4);
    run_and_free(
        (Kind){.name = "plates",
               .measure = "(best - found) / (best - median), over all plates but the first",
               .seeds = 40},
        list);
}

BENCHMARK(batches, "plates of 8, 24 and 96 from test functions, beside BoTorch's qLogEI") {
    static const char *const NAMES[] = {"hartmann6", "ackley5", "rosenbrock4"};
    TaskList *list = allocate(1, sizeof *list);
    for (int which = 0; which < COUNT_OF(PLATES); which++)
        for (int i = 0; i < COUNT_OF(NAMES); i++) {
            Task *task = &list->tasks[list->count++];
            task_set_problem(task, kind_in_development()
                                       ? &OWN_PROBLEMS[(3 * which + i + 3) % OWN_PROBLEM_COUNT]
                                       : problem_find(NAMES[i]));
            set_plates(task, which);
        }
    run_and_free((Kind){.name = "batches",
                        .measure = "Mean log10 regret after the last plate",
                        .seeds = 20,
                        .logarithmic = true},
                 list);
}
