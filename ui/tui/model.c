#include "ui/tui/model.h"

#include "models/support/memory.h"
#include "sessions/run/checkpoints.h"

static void fit(void *data, Progress *progress) {
    (void)progress;
    SharedModel *model = *(SharedModel **)data;
    model->fitted = model_fit(model->study);
    model->snapshot = model_snapshot(model->fitted);
    model->weights = allocate(model->study->source_count, sizeof *model->weights);
    model_source_weights(model->fitted, model->weights);
}

static void release(void *data) {
    model_release(*(SharedModel **)data);
}

static const JobKind FITTING = {
    .label = "fitting the model", .size = sizeof(SharedModel *), .work = fit, .release = release};

void model_start_fitting(Jobs *jobs, const Session *session, const Study *study, int revision,
                         SharedModel **shown) {
    /* A fit under way is left to finish, or a stream of changes would never show a picture. */
    if (jobs_running(jobs, &FITTING))
        return;
    SharedModel *model = allocate(1, sizeof *model);
    *model = (SharedModel){.study = study_copy(study), .revision = revision, .holders = 1};
    if (study == session_study(session)) /* and not one from its past */
        checkpoints_find(session, model->study);
    jobs_start(jobs, &FITTING, &model, shown);
}
