#include "ui/present/best_json.h"

#include "models/support/memory.h"
#include "ui/present/flags.h"
#include "ui/present/run_words.h"

#include <stdlib.h>

static void put_trial(JsonWriter *json, const char *key, const Study *study,
                      const BestMeasured *best, const Trial *trial) {
    const Setup *setup = &study->setup;
    Replicates replicates = best->replicates[trial - study->trials];
    int epoch;
    json_open_object(json, key);
    json_put_number(json, "trial", trial->id);
    json_put_point(json, "params", &setup->space, trial->point);
    json_put_real(json, "value", trial_result(setup, trial, 0, &epoch));
    if (epoch)
        json_put_number(json, "epoch", epoch);
    if (setup->outcome_count > 1)
        json_put_results(json, "values", setup, trial);
    json_put_awaited(json, setup, trial);
    json_put_labels(json, trial);
    json_put_ending(json, setup, trial);
    json_put_timing(json, study, trial);
    if (replicates.count > 1) {
        json_open_object(json, "replicates");
        json_put_number(json, "count", replicates.count);
        json_put_real(json, "mean", replicates.mean);
        json_put_real(json, "spread", replicates.spread);
        json_close(json);
    }
    json_close(json);
}

static void put_predicted(JsonWriter *json, const Setup *setup, const BestPredicted *best) {
    const Prediction *prediction = &best->prediction;
    json_open_object(json, "predicted");
    json_put_point(json, "params", &setup->space, best->point);
    json_put_real(json, "mean", prediction->mean);
    json_put_real(json, "low", prediction->low);
    json_put_real(json, "high", prediction->high);
    if (prediction->trial) {
        json_put_number(json, "trial", prediction->trial);
        json_put_number(json, "epoch", prediction->epoch);
        json_put_real(json, "median", prediction->median);
    }
    if (setup->outcome_count > 1) {
        json_open_object(json, "outcomes");
        for (int i = 0; i < setup->outcome_count; i++) {
            json_open_object(json, setup->outcomes[i].name);
            json_put_real(json, "mean", best->outcomes[i].mean);
            json_put_real(json, "low", best->outcomes[i].low);
            json_put_real(json, "high", best->outcomes[i].high);
            json_close(json);
        }
        json_close(json);
    }
    json_close(json);
}

static void put_front(JsonWriter *json, const Study *study, const BestMeasured *best) {
    bool *on_front = allocate(study->count, sizeof *on_front);
    study_front(study, on_front);
    json_open_array(json, "front");
    for (int i = 0; i < study->count; i++)
        if (on_front[i])
            put_trial(json, NULL, study, best, &study->trials[i]);
    json_close(json);
    free(on_front);
}

void json_put_best(JsonWriter *json, const Study *study, const Findings *findings) {
    const BestMeasured *best = &findings->measured;
    if (best->trial)
        put_trial(json, "measured", study, best, best->trial);
    else
        json_put_text(json, "measured", NULL);
    if (findings->predicted.none)
        json_put_text(json, "predicted", NULL);
    else
        put_predicted(json, &study->setup, &findings->predicted);
    if (best->outside)
        put_trial(json, "outside", study, best, best->outside);
    if (best->awaiting)
        put_trial(json, "awaiting", study, best, best->awaiting);
    if (best->elsewhere)
        put_trial(json, "other_context", study, best, best->elsewhere);
    json_put_context(json, &study->setup.space);
    if (best->by_mean)
        put_trial(json, "by_mean", study, best, best->by_mean);
    if (setup_objectives(&study->setup) > 1)
        put_front(json, study, best);
}
