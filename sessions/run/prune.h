/* Frees the disk of checkpoints that will not be needed. Logs stay, as do the files of the best
 * trial (or the Pareto front) of pending ones, and of those under an unlike context. A frozen run
 * that loses its files is dropped. */
#pragma once

#include "sessions/store/session.h"

typedef struct {
    bool hopeless;       /* prune every run that cannot become the best */
    int keep;            /* prune the least promising beyond this many; 0 for no limit */
    const double *fixed; /* the run's, which gives its context; or NULL */
    bool *no_checkpoint; /* owned, by trial number: known to have no checkpoint */
    int known_count;
} Pruner;

bool prune(Pruner *pruner, Session *session, const char *runs, Error *error);
