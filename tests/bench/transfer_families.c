#include "tests/bench/transfer_families.h"

#include "core/domain/domain.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/functions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *problem;
    int levels[4]; /* of a table's parameters */
    double likeness;
    int clans;
} SYNTHETIC[] = {
    {.name = "close table", .levels = {10, 6, 5}, .likeness = 0.85},
    {.name = "loose table", .levels = {14, 5, 4}, .likeness = 0.55},
    {.name = "wide table", .levels = {8, 4, 4, 3}, .likeness = 0.7},
    {.name = "two clans", .levels = {16, 5, 3}, .likeness = 0.8, .clans = 2},
    {.name = "three clans", .levels = {9, 8, 5}, .likeness = 0.75, .clans = 3},
    {.name = "wells 3", .problem = "wells3"},
    {.name = "tilted 5", .problem = "tilted5"},
    {.name = "Goldstein-Price", .problem = "goldstein_price2"},
    {.name = "funnel 4", .problem = "funnel4"},
};
const int SYNTHETIC_FAMILIES = COUNT_OF(SYNTHETIC);

static double normal_for(uint64_t key, uint64_t stream) {
    Random random = random_seeded(key, stream);
    return random_normal(&random);
}

/* Partly the family's, and partly the task's own. */
static double effect(const Family *family, int task, int key) {
    uint64_t seed = mix_bits(key) + (uint64_t)(100 * family->likeness);
    double common = normal_for(seed, 0);
    if (family->clans)
        common = 0.7 * common + 0.7 * normal_for(seed, 100 + task % family->clans);
    return sqrt(family->likeness) * common +
           sqrt(1 - family->likeness) * normal_for(seed, 1 + task);
}

/* A yield: main effects, pairs and scatter, on a task's own level, and squashed into 0 to 100.
 * Tasks in clans are as uneven as substrates are: each stresses other parameters, and some give
 * next to nothing under most conditions. */
static double table_value(const Family *family, int task, const double *point) {
    int count = family->setup.space.count, cell = 0;
    double sum = 0;
    for (int i = 0; i < count; i++) {
        int level = 16 * i + (int)point[i] + 1;
        double stress = family->clans ? exp(0.4 * normal_for(task, 200 + i)) : 1;
        sum += stress * effect(family, task, level) / sqrt(1 + i);
        for (int j = 0; j < i; j++)
            sum += 0.4 * effect(family, task, 100 * level + 16 * j + (int)point[j]);
        cell = 16 * cell + (int)point[i];
    }
    sum += 0.3 * normal_for(cell, 100 + task) + normal_for(task, 99) - 1;
    if (family->clans)
        sum = 1.3 * sum + 1.5 * normal_for(task, 98);
    return 100 / (1 + exp(-0.8 * sum));
}

/* Each task shifts the function and has units of its own. Every fourth mirrors it, and so has
 * little to do with the others. */
static double function_value(const Family *family, int task, const double *point) {
    const Problem *problem = family->problem;
    double x[MAX_PARAMS], low = problem->bounds[0][0], high = problem->bounds[0][1];
    for (int i = 0; i < problem->dimensions; i++) {
        double unit = task % 4 == 3 ? 1 - point[i] : point[i];
        x[i] = low + (high - low) * (unit + 0.05 * clamp(normal_for(task, i), -2, 2));
    }
    return -exp(1.5 * normal_for(task, 50)) * problem->value(x, problem->dimensions);
}

static double measured_value(const Family *family, int task, const double *point) {
    double row[MAX_PARAMS];
    for (int i = 0; i <= family->setup.space.count; i++)
        row[i] = i == family->task_param ? family->task_values[task] : *point++;
    return lab_table_value(&family->table, row);
}

/* Whether the table has every combination of its levels, and so needs no candidates. */
static bool is_factorial(const Setup *table) {
    double size = 1;
    for (int i = 0; i < table->space.count; i++)
        size *= table->space.params[i].kind == PARAM_CATEGORY ? table->space.params[i].count : 0;
    return size == table->candidate_count;
}

Study *family_study(const Family *family, int task, int seed) {
    const Setup *table = &family->table.setup;
    Setup setup;
    setup_copy(&setup, &family->setup);
    setup.seed = seed;
    if (table->candidate_count && !is_factorial(table)) {
        double *to = setup.candidates =
            allocate(table->candidate_count, setup.space.count * sizeof *to);
        for (long r = 0; r < table->candidate_count; r++) {
            const double *row = table->candidates + r * table->space.count;
            if (row[family->task_param] != family->task_values[task])
                continue;
            for (int i = 0; i < table->space.count; i++)
                if (i != family->task_param)
                    *to++ = row[i];
            setup.candidate_count++;
        }
    }
    return study_new(&setup);
}

static void find_best_and_median(Family *family) {
    enum { DRAWS = 4096 };
    int width = family->setup.space.count;
    double *drawn = allocate(DRAWS, width * sizeof *drawn),
           *values = allocate(DRAWS, sizeof *values);
    for (int task = 0; task < family->tasks; task++) {
        Study *study = family_study(family, task, 0);
        Domain *domain = domain_new(&study->setup, NULL, &(Error){0});
        int count;
        const double *points = domain_list(domain, &count);
        if (!points) {
            Random random = random_seeded(0, 0);
            count = domain_sample(domain, &random, DRAWS, drawn);
            points = drawn;
        }
        count = min_int(count, DRAWS);
        for (long i = 0; i < count; i++)
            values[i] = family->value(family, task, points + i * width);
        family->median[task] = bench_median(values, count);
        family->best[task] = family->problem ? 0 : values[count - 1];
        domain_free(domain);
        study_free(study);
    }
    free(drawn);
    free(values);
}

static void add_param(Setup *setup, int levels) {
    static const char LEVELS[] = "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p";
    char *spec = levels ? format_text("x%d=%.*s", setup->space.count, 2 * levels - 1, LEVELS)
                        : format_text("x%d=0..1", setup->space.count);
    setup_put_spec(setup, spec, NULL, &(Error){0});
    free(spec);
}

void family_make(int index, Family *family) {
    const char *problem = SYNTHETIC[index].problem;
    const int *levels = SYNTHETIC[index].levels;
    *family = (Family){.name = SYNTHETIC[index].name,
                       .tasks = MOST_TASKS,
                       .value = problem ? function_value : table_value,
                       .likeness = SYNTHETIC[index].likeness,
                       .clans = SYNTHETIC[index].clans};
    for (int i = 0; problem && i < OWN_PROBLEM_COUNT; i++)
        if (!strcmp(OWN_PROBLEMS[i].name, problem))
            family->problem = &OWN_PROBLEMS[i];
    for (int i = 0; family->problem ? i < family->problem->dimensions : i < 4 && levels[i]; i++)
        add_param(&family->setup, family->problem ? 0 : levels[i]);
    setup_add_outcome(&family->setup, GOAL_MAXIMIZE, "y", &(Error){0});
    find_best_and_median(family);
}

static void list_tasks(Family *family) {
    const Setup *table = &family->table.setup;
    for (long r = 0; r < table->candidate_count && family->tasks < MOST_TASKS; r++) {
        double value = table->candidates[r * table->space.count + family->task_param];
        int task = 0;
        while (task < family->tasks && family->task_values[task] != value)
            task++;
        family->task_values[task] = value;
        family->tasks += task == family->tasks;
    }
    sort_ascending(family->task_values, family->tasks);
}

bool family_load(const char *name, const char *path, const char *task, Family *family) {
    *family = (Family){.name = name, .value = measured_value};
    char *relative = format_text("../%s", path);
    bool ok = lab_table_load(&(LabSource){.name = relative, .outcome = "y"}, &family->table);
    free(relative);
    if (!ok)
        return false;
    Space *space = &family->setup.space;
    space_copy(space, &family->table.setup.space);
    int at = family->task_param = space_find(space, task, &(Error){0});
    param_free(&space->params[at]);
    memmove(space->params + at, space->params + at + 1,
            (--space->count - at) * sizeof *space->params);
    setup_add_outcome(&family->setup, GOAL_MAXIMIZE, "y", &(Error){0});
    list_tasks(family);
    find_best_and_median(family);
    return true;
}

void family_free(Family *family) {
    if (family->table.values)
        lab_table_free(&family->table);
    setup_free(&family->setup);
}
