#include "core/study/proposal.h"

#include "models/support/memory.h"

#include <math.h>
#include <stdlib.h>

bool request_settle(const Request *request, const Space *space, const Proposals *proposals,
                    double *settled) {
    bool added = false;
    for (int n = 0; !added && n < proposals->count; n++)
        for (int i = 0; i < space->count; i++)
            if (request->shared[i] && isnan(settled[i]) && !isnan(proposals->items[n].point[i])) {
                settled[i] = proposals->items[n].point[i];
                added = true;
            }
    return added;
}

void proposals_free(Proposals *proposals) {
    for (int i = 0; i < proposals->count; i++)
        free(proposals->items[i].point);
    free(proposals->items);
    *proposals = (Proposals){0};
}

Trial *study_accept(Study *study, const Proposal *proposal) {
    int next = study->count ? study->trials[study->count - 1].id + 1 : 1;
    Trial *trial = proposal->trial ? study_find(study, proposal->trial)
                                   : study_add(study, next, proposal->point);
    trial->status = TRIAL_PENDING;
    trial->to_epoch = proposal->to_epoch;
    free(trial->reason);
    trial->reason = duplicate_text(proposal->reason);
    if (study->setup.epochs)
        study_add_stint(study, trial->id, proposal->from_epoch, proposal->to_epoch,
                        proposal->reason);
    return trial;
}
