#include "ui/present/spending_chart.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/run_overview.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const Study *study;
    double *results; /* [study->count]; NAN for a run that cannot be the best */
    int *judged_at;  /* [study->count]: the epoch of that result */
    double *spent, *best;
    int count;
} Ascent;

static void append(Ascent *ascent, double spent, double best) {
    int count = ascent->count;
    APPEND(ascent->spent, count, spent);
    APPEND(ascent->best, ascent->count, best);
}

/* Takes the run's epochs after `from`, up to `to`. The last of them brings the sum to `spent`, and
 * none counts as before the start. A value that is better than its run's result broke a bound, or
 * did not last. */
static void climb(Ascent *ascent, int index, int from, int to, double spent) {
    const Setup *setup = &ascent->study->setup;
    const Trial *trial = &ascent->study->trials[index];
    const Outcome *outcome = &setup->outcomes[0];
    double most = outcome_merit(outcome, ascent->results[index]);
    for (const CurvePoint *at = trial->curve; at < trial->curve + trial->curve_count; at++) {
        double merit = outcome_merit(outcome, at->value);
        if (at->epoch > from && at->epoch <= to && merit <= most &&
            (!setup->last_epoch || at->epoch == ascent->judged_at[index]) &&
            (!ascent->count || merit > outcome_merit(outcome, ascent->best[ascent->count - 1])))
            append(ascent, fmax(spent - (to - at->epoch), 0), at->value);
    }
}

/* Epochs that no decision asked for, such as imported ones, come first and cost nothing. */
static double ascend(Ascent *ascent) {
    const Study *study = ascent->study;
    int *lengths = allocate(study->stint_count, sizeof *lengths);
    int *given = allocate(study->count, sizeof *given),
        *last = allocate(study->count, sizeof *last);
    double spent = 0;
    measure_stints(study, lengths);
    for (int i = 0; i < study->count; i++)
        given[i] = study->trials[i].epochs_run;
    for (int i = study->stint_count - 1; i >= 0; i--) {
        int index = study_find(study, study->stints[i].trial) - study->trials;
        given[index] = study->stints[i].from_epoch;
        last[index] = max_int(last[index], i);
    }
    for (int i = 0; i < study->count; i++)
        climb(ascent, i, 0, given[i], 0);
    for (int i = 0; i < study->stint_count; i++) {
        const Stint *stint = &study->stints[i];
        int index = study_find(study, stint->trial) - study->trials;
        /* A command may have run on, past what was asked. */
        int to =
            last[index] == i ? study->trials[index].epochs_run : stint->from_epoch + lengths[i];
        spent += max_int(to - given[index], 0);
        climb(ascent, index, given[index], to, spent);
        given[index] = max_int(given[index], to);
    }
    free(last);
    free(given);
    free(lengths);
    return spent;
}

Chart *spending_chart(const Study *study, Axis values) {
    const Trial *best = study_best(study, 0);
    if (!best || !study->stint_count)
        return NULL;
    Ascent ascent = {.study = study,
                     .results = allocate(study->count, sizeof(double)),
                     .judged_at = allocate(study->count, sizeof(int))};
    bool *eligible = allocate(study->count, sizeof *eligible);
    study_eligible(study, eligible);
    for (int i = 0; i < study->count; i++)
        ascent.results[i] =
            eligible[i] ? trial_result(&study->setup, &study->trials[i], 0, &ascent.judged_at[i])
                        : NAN;
    double spent = ascend(&ascent);
    Axis epochs = {.high = fmax(spent, 5), .whole = true, .name = "epochs spent"};
    Chart *chart = chart_new(axis_padded(epochs, 0.012), values);
    if (ascent.count) {
        double top = ascent.best[ascent.count - 1];
        chart_point(chart, PEN(.name = "best", .ink = INK_GOOD, .marker = L'★'),
                    ascent.spent[ascent.count - 1], top, best->id);
        append(&ascent, spent, top);
    }
    chart_steps(chart, PEN(.name = "best so far", .ink = INK_GOOD, .strong = true), ascent.spent,
                ascent.best, ascent.count);
    free(eligible);
    free(ascent.results);
    free(ascent.judged_at);
    free(ascent.spent);
    free(ascent.best);
    return chart;
}
