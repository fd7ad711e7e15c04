/* What the Surfaces view computes: the slice first, then the choices, and the cursor's reading. */
#include "core/search/suggest.h"
#include "core/study/problems.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/views/views.h"

#include <math.h>

Surfaces *surfaces_of(const App *app) {
    return app_state((App *)app, &SURFACES_VIEW);
}

static void compute_slice(void *data, Progress *progress) {
    slice_compute(*(Slice **)data, &progress->cancel);
}

static void release_slice(void *data) {
    slice_free(*(Slice **)data);
}

static const JobKind SLICING = {.label = "drawing the surfaces",
                                .size = sizeof(Slice *),
                                .work = compute_slice,
                                .release = release_slice};

static void choose(const Choices *choices, Acquisition acquisition, Progress *progress,
                   Proposals *proposals, Error *error) {
    Request request = {.acquisition = acquisition, .cancel = &progress->cancel};
    if (progress->cancel || !model_suggest(choices->model->fitted, &request, proposals, error))
        *proposals = (Proposals){0};
    progress->permille += 1000 / (GAIN_KINDS + 2);
}

static void compute_choices(void *data, Progress *progress) {
    Choices *choices = data;
    choose(choices, choices->acquisition, progress, &choices->next, &choices->refusal);
    const Setup *setup = &choices->model->study->setup;
    if (!model_ready(choices->model, choices->outcome) ||
        choices->outcome >= setup_objectives(setup))
        return;
    for (int gain = 0; has_gains(setup, choices->outcome) && gain < GAIN_KINDS; gain++)
        choose(choices, acquisition_of_gain(gain), progress, &choices->gains[gain], &(Error){0});
    choices->has_best =
        !progress->cancel &&
        snapshot_best(choices->model->snapshot, choices->outcome, choices->best, &choices->at_best);
}

static void release_choices(void *data) {
    Choices *choices = data;
    proposals_free(&choices->next);
    for (int gain = 0; gain < GAIN_KINDS; gain++)
        proposals_free(&choices->gains[gain]);
    model_release(choices->model);
}

static const JobKind CHOOSING = {.label = "finding each maximum",
                                 .size = sizeof(Choices),
                                 .work = compute_choices,
                                 .release = release_choices};

const Choices *current_choices(const App *app, const Surfaces *surfaces) {
    const Choices *choices = &surfaces->choices;
    return choices->model && choices->model == app_model(app) && choices->outcome == app->outcome &&
                   choices->acquisition == app->acquisition
               ? choices
               : NULL;
}

void surfaces_work(App *app, Surfaces *surfaces) {
    SharedModel *model = app->model;
    const Slice *slice = surfaces->slice;
    /* The choices give way to a suggestion that the user is waiting for. */
    bool settled = app_model(app) && !jobs_state(app->jobs).holds_keys;
    if (!settled)
        jobs_cancel(app->jobs, &CHOOSING);
    /* A slice under way is left to finish, so that a held key still shows movement. */
    if (!model || !model_suits(model, app_study(app)) || jobs_running(app->jobs, &SLICING))
        return;
    if (!slice_is(slice, model, &surfaces->cut)) {
        Slice *next = slice_new(model, &surfaces->cut);
        jobs_start(app->jobs, &SLICING, &next, &surfaces->slice);
    } else if (settled && !current_choices(app, surfaces) && !jobs_running(app->jobs, &CHOOSING)) {
        Choices choices = {
            .model = model_hold(model), .outcome = app->outcome, .acquisition = app->acquisition};
        jobs_start(app->jobs, &CHOOSING, &choices, &surfaces->choices);
    }
}

static void clear_readout(CursorReadout *readout) {
    constraints_free(readout->constraints);
    computed_free(readout->computed);
    model_release(readout->model);
}

const CursorReadout *read_cursor(const App *app, Surfaces *surfaces) {
    CursorReadout *readout = &surfaces->readout;
    const SliceSpec *cut = &surfaces->cut;
    if (!app->model || !model_suits(app->model, app_study(app)))
        return NULL;
    const Setup *setup = &app->model->study->setup;
    if (readout->model != app->model) {
        clear_readout(readout);
        readout->model = model_hold(app->model);
        readout->constraints = constraints_new(setup, &(Error){0});
        readout->computed = computed_new(setup, &(Error){0});
    } else if (cut_equal(&readout->cut, cut, surfaces->width) &&
               point_equal(&setup->space, readout->cut.through, cut->through)) {
        return readout;
    }
    readout->cut = *cut;
    readout->permitted = cut_point(cut, setup, readout->constraints, readout->point);
    readout->modelled = model_ready(readout->model, cut->outcome);
    readout->truth = readout->exact = NAN;
    if (setup->outcomes[cut->outcome].formula)
        readout->exact = computed_value(readout->computed, cut->outcome, readout->point);
    if (readout->modelled)
        snapshot_detail(readout->model->snapshot, cut->outcome, readout->point, &readout->detail);
    if (!readout->permitted) /* A result there could not be the best. */
        readout->detail.posterior.better = readout->detail.others = 0;
    if (cut->truth)
        problem_values(setup, readout->point, 1, &readout->truth);
    return readout;
}

void surfaces_release(void *state) {
    Surfaces *surfaces = state;
    slice_free(surfaces->slice);
    release_choices(&surfaces->choices);
    clear_readout(&surfaces->readout);
    opening_release(&surfaces->opening);
}
