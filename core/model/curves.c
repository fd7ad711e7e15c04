/* The model of a study with epochs: the DA-PFN, asked about the end of a run. It forecasts the
 * first outcome, and thaw/others.h the rest. */
#include "core/domain/results.h"
#include "core/model/kind.h"
#include "core/thaw/forecasts.h"
#include "core/thaw/policy.h"
#include "core/thaw/prior.h"
#include "core/thaw/rule.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FOLDS = 8, CHUNK = 512 };

_Static_assert((int)THAW_BARS == (int)VALUE_BARS, "a Prediction holds a forecast's bars");

static const ThawModel *fitted(const Model *shared) {
    Model *model = (Model *)shared;
    pthread_mutex_lock(&model->lock);
    if (!model->curves) {
        Timeline timeline = timeline_of(model->study, &(Request){0});
        model->curves = thaw_model_fit(model->study, &timeline);
    }
    pthread_mutex_unlock(&model->lock);
    return model->curves;
}

static bool next_trials(const Model *model, const Request *request, Proposals *proposals,
                        Error *error) {
    return thaw_suggest(model->study, request, proposals, error);
}

static const char *unready(const Model *model, int outcome) {
    const Study *study = model->study;
    bool any = false;
    for (int i = 0; i < study->count; i++)
        any |= study->trials[i].curve_count && !study->trials[i].excluded;
    if (!any)
        return "no run has reported a value";
    if (!outcome)
        return NULL;
    const OtherOutcomes *others = fitted(model)->others;
    return others_unready(others, outcome)
               ?: others_surrogate(others, outcome) ? NULL
                                                    : "its values so far do not differ";
}

static Prediction prediction_of(int trial, EpochForecast forecast) {
    return (Prediction){.trial = trial,
                        .epoch = forecast.epoch,
                        .mean = forecast.mean,
                        .median = forecast.median,
                        .low = forecast.low,
                        .high = forecast.high,
                        .measured_low = forecast.low,
                        .measured_high = forecast.high,
                        .others = 1,
                        .better = NAN,
                        .best = NAN,
                        .success = NAN};
}

static bool predict(const Model *model, int outcome, int trial, const double *point, int epoch,
                    Prediction *prediction) {
    const ThawModel *curves = fitted(model);
    const Setup *setup = &model->study->setup;
    const Trial *run = study_find(model->study, trial), *best = study_best(model->study, outcome);
    int last = epoch ?: curves->timeline.span;
    if (run && (run->epochs_run >= last || run->status == TRIAL_DIVERGED))
        return false;
    bool bounded = false;
    for (int i = 1; i < setup->outcome_count; i++)
        bounded |= outcome_has_bounds(&setup->outcomes[i]);
    double keeps = thaw_model_keeps(curves, run, point, last);
    if (outcome) {
        OtherForecast other = others_forecast(curves->others, outcome, run, point, last);
        EpochForecast summary = {.epoch = last,
                                 .mean = other.median,
                                 .median = other.median,
                                 .low = other.low,
                                 .high = other.high};
        *prediction = prediction_of(run ? trial : 0, summary);
        prediction->better = outcome_is_objective(&setup->outcomes[outcome]) ? NAN : keeps;
        prediction->success = bounded ? keeps : NAN;
        return true;
    }
    ThawToken token = thaw_model_read(curves, run, point);
    Forecast forecast = thaw_model_forecast(curves, &token, last);
    *prediction = prediction_of(run ? trial : 0, forecast_summary(&curves->scale, &forecast, last));
    forecast_bars(&curves->scale, &forecast, curves->best, prediction->borders, prediction->mass);
    prediction->best = best ? trial_result(setup, best, outcome, NULL) : NAN;
    prediction->others = keeps;
    prediction->success = bounded ? keeps : NAN;
    prediction->better = keeps * (best ? forecast_above(&forecast, curves->best) : 1);
    prediction->better_low = best && curves->scale.sign > 0 ? prediction->best : -INFINITY;
    prediction->better_high = best && curves->scale.sign < 0 ? prediction->best : INFINITY;
    return true;
}

/* Of new runs at points [count][space.count], for count <= CHUNK, at a point of the grid. */
static void forecast_new(const ThawModel *curves, const double *points, int count, int grid_point,
                         Forecast *forecasts) {
    ThawToken *tokens = allocate(count, sizeof *tokens);
    ThawQuery queries[CHUNK];
    thaw_model_read_points(curves, points, count, tokens);
    for (int i = 0; i < count; i++)
        queries[i] = (ThawQuery){.token = &tokens[i], .point = grid_point};
    thaw_model_forecasts(queries, count, forecasts);
    free(tokens);
}

static void means(const Model *model, int outcome, const double *points, int count, double *out) {
    const ThawModel *curves = fitted(model);
    if (outcome) {
        const Surrogate *other = others_surrogate(curves->others, outcome);
        surrogate_moments(other, points, count, out, NULL);
        for (int i = 0; i < count; i++)
            out[i] = outcome_clamp(&model->study->setup.outcomes[outcome],
                                   surrogate_to_user(other, out[i]));
        return;
    }
    Forecast forecasts[CHUNK];
    for (int first = 0; first < count; first += CHUNK) {
        int rows = min_int(CHUNK, count - first);
        forecast_new(curves, points + (size_t)first * model->study->setup.space.count, rows,
                     GRID_POINTS - 1, forecasts);
        for (int i = 0; i < rows; i++)
            out[first + i] = scale_from_unit(&curves->scale, forecast_mean(&forecasts[i]));
    }
}

static bool best(const Model *model, int outcome, double *point, Prediction *prediction) {
    const ThawModel *curves = fitted(model);
    const Setup *setup = &model->study->setup;
    const Trial *run = study_best(model->study, outcome);
    if (!run)
        return false;
    ThawOption leader = outcome ? (ThawOption){0} : find_leader(curves, NULL);
    /* Where only the last value counts, a run's result so far is not its to keep. */
    bool provisional =
        setup->last_epoch && (run->status == TRIAL_FROZEN || run->status == TRIAL_PENDING);
    if (leader.trial && (leader.score > curves->best || provisional)) {
        run = leader.trial;
        *prediction = prediction_of(
            run->id, forecast_summary(&curves->scale, &leader.forecast, leader.horizon));
    } else {
        int epoch;
        trial_result(setup, run, 0, &epoch);
        *prediction = prediction_exact(run->id, epoch, trial_result(setup, run, outcome, NULL));
    }
    memcpy(point, run->point, setup->space.count * sizeof *point);
    return true;
}

/* The latest epoch at which half of the runs that the network sees have reported. At one epoch for
 * all, the check cannot take credit for knowing that training helps. */
static int common_epoch(const ThawModel *curves) {
    double ends[MODEL_RUNS];
    int count = 0;
    for (int i = 0; i < curves->count; i++)
        if (curves->trials[i]->curve_count)
            ends[count++] = curves->trials[i]->curve[curves->trials[i]->curve_count - 1].epoch;
    sort_ascending(ends, count);
    return count ? (int)ends[count / 2] : 1;
}

/* The run's report nearest to that epoch within the same step; NAN if it has none or blew up. */
static double value_at(const ThawModel *curves, const Trial *run, int epoch) {
    const Timeline *timeline = &curves->timeline;
    double value = NAN;
    for (int i = 0; i < run->curve_count && (isnan(value) || run->curve[i].epoch <= epoch); i++)
        if (timeline_step(timeline, run->curve[i].epoch) == timeline_step(timeline, epoch))
            value = run->curve[i].value;
    return isnan(value) || scale_is_blown_up(&curves->scale, value) ? NAN : value;
}

/* Fits the network without every FOLDS-th of the points' runs, and predicts those from their
 * settings. `study` is a copy whose trials may be changed. */
static bool predict_fold(const ThawModel *whole, Study *study, int epoch, HeldOut *points,
                         int count, int fold) {
    int width = study->setup.space.count, held = 0;
    double *settings = allocate(MODEL_RUNS, width * sizeof *settings);
    for (int i = fold; i < count; i += FOLDS) {
        Trial *run = study_find(study, points[i].trial);
        run->excluded = true;
        memcpy(settings + width * held++, run->point, width * sizeof *settings);
    }
    ThawModel *rest = thaw_model_fit(study, &whole->timeline);
    bool predicted = rest;
    Forecast forecasts[MODEL_RUNS];
    if (predicted)
        forecast_new(rest, settings, held, timeline_centre(&whole->timeline, epoch), forecasts);
    for (int i = fold; predicted && i < count; i += FOLDS) {
        EpochForecast forecast = forecast_summary(&rest->scale, &forecasts[i / FOLDS], epoch);
        points[i].predicted = forecast.median;
        points[i].low = forecast.low;
        points[i].high = forecast.high;
        study_find(study, points[i].trial)->excluded = false;
    }
    thaw_model_free(rest);
    free(settings);
    return predicted;
}

static HeldOut *held_out(const Model *model, int outcome, int *count, int *epoch) {
    const ThawModel *curves = fitted(model);
    if (outcome) {
        const Surrogate *other = others_surrogate(curves->others, outcome);
        *count = surrogate_observations(other)->count;
        return surrogate_hold_out(other);
    }
    HeldOut *points = allocate(curves->count, sizeof *points);
    *epoch = common_epoch(curves);
    *count = 0;
    for (int i = 0; i < curves->count; i++) {
        points[*count] = (HeldOut){.trial = curves->trials[i]->id,
                                   .measured = value_at(curves, curves->trials[i], *epoch)};
        *count += !isnan(points[*count].measured);
    }
    Study copy = *model->study;
    copy.trials = duplicate(copy.trials, copy.count, sizeof *copy.trials);
    for (int fold = 0; fold < min_int(FOLDS, *count); fold++)
        if (!predict_fold(curves, &copy, *epoch, points, *count, fold))
            *count = 0;
    free(copy.trials);
    return points;
}

static void source_weights(const Model *model, double *weights) {
    thaw_source_weights(model->study, weights);
}

const ModelKind MODEL_OF_CURVES = {.suggest = next_trials,
                                   .unready = unready,
                                   .predict = predict,
                                   .means = means,
                                   .best = best,
                                   .held_out = held_out,
                                   .source_weights = source_weights};
