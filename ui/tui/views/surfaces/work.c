/* What the Surfaces view computes: the slice first, then the choices, and the cursor's reading. */
#include "core/search/suggest.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "ui/tui/views/surfaces/surfaces.h"
#include "ui/tui/views/views.h"

#include <math.h>
#include <stdlib.h>

Surfaces *surfaces_of(const App *app) {
    return app_state((App *)app, &SURFACES_VIEW);
}

/* The jobs' data is boxed so that finishing can swap it with the view's. */
static void compute_slice(void *data, Progress *progress) {
    slice_compute(*(Slice **)data, progress);
}

static void adopt_slice(App *app, void *data) {
    Surfaces *surfaces = surfaces_of(app);
    JOB_EXCHANGE(surfaces->slice, data);
}

static void release_slice(void *data) {
    slice_free(*(Slice **)data);
    free(data);
}

static const JobKind SLICING = {"drawing the surfaces", compute_slice, adopt_slice, release_slice};

static void choose(const Choices *choices, Acquisition acquisition, Progress *progress,
                   Proposals *proposals, Error *error) {
    Request request = {.acquisition = acquisition, .cancel = &progress->cancel};
    if (progress->cancel || !snapshot_suggest(choices->model->snapshot, &request, proposals, error))
        *proposals = (Proposals){0};
    progress->permille += 1000 / (GAIN_KINDS + 2);
}

static void compute_choices(void *data, Progress *progress) {
    Choices *choices = data;
    choose(choices, choices->acquisition, progress, &choices->next, &choices->refusal);
    if (!model_ready(choices->model, choices->outcome))
        return;
    for (int gain = 0; gain < GAIN_KINDS; gain++)
        choose(choices, ACQUISITION_PES + gain, progress, &choices->gains[gain], &(Error){0});
    choices->has_best =
        !progress->cancel && choices->outcome < setup_objectives(&choices->model->study->setup) &&
        snapshot_best(choices->model->snapshot, choices->outcome, choices->best, &choices->at_best);
}

static void adopt_choices(App *app, void *data) {
    Surfaces *surfaces = surfaces_of(app);
    JOB_EXCHANGE(surfaces->choices, data);
}

static void clear_choices(Choices *choices) {
    proposals_free(&choices->next);
    for (int gain = 0; gain < GAIN_KINDS; gain++)
        proposals_free(&choices->gains[gain]);
    model_release(choices->model);
}

static void release_choices(void *data) {
    clear_choices(data);
    free(data);
}

static const JobKind CHOOSING = {"finding each maximum", compute_choices, adopt_choices,
                                 release_choices};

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
        jobs_start(app->jobs, &SLICING, duplicate(&next, 1, sizeof next));
    } else if (settled && !current_choices(app, surfaces) && !jobs_running(app->jobs, &CHOOSING)) {
        Choices choices = {model_hold(model), app->outcome, app->acquisition};
        jobs_start(app->jobs, &CHOOSING, duplicate(&choices, 1, sizeof choices));
    }
}

static void clear_probe(Probe *probe) {
    constraints_free(probe->constraints);
    model_release(probe->model);
}

const Probe *probe_cursor(const App *app, Surfaces *surfaces) {
    Probe *probe = &surfaces->probe;
    const Cut *cut = &surfaces->cut;
    if (!app->model || !model_suits(app->model, app_study(app)))
        return NULL;
    const Setup *setup = &app->model->study->setup;
    if (probe->model != app->model) {
        clear_probe(probe);
        probe->model = model_hold(app->model);
        probe->constraints = constraints_new(setup, &(Error){0});
    } else if (cut_equal(&probe->cut, cut, surfaces->width) &&
               point_equal(&setup->space, probe->cut.through, cut->through)) {
        return probe;
    }
    probe->cut = *cut;
    probe->permitted = cut_point(cut, setup, probe->constraints, probe->point);
    probe->modelled = model_ready(probe->model, cut->outcome);
    probe->truth = NAN;
    if (probe->modelled)
        snapshot_detail(probe->model->snapshot, cut->outcome, probe->point, &probe->detail);
    if (cut->truth)
        problem_values(setup, probe->point, 1, &probe->truth);
    return probe;
}

void surfaces_release(void *state) {
    Surfaces *surfaces = state;
    slice_free(surfaces->slice);
    clear_choices(&surfaces->choices);
    clear_probe(&surfaces->probe);
}
