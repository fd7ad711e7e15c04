/* A snapshot's predictions, turned back into the user's units. Declared in snapshot.h. */
#include "core/surrogate/fitted.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

static const double Z_95 = 1.6448536;

static void set_interval(const Warp *warp, double seen_low, double seen_high, double *low,
                         double *high) {
    double a = warp_invert(warp, seen_low), b = warp_invert(warp, seen_high);
    *low = fmin(a, b);
    *high = fmax(a, b);
}

static double chance_better(const Snapshot *snapshot, int outcome, const Bars *bars) {
    const Outcome *about = &snapshot->study->setup.outcomes[outcome];
    double leader = snapshot->leaders[outcome];
    if (about->goal != GOAL_TARGET)
        return bars_above(bars, leader);
    double target = warp_apply(&snapshot->models[outcome]->warp, about->target);
    return bars_above(bars, target + leader) - bars_above(bars, target - leader);
}

Posterior read_value(const Snapshot *snapshot, int outcome, const Bars *f) {
    const Warp *warp = &snapshot->models[outcome]->warp;
    Posterior posterior = {.mean = warp_invert(warp, bars_mean(f)),
                           .better = chance_better(snapshot, outcome, f)};
    set_interval(warp, bars_quantile(f, 0.05), bars_quantile(f, 0.95), &posterior.low,
                 &posterior.high);
    posterior.spread = (posterior.high - posterior.low) / (2 * Z_95);
    return posterior;
}

static Posterior read_prediction(const Snapshot *snapshot, int outcome, const PfnOutput *said) {
    const Surrogate *model = snapshot->models[outcome];
    const Outcome *about = &snapshot->study->setup.outcomes[outcome];
    const Warp *warp = &model->warp;
    Posterior posterior = read_value(snapshot, outcome, &said->f);
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        posterior.score[ACQUISITION_PES + kind] = gain_mean(said->gains[kind]);
    double leader = snapshot->leaders[outcome];
    double excess = merit_excess(model, about, (Guess){&said->f}, leader);
    posterior.score[ACQUISITION_EI] =
        fabs(warp_invert(warp, leader + excess) - warp_invert(warp, leader));
    return posterior;
}

typedef struct {
    const Snapshot *snapshot;
    int outcome;
    Posterior *posteriors;
    double *means;
} Query;

static void read_chunk(void *context, int first, int rows, const double *x) {
    const Query *query = context;
    PfnOutput *said = scratch(rows, sizeof *said);
    surrogate_predict(query->snapshot->models[query->outcome], x, rows, said);
    for (int r = 0; r < rows; r++)
        query->posteriors[first + r] = read_prediction(query->snapshot, query->outcome, &said[r]);
}

void snapshot_predict(const Snapshot *snapshot, int outcome, const double *points, int count,
                      Posterior *posteriors) {
    for_each_chunk(snapshot->encoding, points, count, read_chunk,
                   &(Query){snapshot, outcome, posteriors});
}

static void sketch_chunk(void *context, int first, int rows, const double *x) {
    const Query *query = context;
    const Surrogate *model = query->snapshot->models[query->outcome];
    surrogate_sketch(model, x, rows, query->means + first, NULL);
    for (int r = first; r < first + rows; r++)
        query->means[r] = warp_invert(&model->warp, query->means[r]);
}

void snapshot_means(const Snapshot *snapshot, int outcome, const double *points, int count,
                    double *means) {
    for_each_chunk(snapshot->encoding, points, count, sketch_chunk,
                   &(Query){snapshot, outcome, .means = means});
}

void describe_measurement(const Warp *warp, const Bars *bars, Detail *detail) {
    bool reversed = warp->sign < 0;
    for (int i = 0; i <= VALUE_BARS; i++)
        detail->borders[i] = warp_invert(warp, bars_border(bars, reversed ? VALUE_BARS - i : i));
    for (int i = 0; i < VALUE_BARS; i++)
        detail->mass[i] = bars->mass[reversed ? VALUE_BARS - 1 - i : i];
    set_interval(warp, bars_quantile(bars, 0.05), bars_quantile(bars, 0.95), &detail->measured_low,
                 &detail->measured_high);
}

void snapshot_detail(const Snapshot *snapshot, int outcome, const double *point, Detail *detail) {
    const Setup *setup = &snapshot->study->setup;
    ScratchMark mark = scratch_mark();
    double *x = scratch(snapshot->encoding->width, sizeof *x);
    encode(snapshot->encoding, point, 1, x);
    snapshot_success(snapshot, x, 1, &detail->success);
    for (int k = 0; k < setup->outcome_count; k++) {
        const Surrogate *model = snapshot->models[k];
        if (!model)
            continue;
        PfnOutput said;
        surrogate_predict(model, x, 1, &said);
        detail->success *= chance_within(model, &setup->outcomes[k], (Guess){&said.y});
        if (k != outcome)
            continue;
        detail->posterior = read_prediction(snapshot, k, &said);
        describe_measurement(&model->warp, &said.y, detail);
        for (int kind = 0; kind < GAIN_KINDS; kind++)
            for (int bar = 0; bar < GAIN_BARS; bar++)
                detail->gains[kind][bar] = said.gains[kind][bar];
    }
    scratch_release(mark);
}

static double leading_value(const Surrogate *model) {
    return model->regression->fitted[model->regression->leader];
}

double snapshot_noise(const Snapshot *snapshot, int outcome) {
    const Surrogate *model = snapshot->models[outcome];
    double low, high, leader = leading_value(model), noise = model->regression->noise;
    set_interval(&model->warp, leader - noise, leader + noise, &low, &high);
    return (high - low) / 2;
}

static int compare_trials(const void *a, const void *b) {
    return ((const HeldOut *)a)->trial - ((const HeldOut *)b)->trial;
}

HeldOut *snapshot_held_out(const Snapshot *snapshot, int outcome, int *count) {
    const Surrogate *model = snapshot->models[outcome];
    int n = *count = model->series.count;
    HeldOut *all = allocate(n, sizeof *all);
    double *mean = allocate(2 * n, sizeof *mean), *spread = mean + n;
    regression_held_out(model->regression, mean, spread);
    for (int i = 0; i < n; i++) {
        const Trial *trial = study_find(snapshot->study, model->series.trials[i]);
        all[i] = (HeldOut){trial->id, trial->values[outcome], warp_invert(&model->warp, mean[i])};
        set_interval(&model->warp, mean[i] - Z_95 * spread[i], mean[i] + Z_95 * spread[i],
                     &all[i].low, &all[i].high);
    }
    free(mean);
    qsort(all, n, sizeof *all, compare_trials);
    return all;
}
