/* What each kind of study supplies to model.c. The functions are those of model.h. */
#pragma once

#include "core/model/prediction.h"
#include "core/surrogate/snapshot.h"
#include "core/thaw/model.h"

#include <pthread.h>

typedef struct Model Model;

typedef struct {
    void (*fit)(Model *model); /* may be NULL */
    bool (*suggest)(const Model *model, const Request *request, Proposals *proposals, Error *error);
    const char *(*unready)(const Model *model, int outcome);
    /* `epoch` is 0 for the last. Of these, only `best` is asked about a computed outcome. */
    bool (*predict)(const Model *model, int outcome, int trial, const double *point, int epoch,
                    Prediction *prediction);
    void (*means)(const Model *model, int outcome, const double *points, int count, double *means);
    bool (*best)(const Model *model, int outcome, double *point, Prediction *prediction);
    HeldOut *(*held_out)(const Model *model, int outcome, int *count, int *epoch);
    void (*source_weights)(const Model *model, double *weights);
} ModelKind;

struct Model {
    const ModelKind *kind;
    const Study *study;
    Snapshot *snapshot;
    /* Fitted at first use, under the lock: a suggestion fits its own, in steps that suit its
     * budget, and should not wait for this one too. */
    ThawModel *curves;
    pthread_mutex_t lock;
};

extern const ModelKind MODEL_OF_VALUES, MODEL_OF_CURVES;
