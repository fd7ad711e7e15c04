#include "sessions/table/import/recording.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/import/parse.h"
#include "sessions/table/infer/infer.h"

#include <math.h>
#include <stdlib.h>

static bool has_failed(const Trial *trial) {
    return trial->status == TRIAL_FAILED || trial->status == TRIAL_DIVERGED;
}

static bool is_recorded(const Trial *trial) {
    return !trial->excluded &&
           (trial->status == TRIAL_DONE || has_failed(trial) || trial->curve_count);
}

/* What a curve shows before its first validation: the worst first value of any, which gives
 * nothing away. */
static double opening_value(const Rows *rows) {
    const Outcome *outcome = &rows->study->setup.outcomes[0];
    double worst = NAN;
    for (int i = 0; i < rows->count; i++) {
        const Trial *trial = &rows->items[i].trial;
        if (trial->curve_count &&
            !(outcome_merit(outcome, trial->curve[0].value) >= outcome_merit(outcome, worst)))
            worst = trial->curve[0].value;
    }
    return worst;
}

/* Takes the trial into the running means of its candidate's values. */
static void average_in(const Trial *trial, int length, double opening, double *means, int *counts) {
    double value = trial->curve_count ? opening : trial->values[0];
    for (int epoch = 1, next = 0; epoch <= length; epoch++) {
        if (next < trial->curve_count && trial->curve[next].epoch == epoch)
            value = trial->curve[next++].value;
        else if (next == trial->curve_count && has_failed(trial))
            return;
        means[epoch - 1] += (value - means[epoch - 1]) / ++counts[epoch - 1];
    }
}

static bool check_size(const Rows *rows, int candidates, Error *error) {
    const Setup *setup = &rows->study->setup;
    int longest = 0, results = 0;
    for (int i = 0; i < rows->count; i++) {
        const Trial *trial = &rows->items[i].trial;
        longest = max_int(longest, trial->epochs_run);
        results += is_recorded(trial) && (trial->curve_count || !has_failed(trial));
    }
    if (!results || candidates < 2)
        return fail(error, "%s needs results for at least two different settings",
                    rows->table->source);
    if (longest < setup->epochs)
        return fail_usage(error, "the longest run in %s has %d epochs, not %d", rows->table->source,
                          longest, setup->epochs);
    return (double)candidates * setup->epochs <= MAX_RECORDED_VALUES ||
           fail(error, "%s goes past the limit of %d settings times epochs", rows->table->source,
                MAX_RECORDED_VALUES);
}

static double *gather(const Rows *rows, const PointSet *points) {
    size_t length = max_int(rows->study->setup.epochs, 1), total = points->count * length;
    double *means = allocate(total, sizeof *means), opening = opening_value(rows);
    int *counts = allocate(total, sizeof *counts);
    for (int i = 0; i < rows->count; i++) {
        const Trial *trial = &rows->items[i].trial;
        if (!is_recorded(trial))
            continue;
        size_t at = point_set_find(points, trial->point) * length;
        average_in(trial, length, opening, means + at, counts + at);
    }
    for (size_t i = 0; i < total; i++)
        means[i] = counts[i] ? means[i] : NAN;
    free(counts);
    return means;
}

double *recording_read(Setup *setup, const Table *table, const ImportOptions *options,
                       Remarks *remarks, Error *error) {
    if (!infer_setup(setup, table, &(InferOptions){.candidates = true, .imported = true}, remarks,
                     error))
        return NULL;
    const Study study = {.setup = *setup};
    const ImportOptions usual = {0};
    Rows *rows = rows_read(&study, table, options ? options : &usual, error);
    if (!rows)
        return NULL;
    PointSet points = {.width = setup->space.count};
    for (int i = 0; i < rows->count; i++)
        if (is_recorded(&rows->items[i].trial))
            point_set_add(&points, rows->items[i].trial.point);
    double *values = check_size(rows, points.count, error) ? gather(rows, &points) : NULL;
    rows_free(rows);
    free(setup->candidates);
    setup->candidates = duplicate(points.points, points.count, points.width * sizeof(double));
    setup->candidate_count = points.count;
    point_set_free(&points);
    return values;
}
