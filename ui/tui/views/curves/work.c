/* What the Curves view computes: the verdict, the standings, and the selected run's forecast. */
#include "models/base/memory.h"
#include "models/base/stats.h"
#include "ui/tui/live.h"
#include "ui/tui/views/curves/curves.h"
#include "ui/tui/views/views.h"

#include <math.h>
#include <stdlib.h>

/* Zooming shows this many runs' best values. Losses get a log axis from this ratio on. */
enum { LEADERS = 6, DECADES_RATIO = 30 };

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
    Verdict old = curves->verdict;
    curves->verdict = *(Verdict *)data;
    *(Verdict *)data = old;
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

static double worst_merit(const Outcome *outcome, const Trial *trial) {
    double worst = INFINITY;
    for (int i = 0; i < trial->curve_count; i++)
        worst = fmin(worst, outcome_merit(outcome, trial->curve[i].value));
    return worst;
}

static void rank_runs(Standings *standings, const Study *study) {
    const Outcome *outcome = &study->setup.outcomes[0];
    double *merits = allocate(study->count, sizeof *merits);
    double *worst = allocate(study->count, sizeof *worst), least = INFINITY;
    standings->order = reallocate(standings->order, study->count, sizeof *standings->order);
    standings->count = standings->furthest = 0;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        double result = trial_result(&study->setup, trial, 0, NULL);
        merits[i] = isnan(result) || trial->excluded ? -INFINITY : outcome_merit(outcome, result);
        standings->furthest = max_int(standings->furthest, trial->epochs_run);
        if (isfinite(merits[i]))
            worst[standings->count++] = worst_merit(outcome, trial);
        for (int k = 0; k < trial->curve_count; k++)
            least = fmin(least, trial->curve[k].value);
    }
    order_descending(merits, study->count, standings->order);
    sort_ascending(worst, standings->count);
    if (standings->count) {
        /* Turning a merit again gives the value back. */
        int rival = standings->order[min_int(LEADERS, standings->count) - 1];
        standings->best = outcome_merit(outcome, merits[standings->order[0]]);
        standings->leading = outcome_merit(outcome, merits[rival]);
        standings->ordinary = outcome_merit(outcome, worst[standings->count / 2]);
    }
    standings->spans_decades =
        standings->count && least > 0 && standings->ordinary >= DECADES_RATIO * standings->best;
    free(worst);
    free(merits);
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
    if (curves->standings.position != app->position)
        rank_runs(&curves->standings, app_study(app));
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
