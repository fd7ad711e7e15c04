/* The sentence that tells the user why a model chose a point. */
#pragma once

#include "core/surrogate/snapshot.h"

typedef struct {
    Acquisition acquisition;
    bool local;   /* it was scored by a local model */
    double score; /* the scorer's, which is negative for a point too near a pending one */
} Grounds;

/* Fills in the proposal's `reason` and `by`. */
void explain_proposal(const Snapshot *snapshot, Grounds grounds, Proposal *proposal);
