/* What is asked of the optimiser, and what it answers, for both kinds of study. */
#pragma once

#include "core/study/study.h"

#include <stdatomic.h>

enum { MAX_BATCH = 1000 };

/* A zeroed Request asks for one trial in the study's own way. */
typedef struct {
    int count;
    Acquisition acquisition; /* auto means the study's */
    const double *fixed;     /* NULL, or a point whose values are held where they are not NAN */
    const bool *shared;      /* NULL, or [space.count]: one value for the whole batch */
    const double *settled; /* NULL, or [space.count]: the shared values so far; NAN for the rest */
    /* Freeze-thaw only; 0 where unknown. */
    int epochs_left;           /* the budget that remains; the last thaw is cut to fit */
    int least_epochs;          /* a thaw shorter than this does not pay for its restart */
    double seconds_left;       /* of a time budget, under which choices go by gain per second */
    double restart_seconds;    /* what a stint costs beside its epochs */
    bool whole_runs;           /* nothing can be thawed: each trial is new, for all epochs */
    const atomic_bool *cancel; /* NULL, or a flag that another thread sets to end the work early */
} Request;

typedef struct {
    int trial;                /* the frozen trial to thaw, or 0 for a new one */
    double *point;            /* owned */
    int from_epoch, to_epoch; /* freeze-thaw only */
    Acquisition by;           /* the one from PES to EI that chose it, or auto for any other rule */
    char reason[1024];        /* why this point, as a sentence for the user */
} Proposal;

typedef struct {
    Proposal *items;
    int count;
} Proposals;

void proposals_free(Proposals *proposals);

/* Adds to settled[space->count] the shared values of the first proposal that has a new one. That
 * need not be the first of all, as a parameter may be conditional. False if none has. */
bool request_settle(const Request *request, const Space *space, const Proposals *proposals,
                    double *settled);

/* Makes the proposal's trial PENDING in a study that has no file, as benchmarks and races do. */
Trial *study_accept(Study *study, const Proposal *proposal);
