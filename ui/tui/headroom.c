#include "ui/tui/headroom.h"

#include "core/insight/insight.h"

#include <math.h>

static void find(void *data, Progress *progress) {
    HeadroomGains *found = data;
    Model *rest = model_without_suspects(found->model->fitted);
    const Model *trusted = rest ?: found->model->fitted;
    for (int i = 0; i < MAX_OUTCOMES; i++)
        found->gains[i] = i < setup_objectives(&found->model->study->setup) &&
                                  !model_unready(trusted, i) && !progress->cancel
                              ? insight_headroom(trusted, i, NULL).gain
                              : NAN;
    model_free(rest);
}

void headroom_release(void *gains) {
    model_release(((HeadroomGains *)gains)->model);
}

static const JobKind WEIGHING = {.label = "weighing what is left to gain",
                                 .size = sizeof(HeadroomGains),
                                 .work = find,
                                 .release = headroom_release};

void headroom_update(Jobs *jobs, SharedModel *model, HeadroomGains *shown) {
    if (!model)
        jobs_cancel(jobs, &WEIGHING);
    else if (shown->model != model && !jobs_state(jobs).kind)
        jobs_start(jobs, &WEIGHING, &(HeadroomGains){.model = model_hold(model)}, shown);
}
