#include "ui/present/maps/slice.h"

#include "core/search/scorer.h"
#include "core/search/turn.h"
#include "core/study/computed.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 64, CHUNK = 768 };

static int samples_along(const Axis *axis, int usual) {
    return axis->choices ? min_int((int)(axis->high + 0.5), MOST_CELLS) : usual;
}

Slice *slice_new(SharedModel *model, const SliceSpec *cut) {
    Slice *slice = allocate(1, sizeof *slice);
    const Space *space = &model->study->setup.space;
    *slice = (Slice){
        .model = model_hold(model), .cut = *cut, .x = cut_axis(cut, space, cut->across), .rows = 1};
    int samples = cut->samples ?: cut->up < 0 ? LINE_SAMPLES : PLANE_SAMPLES;
    slice->columns = samples_along(&slice->x, samples);
    if (cut->ternary) { /* At this spacing, the triangle's sides pass through samples. */
        slice->x = (Axis){.high = 1};
        slice->y = (Axis){.low = -TERNARY_FOOT, .high = 1};
        slice->columns = 2 * PLANE_SAMPLES - 1;
        slice->rows = PLANE_SAMPLES + (int)(TERNARY_FOOT * (PLANE_SAMPLES - 1));
    } else if (cut->up >= 0) {
        slice->y = cut_axis(cut, space, cut->up);
        slice->rows = samples_along(&slice->y, samples);
    }
    for (int i = 0; i < slice->columns; i++)
        slice->across[i] = heatmap_sample(&slice->x, i, slice->columns);
    slice->modelled =
        model->study->setup.outcomes[cut->outcome].formula || model_ready(model, cut->outcome);
    int count = slice->rows * slice->columns;
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        slice->layers[layer] = allocate(count, sizeof(double));
        for (int i = 0; i < count; i++)
            slice->layers[layer][i] = NAN;
    }
    return slice;
}

Acquisition rule_of_layer(Layer layer) {
    return layer == LAYER_EI ? ACQUISITION_EI : acquisition_of_gain(layer);
}

double rule_score(const Posterior *posterior, Layer rule) {
    return posterior->score[rule_of_layer(rule)] * (rule == LAYER_EI ? 1 : posterior->signal);
}

void slice_free(Slice *slice) {
    if (!slice)
        return;
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        free(slice->layers[layer]);
    free(slice->points);
    free(slice->places);
    model_release(slice->model);
    free(slice);
}

/* `cut` is a copy of the slice's, to be written on. */
static bool sample_point(const Slice *slice, SliceSpec *cut, Constraints *constraints, int index,
                         double *point) {
    const Setup *setup = &slice->model->study->setup;
    double x = slice->across[index % slice->columns];
    double y = heatmap_sample(&slice->y, index / slice->columns, slice->rows);
    if (cut->ternary)
        return cut_mix(&slice->cut, &setup->space, x, y, 0, cut->through) &&
               cut_point(cut, setup, constraints, point);
    cut->through[cut->across] = axis_setting(&slice->x, x);
    if (cut->up >= 0)
        cut->through[cut->up] = axis_setting(&slice->y, y);
    return cut_point(cut, setup, constraints, point);
}

static double distance_to_trials(const Study *study, const double *point) {
    enum { MOST_TRIALS = 200 };
    double nearest = 0.25 * study->setup.space.count;
    for (int t = 0; t < min_int(study->count, MOST_TRIALS); t++)
        nearest = fmin(nearest, squared_gap(&study->setup.space, study->trials[t].point, point));
    return sqrt(nearest);
}

bool slice_is(const Slice *slice, const SharedModel *model, const SliceSpec *cut) {
    return slice && slice->model == model &&
           cut_equal(&slice->cut, cut, model->study->setup.space.count);
}

void slice_locate(Slice *slice) {
    const Setup *setup = &slice->model->study->setup;
    Constraints *constraints = constraints_new(setup, &(Error){0});
    slice->mixture = constraints && constraints_have_equation(constraints);
    int total = slice->rows * slice->columns, width = setup->space.count;
    slice->points = allocate(total, width * sizeof *slice->points);
    slice->places = allocate(total, sizeof *slice->places);
    SliceSpec cut = slice->cut;
    for (int place = 0; place < total; place++)
        if (sample_point(slice, &cut, constraints, place, slice->points + slice->count * width))
            slice->places[slice->count++] = place;
    constraints_free(constraints);
}

void slice_put(Slice *slice, Layer layer, const double *values) {
    for (int i = 0; i < slice->count; i++)
        slice->layers[layer][slice->places[i]] = values[i];
}

void slice_put_posterior(Slice *slice, int index, const Posterior *posterior) {
    double **layers = slice->layers;
    int at = slice->places[index];
    layers[LAYER_MEAN][at] = posterior->mean;
    layers[LAYER_SPREAD][at] = posterior->spread;
    layers[LAYER_LOW][at] = posterior->low;
    layers[LAYER_HIGH][at] = posterior->high;
    layers[LAYER_IN_SPEC][at] = posterior->success;
    for (Layer rule = 0; rule < RULE_LAYERS; rule++)
        layers[rule][at] =
            slice->cut.scored ? rule_score(posterior, rule) : posterior->score[rule_of_layer(rule)];
}

static void predict(const Slice *slice, const double *points, int count, Posterior *posteriors) {
    const Study *study = slice->model->study;
    size_t width = study->setup.space.count;
    Computed *computed = study->setup.outcomes[slice->cut.outcome].formula
                             ? computed_new(&study->setup, &(Error){0})
                             : NULL;
    if (slice->modelled && !computed)
        snapshot_predict(slice->model->snapshot, slice->cut.outcome, points, count, posteriors);
    for (int i = 0; i < count; i++)
        if (computed)
            posteriors[i] = (Posterior){
                .mean = computed_value(computed, slice->cut.outcome, points + i * width),
                .low = NAN,
                .high = NAN};
        else if (!slice->modelled)
            posteriors[i] = (Posterior){
                .low = NAN, .high = NAN, .spread = distance_to_trials(study, points + i * width)};
    computed_free(computed);
}

static void put_truth(Slice *slice) {
    double *truth = allocate(slice->count, sizeof *truth);
    problem_values(&slice->model->study->setup, slice->points, slice->count, truth);
    slice_put(slice, LAYER_TRUTH, truth);
    free(truth);
}

void slices_compute(Slice *const *slices, int count, const atomic_bool *cancel) {
    size_t width = slices[0]->model->study->setup.space.count;
    int total = 0;
    for (int k = 0; k < count; k++) {
        slice_locate(slices[k]);
        total += slices[k]->count;
    }
    double start = seconds_now(), *points = allocate(total, width * sizeof *points);
    Posterior *posteriors = allocate(total, sizeof *posteriors);
    for (int k = 0, first = 0; k < count; first += slices[k++]->count)
        memcpy(points + first * width, slices[k]->points,
               slices[k]->count * width * sizeof *points);
    for (int first = 0; first < total && !(cancel && *cancel); first += CHUNK)
        predict(slices[0], points + first * width, min_int(CHUNK, total - first),
                posteriors + first);
    for (int k = 0, first = 0; k < count; first += slices[k++]->count) {
        for (int i = 0; i < slices[k]->count; i++)
            slice_put_posterior(slices[k], i, &posteriors[first + i]);
        if (slices[k]->cut.truth)
            put_truth(slices[k]);
        slices[k]->seconds = seconds_now() - start;
    }
    free(posteriors);
    free(points);
}

void slice_compute(Slice *slice, const atomic_bool *cancel) {
    slices_compute(&slice, 1, cancel);
}

void slices_score(Slice *const *slices, int count) {
    const Snapshot *snapshot = slices[0]->model->snapshot;
    const Study *study = snapshot_study(snapshot);
    Tried tried = tried_of(study);
    PointSet pending = {.width = study->setup.space.count};
    for (const Trial *trial = study->trials; trial != study->trials + study->count; trial++)
        if (trial->status == TRIAL_PENDING)
            point_set_add(&pending, trial->point);
    Scorer *scorer =
        turn_scorer(&(Turn){.snapshot = snapshot, .tried = &tried, .pending = &pending},
                    (Scoring){.acquisition = ACQUISITION_EI});
    for (int k = 0; scorer && k < count; k++) {
        Slice *slice = slices[k];
        if (!slice->cut.in_use || !slice->count)
            continue;
        double *scores = allocate(slice->count, sizeof *scores);
        scorer_score(scorer, slice->points, slice->count, true, scores);
        for (int i = 0; i < slice->count; i++) /* It is negative beside a pending trial. */
            scores[i] = scores[i] > 1e-100 ? scores[i] : 0;
        slice_put(slice, LAYER_IN_USE, scores);
        slice->goal_met = scorer_goal_is_met(scorer);
        free(scores);
    }
    scorer_free(scorer);
    point_set_free(&pending);
    tried_free(&tried);
}
