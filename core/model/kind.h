/* What each kind of study supplies to model.c. The functions are those of model.h. */
#pragma once

#include "core/model/model.h"
#include "core/thaw/model.h"

#include <pthread.h>

typedef struct {
    void (*fit)(Model *model); /* may be NULL */
    __typeof__(model_suggest) *suggest;
    __typeof__(model_unready) *unready;
    __typeof__(model_predict) *predict;
    __typeof__(model_means) *means;
    __typeof__(model_best) *best;
    __typeof__(model_held_out) *held_out;
} ModelKind;

extern const ModelKind MODEL_OF_VALUES, MODEL_OF_CURVES;

struct Model {
    const ModelKind *kind;
    const Study *study;
    Snapshot *snapshot;
    /* Fitted at first use, under the lock: a suggestion fits its own, in steps that suit its
     * budget, and should not wait for this one too. */
    ThawModel *curves;
    pthread_mutex_t lock;
};
