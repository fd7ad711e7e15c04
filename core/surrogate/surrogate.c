#include "core/surrogate/surrogate.h"

#include "core/surrogate/surrogate_state.h"
#include "core/surrogate/trust_region.h"
#include "models/alpha/paths.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double *surrogate_inputs(const Surrogate *surrogate, const double *points, int count) {
    size_t size = (size_t)count * surrogate->encoding->width;
    double *x = scratch(size, sizeof *x), *mapped = x;
    encode(surrogate->encoding, points, count, x);
    if (surrogate->region)
        trust_region_map(surrogate->region, surrogate->encoding->width, x, count,
                         mapped = scratch(size, sizeof *x));
    return mapped;
}

double surrogate_column_length(const Surrogate *surrogate, int column) {
    const double *weight = surrogate->regression->kernels[0].weight;
    int width = surrogate->encoding->width;
    double sum = surrogate->region ? 0 : fmax(weight[column], 1);
    for (int d = 0; surrogate->region && d < width; d++)
        sum += fmax(weight[d], 1) * square(surrogate->region[column * width + d]);
    return 1 / sqrt(sum);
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
    const double *x = surrogate_inputs(surrogate, point, 1);
    bool inside = true;
    for (int d = 0; d < surrogate->encoding->width; d++)
        inside &= fabs(x[d] - 0.5) <= 0.5 + 1e-6;
    scratch_release(mark);
    return inside;
}

double surrogate_length(const Surrogate *surrogate, int param) {
    const int *first = surrogate->encoding->first + param;
    return first[0] < first[1] ? surrogate_column_length(surrogate, *first) *
                                     encoding_span(surrogate->encoding, param)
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
    regression_shifts(surrogate->regression, surrogate_inputs(surrogate, point, 1), by_function);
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
        surrogate_inputs(surrogate, pass->points + (size_t)first * surrogate->kept.width, rows);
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
    regression_link(surrogate->regression, surrogate_inputs(surrogate, points, count), count, means,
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
    context_predict(surrogate->context, surrogate_inputs(surrogate, points, count), count, outputs);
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
