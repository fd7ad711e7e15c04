#include "core/thaw/model.h"

#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEADING_RUNS = 112, NEWEST_RUNS = 48 };
static const double HORIZON_SHARES[] = {0.12, 0.4, 1};
/* The regression's share in the forecast for a new configuration. */
static const double REGRESSED_SHARE = 0.3;
/* A search has lost half of its youth after the epochs of this many whole runs. */
static const double MATURE_RUNS = 16;

/* The run diverged, or failed before its first value. The network sees that as a fall to 0. */
static bool collapsed(const Trial *trial) {
    return trial->status == TRIAL_DIVERGED ||
           (trial->status == TRIAL_FAILED && !trial->curve_count);
}

int thaw_model_curve(const ThawModel *model, const Trial *trial, float *y) {
    const Timeline *timeline = &model->timeline;
    int last = trial->curve_count - 1, next = 0, length = 0;
    int seen = last < 0 ? 0 : timeline_step(timeline, trial->curve[last].epoch);
    for (; length < GRID_POINTS; length++) {
        int step = grid_step(length, timeline->steps), epoch = timeline_epoch(timeline, step);
        if (step > seen + collapsed(trial))
            break;
        y[length] = 0;
        if (step > seen)
            continue;
        while (next < last && trial->curve[next].epoch < epoch)
            next++;
        CurvePoint after = trial->curve[next], before = trial->curve[max_int(next - 1, 0)];
        double back = next ? fmax(after.epoch - epoch, 0) / (after.epoch - before.epoch) : 0;
        y[length] = (1 - back) * scale_to_unit(&model->scale, after.value) +
                    back * scale_to_unit(&model->scale, before.value);
    }
    return length;
}

void thaw_model_encode(const ThawModel *model, const double *points, int count, float *x) {
    int size = count * model->encoding->width;
    ScratchMark mark = scratch_mark();
    double *exact = scratch(size, sizeof *exact);
    encode(model->encoding, points, count, exact);
    /* The columns do not stretch for a few far trials, at which the polynomials would explode. */
    for (int i = 0; i < size; i++)
        x[i] = clamp(exact[i], -0.5, 1.5);
    scratch_release(mark);
}

static Curves curves_of(const ThawModel *model, const Trial *const *trials, int count) {
    int dims = model->encoding->width, *length = allocate(count, sizeof *length);
    float *x = allocate(count * dims, sizeof *x), *y = allocate(count * GRID_POINTS, sizeof *y);
    for (int i = 0; i < count; i++) {
        thaw_model_encode(model, trials[i]->point, 1, x + i * dims);
        length[i] = thaw_model_curve(model, trials[i], y + i * GRID_POINTS);
    }
    return (Curves){.count = count, .dims = dims, .x = x, .y = y, .length = length};
}

static void curves_free(Curves *curves) {
    free((void *)curves->x);
    free((void *)curves->y);
    free((void *)curves->length);
}

static double scaled_result(const ThawModel *model, const Trial *trial) {
    double result = trial_result(&model->study->setup, trial, 0, NULL);
    return isnan(result) ? 0 : scale_to_unit(&model->scale, result);
}

/* Chooses the runs that the network sees. */
static void choose_runs(ThawModel *model) {
    const Study *study = model->study;
    const Trial **runs = allocate(study->count, sizeof *runs);
    double *priority = allocate(study->count, sizeof *priority);
    int *order = allocate(study->count, sizeof *order), count = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++)
        if (!trial->excluded && (trial->curve_count || collapsed(trial))) {
            priority[count] = scaled_result(model, trial);
            runs[count++] = trial;
        }
    order_descending(priority, count, order);
    Random random = random_seeded(mix_bits(study->setup.seed), study->stint_count);
    for (int rank = 0, leading = 0; rank < count; rank++) {
        /* The leading runs are those that could be the best, before those that could not. */
        const Trial *run = runs[order[rank]];
        bool rival = trial_standing(&study->setup, run) != STANDING_MISSES_BOUND &&
                     point_in_context(&study->setup.space, run->point);
        bool kept = (rival && leading++ < LEADING_RUNS) || order[rank] >= count - NEWEST_RUNS;
        priority[order[rank]] = kept || count <= MODEL_RUNS ? 1 : random_uniform(&random);
    }
    order_descending(priority, count, order);
    model->count = min_int(count, MODEL_RUNS);
    for (int i = 0; i < model->count; i++)
        model->trials[i] = runs[order[i]];
    free(runs);
    free(priority);
    free(order);
}

static Encoding *encoding_of_runs(const ThawModel *model) {
    const Space *space = &model->study->setup.space;
    double *points = allocate(model->count, space->count * sizeof *points);
    for (int i = 0; i < model->count; i++)
        memcpy(points + i * space->count, model->trials[i]->point, space->count * sizeof *points);
    Encoding *encoding = encoding_of_setup(
        &model->study->setup,
        &(Observations){.width = space->count, .count = model->count, .points = points}, NULL, 0);
    free(points);
    return encoding;
}

double thaw_model_keeps(const ThawModel *model, const Trial *run, const double *point, int epoch) {
    return model && model->others ? others_chance(model->others, run, point, epoch) : 1;
}

static bool likely_keeps(const ThawModel *model, const Trial *run, int epoch) {
    return thaw_model_keeps(model, run, NULL, epoch) >= 0.5;
}

static void find_contenders(ThawModel *model) {
    const Study *study = model->study;
    const Setup *setup = &study->setup;
    bool *inside = allocate(study->count, sizeof *inside), *trainable = find_trainable(study);
    study_in_space(study, inside);
    for (int i = 0; i < study->count; i++) {
        const Trial *run = &study->trials[i];
        if (!inside[i] || !point_in_context(&setup->space, run->point))
            continue;
        TrialStanding standing = trial_standing(setup, run);
        double result = scaled_result(model, run);
        if (standing == STANDING_COUNTS)
            model->best = fmax(model->best, result);
        if (result > model->likely_best &&
            (standing == STANDING_COUNTS ||
             (standing == STANDING_AWAITS && likely_keeps(model, run, run->epochs_run))))
            model->likely_best = result;
    }
    for (int i = 0; i < model->count; i++) {
        const Trial *run = model->trials[i];
        model->contending[i] = inside[run - study->trials] && trainable[run - study->trials] &&
                               run->curve_count &&
                               (!model->timeline.whole_runs || run->status == TRIAL_PENDING) &&
                               likely_keeps(model, run, model->timeline.span);
    }
    free(trainable);
    free(inside);
}

int thaw_model_horizons(const ThawModel *model) {
    return model->study->setup.last_epoch ? 1 : COUNT_OF(HORIZON_SHARES);
}

int thaw_model_horizon(const ThawModel *model, int from_epoch, int ahead, int index) {
    int from = min_int(from_epoch, model->timeline.span);
    double share = HORIZON_SHARES[COUNT_OF(HORIZON_SHARES) - thaw_model_horizons(model) + index];
    return from + (int)ceil(share * min_int(ahead, model->timeline.span - from));
}

/* A curve's first steps tell more than its last, so progress is logarithmic. */
static double progress_at(const Timeline *timeline, int epoch) {
    int step = timeline_step(timeline, epoch);
    return timeline->steps > 1 ? log(max_int(step, 1)) / log(timeline->steps) : 1;
}

/* Begins tokens[count] from the network's. `runs` is NULL for new configurations. */
static void begin_tokens(const ThawModel *model, const Trial *const *runs, const CurveToken *curves,
                         int count, ThawToken *tokens) {
    const Timeline *timeline = &model->timeline;
    int horizons = thaw_model_horizons(model), size = count * horizons;
    ScratchMark mark = scratch_mark();
    CurveQuery *queries = scratch(size, sizeof *queries);
    Forecast *forecasts = scratch(size, sizeof *forecasts);
    for (int i = 0; i < size; i++) {
        int from = runs ? runs[i / horizons]->epochs_run : 0;
        int epoch = thaw_model_horizon(model, from, timeline->span, i % horizons);
        queries[i] =
            (CurveQuery){.token = &curves[i / horizons], .point = timeline_point(timeline, epoch)};
    }
    da_pfn_forecast(queries, size, forecasts);
    for (int i = 0; i < count; i++) {
        int epoch = runs ? runs[i]->epochs_run : 0;
        bool ended = runs && (epoch >= timeline->span || collapsed(runs[i]));
        bool counts = runs && (!model->study->setup.last_epoch || epoch >= timeline->span);
        tokens[i] =
            (ThawToken){.curve = curves[i], .peak = counts ? scaled_result(model, runs[i]) : 0};
        for (int k = 0; !ended && k < horizons; k++)
            tokens[i].peak = fmax(tokens[i].peak, forecast_mean(&forecasts[i * horizons + k]));
    }
    scratch_release(mark);
}

static void fit_curves(ThawModel *model) {
    ScratchMark mark = scratch_mark();
    CurveToken *curves = scratch(model->count, sizeof *curves);
    model->curves = curves_of(model, model->trials, model->count);
    model->context = da_pfn_fit(&model->curves, model->timeline.steps, curves);
    begin_tokens(model, model->trials, curves, model->count, model->tokens);
    double peaks[MODEL_RUNS], progress[MODEL_RUNS];
    for (int i = 0; i < model->count; i++) {
        peaks[i] = model->tokens[i].peak;
        progress[i] = progress_at(&model->timeline, model->trials[i]->epochs_run);
    }
    PeakSites runs = {.count = model->count, .x = model->curves.x, .progress = progress};
    model->regression = peaks_fit(model->encoding->cols, model->encoding->width, runs, peaks);
    scratch_release(mark);
}

static void read_curves(const ThawModel *model, const Trial *const *runs, const Curves *curves,
                        ThawToken *tokens) {
    CurveToken *read = allocate(curves->count, sizeof *read);
    da_pfn_read(model->context, curves, read);
    begin_tokens(model, runs, read, curves->count, tokens);
    Forecast *regressed = allocate(curves->count, sizeof *regressed);
    peaks_forecast(model->regression, curves->x, curves->count, regressed);
    for (int i = 0; i < curves->count; i++)
        tokens[i].regressed = regressed[i];
    free(regressed);
    free(read);
}

ThawModel *thaw_model_fit(const Study *study, const Timeline *timeline) {
    MetricScale scale;
    if (!scale_fit(study, &scale))
        return NULL;
    ThawModel *model = allocate(1, sizeof *model);
    model->study = study;
    model->timeline = *timeline;
    model->scale = scale;
    model->youth = 1 / (1 + pow(epochs_counted(study) / MATURE_RUNS / timeline->span, 4));
    choose_runs(model);
    model->encoding = encoding_of_runs(model);
    if (study->setup.outcome_count > 1)
        model->others = others_fit(study, model->encoding, timeline->span);
    if (timeline->seconds_left)
        model->costs = costs_fit(study, model->encoding, timeline->restart_seconds);
    find_contenders(model);
    fit_curves(model);
    return model;
}

void thaw_model_free(ThawModel *model) {
    if (!model)
        return;
    peaks_free(model->regression);
    da_pfn_free(model->context);
    curves_free(&model->curves);
    others_free(model->others);
    costs_free(model->costs);
    encoding_free(model->encoding);
    free(model);
}

double thaw_model_distance(const ThawModel *model, const float *a, const float *b) {
    const float *relevance = peaks_relevance(model->regression);
    double sum = 0;
    for (int d = 0; d < model->encoding->width; d++)
        sum += square(relevance[d] * (a[d] - b[d]));
    return sum;
}

void thaw_model_read_points(const ThawModel *model, const double *points, int count,
                            ThawToken *tokens) {
    int dims = model->encoding->width;
    float *x = allocate(count * dims, sizeof *x);
    thaw_model_encode(model, points, count, x);
    Curves unstarted = {.count = count,
                        .dims = dims,
                        .x = x,
                        .y = allocate(count * GRID_POINTS, sizeof(float)),
                        .length = allocate(count, sizeof(int))};
    read_curves(model, NULL, &unstarted, tokens);
    curves_free(&unstarted);
}

int thaw_model_index(const ThawModel *model, const Trial *trial) {
    for (int i = 0; i < model->count; i++)
        if (model->trials[i] == trial)
            return i;
    return -1;
}

void thaw_model_read_trials(const ThawModel *model, const Trial *const *trials, int count,
                            ThawToken *tokens) {
    const Trial **unseen = allocate(count, sizeof *unseen);
    int others = 0;
    for (int i = 0; i < count; i++)
        if (thaw_model_index(model, trials[i]) < 0)
            unseen[others++] = trials[i];
    Curves curves = curves_of(model, unseen, others);
    read_curves(model, unseen, &curves, tokens);
    /* From the back, so that each moves to its place before it is overwritten. */
    for (int i = count - 1; i >= 0; i--) {
        int index = thaw_model_index(model, trials[i]);
        tokens[i] = index < 0 ? tokens[--others] : model->tokens[index];
    }
    curves_free(&curves);
    free(unseen);
}

ThawToken thaw_model_read(const ThawModel *model, const Trial *trial, const double *point) {
    ThawToken token;
    if (trial)
        thaw_model_read_trials(model, &trial, 1, &token);
    else
        thaw_model_read_points(model, point, 1, &token);
    return token;
}

ThawQuery thaw_model_query(const ThawModel *model, const ThawToken *token, int epoch) {
    return (ThawQuery){.token = token, .point = timeline_point(&model->timeline, epoch)};
}

/* The regression speaks of the peak, and the network of how much of that is reached by when. */
static void pair_forecast(const ThawToken *token, Forecast *forecast) {
    Forecast regressed = token->regressed;
    float reached = (float)clamp(forecast_mean(forecast) / fmax(token->peak, 1e-6), 0.01, 1);
    for (int k = 0; k < regressed.count; k++) {
        regressed.centre[k] *= reached;
        regressed.scale[k] *= reached;
    }
    forecast_blend(forecast, &regressed, REGRESSED_SHARE);
}

void thaw_model_forecasts(const ThawQuery *queries, int count, Forecast *forecasts) {
    ScratchMark mark = scratch_mark();
    CurveQuery *asked = scratch(count, sizeof *asked);
    for (int i = 0; i < count; i++)
        asked[i] = (CurveQuery){.token = &queries[i].token->curve, .point = queries[i].point};
    da_pfn_forecast(asked, count, forecasts);
    for (int i = 0; i < count; i++)
        if (!queries[i].token->curve.length)
            pair_forecast(queries[i].token, &forecasts[i]);
    scratch_release(mark);
}

Forecast thaw_model_forecast(const ThawModel *model, const ThawToken *token, int epoch) {
    Forecast forecast;
    ThawQuery query = thaw_model_query(model, token, epoch);
    thaw_model_forecasts(&query, 1, &forecast);
    return forecast;
}
