#include "core/thaw/snapshot.h"

#include "core/domain/results.h"
#include "core/thaw/ranking.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

struct ThawSnapshot {
    Ranking *ranking;
    ThawCandidate *candidates; /* [plan->count] */
};

ThawSnapshot *thaw_snapshot_fit(const Study *study, const Request *request, Error *error) {
    Ranking *ranking = ranking_new(study, request ?: &(Request){0}, true, error);
    if (!ranking)
        return NULL;
    ThawSnapshot *snapshot = allocate(1, sizeof *snapshot);
    *snapshot = (ThawSnapshot){.ranking = ranking,
                               .candidates = allocate(ranking->count, sizeof(ThawCandidate))};
    double top = 0;
    for (int i = 0; i < ranking->count; i++) {
        const ThawOption *option = &ranking->options[i];
        if (option->kind == OPTION_RANKED)
            top = fmax(top, option->score);
        snapshot->candidates[i] = (ThawCandidate){
            .trial = option->trial ? option->trial->id : 0,
            .point = option->point,
            .from_epoch = option_epoch(option),
            .to_epoch = ranking_stop(ranking, option),
            .horizon = option->horizon ?: ranking->state.timeline.span,
            .chance =
                option->token ? forecast_above(&option->forecast, ranking->state.threshold) : NAN,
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

/* The user's value that the forecast stays below with probability `share`. */
static double value_at(const MetricScale *scale, const Forecast *forecast, double share) {
    return scale_from_unit(scale, forecast_quantile(forecast, scale->sign > 0 ? share : 1 - share));
}

static EpochForecast summarise(const MetricScale *scale, const Forecast *forecast, int epoch) {
    return (EpochForecast){
        .epoch = epoch,
        .mean = scale_from_unit(scale, forecast_mean(forecast)),
        .low = value_at(scale, forecast, 0.05),
        .lower = value_at(scale, forecast, 0.25),
        .median = value_at(scale, forecast, 0.5),
        .upper = value_at(scale, forecast, 0.75),
        .high = value_at(scale, forecast, 0.95),
    };
}

EpochForecast forecast_certain(int epoch, double value) {
    EpochForecast certain = {.epoch = epoch};
    certain.mean = certain.low = certain.lower = certain.median = certain.upper = certain.high =
        value;
    return certain;
}

static void forecast_epochs(const ThawModel *model, const ThawOption *option, ThawForecast *out) {
    const Timeline *timeline = &model->timeline;
    CurveQuery queries[GRID_POINTS];
    Forecast forecasts[GRID_POINTS];
    for (int step = 1; step <= timeline->steps; step++) {
        int epoch = timeline_epoch(timeline, step);
        if (epoch > option_epoch(option)) {
            queries[out->fan_count] = thaw_model_query(model, option->token, epoch);
            out->fan[out->fan_count++].epoch = epoch;
        }
    }
    da_pfn_forecast(queries, out->fan_count, forecasts);
    for (int i = 0; i < out->fan_count; i++)
        out->fan[i] = summarise(&model->scale, &forecasts[i], out->fan[i].epoch);
}

/* The central 96%, in bars that are equal on the model's scale, since a loss may span decades.
 * Where that reaches an end of the scale, the end bar holds the tail. */
static void fill_bars(const MetricScale *scale, const Forecast *forecast, ThawForecast *out) {
    double high = fmax(forecast_quantile(forecast, 0.98), scale->lowest + 1e-4);
    double low = clamp(forecast_quantile(forecast, 0.02), scale->lowest, high - 1e-4), before = 0;
    for (int i = 0; i <= THAW_BARS; i++) {
        double place = low + (high - low) * i / THAW_BARS;
        double below = i == 0           ? 0.02
                       : i == THAW_BARS ? 0.98
                                        : clamp(1 - forecast_above(forecast, place), before, 0.98);
        out->borders[scale->sign > 0 ? i : THAW_BARS - i] = scale_from_unit(scale, place);
        if (i)
            out->mass[scale->sign > 0 ? i - 1 : THAW_BARS - i] = below - before;
        before = below;
    }
}

static Difficulty in_users_units(const MetricScale *scale, Difficulty difficulty) {
    for (int i = 0; i < FEATURE_VOLATILITY; i++)
        difficulty.features[i] *= i == FEATURE_VARIANCE ? square(scale->unit) : scale->unit;
    return difficulty;
}

void thaw_snapshot_forecast(const ThawSnapshot *snapshot, int trial, const double *point,
                            ThawForecast *forecast) {
    const Ranking *ranking = snapshot->ranking;
    const ThawModel *model = ranking->model;
    CurveToken token;
    ThawOption option = {.trial = study_find(model->study, trial), .token = &token};
    if (option.trial)
        thaw_model_read_trials(model, &option.trial, 1, &token);
    else
        thaw_model_read_points(model, point, 1, &token);
    if (ranking->rule->forecasts) {
        ranking->rule->score(&ranking->state, &option, 1);
    } else {
        option.horizon = model->timeline.span;
        option.forecast = thaw_model_forecast(model, &token, option.horizon);
    }
    *forecast = (ThawForecast){
        .difficulty = in_users_units(&model->scale, token.difficulty),
        .horizon = summarise(&model->scale, &option.forecast, option.horizon),
        .chance = forecast_above(&option.forecast, ranking->state.threshold),
    };
    if (!option.trial || option.trial->status != TRIAL_DIVERGED)
        forecast_epochs(model, &option, forecast);
    fill_bars(&model->scale, &option.forecast, forecast);
}

const Trial *thaw_snapshot_best(const ThawSnapshot *snapshot, EpochForecast *expected) {
    const ThawModel *model = snapshot->ranking->model;
    const Trial *best = study_best(model->study, 0);
    if (!best)
        return NULL;
    ThawOption leader = find_leader(model, NULL);
    /* Where only the last value counts, a run's result so far is not its to keep. */
    bool provisional =
        model->study->setup.last_epoch && trial_can_go_on(&model->study->setup, best);
    if (leader.trial && (leader.score > model->best || provisional)) {
        *expected = summarise(&model->scale, &leader.forecast, leader.horizon);
        return leader.trial;
    }
    int epoch;
    double value = trial_result(&model->study->setup, best, 0, &epoch);
    *expected = forecast_certain(epoch, value);
    return best;
}

static void mark_hopeless(const ThawModel *model, const Trial *const *runs, int count,
                          bool *hopeless) {
    CurveToken *tokens = allocate(count, sizeof *tokens);
    ThawOption *options = allocate(count, sizeof *options);
    thaw_model_read_trials(model, runs, count, tokens);
    for (int i = 0; i < count; i++)
        options[i] = (ThawOption){.trial = runs[i], .token = &tokens[i]};
    score_by_improvement(model, NULL, model->best, options, count);
    for (int i = 0; i < count; i++)
        hopeless[runs[i] - model->study->trials] =
            forecast_above(&options[i].forecast, model->best) < 1e-3;
    free(tokens);
    free(options);
}

void thaw_snapshot_hopeless(const ThawSnapshot *snapshot, bool *hopeless) {
    const ThawModel *model = snapshot->ranking->model;
    const Study *study = model->study;
    const Trial *best = study_best(study, 0), *runs[MODEL_RUNS];
    for (int i = 0, count = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        hopeless[i] = false;
        if (trial->status == TRIAL_FROZEN && trial != best && trial->curve_count)
            runs[count++] = trial;
        if (count == MODEL_RUNS || i + 1 == study->count) {
            mark_hopeless(model, runs, count, hopeless);
            count = 0;
        }
    }
}
