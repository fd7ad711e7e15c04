#include "core/model/model.h"

#include "core/model/kind.h"
#include "models/support/memory.h"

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

bool model_suggest(const Model *model, const Request *request, Proposals *proposals, Error *error) {
    *proposals = (Proposals){0};
    if (request->count > MAX_BATCH)
        return fail_usage(error, "a batch can have at most %d trials", MAX_BATCH);
    return acquisition_check(request->acquisition, model->kind == &MODEL_OF_CURVES, error) &&
           model->kind->suggest(model, request, proposals, error);
}

bool study_suggest(const Study *study, const Request *request, Proposals *proposals, Error *error) {
    Model *model = model_fit(study);
    bool suggested = model_suggest(model, request, proposals, error);
    model_free(model);
    return suggested;
}

const char *model_unready(const Model *model, int outcome) {
    return model->kind->unready(model, outcome);
}

bool model_predict(const Model *model, int outcome, int trial, const double *point,
                   Prediction *prediction) {
    return model->kind->predict(model, outcome, trial, point, prediction);
}

void model_means(const Model *model, int outcome, const double *points, int count, double *means) {
    model->kind->means(model, outcome, points, count, means);
}

bool model_best(const Model *model, int outcome, double *point, Prediction *prediction) {
    return model->kind->best(model, outcome, point, prediction);
}

HeldOut *model_held_out(const Model *model, int outcome, int *count, int *epoch) {
    return model->kind->held_out(model, outcome, count, epoch);
}
