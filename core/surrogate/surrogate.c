#include "core/surrogate/surrogate.h"

#include "core/surrogate/transfer.h"
#include "core/surrogate/trust_region.h"
#include "models/alpha/condense.h"
#include "models/alpha/context.h"
#include "models/alpha/paths.h"
#include "models/alpha/refine.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Costs are cubic, so each stage takes as many observations as time allows. */
enum {
    MOST_FOR_BEND = 100,
    MOST_LOCAL = 150,
    MOST_ATTENDED = 256,
    MOST_FOR_SCALES = 400, /* beyond this, one kernel serves */
    MOST_BEFORE_REFINING = 256,
    MOST_CONDITIONED = 600,
    MOST_FOR_MISSES = 600,
    MOST_SOLVED = 1300, /* and a twentieth of all */
    MOST_CONDENSED = 10000,
};
enum { MOST_LOCAL_COLUMNS = 40 };
_Static_assert((int)MAX_PARAMS <= MOST_CATEGORIES, "each parameter may have a main effect");

struct Surrogate {
    const Surrogate *base; /* NULL, or the one that it was conditioned from and borrows from */
    const Encoding *encoding;
    Observations kept;
    Warp warp;
    double noise;       /* in the user's units; NAN unless it is known */
    double *region;     /* a local model's trust region, or NULL */
    double evidence;    /* the log likelihood of the values */
    Transfer *transfer; /* NULL unless it learns from sources */
    int source_count;
    Scales *scales;
    double *x, *y;       /* the regression's data: those that it is conditioned on, then `kept` */
    Pooled pooled;       /* for `kept`, if there were too many to keep */
    Observations sample; /* likewise: as many again, at random, to be held out */
    Regression *regression;
    Context *context; /* NULL without the transformer */
};

/* The points as the networks see them, in scratch. */
static double *network_inputs(const Surrogate *surrogate, const double *points, int count) {
    size_t size = (size_t)count * surrogate->encoding->width;
    double *x = scratch(size, sizeof *x), *mapped = x;
    encode(surrogate->encoding, points, count, x);
    if (surrogate->region)
        trust_region_map(surrogate->region, surrogate->encoding->width, x, count,
                         mapped = scratch(size, sizeof *x));
    return mapped;
}

static Dataset dataset_of(const Encoding *encoding, const double *x, const double *y, int count) {
    return (Dataset){
        .count = count, .width = encoding->width, .cols = encoding->cols, .x = x, .y = y};
}

/* The known noise on a warp's scale, over the kept values, as a Dataset takes it. */
static double standard_noise(const Surrogate *surrogate, const Warp *warp) {
    const Observations *kept = &surrogate->kept;
    double noise = surrogate->noise, variance = 0;
    if (isnan(noise))
        return 0;
    int count = max_int(kept->count, 1);
    for (int i = 0; i < count; i++) {
        double value = kept->count ? kept->values[i] : warp_invert(warp, 0);
        variance += square((warp_apply(warp, value + noise) - warp_apply(warp, value - noise)) / 2);
    }
    return fmax(1e-4, fmin(sqrt(variance / count), 100));
}

static Dataset standard_data(const Surrogate *surrogate, int count) {
    Dataset data = dataset_of(surrogate->encoding, surrogate->x, surrogate->y, count);
    data.noise = standard_noise(surrogate, &surrogate->warp);
    return data;
}

static Scales *infer_scales(const Dataset *data) {
    const Pfn *network = network_get(&ALPHA_PFN_SLOT);
    return scales_infer(&network->kernels, data);
}

/* A bend must earn its place, in nats: the more so among few values, and among categories, where a
 * level or two that stand out look like skew. */
static double bend_cost(const Dataset *data) {
    double factors = 0, categories = 0;
    for (int d = 0; d < data->width; d++) {
        factors += data->cols[d];
        categories += data->cols[d] < 1 ? data->cols[d] : 0;
    }
    return (1 + 10.0 / data->count) * (1 + 2 * categories / factors);
}

/* Takes this bend, with its scales, if the values are likelier under it than under the last. */
static bool try_bend(Surrogate *surrogate, Preference preference, double bend) {
    const Observations *kept = &surrogate->kept;
    Warp warp = warp_fit(kept->values, kept->count, preference, bend);
    double y[MOST_FOR_BEND], evidence = 0;
    Dataset data =
        dataset_of(surrogate->encoding, surrogate->x, y, min_int(kept->count, MOST_FOR_BEND));
    data.noise = standard_noise(surrogate, &warp);
    for (int i = 0; i < data.count; i++) {
        y[i] = warp_apply(&warp, kept->values[i]);
        evidence += warp_log_slope(&warp, kept->values[i]);
    }
    Scales *scales = infer_scales(&data);
    evidence += regression_evidence(scales, &data) - bend_cost(&data) * fabs(bend);
    bool better = !surrogate->scales || evidence > surrogate->evidence;
    scales_free(better ? surrogate->scales : scales);
    if (better) {
        surrogate->warp = warp;
        surrogate->evidence = evidence;
        surrogate->scales = scales;
    }
    return better;
}

/* Bends the values the way that their skew suggests, for as long as that makes them likelier. */
static void choose_warp(Surrogate *surrogate, FitOptions options) {
    const Observations *kept = &surrogate->kept;
    Warp straight = warp_fit(kept->values, kept->count, options.preference, 0);
    double skew = 0;
    for (int i = 0; i < kept->count; i++) {
        double y = warp_apply(&straight, kept->values[i]);
        skew += y * y * y / kept->count;
    }
    /* Very skewed values need not be tried unbent if a second bend beats the first. */
    bool skewed = !options.keep_shape && fabs(skew) > 1.2;
    if (!skewed)
        try_bend(surrogate, options.preference, 0);
    double bend = -copysign(2, skew);
    while (!options.keep_shape && fabs(bend) <= 8 && try_bend(surrogate, options.preference, bend))
        bend *= 2;
    if (skewed && fabs(surrogate->warp.bend) == 2)
        try_bend(surrogate, options.preference, 0);
}

static Context *attend(const Surrogate *surrogate, NetworkSlot *slot, const Optimum *optimum) {
    return context_new(network_get(slot), surrogate->regression,
                       min_int(surrogate_size(surrogate), MOST_ATTENDED), optimum);
}

static void solve(Surrogate *surrogate, int count, bool kernels_only) {
    Dataset data = standard_data(surrogate, count);
    data.prior = surrogate->transfer ? transfer_prior(surrogate->transfer) : NULL;
    data.pooled = surrogate->pooled;
    data.one_kernel = surrogate->kept.count > MOST_FOR_SCALES;
    surrogate->regression = regression_new(surrogate->scales, &data);
    surrogate->context = kernels_only ? NULL : attend(surrogate, &ALPHA_PFN_SLOT, NULL);
}

/* Sets x and y to the kept observations, or else to the prior's placeholder. */
static int set_inputs(Surrogate *surrogate) {
    const Observations *kept = &surrogate->kept;
    int count = max_int(kept->count, 1);
    const double *points = kept->count ? kept->points : transfer_leads(surrogate->transfer)->points;
    ScratchMark mark = scratch_mark();
    surrogate->x = duplicate(network_inputs(surrogate, points, count), count,
                             surrogate->encoding->width * sizeof(double));
    surrogate->y = allocate(count, sizeof *surrogate->y);
    scratch_release(mark);
    return count;
}

/* Finds the scales again, from more results than chose the bend. */
static void rescale(Surrogate *surrogate) {
    int count = surrogate->kept.count;
    bool many = count > MOST_FOR_SCALES;
    Dataset data = standard_data(surrogate, many ? MOST_BEFORE_REFINING : count);
    scales_free(surrogate->scales);
    surrogate->scales = infer_scales(&data);
    data.count = MOST_FOR_SCALES;
    if (many)
        scales_refine(surrogate->scales, &data);
}

static void keep_only(Surrogate *surrogate, int count) {
    Observations all = surrogate->kept;
    Dataset data = standard_data(surrogate, all.count);
    int *indices = allocate(count, sizeof *indices);
    long width = data.width;
    for (int j = 0; j < count; j++)
        indices[j] = j;
    /* A bend that squeezes the good end hides errors there, where they matter most. */
    double *log_costs = allocate(all.count, sizeof *log_costs);
    for (int i = 0; surrogate->warp.bend < 0 && i < all.count; i++)
        log_costs[i] = -warp_log_slope(&surrogate->warp, all.values[i]);
    if (surrogate->scales) /* Without, all the values are equal. */
        surrogate->pooled =
            condense(surrogate->scales, &data, log_costs, MOST_FOR_MISSES, count, indices);
    surrogate->kept = (Observations){.width = all.width};
    double *x = allocate(count, width * sizeof *x), *y = allocate(count, sizeof *y);
    for (long j = 0; j < count; j++) {
        int i = indices[j];
        observations_add(&surrogate->kept, observed_point(&all, i), all.values[i], all.ids[i]);
        memcpy(x + j * width, data.x + i * width, width * sizeof *x);
        y[j] = data.y[i];
    }
    surrogate->sample = observations_sample(&all, count);
    observations_free(&all);
    free(indices);
    free(log_costs);
    free(surrogate->x);
    free(surrogate->y);
    surrogate->x = x;
    surrogate->y = y;
}

static void learn_from_sources(Surrogate *surrogate, int count) {
    bool none = !surrogate->kept.count;
    Dataset data = standard_data(surrogate, count);
    surrogate->scales = transfer_learn(surrogate->transfer, &data, surrogate->scales, none);
    const Prior *prior = transfer_prior(surrogate->transfer);
    if (!none)
        return;
    double *values = allocate(prior->count, sizeof *values);
    prior->evaluate(prior->context, data.x, 1, values, &(double){0});
    for (int i = 0; i < prior->count; i++)
        surrogate->y[0] += prior->weights[i] * values[i];
    free(values);
}

/* Takes over the region. */
static Surrogate *fit_in(const Encoding *encoding, double *region, const Observations *all,
                         FitOptions options) {
    Transfer *transfer = transfer_new(encoding, options.sources, options.source_count,
                                      options.preference, options.keep_shape);
    if (!transfer && !observations_vary(all))
        return NULL;
    bool known = options.has_noise && observations_repeatability(all) <= 4 * options.noise;
    const double *claims = all->count > MOST_FOR_BEND ? options.claims : NULL;
    Surrogate *surrogate = allocate(1, sizeof *surrogate);
    *surrogate = (Surrogate){.encoding = encoding,
                             .kept = observations_thin(all, options.preference.sign, claims,
                                                       MOST_CONDENSED, !known || !options.noise),
                             .noise = known ? options.noise : NAN,
                             .region = region,
                             .transfer = transfer,
                             .source_count = options.source_count};
    int count = set_inputs(surrogate);
    if (observations_vary(all))
        choose_warp(surrogate, options);
    if (transfer)
        transfer_scale(transfer, &surrogate->kept, &surrogate->warp);
    for (int i = 0; i < surrogate->kept.count; i++)
        surrogate->y[i] = warp_apply(&surrogate->warp, surrogate->kept.values[i]);
    if (count > MOST_FOR_BEND && surrogate->scales)
        rescale(surrogate);
    if (options.refine) {
        Dataset data = standard_data(surrogate, min_int(count, MOST_FOR_SCALES));
        scales_refine(surrogate->scales, &data);
    }
    int solved = (int)((MOST_SOLVED + count / 20.0) / sqrt(1 + min_int(options.siblings, 3)));
    if (count > solved)
        keep_only(surrogate, count = solved);
    if (transfer)
        learn_from_sources(surrogate, count);
    solve(surrogate, count, options.kernels_only);
    return surrogate;
}

Surrogate *surrogate_fit(const Encoding *encoding, const Observations *observations,
                         FitOptions options) {
    return fit_in(encoding, NULL, observations, options);
}

static double column_length(const Surrogate *surrogate, int column) {
    const double *weight = surrogate->regression->kernels[0].weight;
    int width = surrogate->encoding->width;
    double sum = surrogate->region ? 0 : fmax(weight[column], 1);
    for (int d = 0; surrogate->region && d < width; d++)
        sum += fmax(weight[d], 1) * square(surrogate->region[column * width + d]);
    return 1 / sqrt(sum);
}

/* By the model's length scales. `centre` is encoded. Wild values come last, as a cliff beside the
 * best point would hide the gentle slopes that a local model is for. */
static Observations nearest(const Surrogate *whole, const Observations *all, const double *centre,
                            int count) {
    int width = whole->encoding->width, *order = allocate(all->count, sizeof *order);
    double *nearness = allocate(all->count, sizeof *nearness);
    double x[MOST_LOCAL_COLUMNS], lengths[MOST_LOCAL_COLUMNS];
    for (int d = 0; d < width; d++)
        lengths[d] = column_length(whole, d);
    for (int i = 0; i < all->count; i++) {
        encode(whole->encoding, observed_point(all, i), 1, x);
        for (int d = 0; d < width; d++)
            nearness[i] -= square((x[d] - centre[d]) / lengths[d]);
        if (warp_is_wild(&whole->warp, all->values[i]))
            nearness[i] = -INFINITY;
    }
    order_descending(nearness, all->count, order);
    Observations near = {.width = all->width};
    for (const int *i = order; i != order + count; i++)
        observations_add(&near, observed_point(all, *i), all->values[*i], all->ids[*i]);
    free(order);
    free(nearness);
    return near;
}

/* The model's data with the bend undone, as a smooth peak is quadratic in the user's units. */
static Dataset unbent_data(const Surrogate *surrogate) {
    const Warp *warp = &surrogate->warp;
    int count = surrogate->kept.count;
    double *y = scratch(count, sizeof *y), middle = warp_invert(warp, 0) / 2;
    for (int i = 0; i < count; i++)
        y[i] = (warp_invert(warp, surrogate->y[i]) / 2 - middle) / warp->unit * warp->sign;
    return dataset_of(surrogate->encoding, surrogate->x, y, count);
}

Surrogate *surrogate_fit_local(const Surrogate *whole, const Observations *all,
                               const double *centre) {
    const Encoding *encoding = whole->encoding;
    /* A few more results than a quadratic has terms, or what there is if that gives the slopes. */
    int width = encoding->width, ample = min_int((width + 1) * (width + 2) / 2 + 3, MOST_LOCAL);
    int count = min_int(ample, all->count * 85 / 100);
    if (width > MOST_LOCAL_COLUMNS || count < min_int(ample, 2 * width + 5))
        return NULL;
    ScratchMark mark = scratch_mark();
    centre = network_inputs(whole, centre, 1);
    Observations near = nearest(whole, all, centre, count);
    Dataset data = dataset_of(encoding, network_inputs(whole, near.points, count), NULL, count);
    FitOptions options = {.preference.sign = whole->warp.sign,
                          .kernels_only = true,
                          .has_noise = !isnan(whole->noise),
                          .noise = whole->noise};
    Surrogate *local = NULL;
    if (observations_vary(&near))
        local = fit_in(encoding, trust_region_new(&data, centre), &near, options);
    if (local && width > 1 && mean_of(encoding->cols, width) == 1) {
        Dataset mapped = unbent_data(local);
        Surrogate *turned = fit_in(
            encoding, trust_region_turned(local->region, &mapped, &data, centre), &near, options);
        /* The turn was fitted to these same values, so it pays a nat for each column. */
        bool better = turned->evidence > local->evidence + width;
        surrogate_free(better ? local : turned);
        local = better ? turned : local;
    }
    observations_free(&near);
    scratch_release(mark);
    return local;
}

void surrogate_free(Surrogate *surrogate) {
    if (!surrogate)
        return;
    const Surrogate *base = surrogate->base;
    context_free(surrogate->context);
    if (!base || base->regression != surrogate->regression) {
        regression_free(surrogate->regression);
        free(surrogate->x);
        free(surrogate->y);
    }
    if (!base) {
        scales_free(surrogate->scales);
        observations_free(&surrogate->sample);
        free(surrogate->pooled.y);
        free(surrogate->pooled.counts);
        observations_free(&surrogate->kept);
        free(surrogate->region);
        transfer_free(surrogate->transfer);
    }
    free(surrogate);
}

const Observations *surrogate_observations(const Surrogate *surrogate) {
    return &surrogate->kept;
}

int surrogate_size(const Surrogate *surrogate) {
    return surrogate->regression->data.count;
}

bool surrogate_has_transformer(const Surrogate *surrogate) {
    return surrogate->context;
}

bool surrogate_is_local(const Surrogate *surrogate) {
    return surrogate->region;
}

bool surrogate_covers(const Surrogate *surrogate, const double *point) {
    if (!surrogate->region)
        return true;
    ScratchMark mark = scratch_mark();
    const double *x = network_inputs(surrogate, point, 1);
    bool inside = true;
    for (int d = 0; d < surrogate->encoding->width; d++)
        inside &= fabs(x[d] - 0.5) <= 0.5 + 1e-6;
    scratch_release(mark);
    return inside;
}

double surrogate_length(const Surrogate *surrogate, int param) {
    const int *first = surrogate->encoding->first + param;
    return first[0] < first[1]
               ? column_length(surrogate, *first) * encoding_span(surrogate->encoding, param)
               : 0;
}

double surrogate_to_standard(const Surrogate *surrogate, double value) {
    return warp_apply(&surrogate->warp, value);
}

double surrogate_to_user(const Surrogate *surrogate, double standard) {
    return warp_invert(&surrogate->warp, standard);
}

double surrogate_evidence(const Surrogate *surrogate) {
    double evidence = surrogate->regression->evidence;
    for (int i = 0; i < surrogate->kept.count; i++)
        evidence += warp_log_slope(&surrogate->warp, surrogate->kept.values[i]);
    return evidence;
}

double surrogate_noise(const Surrogate *surrogate) {
    return surrogate->regression->noise;
}

const double *surrogate_fitted(const Surrogate *surrogate) {
    return surrogate->regression->fitted + surrogate_size(surrogate) - surrogate->kept.count;
}

double surrogate_best_fitted(const Surrogate *surrogate) {
    return surrogate->regression->fitted[surrogate->regression->incumbent];
}

double surrogate_headroom(const Surrogate *surrogate, double share) {
    return headroom_quantile(context_headroom(surrogate->context), share);
}

bool surrogate_has_sources(const Surrogate *surrogate) {
    return surrogate->transfer;
}

double surrogate_source_weight(const Surrogate *surrogate, int source) {
    return surrogate->transfer ? transfer_trust(surrogate->transfer, source) : 0;
}

double surrogate_trust(const Surrogate *surrogate) {
    double sum = 0;
    for (int s = 0; s < surrogate->source_count; s++)
        sum += surrogate_source_weight(surrogate, s);
    return sum;
}

void surrogate_source_shifts(const Surrogate *surrogate, const double *point, double *shifts) {
    memset(shifts, 0, surrogate->source_count * sizeof *shifts);
    if (!surrogate->transfer)
        return;
    ScratchMark mark = scratch_mark();
    int count = transfer_prior(surrogate->transfer)->count;
    double *by_function = scratch(count, sizeof *by_function);
    regression_shifts(surrogate->regression, network_inputs(surrogate, point, 1), by_function);
    for (int i = 0; i < count; i++)
        shifts[transfer_source_of(surrogate->transfer, i)] = by_function[i];
    scratch_release(mark);
}

const Observations *surrogate_leads(const Surrogate *surrogate) {
    static const Observations NONE = {0};
    return surrogate->transfer ? transfer_leads(surrogate->transfer) : &NONE;
}

typedef struct {
    int count;
    ChunkTask *task;
    void *context;
} Chunks;

static void run_chunk(void *context, int index) {
    const Chunks *chunks = context;
    int first = index * CHUNK_ROWS;
    ScratchMark mark = scratch_mark();
    chunks->task(chunks->context, first, min_int(CHUNK_ROWS, chunks->count - first));
    scratch_release(mark);
}

void for_each_chunk(int count, ChunkTask *task, void *context) {
    parallel_for((count + CHUNK_ROWS - 1) / CHUNK_ROWS, run_chunk,
                 &(Chunks){.count = count, .task = task, .context = context});
}

/* The values of `path` if there is one, and otherwise the posterior's moments. */
typedef struct {
    const Surrogate *surrogate;
    const Path *path;
    const double *points;
    double *values, *spreads;
} KernelPass;

static void run_kernels(void *context, int first, int rows) {
    const KernelPass *pass = context;
    const Surrogate *surrogate = pass->surrogate;
    const double *x =
        network_inputs(surrogate, pass->points + (size_t)first * surrogate->kept.width, rows);
    if (pass->path)
        path_values(pass->path, x, rows, pass->values + first);
    else
        regression_predict(surrogate->regression, x, rows, pass->values + first,
                           pass->spreads ? pass->spreads + first : NULL);
}

void surrogate_moments(const Surrogate *surrogate, const double *points, int count, double *means,
                       double *spreads) {
    KernelPass pass = {
        .surrogate = surrogate, .points = points, .values = means, .spreads = spreads};
    for_each_chunk(count, run_kernels, &pass);
}

int surrogate_link_size(const Surrogate *surrogate) {
    return regression_link_size(surrogate->regression);
}

void surrogate_link(const Surrogate *surrogate, const double *points, int count, double *means,
                    double *spreads, double *links) {
    ScratchMark mark = scratch_mark();
    regression_link(surrogate->regression, network_inputs(surrogate, points, count), count, means,
                    spreads, links);
    scratch_release(mark);
}

void surrogate_correlations(const Surrogate *surrogate, const double *keys, int key_count,
                            const double *links, int count, double *correlations) {
    regression_correlations(surrogate->regression, keys, key_count, links, count, correlations);
}

void surrogate_predict(const Surrogate *surrogate, const double *points, int count,
                       PfnOutput *outputs) {
    ScratchMark mark = scratch_mark();
    context_predict(surrogate->context, network_inputs(surrogate, points, count), count, outputs);
    scratch_release(mark);
}

/* The variance that a level with so few results adds. */
static double level_doubt(const Observations *kept, int param, double level) {
    enum { WELL_TRIED = 10, BARELY_TRIED = 3 };
    int counts[MAX_LEVELS] = {0}, tried = 0;
    for (int i = 0; i < kept->count; i++)
        if (!isnan(observed_point(kept, i)[param]))
            tried += !counts[(int)observed_point(kept, i)[param]]++;
    int own = counts[(int)level], others = tried - (own > 0);
    bool is_new = own <= BARELY_TRIED && others && kept->count - own >= WELL_TRIED * others;
    return is_new ? 0.5 / square(1 + own) : 0;
}

static void widen(Bars *bars, double variance) {
    double middle = bars_quantile(bars, 0.5),
           spread = (bars_quantile(bars, 0.95) - bars_quantile(bars, 0.05)) / (2 * Z_95);
    *bars = bars_logistic(middle, sqrt(square(spread) + variance));
}

void surrogate_allow_for_new_levels(const Surrogate *surrogate, const double *points, int count,
                                    PfnOutput *outputs) {
    const Space *space = surrogate->encoding->space;
    for (int r = 0; r < count; r++, points += space->count) {
        double variance = 0;
        for (int p = 0; p < space->count; p++)
            if (space->params[p].kind == PARAM_CATEGORY && !isnan(points[p]))
                variance = fmax(variance, level_doubt(&surrogate->kept, p, points[p]));
        if (variance) {
            widen(&outputs[r].y, variance);
            widen(&outputs[r].f, variance);
        }
    }
}

static Surrogate *derive(const Surrogate *base) {
    Surrogate *surrogate = duplicate(base, 1, sizeof *base);
    surrogate->base = base;
    return surrogate;
}

Surrogate *surrogate_condition(const Surrogate *base, const double *points, const double *most,
                               int count) {
    int known = surrogate_size(base), width = base->encoding->width;
    if (known + count > MOST_CONDITIONED)
        return NULL;
    Surrogate *surrogate = derive(base);
    double *x = surrogate->x = allocate(count + known, width * sizeof *x);
    double *y = surrogate->y = allocate(count + known, sizeof *y);
    ScratchMark mark = scratch_mark();
    memcpy(x, network_inputs(base, points, count), sizeof *x * count * width);
    scratch_release(mark);
    regression_predict(base->regression, x, count, y, NULL);
    for (int i = 0; i < count; i++)
        y[i] = fmin(y[i], most[i]);
    memcpy(x + count * width, base->x, sizeof *x * known * width);
    memcpy(y + count, base->y, sizeof *y * known);
    solve(surrogate, count + known, !base->context);
    return surrogate;
}

/* The two networks share their kernel layers, so one regression serves both. */
Surrogate *surrogate_condition_on_optimum(const Surrogate *base, const double *point,
                                          double value) {
    Surrogate *surrogate = derive(base);
    ScratchMark mark = scratch_mark();
    Optimum optimum = {.x = point ? network_inputs(base, point, 1) : NULL,
                       .f = warp_apply(&base->warp, value)};
    surrogate->context = attend(base, &BASE_PFN_SLOT, &optimum);
    scratch_release(mark);
    return surrogate;
}

static int compare_ids(const void *a, const void *b) {
    return ((const HeldOut *)a)->trial - ((const HeldOut *)b)->trial;
}

static HeldOut held_out_at(const Warp *warp, const Observations *results, int i, double mean,
                           double spread) {
    double reach = warp->sign * Z_95 * spread;
    return (HeldOut){.trial = results->ids[i],
                     .measured = results->values[i],
                     .predicted = warp_invert(warp, mean),
                     .low = warp_invert(warp, mean - reach),
                     .high = warp_invert(warp, mean + reach)};
}

/* Those that were kept from among many are the hardest to predict, so the sample takes their place.
 * `kept` is theirs, by id, and is freed. */
static HeldOut *hold_out_sample(const Surrogate *surrogate, HeldOut *kept) {
    const Observations *sample = &surrogate->sample;
    HeldOut *all = allocate(sample->count, sizeof *all);
    double *means = allocate(2 * sample->count, sizeof *means), *spreads = means + sample->count;
    surrogate_moments(surrogate, sample->points, sample->count, means, spreads);
    for (int i = 0; i < sample->count; i++) {
        all[i] = held_out_at(&surrogate->warp, sample, i, means[i],
                             hypot(spreads[i], surrogate_noise(surrogate)));
        const HeldOut *own =
            bsearch(all + i, kept, surrogate->kept.count, sizeof *kept, compare_ids);
        all[i] = own ? *own : all[i];
    }
    free(means);
    free(kept);
    qsort(all, sample->count, sizeof *all, compare_ids);
    return all;
}

HeldOut *surrogate_hold_out(const Surrogate *surrogate) {
    const Observations *kept = &surrogate->kept;
    int size = surrogate_size(surrogate);
    HeldOut *all = allocate(kept->count, sizeof *all);
    double *means = allocate(2 * size, sizeof *means), *spreads = means + size;
    regression_held_out(surrogate->regression, means, spreads);
    for (int i = 0, at = size - kept->count; at < size; i++, at++)
        all[i] = held_out_at(&surrogate->warp, kept, i, means[at], spreads[at]);
    free(means);
    qsort(all, kept->count, sizeof *all, compare_ids);
    return surrogate->sample.count ? hold_out_sample(surrogate, all) : all;
}

struct SampledFunction {
    const Surrogate *surrogate;
    Path *path;
};

SampledFunction *surrogate_sample(const Surrogate *surrogate, Random *random) {
    SampledFunction function = {.surrogate = surrogate,
                                .path = path_new(surrogate->regression, random)};
    return duplicate(&function, 1, sizeof function);
}

void sampled_function_values(const SampledFunction *function, const double *points, int count,
                             double *values) {
    KernelPass pass = {.surrogate = function->surrogate,
                       .path = function->path,
                       .points = points,
                       .values = values};
    for_each_chunk(count, run_kernels, &pass);
}

void sampled_function_free(SampledFunction *function) {
    if (function)
        path_free(function->path);
    free(function);
}
