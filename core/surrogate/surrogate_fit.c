/* Makes surrogates: whole, local or conditioned. Declared in surrogate.h. */
#include "core/surrogate/surrogate.h"
#include "core/surrogate/surrogate_state.h"
#include "core/surrogate/trust_region.h"
#include "models/alpha/condense.h"
#include "models/alpha/refine.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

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
    surrogate->x = duplicate(surrogate_inputs(surrogate, points, count), count,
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
    if (options.ripples) {
        Dataset data = standard_data(surrogate, min_int(count, MOST_FOR_SCALES));
        scales_add_ripples(surrogate->scales, &data);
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

/* By the model's length scales. `centre` is encoded. Wild values come last, as a cliff beside the
 * best point would hide the gentle slopes that a local model is for. */
static Observations nearest(const Surrogate *whole, const Observations *all, const double *centre,
                            int count) {
    int width = whole->encoding->width, *order = allocate(all->count, sizeof *order);
    double *nearness = allocate(all->count, sizeof *nearness);
    double x[MOST_LOCAL_COLUMNS], lengths[MOST_LOCAL_COLUMNS];
    for (int d = 0; d < width; d++)
        lengths[d] = surrogate_column_length(whole, d);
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
    centre = surrogate_inputs(whole, centre, 1);
    Observations near = nearest(whole, all, centre, count);
    Dataset data = dataset_of(encoding, surrogate_inputs(whole, near.points, count), NULL, count);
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
    memcpy(x, surrogate_inputs(base, points, count), sizeof *x * count * width);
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
    Optimum optimum = {.x = point ? surrogate_inputs(base, point, 1) : NULL,
                       .f = warp_apply(&base->warp, value)};
    surrogate->context = attend(base, &BASE_PFN_SLOT, &optimum);
    scratch_release(mark);
    return surrogate;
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
