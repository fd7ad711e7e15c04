#include "core/surrogate/surrogate.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Costs are cubic, so each stage takes as many of the most telling observations as time allows. */
enum { MOST_FOR_BEND = 100, MOST_FOR_SCALES = 400, MOST_SOLVED = 2500, MOST_SUPPOSED = 600 };

void series_add(Series *series, const double *x, double value, int trial) {
    size_t size = series->width * sizeof *x;
    series->x = grow(series->x, series->count, size);
    series->trials = grow(series->trials, series->count, sizeof trial);
    memcpy(series->x + (size_t)series->count * series->width, x, size);
    series->trials[series->count] = trial;
    APPEND(series->values, series->count, value);
}

void series_free(Series *series) {
    free(series->x);
    free(series->values);
    free(series->trials);
    *series = (Series){.width = series->width, .cols = series->cols};
}

bool series_varies(const Series *series) {
    for (int i = 1; i < series->count; i++)
        if (series->values[i] / 2 != series->values[0] / 2) /* as warp.c sees them */
            return true;
    return false;
}

/* In scratch, or x itself if there is no zoom. */
static const double *zoom(const Surrogate *surrogate, const double *x, int rows) {
    if (!surrogate->lens)
        return x;
    int width = surrogate->series.width;
    double *zoomed = scratch((size_t)rows * width, sizeof *zoomed);
    for (long at = 0; at < (long)rows * width; at += width)
        memcpy(zoomed + at, surrogate->lens + width * width, width * sizeof *zoomed);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, width, width, 1, x, width,
                surrogate->lens, width, 1, zoomed, width);
    return zoomed;
}

/* Takes the best not yet taken, then three at random, in turn, so that any first part of the
 * result shows both the peak and the whole. A repeat with an equal value is left out, as it would
 * pass for proof that there is no noise. */
static void take_most_telling(Surrogate *surrogate, const Series *all, double sign) {
    int count = all->count, width = all->width;
    ScratchMark mark = scratch_mark();
    double *keys = scratch(count, sizeof *keys), *row = scratch(width + 1, sizeof *row);
    int *orders[2] = {scratch(count, sizeof(int)), scratch(count, sizeof(int))}, next[2] = {0};
    for (int i = 0; i < count; i++)
        keys[i] = sign * all->values[i];
    order_descending(keys, count, orders[0]);
    for (int i = 0; i < count; i++)
        keys[i] = i == orders[0][count - 1] ? INFINITY : (double)mix_bits(all->trials[i]);
    order_descending(keys, count, orders[1]);
    PointSet seen = {.width = width + 1};
    while (next[0] < count && next[1] < count && seen.count < MOST_SOLVED) {
        bool at_random = seen.count % 4;
        int i = orders[at_random][next[at_random]++];
        memcpy(row, all->x + (size_t)i * width, width * sizeof *row);
        row[width] = all->values[i];
        if (point_set_add(&seen, row) == surrogate->series.count)
            series_add(&surrogate->series, zoom(surrogate, row, 1), all->values[i], all->trials[i]);
    }
    point_set_free(&seen);
    scratch_release(mark);
}

static Observations first_of(const Series *series, const double *y, int most) {
    return (Observations){min_int(series->count, most), series->width, series->cols, series->x, y};
}

/* How likely the values are under one bend, and the scales that go with it. */
typedef struct {
    double bend, evidence;
    Warp warp;
    Scales *scales;
} Shape;

static Shape judge_bend(const Pfn *network, const Series *series, double sign, double bend) {
    Shape shape = {bend, .warp = warp_fit(series->values, series->count, sign, bend)};
    double y[MOST_FOR_BEND];
    Observations data = first_of(series, y, MOST_FOR_BEND);
    for (int i = 0; i < data.count; i++) {
        y[i] = warp_apply(&shape.warp, series->values[i]);
        shape.evidence += warp_log_slope(&shape.warp, series->values[i]);
    }
    shape.scales = scales_infer(&network->kernels, &data);
    Regression *regression = regression_new(shape.scales, &data);
    /* A bend must earn its place, the more so among few values. */
    shape.evidence += regression->evidence - (1 + 10.0 / data.count) * fabs(bend);
    regression_free(regression);
    return shape;
}

/* Bends the values the way that their skew suggests, for as long as that makes them likelier. */
static Shape choose_shape(const Pfn *network, const Series *series, Fitting fitting) {
    Shape best = judge_bend(network, series, fitting.sign, 0);
    double skew = 0;
    for (int i = 0; i < series->count; i++)
        skew += pow(warp_apply(&best.warp, series->values[i]), 3);
    for (double bend = -copysign(2, skew); !fitting.keep_shape && fabs(bend) <= 8; bend *= 2) {
        Shape shape = judge_bend(network, series, fitting.sign, bend);
        bool better = shape.evidence > best.evidence;
        scales_free(better ? best.scales : shape.scales);
        if (!better)
            break;
        best = shape;
    }
    return best;
}

static void solve(Surrogate *surrogate, const Scales *scales, bool kernels_only) {
    Observations data = first_of(&surrogate->series, surrogate->series.values, MOST_SOLVED);
    surrogate->regression = regression_new(scales, &data);
    if (!kernels_only)
        surrogate->context = context_new(network_get(&ALPHA_PFN_SLOT), surrogate->regression,
                                         min_int(data.count, MOST_KEYS), NULL);
}

Surrogate *surrogate_new(const Series *series, Fitting fitting) {
    const Pfn *network = network_get(&ALPHA_PFN_SLOT);
    Surrogate *surrogate = allocate(1, sizeof *surrogate);
    Series *own = &surrogate->series;
    *own = (Series){.width = series->width, .cols = series->cols};
    if (fitting.lens)
        surrogate->lens = duplicate(fitting.lens, own->width + 1, own->width * sizeof(double));
    take_most_telling(surrogate, series, fitting.sign);
    Shape shape = choose_shape(network, own, fitting);
    surrogate->warp = shape.warp;
    surrogate->evidence = shape.evidence;
    surrogate->scales = shape.scales;
    for (int i = 0; i < own->count; i++)
        own->values[i] = warp_apply(&shape.warp, own->values[i]);
    if (own->count > MOST_FOR_BEND) {
        Observations data = first_of(own, own->values, MOST_FOR_SCALES);
        scales_free(surrogate->scales);
        surrogate->scales = scales_infer(&network->kernels, &data);
    }
    solve(surrogate, surrogate->scales, fitting.kernels_only);
    return surrogate;
}

Surrogate *surrogate_supposing(const Surrogate *base, const double *x, const double *most,
                               int count) {
    const Series *known = &base->series;
    int width = known->width;
    if (known->count + count > MOST_SUPPOSED)
        return NULL;
    Surrogate *surrogate = allocate(1, sizeof *surrogate);
    *surrogate = (Surrogate){.series = {.width = width, .cols = known->cols}, .warp = base->warp};
    if (base->lens)
        surrogate->lens = duplicate(base->lens, width + 1, width * sizeof(double));
    ScratchMark mark = scratch_mark();
    double *expected = scratch(count, sizeof *expected);
    x = zoom(base, x, count);
    regression_predict(base->regression, x, count, expected, NULL);
    for (int i = 0; i < count; i++)
        series_add(&surrogate->series, x + i * width, fmin(expected[i], most[i]), 0);
    scratch_release(mark);
    for (int i = 0; i < known->count; i++)
        series_add(&surrogate->series, known->x + i * width, known->values[i], known->trials[i]);
    solve(surrogate, base->regression->scales, !base->context);
    return surrogate;
}

void surrogate_free(Surrogate *surrogate) {
    if (!surrogate)
        return;
    context_free(surrogate->context);
    regression_free(surrogate->regression);
    scales_free(surrogate->scales);
    series_free(&surrogate->series);
    free(surrogate->lens);
    free(surrogate);
}

void surrogate_sketch(const Surrogate *surrogate, const double *x, int rows, double *mean,
                      double *spread) {
    ScratchMark mark = scratch_mark();
    regression_predict(surrogate->regression, zoom(surrogate, x, rows), rows, mean, spread);
    scratch_release(mark);
}

void surrogate_predict(const Surrogate *surrogate, const double *x, int rows,
                       PfnOutput *predictions) {
    ScratchMark mark = scratch_mark();
    context_predict(surrogate->context, zoom(surrogate, x, rows), rows, predictions);
    scratch_release(mark);
}

bool surrogate_sees(const Surrogate *surrogate, const double *x) {
    ScratchMark mark = scratch_mark();
    bool inside = true;
    x = zoom(surrogate, x, 1);
    for (int d = 0; surrogate->lens && d < surrogate->series.width; d++)
        inside &= fabs(x[d] - 0.5) <= 0.5 + 1e-6;
    scratch_release(mark);
    return inside;
}

double surrogate_length(const Surrogate *surrogate, int column) {
    const double *weight = surrogate->regression->kernels[0].weight;
    int width = surrogate->series.width;
    double sum = surrogate->lens ? 0 : fmax(weight[column], 1);
    for (int d = 0; surrogate->lens && d < width; d++)
        sum += fmax(weight[d], 1) * square(surrogate->lens[column * width + d]);
    return 1 / sqrt(sum);
}

double surrogate_noise(const Surrogate *surrogate) {
    return surrogate->regression->noise;
}
