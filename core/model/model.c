#include "core/model/model.h"

#include "core/domain/hunch.h"
#include "core/domain/results.h"
#include "core/model/kind.h"
#include "core/search/suggest.h"
#include "core/study/computed.h"
#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>

Model *model_fit(const Study *study) {
    Model *model = allocate(1, sizeof *model);
    *model = (Model){.kind = study->setup.epochs ? &MODEL_OF_CURVES : &MODEL_OF_VALUES,
                     .study = study,
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    if (model->kind->fit)
        model->kind->fit(model);
    return model;
}

Model *model_without_suspects(const Model *model) {
    Snapshot *rest = model->snapshot ? snapshot_without_suspects(model->snapshot) : NULL;
    Model without = {.kind = model->kind, .study = model->study, .snapshot = rest};
    return rest ? duplicate(&without, 1, sizeof without) : NULL;
}

void model_free(Model *model) {
    if (!model)
        return;
    snapshot_free(model->snapshot);
    thaw_model_free(model->curves);
    free(model);
}

const Study *model_study(const Model *model) {
    return model->study;
}

const Snapshot *model_snapshot(const Model *model) {
    return model->snapshot;
}

static bool check_request(const Setup *setup, const Request *request, Error *error) {
    if (request->count > MAX_BATCH)
        return fail_usage(error, "a batch can have at most %d trials", MAX_BATCH);
    return acquisition_check(request->acquisition, setup->epochs, error);
}

bool model_suggest(const Model *model, const Request *request, Proposals *proposals, Error *error) {
    *proposals = (Proposals){0};
    return check_request(&model->study->setup, request, error) &&
           model->kind->suggest(model, request, proposals, error);
}

bool study_suggest(const Study *study, const Request *request, Proposals *proposals, Error *error) {
    const Setup *setup = &study->setup;
    Acquisition acquisition = request->acquisition ? request->acquisition : setup->acquisition;
    *proposals = (Proposals){0};
    if (acquisition == ACQUISITION_RANDOM && !setup->epochs)
        return check_request(setup, request, error) &&
               random_suggest(study, request, proposals, error);
    Model *model = model_fit(study);
    bool suggested = model_suggest(model, request, proposals, error);
    model_free(model);
    return suggested;
}

static const Outcome *outcome_of(const Model *model, int outcome) {
    return &model->study->setup.outcomes[outcome];
}

const char *model_unready(const Model *model, int outcome) {
    return outcome_of(model, outcome)->formula ? NULL : model->kind->unready(model, outcome);
}

void model_means(const Model *model, int outcome, const double *points, int count, double *means) {
    const Setup *setup = &model->study->setup;
    if (!setup->outcomes[outcome].formula) {
        model->kind->means(model, outcome, points, count, means);
        return;
    }
    Computed *computed = computed_new(setup, &(Error){0});
    for (int i = 0; i < count; i++)
        means[i] = computed_value(computed, outcome, points + (size_t)i * setup->space.count);
    computed_free(computed);
}

/* Only whether the trial succeeds is in doubt, and any measured outcome's prediction tells that. */
static Prediction predict_computed(const Model *model, int outcome, int trial,
                                   const double *point) {
    const Setup *setup = &model->study->setup;
    const Outcome *about = &setup->outcomes[outcome];
    double value;
    model_means(model, outcome, point, 1, &value);
    Prediction prediction = prediction_exact(0, 0, value), measured;
    for (int k = 0; k < setup->outcome_count && isnan(prediction.success); k++)
        if (!setup->outcomes[k].formula && !model->kind->unready(model, k) &&
            model->kind->predict(model, k, trial, point, 0, &measured))
            prediction.success = measured.success;
    const Trial *best = outcome_is_objective(about) ? study_best(model->study, outcome) : NULL;
    prediction.best = best ? trial_result(setup, best, outcome, NULL) : NAN;
    bool beaten = outcome_merit(about, value) <= outcome_merit(about, prediction.best);
    beaten &= !(about->has_range && !outcome_merit(about, value));
    prediction.better = beaten || isnan(value) ? 0 : prediction.success;
    return prediction;
}

static bool predict_at(const Model *model, int outcome, int trial, const double *point, int epoch,
                       Prediction *prediction) {
    if (!outcome_of(model, outcome)->formula)
        return model->kind->predict(model, outcome, trial, point, epoch, prediction);
    *prediction = predict_computed(model, outcome, trial, point);
    return true;
}

bool model_predict(const Model *model, int outcome, int trial, const double *point,
                   Prediction *prediction) {
    return predict_at(model, outcome, trial, point, 0, prediction);
}

bool model_predict_beside(const Model *model, int outcome, const double *point,
                          const Prediction *other, Prediction *prediction) {
    const Trial *run = study_find(model->study, other->trial);
    if (!run || other->epoch > run->epochs_run)
        return !model_unready(model, outcome) &&
               predict_at(model, outcome, other->trial, point, other->epoch, prediction);
    *prediction = prediction_exact(run->id, other->epoch,
                                   trial_result(&model->study->setup, run, outcome, NULL));
    return !isnan(prediction->mean);
}

bool model_best(const Model *model, int outcome, double *point, Prediction *prediction) {
    return model->kind->best(model, outcome, point, prediction);
}

HeldOut *model_held_out(const Model *model, int outcome, int *count, int *epoch) {
    *count = *epoch = 0;
    const Outcome *about = outcome_of(model, outcome);
    HeldOut *points = about->formula ? NULL : model->kind->held_out(model, outcome, count, epoch);
    for (int i = 0; points && i < *count; i++) {
        points[i].predicted = outcome_clamp(about, points[i].predicted);
        points[i].low = outcome_clamp(about, points[i].low);
        points[i].high = outcome_clamp(about, points[i].high);
    }
    return points;
}

void model_source_weights(const Model *model, double *weights) {
    if (model->study->source_count)
        model->kind->source_weights(model, weights);
}

double model_hunch_strength(const Model *model) {
    const Study *study = model->study;
    return hunch_strength(study->count - study_count(study, TRIAL_DROPPED));
}
