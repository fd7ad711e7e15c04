/* What is said of each trial wherever trials are listed. */
#pragma once

#include "core/domain/results.h"
#include "ui/present/wording.h"

typedef struct {
    bool eligible;      /* to be the best; see study_eligible() */
    bool leading;       /* the best, or on the Pareto front if there are several objectives */
    bool beats_best;    /* the best outside the space, where that is better still */
    bool promising;     /* it would be the best, but that it awaits a value */
    bool other_context; /* unlike the one at hand */
    bool excluded, outside, breaks_constraint, misses_bound;
    uint8_t extremes[MAX_OUTCOMES]; /* the ValueFlag of each value */
    bool no_checkpoint;             /* frozen, but it cannot be trained on from where it stands */
    Replicates replicates; /* at its settings, of the chosen outcome; none unless it is one */
} TrialFlags;

/* [study->count]. The caller frees it. */
TrialFlags *flags_find(const Study *study, int outcome);
/* The flags but `leading`: "outside the space; suspect (yield)", or "". */
Phrase flags_phrase(const Setup *setup, const TrialFlags *flags);
/* "3 replicates: mean 61.2, spread 1.4" */
Phrase replicates_phrase(Replicates replicates);
/* Whether the index-th setting was run otherwise than planned. `planned` may be NULL. */
bool was_moved(const double *point, const double *planned, int index);
