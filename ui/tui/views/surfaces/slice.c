#include "ui/tui/views/surfaces/slice.h"

#include "core/study/computed.h"
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/present/chart/heatmap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_CELLS = 64, CHUNK = 384 };

int context_count(const Space *space) {
    int count = 0;
    for (int i = 0; i < space->count; i++)
        count += space->params[i].context;
    return count;
}

bool cut_equal(const SliceSpec *a, const SliceSpec *b, int width) {
    for (int i = 0; i < width; i++)
        if (i != a->across && i != a->up && a->through[i] != b->through[i] &&
            !(isnan(a->through[i]) && isnan(b->through[i])))
            return false;
    return a->across == b->across && a->up == b->up && a->outcome == b->outcome &&
           a->truth == b->truth;
}

/* Almost no point of a slice meets a+b+c==100, so the held parameters change to make the sum. */
static bool balance(const SliceSpec *cut, const Space *space, Constraints *constraints,
                    double *point) {
    double fixed[MAX_PARAMS];
    for (int i = 0; i < space->count; i++) {
        bool context = space->params[i].context;
        if (space->params[i].kind != PARAM_CATEGORY && !isnan(point[i]) && !context)
            point[i] = param_snap(&space->params[i], point[i]);
        /* With nothing held, the second axis changes instead, by less than a sample. */
        fixed[i] =
            context || i == cut->across || (i == cut->up && space->count > 2) ? point[i] : NAN;
    }
    if (!constraints_repair(constraints, fixed, point))
        return false;
    const Param *up = cut->up >= 0 ? &space->params[cut->up] : NULL;
    return !up || !isnan(fixed[cut->up]) || isnan(point[cut->up]) ||
           fabs(param_to_unit(up, point[cut->up]) - param_to_unit(up, cut->through[cut->up])) <
               1.0 / PLANE_SAMPLES;
}

bool cut_point(const SliceSpec *cut, const Setup *setup, Constraints *constraints, double *point) {
    const Space *space = &setup->space;
    memcpy(point, cut->through, space->count * sizeof *point);
    for (int i = 0; i < space->count; i++)
        if (!param_applies(space, i, point))
            point[i] = NAN;
    if (!constraints || constraints_hold(constraints, point))
        return true;
    return constraints_have_equation(constraints) && balance(cut, space, constraints, point);
}

static int samples_along(const Axis *axis, int usual) {
    return axis->choices ? min_int((int)(axis->high + 0.5), MOST_CELLS) : usual;
}

Slice *slice_new(SharedModel *model, const SliceSpec *cut) {
    const Param *params = model->study->setup.space.params;
    Slice *slice = allocate(1, sizeof *slice);
    *slice = (Slice){.model = model_hold(model),
                     .cut = *cut,
                     .x = axis_of_param(&params[cut->across]),
                     .rows = 1};
    slice->columns = samples_along(&slice->x, cut->up < 0 ? LINE_SAMPLES : PLANE_SAMPLES);
    for (int i = 0; i < slice->columns; i++)
        slice->across[i] = heatmap_sample(&slice->x, i, slice->columns);
    if (cut->up >= 0) {
        slice->y = axis_of_param(&params[cut->up]);
        slice->rows = samples_along(&slice->y, PLANE_SAMPLES);
    }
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

static bool sample_point(const Slice *slice, Constraints *constraints, int index, double *point) {
    SliceSpec cut = slice->cut;
    cut.through[cut.across] = axis_setting(&slice->x, slice->across[index % slice->columns]);
    if (cut.up >= 0)
        cut.through[cut.up] =
            axis_setting(&slice->y, heatmap_sample(&slice->y, index / slice->columns, slice->rows));
    return cut_point(&cut, &slice->model->study->setup, constraints, point);
}

double squared_gap(const Space *space, const double *a, const double *b) {
    double sum = 0;
    for (int i = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        double gap = param->kind == PARAM_CATEGORY
                         ? 0.5 * (a[i] != b[i])
                         : param_to_unit(param, a[i]) - param_to_unit(param, b[i]);
        sum += isnan(gap) ? 0 : square(gap);
    }
    return sum;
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
    for (int place = 0; place < total; place++)
        if (sample_point(slice, constraints, place, slice->points + slice->count * width))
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
    for (int gain = 0; gain < GAIN_KINDS; gain++)
        layers[gain][at] = posterior->score[acquisition_of_gain(gain)];
}

static void fill_layers(Slice *slice, int first, int count) {
    const Study *study = slice->model->study;
    int width = study->setup.space.count;
    const double *points = slice->points + first * width;
    Posterior posteriors[CHUNK];
    double truth[CHUNK];
    Computed *computed = study->setup.outcomes[slice->cut.outcome].formula
                             ? computed_new(&study->setup, &(Error){0})
                             : NULL;
    if (slice->modelled && !computed)
        snapshot_predict(slice->model->snapshot, slice->cut.outcome, points, count, posteriors);
    if (slice->cut.truth)
        problem_values(&study->setup, points, count, truth);
    for (int i = 0; i < count; i++) {
        if (slice->cut.truth)
            slice->layers[LAYER_TRUTH][slice->places[first + i]] = truth[i];
        if (computed)
            posteriors[i] = (Posterior){
                .mean = computed_value(computed, slice->cut.outcome, points + i * width),
                .low = NAN,
                .high = NAN};
        else if (!slice->modelled)
            posteriors[i] = (Posterior){
                .low = NAN, .high = NAN, .spread = distance_to_trials(study, points + i * width)};
        slice_put_posterior(slice, first + i, &posteriors[i]);
    }
    computed_free(computed);
}

void slice_compute(Slice *slice, Progress *progress) {
    slice_locate(slice);
    double start = seconds_now();
    for (int first = 0; first < slice->count && !progress->cancel; first += CHUNK) {
        fill_layers(slice, first, min_int(CHUNK, slice->count - first));
        progress->permille = min_int(1000 * (first + CHUNK) / slice->count, 1000);
    }
    slice->seconds = seconds_now() - start;
}
