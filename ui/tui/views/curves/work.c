/* What the Curves view computes: the verdict, the standings, and the selected run's forecast. */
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
    Verdict *verdict = data;
    Request request = verdict->request;
    request.cancel = &progress->cancel;
    verdict->snapshot = thaw_snapshot_fit(verdict->model->study, &request, &verdict->refusal);
    if (!verdict->snapshot)
        return;
    verdict->candidates = thaw_snapshot_candidates(verdict->snapshot, &verdict->candidate_count);
    if (!thaw_snapshot_suggest(verdict->snapshot, &verdict->next, &verdict->refusal))
        verdict->next = (Proposals){0};
}

static void adopt(App *app, void *data) {
    CurvesState *curves = app_state(app, &CURVES_VIEW);
    JOB_EXCHANGE(curves->verdict, data);
    curves->candidate = curves->ranking.selected = 0;
    curves->focus.current = false;
}

static void clear(Verdict *verdict) {
    proposals_free(&verdict->next);
    thaw_snapshot_free(verdict->snapshot);
    model_release(verdict->model);
}

static void release(void *data) {
    clear(data);
    free(data);
}

static const JobKind FORECASTING = {"forecasting the curves", compute, adopt, release};

/* One that is under way is left to finish, or a stream of epochs would never show a forecast. */
static void seek_verdict(App *app, const Verdict *known) {
    Request request = app->live ? live_request(app) : (Request){.acquisition = app->acquisition};
    if (!app->model || jobs_running(app->jobs, &FORECASTING) ||
        (known->model == app->model && known->request.acquisition == request.acquisition))
        return;
    Verdict verdict = {model_hold(app->model), request};
    jobs_start(app->jobs, &FORECASTING, duplicate(&verdict, 1, sizeof verdict));
}

static void rank_runs(Standings *standings, const Study *study) {
    double *merits = allocate(study->count, sizeof *merits);
    standings->order = reallocate(standings->order, study->count, sizeof *standings->order);
    standings->furthest = 0;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        double result = trial_result(&study->setup, trial, 0, NULL);
        merits[i] = isnan(result) || trial->excluded
                        ? -INFINITY
                        : outcome_merit(&study->setup.outcomes[0], result);
        standings->furthest = max_int(standings->furthest, trial->epochs_run);
    }
    order_descending(merits, study->count, standings->order);
    free(merits);
}

/* The worst values are left off the axis, or a few poor runs would flatten those that matter. */
static void measure_range(Standings *standings, const Study *study) {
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
    if (!(standings->any_value = count))
        return;
    sort_ascending(merits, count);
    merits[0] = range.low;
    standings->best = sign * range.high;
    for (int zoom = 0; zoom < ZOOM_COUNT; zoom++)
        standings->worst[zoom] = sign * merits[(int)(LEFT_OFF[zoom] * count)];
    standings->spans_decades = spans_decades(standings->best, standings->worst[ZOOM_USUAL]);
}

const ThawCandidate *curves_newcomer(const CurvesState *curves) {
    return curves->candidate ? &curves->verdict.candidates[curves->candidate - 1] : NULL;
}

const Trial *curves_trial(const App *app, const CurvesState *curves) {
    return curves->candidate ? NULL : app_trial(app);
}

/* One pass of one token, which is quick enough to follow a held key. */
static void refocus(const App *app, CurvesState *curves) {
    const Verdict *verdict = &curves->verdict;
    const ThawCandidate *newcomer = curves_newcomer(curves);
    Focus *focus = &curves->focus;
    if (focus->current && focus->trial == app->trial && focus->candidate == curves->candidate)
        return;
    *focus = (Focus){.current = true, .trial = app->trial, .candidate = curves->candidate};
    if (!verdict->snapshot || !thaw_snapshot_ready(verdict->snapshot) ||
        !model_suits(verdict->model, app_study(app)) || !(newcomer || app_trial(app)))
        return;
    /* A trial that is younger than the verdict is a new configuration to it. */
    thaw_snapshot_forecast(verdict->snapshot, newcomer ? 0 : app->trial,
                           newcomer ? newcomer->point : app_trial(app)->point, &focus->forecast);
    focus->threshold = thaw_snapshot_threshold(verdict->snapshot);
    focus->modelled = true;
}

void curves_update(App *app, void *state) {
    CurvesState *curves = state;
    if (curves->standings.position != app->position || curves->seen_trial != app->trial)
        curves->candidate = 0;
    if (curves->standings.position != app->position) {
        rank_runs(&curves->standings, app_study(app));
        measure_range(&curves->standings, app_study(app));
    }
    curves->standings.position = app->position;
    curves->seen_trial = app->trial;
    seek_verdict(app, &curves->verdict);
    refocus(app, curves);
}

void curves_release(void *state) {
    CurvesState *curves = state;
    clear(&curves->verdict);
    free(curves->standings.order);
}
