/* A copy of the study that never changes, with its model: what jobs and maps work from. */
#pragma once

#include "core/model/model.h"

typedef struct {
    Study *study;
    Model *fitted;
    const Snapshot *snapshot; /* its α-PFN; NULL in a study with epochs */
    int revision;             /* the App's */
    double *weights;          /* how far each source is trusted; NULL if there is none */
    int holders;
} SharedModel;

/* Any thread may read a model that is held, but only the main thread holds and releases. NULL is
 * allowed in both. */
SharedModel *model_hold(SharedModel *model);
void model_release(SharedModel *model);

/* Whether there is a snapshot, with a model of this outcome. A computed one has none. */
bool model_ready(const SharedModel *model, int outcome);
/* Whether the study has the model's space, so that an old picture can stand in for a new one. */
bool model_suits(const SharedModel *model, const Study *study);
