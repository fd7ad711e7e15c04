#include "core/thaw/snapshot.h"

#include "core/domain/results.h"
#include "core/thaw/ranking.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct ThawSnapshot {
    Ranking *ranking;
    ThawCandidate *candidates; /* [ranking->count] */
    char *bounds;
};

ThawSnapshot *thaw_snapshot_fit(const Study *study, const Request *request, Error *error) {
    Ranking *ranking = ranking_new(study, request ?: &(Request){0}, true, error);
    if (!ranking)
        return NULL;
    ThawSnapshot *snapshot = allocate(1, sizeof *snapshot);
    *snapshot = (ThawSnapshot){.ranking = ranking,
                               .bounds = bounds_text(&ranking->focus->setup),
                               .candidates = allocate(ranking->count, sizeof(ThawCandidate))};
    double top = 0;
    for (int i = 0; i < ranking->count; i++) {
        const ThawOption *option = &ranking->options[i];
        if (option->kind == OPTION_RANKED)
            top = fmax(top, option->score);
        snapshot->candidates[i] = (ThawCandidate){
            .trial = option_thaws(option) ? option->trial->id : 0,
            .curve = option->trial ? option->trial->id : 0,
            .point = option->point,
            .from_epoch = option_thaws(option) ? option_epoch(option) : 0,
            .to_epoch = ranking_stop(ranking, option),
            .horizon = option->horizon ?: ranking->state.timeline.span,
            .chance = option->token ? option->keeps * forecast_above(&option->forecast,
                                                                     ranking->state.threshold)
                                    : NAN,
            .score = top > 0 ? option->score / top : 1,
        };
    }
    return snapshot;
}

void thaw_snapshot_free(ThawSnapshot *snapshot) {
    if (!snapshot)
        return;
    ranking_free(snapshot->ranking);
    free(snapshot->candidates);
    free(snapshot->bounds);
    free(snapshot);
}

bool thaw_snapshot_suggest(const ThawSnapshot *snapshot, Proposals *proposals, Error *error) {
    return ranking_propose(snapshot->ranking, proposals, error);
}

const ThawCandidate *thaw_snapshot_candidates(const ThawSnapshot *snapshot, int *count) {
    *count = snapshot->ranking->count;
    return snapshot->candidates;
}

bool thaw_snapshot_ready(const ThawSnapshot *snapshot) {
    return snapshot->ranking->model;
}

double thaw_snapshot_threshold(const ThawSnapshot *snapshot) {
    return scale_from_unit(&snapshot->ranking->model->scale, snapshot->ranking->state.threshold);
}

const char *thaw_snapshot_bounds(const ThawSnapshot *snapshot) {
    return snapshot->bounds;
}

static void forecast_epochs(const ThawModel *model, const ThawOption *option, ThawForecast *out) {
    const Timeline *timeline = &model->timeline;
    ThawQuery queries[GRID_POINTS];
    Forecast forecasts[GRID_POINTS];
    for (int step = 1; step <= timeline->steps; step++) {
        int epoch = timeline_epoch(timeline, step);
        if (epoch > option_epoch(option)) {
            queries[out->fan_count] =
                (ThawQuery){.token = option->token, .point = timeline_centre(timeline, epoch)};
            out->fan[out->fan_count++].epoch = epoch;
        }
    }
    thaw_model_forecasts(queries, out->fan_count, forecasts);
    for (int i = 0; i < out->fan_count; i++)
        out->fan[i] = forecast_summary(&model->scale, &forecasts[i], out->fan[i].epoch);
}

static DifficultyEffect effect_of(const ThawModel *model, const Trial *run, double task,
                                  double config) {
    const Timeline *timeline = &model->timeline;
    int step = timeline_step(timeline, run ? run->epochs_run : 0);
    return (DifficultyEffect){
        .ahead = timeline_epoch(timeline, difficulty_steps(timeline, config)),
        .horizon = timeline_epoch(timeline, step + difficulty_steps(timeline, config)),
        .threshold = scale_from_unit(&model->scale, difficulty_threshold(model, task))};
}

void thaw_snapshot_forecast(const ThawSnapshot *snapshot, int trial, const double *point,
                            ThawForecast *forecast) {
    const Ranking *ranking = snapshot->ranking;
    const ThawModel *model = ranking->model;
    const Trial *run = study_find(model->study, trial);
    ThawToken token;
    ThawOption option = ranking_judge(ranking, run, point, &token);
    if (!ranking->rule->forecasts) {
        option.horizon = model->timeline.span;
        option.forecast = thaw_model_forecast(model, &token, option.horizon);
    }
    Difficulty difficulty = difficulty_of(ranking->state.difficulty, run, point);
    *forecast = (ThawForecast){
        .difficulty = difficulty,
        .effect =
            effect_of(model, run, difficulty.scores[LEVEL_TASK], difficulty.scores[LEVEL_CONFIG]),
        .if_easiest = effect_of(model, run, EASIEST_SCORE, EASIEST_SCORE),
        .if_hardest = effect_of(model, run, HARDEST_SCORE, HARDEST_SCORE),
        .horizon = forecast_summary(&model->scale, &option.forecast, option.horizon),
        .chance = forecast_above(&option.forecast, ranking->state.threshold),
        .keeps = thaw_model_keeps(model, run, point, option.horizon),
    };
    if (!option.trial || option.trial->status != TRIAL_DIVERGED)
        forecast_epochs(model, &option, forecast);
    forecast_bars(&model->scale, &option.forecast, ranking->state.threshold, forecast->borders,
                  forecast->mass);
}

/* The best result on the front that is no worse than the run in any other objective. */
static double level_to_beat(const ThawModel *model, const bool *on_front, const Trial *run) {
    const Setup *setup = &model->study->setup;
    double level = 0;
    for (int i = 0; i < model->study->count; i++) {
        const Trial *rival = &model->study->trials[i];
        bool matches = on_front[i];
        for (int k = 1; matches && k < setup_objectives(setup); k++) {
            const Outcome *other = &setup->outcomes[k];
            OtherForecast end = others_forecast(model->others, k, run, NULL, model->timeline.span);
            double hope = fmax(outcome_merit(other, end.low), outcome_merit(other, end.high));
            if (other->goal == GOAL_TARGET)
                hope = outcome_merit(other, clamp(other->target, end.low, end.high));
            matches = outcome_merit(other, trial_result(setup, rival, k, NULL)) >= hope;
        }
        if (matches)
            level = fmax(level, scale_to_unit(&model->scale, trial_result(setup, rival, 0, NULL)));
    }
    return level;
}

static double chance_of_front(const ThawModel *model, const bool *on_front, const Trial *run,
                              const ThawToken *token) {
    ThawOption option = {.trial = run, .token = token};
    double level = level_to_beat(model, on_front, run);
    score_by_improvement(model, NULL, level, &option, 1);
    return option.keeps * forecast_above(&option.forecast, level);
}

double thaw_chance_of_front(const Study *study, const Trial *run) {
    Timeline timeline = timeline_of(study, &(Request){0});
    ThawModel *model = thaw_model_fit(study, &timeline);
    bool *on_front = allocate(study->count, sizeof *on_front);
    study_front(study, on_front);
    ThawToken token = thaw_model_read(model, run, NULL);
    double chance = chance_of_front(model, on_front, run, &token);
    free(on_front);
    thaw_model_free(model);
    return chance;
}

static void mark_hopeless(const ThawModel *model, const bool *on_front, const Trial *const *runs,
                          int count, bool *hopeless) {
    ThawToken *tokens = allocate(count, sizeof *tokens);
    thaw_model_read_trials(model, runs, count, tokens);
    for (int i = 0; i < count; i++)
        hopeless[runs[i] - model->study->trials] =
            chance_of_front(model, on_front, runs[i], &tokens[i]) < 1e-3;
    free(tokens);
}

void thaw_find_hopeless(const Study *study, bool *hopeless) {
    memset(hopeless, 0, study->count * sizeof *hopeless);
    Timeline timeline = timeline_of(study, &(Request){0});
    ThawModel *model = thaw_model_fit(study, &timeline);
    bool *on_front = allocate(study->count, sizeof *on_front);
    study_front(study, on_front);
    const Trial *runs[MODEL_RUNS];
    for (int i = 0, count = 0; model && i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        if (trial->status == TRIAL_FROZEN && !on_front[i] && trial->curve_count &&
            point_in_context(&study->setup.space, trial->point))
            runs[count++] = trial;
        if (count == MODEL_RUNS || i + 1 == study->count) {
            mark_hopeless(model, on_front, runs, count, hopeless);
            count = 0;
        }
    }
    free(on_front);
    thaw_model_free(model);
}
