/* The model of a study without epochs: a snapshot of the α-PFN. */
#include "core/model/kind.h"
#include "core/search/suggest.h"

#include <math.h>
#include <string.h>

static void fit(Model *model) {
    model->snapshot = snapshot_fit(model->study);
}

static bool next_trials(const Model *model, const Request *request, Proposals *proposals,
                        Error *error) {
    return snapshot_suggest(model->snapshot, request, proposals, error);
}

static const char *unready(const Model *model, int outcome) {
    return snapshot_unready(model->snapshot, outcome);
}

static bool predict(const Model *model, int outcome, int trial, const double *point, int epoch,
                    Prediction *prediction) {
    (void)trial;
    (void)epoch;
    Detail detail;
    snapshot_detail(model->snapshot, outcome, point, &detail);
    /* The two ranges are separate outputs, and with little noise they can cross by a hair. */
    *prediction = (Prediction){.mean = detail.posterior.mean,
                               .median = detail.posterior.mean,
                               .low = detail.posterior.low,
                               .high = detail.posterior.high,
                               .measured_low = fmin(detail.measured_low, detail.posterior.low),
                               .measured_high = fmax(detail.measured_high, detail.posterior.high),
                               .better = detail.posterior.better,
                               .others = detail.others,
                               .better_low = detail.better_low,
                               .better_high = detail.better_high,
                               .best = detail.best,
                               .success = detail.success};
    if (!snapshot_attempts(model->snapshot)->count &&
        !outcome_has_bounds(&model->study->setup.outcomes[outcome]))
        prediction->better = NAN; /* Sources give nothing to beat, and no failures. */
    memcpy(prediction->borders, detail.borders, sizeof detail.borders);
    memcpy(prediction->mass, detail.mass, sizeof detail.mass);
    return true;
}

static void means(const Model *model, int outcome, const double *points, int count, double *out) {
    snapshot_means(model->snapshot, outcome, points, count, out);
}

static bool best(const Model *model, int outcome, double *point, Prediction *prediction) {
    return snapshot_best(model->snapshot, outcome, point, &(Posterior){0}) &&
           predict(model, outcome, 0, point, 0, prediction);
}

static HeldOut *held_out(const Model *model, int outcome, int *count, int *epoch) {
    *epoch = 0;
    return snapshot_held_out(model->snapshot, outcome, count);
}

static void source_weights(const Model *model, double *weights) {
    const Setup *setup = &model->study->setup;
    int outcome = 0;
    while (outcome + 1 < setup->outcome_count && setup->outcomes[outcome].formula)
        outcome++;
    const Surrogate *surrogate = snapshot_surrogate(model->snapshot, outcome);
    for (int i = 0; i < model->study->source_count; i++)
        weights[i] = surrogate && surrogate_has_sources(surrogate)
                         ? surrogate_source_weight(surrogate, i)
                         : 0;
}

const ModelKind MODEL_OF_VALUES = {.fit = fit,
                                   .suggest = next_trials,
                                   .unready = unready,
                                   .predict = predict,
                                   .means = means,
                                   .best = best,
                                   .held_out = held_out,
                                   .source_weights = source_weights};
