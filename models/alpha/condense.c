#include "models/alpha/condense.h"

#include "models/alpha/covariance.h"
#include "models/alpha/regression.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BAND = 32 };
static const double LEAST_WORTH = 0.03;

typedef struct {
    const Dataset *data;
    Regression *model; /* of the first observations */
    double *misses;    /* [data->count]: y less the model's mean */
    int *order;        /* [data->count]: those that are kept come first */
    int kept;
    double *stretched; /* in that order */
    int *nearest;      /* in that order too: the place of the nearest one kept */
} Selection;

/* Over the observations from `first` on. */
static void for_each_band(Selection *s, int first, void (*task)(void *, int)) {
    parallel_for((s->data->count - first + BAND - 1) / BAND, task, s);
}

static void find_misses(void *context, int band) {
    const Selection *s = context;
    long first = s->model->data.count + band * BAND, rows = min_int(BAND, s->data->count - first);
    regression_predict(s->model, s->data->x + first * s->data->width, rows, s->misses + first,
                       NULL);
    for (long i = first; i < first + rows; i++)
        s->misses[i] = s->data->y[i] - s->misses[i];
}

static void find_nearest(void *context, int band) {
    const Selection *s = context;
    long first = s->kept + band * BAND, rows = min_int(BAND, s->data->count - first);
    int width = s->data->width;
    ScratchMark mark = scratch_mark();
    double *r2 = scratch(s->kept * rows, sizeof *r2);
    stretched_distances(s->stretched, s->kept, s->stretched + first * (width + 2), rows, width, r2);
    find_least_rows(r2, s->kept, rows, s->nearest + first);
    scratch_release(mark);
}

/* How much of the misses of the observations from place `first` on is noise, from 0 to 1. The rest
 * is the model's own error. */
static double noise_share(const Selection *s, int first) {
    double variance = 0, noise = square(s->model->noise);
    for (int i = first; i < s->data->count; i++)
        variance += square(s->misses[s->order[i]]) / (s->data->count - first);
    return noise / fmax(variance, noise);
}

/* A miss that is mere noise is no reason to keep an observation. */
static void put_in_order(Selection *s, const double *log_costs) {
    int count = s->data->count, first = s->model->data.count;
    for (int i = 0; i < count; i++)
        s->order[i] = i;
    double *keys = allocate(count, sizeof *keys), heed = 1 - noise_share(s, first);
    for (int i = 0; i < count; i++)
        keys[i] = i < first
                      ? INFINITY
                      : heed * (log(fabs(s->misses[i]) + 1e-9) + log_costs[i]) - log(1 + i - first);
    order_descending(keys, count, s->order);
    free(keys);
}

/* An observation's miss is moved onto its neighbour, where it counts for `worth`. */
static Pooled pool_the_rest(Selection *s, double worth) {
    const Dataset *data = s->data;
    long width = data->width;
    double *x = allocate(data->count, width * sizeof *x);
    for (long i = 0; i < data->count; i++)
        memcpy(x + i * width, data->x + s->order[i] * width, width * sizeof *x);
    s->stretched = allocate(data->count, (width + 2) * sizeof(double));
    s->nearest = allocate(data->count, sizeof(int));
    stretch_points(x, data->count, width, s->model->kernels[0].weight, s->stretched);
    for_each_band(s, s->kept, find_nearest);

    Pooled pooled = {.y = allocate(s->kept, sizeof(double)),
                     .counts = allocate(s->kept, sizeof(double))};
    for (int i = 0; i < data->count; i++) {
        int place = i < s->kept ? i : s->nearest[i], host = s->order[place];
        double value = data->y[host] - s->misses[host] + s->misses[s->order[i]];
        double weight = i < s->kept ? 1 : worth;
        pooled.counts[place] += weight;
        pooled.y[place] += weight / pooled.counts[place] * (value - pooled.y[place]);
    }
    free(x);
    free(s->stretched);
    free(s->nearest);
    return pooled;
}

Pooled condense(const Scales *scales, const Dataset *data, const double *log_costs, int first,
                int count, int *kept) {
    Dataset small = *data;
    small.count = first;
    small.one_kernel = true;
    Selection s = {.data = data,
                   .model = regression_new(scales, &small),
                   .misses = allocate(data->count, sizeof(double)),
                   .order = allocate(data->count, sizeof(int)),
                   .kept = count};
    for (int i = 0; i < first; i++)
        s.misses[i] = data->y[i] - s.model->fitted[i];
    for_each_band(&s, first, find_misses);
    put_in_order(&s, log_costs);
    /* A miss tells of its neighbour only as far as it is noise. */
    double worth = noise_share(&s, count);
    Pooled pooled = worth > LEAST_WORTH ? pool_the_rest(&s, worth) : (Pooled){0};
    memcpy(kept, s.order, count * sizeof *kept);
    regression_free(s.model);
    free(s.misses);
    free(s.order);
    return pooled;
}
