#include "core/simulation/replay.h"

#include "core/thaw/policy.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>

void replay_train(const Setup *setup, Trial *trial, CurveSource source) {
    while (trial->epochs_run < trial->to_epoch) {
        double value = source.value(source.context, trial->point, ++trial->epochs_run);
        trial->epochs_spent++;
        if (!isfinite(value)) {
            trial->status = TRIAL_DIVERGED;
            return;
        }
        trial_set_epoch(trial, trial->epochs_run, value);
    }
    trial->status = trial->epochs_run < setup->epochs ? TRIAL_FROZEN : TRIAL_DONE;
}

bool replay_step(Study *study, const Request *request, CurveSource source, Error *error) {
    Proposals proposals;
    if (!thaw_suggest(study, request, &proposals, error))
        return false;
    for (int i = 0; i < proposals.count; i++)
        replay_train(&study->setup, study_accept(study, &proposals.items[i]), source);
    proposals_free(&proposals);
    return true;
}

CurveTable *curve_table_new(const Setup *setup, const double *values) {
    CurveTable *table = allocate(1, sizeof *table);
    *table = (CurveTable){.points = {.width = setup->space.count},
                          .epochs = setup->epochs ?: 1,
                          .values = values,
                          .rows = allocate(setup->candidate_count, sizeof(int))};
    for (int row = setup->candidate_count - 1; row >= 0; row--) {
        const double *point = setup->candidates + (long)row * setup->space.count;
        table->rows[point_set_add(&table->points, point)] = row;
    }
    return table;
}

void curve_table_free(CurveTable *table) {
    if (!table)
        return;
    point_set_free(&table->points);
    free(table->rows);
    free(table);
}

static double table_value(void *context, const double *point, int epoch) {
    const CurveTable *table = context;
    int found = point_set_find(&table->points, point);
    return found < 0 ? NAN : table->values[(long)table->rows[found] * table->epochs + epoch - 1];
}

CurveSource curve_table_source(CurveTable *table) {
    return (CurveSource){table_value, table};
}
