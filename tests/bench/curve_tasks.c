#include "tests/bench/curve_tasks.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/table.h"
#include "tests/bench/bench.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const FAMILY_NAMES[] = {"LCBench", "TaskSet"};

static bool read_column(const Table *table, int column, double *values, int stride, Error *error) {
    for (int row = 0; row < table->rows; row++)
        if (!table_number(table, row, column, values + (long)row * stride, error))
            return false;
    return true;
}

static bool add_parameter(CurveTask *task, const char *name, const double *values, int stride,
                          int rows, Error *error) {
    double low = INFINITY, high = -INFINITY;
    for (int row = 0; row < rows; row++) {
        low = fmin(low, values[row * stride]);
        high = fmax(high, values[row * stride]);
    }
    bool log = task->family == 1 || strstr("batch_size learning_rate max_units", name);
    char *spec = format_text("%s=%s..%s%s", name, number_exact(low).text, number_exact(high).text,
                             log ? ":log" : "");
    bool added = setup_put_spec(&task->setup, spec, NULL, error);
    free(spec);
    return added;
}

/* The columns are the hyperparameters, the loss before training, and the loss after each epoch. */
static bool read_task(CurveTask *task, const Table *table, Error *error) {
    int dims = table_find(table, "loss_0"), rows = table->rows;
    if (dims < 1 || table->columns != dims + 1 + GRID_POINTS)
        return fail(error, "expected the columns loss_0 to loss_%d", GRID_POINTS);
    double *points = allocate(rows * dims, sizeof *points);
    task->losses = allocate(rows * GRID_POINTS, sizeof *task->losses);
    bool read = setup_add_outcome(&task->setup, GOAL_MINIMIZE, "loss", error);
    for (int d = 0; read && d < dims; d++)
        read = read_column(table, d, points + d, dims, error) &&
               add_parameter(task, table->names[d], points + d, dims, rows, error);
    task->setup.candidates = points;
    task->setup.candidate_count = rows;
    task->setup.epochs = GRID_POINTS;
    if (!read || !read_column(table, dims, task->losses, 1, error))
        return false;
    int finite = 0;
    for (int row = 0; row < rows; row++)
        if (isfinite(task->losses[row]))
            task->losses[finite++] = task->losses[row];
    task->untrained = bench_median(task->losses, finite);
    for (int j = 0; read && j < GRID_POINTS; j++)
        read = read_column(table, dims + 1 + j, task->losses + j, GRID_POINTS, error);
    return read;
}

static bool load_task(CurveTask *task, const char *path, Error *error) {
    const char *name = strrchr(path, '/') + 1;
    *task = (CurveTask){format_text("%.*s", (int)(strlen(name) - strlen(".csv")), name),
                        .family = strstr(name, "taskset") == name, .worst = 1};
    Table *table = table_read(path, NULL, error);
    bool read = table && read_task(task, table, error);
    table_free(table);
    if (!read)
        return false;
    task->table = curve_table_new(&task->setup, task->losses);
    for (int i = 0; i < task->setup.candidate_count * GRID_POINTS; i++) {
        task->best = fmax(task->best, curve_task_score(task, task->losses[i]));
        task->worst = fmin(task->worst, curve_task_score(task, task->losses[i]));
    }
    return true;
}

CurveTask *curve_tasks_load(int *count) {
    char *pattern = bench_data("curves/*.csv");
    if (!pattern)
        return NULL;
    glob_t found;
    Error error;
    bool read = glob(pattern, 0, NULL, &found) == 0 || fail(&error, "nothing matches %s", pattern);
    *count = (int)found.gl_pathc;
    CurveTask *tasks = allocate(*count, sizeof *tasks);
    for (int i = 0; read && i < *count; i++)
        read = load_task(&tasks[i], found.gl_pathv[i], &error);
    globfree(&found);
    free(pattern);
    if (read)
        return tasks;
    printf("Skipped: %s.\n", error.message);
    curve_tasks_free(tasks, *count);
    return NULL;
}

void curve_tasks_free(CurveTask *tasks, int count) {
    for (int i = 0; i < count; i++) {
        free(tasks[i].name);
        free(tasks[i].losses);
        curve_table_free(tasks[i].table);
        setup_free(&tasks[i].setup);
    }
    free(tasks);
}

double curve_task_score(const CurveTask *task, double loss) {
    return isnan(loss) ? 0 : 1 - clamp(loss / task->untrained, 0, 1);
}

double curve_task_truth(const CurveTask *task, const double *point, int epoch) {
    CurveSource source = curve_table_source(task->table);
    return curve_task_score(task, source.value(source.context, point, epoch));
}

Study *curve_task_study(const CurveTask *task, Acquisition acquisition, int seed) {
    Setup setup;
    setup_copy(&setup, &task->setup);
    setup.acquisition = acquisition;
    /* The tasks of a family share their configurations, so each needs a seed of its own. */
    setup.seed = seed;
    for (const char *letter = task->name; *letter; letter++)
        setup.seed = 31 * setup.seed + *letter;
    return study_new(&setup);
}

void curve_task_train(const CurveTask *task, Study *study, int epochs, bool budget_given,
                      double *regret) {
    double found = task->worst;
    Error error;
    for (int spent = 0; spent < epochs;) {
        Request request = {.epochs_left = budget_given ? epochs - spent : 0};
        if (!replay_step(study, &request, curve_table_source(task->table), &error))
            break;
        const Stint *stint = &study->stints[study->stint_count - 1];
        const Trial *trial = study_find(study, stint->trial);
        for (int epoch = stint->from_epoch + 1; epoch <= trial->epochs_run && spent < epochs;
             epoch++, spent++) {
            found = fmax(found, curve_task_truth(task, trial->point, epoch));
            if (regret)
                regret[spent] = (task->best - found) / (task->best - task->worst);
        }
    }
}

Study *curve_task_search(const CurveTask *task, Acquisition acquisition, int seed, int epochs,
                         bool budget_given, double *regret) {
    Study *study = curve_task_study(task, acquisition, seed);
    curve_task_train(task, study, epochs, budget_given, regret);
    return study;
}
