/* How much better than the leader each objective may yet get, for the header. It takes longer than
 * the pictures do, so it has a job of its own, which waits until they are done. */
#pragma once

#include "ui/tui/model.h"

typedef struct {
    SharedModel *model;         /* held; NULL until the first is known */
    double gains[MAX_OUTCOMES]; /* cautious; NAN if unknown */
} HeadroomGains;

/* `model` is that of the study as it is shown, or NULL while it is being fitted. */
void headroom_update(Jobs *jobs, SharedModel *model, HeadroomGains *shown);
void headroom_release(void *gains);
