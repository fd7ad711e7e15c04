/* What the Curves view computes: the decision, the order of the runs, and the selected run's
 * forecast. */
#include "ui/tui/live.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/views.h"

#include <stdlib.h>

static void compute(void *data, Progress *progress) {
    NextDecision *decision = data;
    Request request = decision->request;
    request.cancel = &progress->cancel;
    decision->snapshot = thaw_snapshot_fit(decision->model->study, &request, &decision->refusal);
    if (!decision->snapshot)
        return;
    decision->candidates = thaw_snapshot_candidates(decision->snapshot, &decision->candidate_count);
    if (!thaw_snapshot_suggest(decision->snapshot, &decision->next, &decision->refusal))
        decision->next = (Proposals){0};
}

static void adopt(App *app, void *data) {
    (void)data;
    CurvesState *curves = app_state(app, &CURVES_VIEW);
    curves->candidate = curves->ranking.selected = 0;
    curves->selection.current = false;
}

static void release(void *data) {
    NextDecision *decision = data;
    proposals_free(&decision->next);
    thaw_snapshot_free(decision->snapshot);
    model_release(decision->model);
}

static const JobKind FORECASTING = {.label = "forecasting the curves",
                                    .size = sizeof(NextDecision),
                                    .work = compute,
                                    .finish = adopt,
                                    .release = release};

/* One that is under way is left to finish, or a stream of epochs would never show a forecast. */
static void update_decision(App *app, NextDecision *known) {
    Request request = app->live ? live_request(app) : (Request){.acquisition = app->acquisition};
    if (!app->model || jobs_running(app->jobs, &FORECASTING) ||
        (known->model == app->model && known->request.acquisition == request.acquisition))
        return;
    NextDecision decision = {.model = model_hold(app->model), .request = request};
    jobs_start(app->jobs, &FORECASTING, &decision, known);
}

Acquisition curves_rule(const NextDecision *decision) {
    return decision->request.acquisition ?: decision->model->study->setup.acquisition;
}

bool curves_forecasts(const NextDecision *decision) {
    return curves_rule(decision) != ACQUISITION_HALVING &&
           curves_rule(decision) != ACQUISITION_RANDOM;
}

const ThawCandidate *curves_new_candidate(const CurvesState *curves) {
    return curves->candidate ? &curves->decision.candidates[curves->candidate - 1] : NULL;
}

const Trial *curves_trial(const App *app, const CurvesState *curves) {
    return curves->candidate ? NULL : app_trial(app);
}

/* One pass of one token, which is quick enough to follow a held key. */
static void update_selection(const App *app, CurvesState *curves) {
    const NextDecision *decision = &curves->decision;
    const ThawCandidate *unstarted = curves_new_candidate(curves);
    SelectedRun *selection = &curves->selection;
    if (selection->current && selection->trial == app->trial &&
        selection->candidate == curves->candidate)
        return;
    *selection =
        (SelectedRun){.current = true, .trial = app->trial, .candidate = curves->candidate};
    if (!decision->snapshot || !thaw_snapshot_ready(decision->snapshot) ||
        !model_suits(decision->model, app_study(app)) || !(unstarted || app_trial(app)))
        return;
    /* A trial that is younger than the decision is a new configuration to it. */
    thaw_snapshot_forecast(decision->snapshot, unstarted ? unstarted->curve : app->trial,
                           unstarted ? unstarted->point : app_trial(app)->point,
                           &selection->forecast);
    selection->threshold = thaw_snapshot_threshold(decision->snapshot);
    selection->bounds = phrase_of("%s", thaw_snapshot_bounds(decision->snapshot));
    selection->modelled = true;
}

void curves_update(App *app, void *state) {
    CurvesState *curves = state;
    if (curves->revision != app->revision || curves->seen_trial != app->trial)
        curves->candidate = 0;
    if (curves->revision != app->revision || curves->overview.outcome != app->outcome) {
        run_overview_free(&curves->overview);
        curves->overview = run_overview(app_study(app), app->outcome);
    }
    curves->revision = app->revision;
    curves->seen_trial = app->trial;
    update_decision(app, &curves->decision);
    update_selection(app, curves);
    opening_update(app, &curves->opening);
    const ThawCandidate *unstarted = curves_new_candidate(curves);
    truth_update(app, &curves->drawn,
                 unstarted        ? unstarted->point
                 : app_trial(app) ? app_trial(app)->point
                                  : NULL);
}

void curves_release(void *state) {
    CurvesState *curves = state;
    release(&curves->decision);
    opening_release(&curves->opening);
    run_overview_free(&curves->overview);
    truth_release(&curves->drawn);
    free(curves->parallel.lines.items);
}
