/* The sentence that tells the user why a point was chosen. */
#pragma once

#include "core/domain/tried.h"
#include "core/surrogate/snapshot.h"

typedef struct {
    Acquisition acquisition;
    bool local;     /* it was scored by a local model */
    bool bold;      /* as in a Scoring */
    bool elsewhere; /* it was scored with the best result's basin levelled; see basin.h */
    bool remote;    /* it was not scored, but lies far from every trial; see void.h */
    bool met;       /* see scorer_goal_is_met() */
    bool joint;     /* it was scored by what it adds to the pending trials */
    int trials;     /* done or under way */
    double score;   /* the scorer's, which is negative for a point too near a pending one */
} Grounds;

/* Fills in the proposal's `reason` and `by`. */
void explain_proposal(const Snapshot *snapshot, Grounds grounds, Proposal *proposal);
/* Fills in the reason for a point of the starting design, which is not yet among those tried. Past
 * the start's `size`, `unready` is NULL or says why there is no model. */
void explain_start(const Setup *setup, const Tried *tried, int size, const char *unready,
                   Proposal *proposal);
