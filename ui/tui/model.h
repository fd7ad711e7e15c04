/* A copy of the study that never changes, with the α-PFN fitted to it: what jobs work from. */
#pragma once

#include "core/surrogate/snapshot.h"

typedef struct App App;

typedef struct {
    Study *study;
    Snapshot *snapshot; /* NULL in a freeze-thaw study */
    int position;       /* in the history */
    /* How much better than the leader each outcome may yet get, cautiously; NAN if unknown. */
    double headroom[MAX_OUTCOMES];
    int holders;
} SharedModel;

/* Any thread may read a model that is held, but only the main thread holds and releases. NULL is
 * allowed in both. */
SharedModel *model_hold(SharedModel *model);
void model_release(SharedModel *model);

/* Whether there is a model, and one for this outcome. */
bool model_ready(const SharedModel *model, int outcome);
/* Whether the study has the model's space, so that an old picture can stand in for a new one. */
bool model_suits(const SharedModel *model, const Study *study);
/* Starts fitting the study that is shown, unless that has been done. */
void model_update(App *app);
