/* What the Curves view computes: the decision, the order of the runs, and the selected run's
 * forecast. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/live.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/views.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SAMPLES = 4096 };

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

bool is_sidelined(const Setup *setup, const Trial *trial) {
    return trial->excluded || !point_in_context(&setup->space, trial->point) ||
           trial_standing(setup, trial) == STANDING_MISSES_BOUND;
}

static void rank_runs(RunOverview *overview, const Study *study) {
    double *merits = allocate(study->count, sizeof *merits);
    overview->order = reallocate(overview->order, study->count, sizeof *overview->order);
    overview->furthest = 0;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        double result = trial_result(&study->setup, trial, 0, NULL);
        merits[i] = isnan(result) || is_sidelined(&study->setup, trial)
                        ? -INFINITY
                        : outcome_merit(&study->setup.outcomes[0], result);
        overview->furthest = max_int(overview->furthest, trial->epochs_run);
    }
    order_descending(merits, study->count, overview->order);
    free(merits);
    free(overview->on_front);
    overview->on_front = NULL;
    if (setup_objectives(&study->setup) > 1)
        study_front(study, overview->on_front = allocate(study->count, sizeof(bool)));
}

/* The worst values are left off the axis, or a few poor runs would flatten those that matter. */
static void measure_range(RunOverview *overview, const Study *study) {
    static const double LEFT_OFF[ZOOM_COUNT] = {0.08, 0.4, 0};
    double sign = study->setup.outcomes[0].goal == GOAL_MINIMIZE ? -1 : 1, merits[MOST_SAMPLES];
    long total = 0, seen = 0;
    int count = 0;
    Axis range = axis_empty(false);
    for (int i = 0; i < study->count; i++)
        total += study->trials[i].curve_count;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        for (int i = 0; i < trial->curve_count && !trial->excluded; i++) {
            axis_include(&range, sign * trial->curve[i].value);
            if (seen++ % (total / MOST_SAMPLES + 1) == 0)
                merits[count++] = sign * trial->curve[i].value;
        }
    if (!(overview->any_value = count))
        return;
    sort_ascending(merits, count);
    merits[0] = range.low;
    overview->best = sign * range.high;
    for (int zoom = 0; zoom < ZOOM_COUNT; zoom++)
        overview->worst[zoom] = sign * merits[(int)(LEFT_OFF[zoom] * count)];
    overview->spans_decades = spans_decades(overview->best, overview->worst[ZOOM_USUAL]);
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
    if (curves->overview.revision != app->revision || curves->seen_trial != app->trial)
        curves->candidate = 0;
    if (curves->overview.revision != app->revision) {
        rank_runs(&curves->overview, app_study(app));
        measure_range(&curves->overview, app_study(app));
    }
    curves->overview.revision = app->revision;
    curves->seen_trial = app->trial;
    update_decision(app, &curves->decision);
    update_selection(app, curves);
    opening_update(app, &curves->opening);
}

void curves_release(void *state) {
    CurvesState *curves = state;
    release(&curves->decision);
    opening_release(&curves->opening);
    free(curves->overview.order);
    free(curves->overview.on_front);
}
