#include "core/surrogate/transfer.h"

#include "core/surrogate/transfer_trust.h"
#include "models/alpha/covariance.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <cblas.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Results that are kept: of one source, of all together, and of one at the least. */
enum { MOST_EACH = 400, MOST_IN_ALL = 1200, LEAST_EACH = 50 };
enum { MOST_FOR_SCALES = 100, MOST_FOR_TRUST = 200, LEADS_EACH = 3, MOST_LEADS = 8 };
/* How many of its own results the sources' length scales are worth to a study. */
enum { BORROWED_RESULTS = 20 };

/* Trust allows for this much noise, or exact results would reject a source for its model's errors.
 */
static const double LEAST_MISFIT = 0.07;
/* Related campaigns differ most where they do well: what ruins one tends to ruin all. The logarithm
 * of the study's own variance grows by this for each standard deviation that like sources expect.
 */
static const double GROWTH = 0.9;

/* One of the encoding's columns, as a source's model has it. */
typedef struct {
    int index;
    double low, span;
} SourceColumn;

typedef struct {
    int index; /* among those given */
    Observations kept;
    double middle, spread; /* of its values, in its own units */
    /* Its model is of the values under `warp`, and its predictions are bent as the study's are. */
    Warp warp, shown;
    SourceColumn *columns; /* those of the parameters that it varied */
    int width;
    double *cols, *x, *y;
    double lowest, highest; /* of y */
    Scales *scales;
    Regression *regression;
    double credence;  /* the chance that its values depend on its settings at all */
    double agreement; /* how nearly the study's results are at the level that it predicts */
    double centre;    /* of its predictions at the study's results */
    double share;     /* of the sources' weight */
    double trust;
} SourceModel;

struct Transfer {
    const Encoding *encoding;
    Preference preference;
    bool keep_shape;
    SourceModel *models;
    int count;
    Observations leads;
    Prior prior;
    /* The kernel's height is √(own · exp(growth · the sources' mean) + borrowed · their variance).
     */
    double own, borrowed, growth;
};

/* x [rows][encoding->width] in a source's columns. */
static void project(const SourceModel *model, const double *x, int rows, int width, double *to) {
    for (int r = 0; r < rows; r++, x += width)
        for (const SourceColumn *c = model->columns; c != model->columns + model->width; c++)
            *to++ = (x[c->index] - c->low) / c->span;
}

/* A source says nothing of a parameter that it lacks or held still, so its model has no such
 * column. One that it took beyond today's bounds is drawn in, as the network expects the cube. */
static void choose_columns(SourceModel *model, const Encoding *encoding, const double *x) {
    for (int p = 0; p < encoding->space->count; p++) {
        int first = model->width;
        bool varies = false;
        for (int d = encoding->first[p]; d < encoding->first[p + 1]; d++) {
            double low = 0, high = 1;
            for (long i = 0; i < model->kept.count; i++) {
                low = fmin(low, x[i * encoding->width + d]);
                high = fmax(high, x[i * encoding->width + d]);
                varies |= x[i * encoding->width + d] != x[d];
            }
            model->cols[model->width] = encoding->cols[d];
            model->columns[model->width++] = (SourceColumn){d, low, high - low};
        }
        model->width = varies ? model->width : first;
    }
}

/* The bend under which the values look most like a normal sample. The kernels' evidence would be a
 * better judge, at the price of a fit for each bend. */
static Warp straighten(const Transfer *transfer, const Observations *kept) {
    static const double BENDS[] = {0, 2, -2, 4, -4, 8};
    Warp best = {0};
    double highest = -INFINITY;
    for (int b = 0; b < (transfer->keep_shape ? 1 : COUNT_OF(BENDS)); b++) {
        Warp warp = warp_fit(kept->values, kept->count, transfer->preference, BENDS[b]);
        double evidence = -(1 + 0.05 * kept->count) * fabs(BENDS[b]);
        for (int i = 0; i < kept->count; i++)
            evidence += warp_log_slope(&warp, kept->values[i]);
        best = !b || evidence > highest ? warp : best;
        highest = fmax(highest, evidence);
    }
    return best;
}

static void fit_source(void *context, int index) {
    const Transfer *transfer = context;
    SourceModel *model = &transfer->models[index];
    int count = model->kept.count;
    Warp plain = warp_fit(model->kept.values, count, transfer->preference, 0);
    model->middle = warp_invert(&plain, 0);
    model->spread = fabs(warp_invert(&plain, 1) / 2 - warp_invert(&plain, -1) / 2);
    model->warp = straighten(transfer, &model->kept);
    model->shown = model->warp;
    model->y = allocate(count, sizeof *model->y);
    for (int i = 0; i < count; i++) {
        model->y[i] = warp_apply(&model->warp, model->kept.values[i]);
        model->lowest = fmin(model->lowest, model->y[i]);
        model->highest = fmax(model->highest, model->y[i]);
    }
    Dataset data = {.count = min_int(count, MOST_FOR_SCALES),
                    .width = model->width,
                    .cols = model->cols,
                    .x = model->x,
                    .y = model->y};
    const Pfn *network = network_get(&ALPHA_PFN_SLOT);
    model->scales = scales_infer(&network->kernels, &data);
    /* One kernel of the three, for speed. */
    for (int k = 1; k < KERNELS; k++)
        model->scales->odds[k] = -1e9f;
    data.count = count;
    model->regression = regression_new(model->scales, &data);
}

/* The Bayes factor, against pure noise, from how well the other sources foretell this one's values.
 * A short campaign over many levels shows little pattern until it is seen beside another. */
static double corroboration(const Transfer *transfer, const SourceModel *model) {
    enum { MOST_ROWS = 40 };
    static const double RELATED = 0.7, USUAL_CORRELATION = 0.45, CORRELATION_DOUBT = 0.22;
    int rows = min_int(model->kept.count, MOST_ROWS), width = transfer->encoding->width;
    ScratchMark mark = scratch_mark();
    double *x = scratch(2L * rows * width, sizeof *x), *projected = x + (long)rows * width;
    double means[MOST_ROWS], sums[MOST_ROWS] = {0}, score = 0;
    encode(transfer->encoding, model->kept.points, rows, x);
    for (const SourceModel *m = transfer->models; m != transfer->models + transfer->count; m++) {
        if (m == model)
            continue;
        project(m, x, rows, width, projected);
        regression_predict(m->regression, projected, rows, means, NULL);
        cblas_daxpy(rows, 1, means, 1, sums, 1);
    }
    scratch_release(mark);
    double middle = mean_of(sums, rows);
    double spreads = deviation_of(sums, rows) * deviation_of(model->y, rows);
    if (!(spreads > 1e-9))
        return 1;
    for (int i = 0; i < rows; i++)
        score += (sums[i] - middle) * model->y[i] / spreads / sqrt(rows);
    double variance = 1 + rows * square(CORRELATION_DOUBT);
    double miss = square(score - USUAL_CORRELATION * sqrt(rows)) / variance;
    return 1 - RELATED + RELATED * exp((square(score) - miss) / 2) / sqrt(variance);
}

static double credence_of(const Transfer *transfer, const SourceModel *model) {
    /* The evidence is against pure noise, and scales that were fitted to noise gain a few nats. */
    double odds = exp(fmin(model->regression->evidence - fmin(model->kept.count / 12.0, 2.5), 20));
    if (odds < 100)
        odds *= corroboration(transfer, model);
    return fmax(odds / (1 + odds), 0.03);
}

static void source_free(SourceModel *model) {
    observations_free(&model->kept);
    regression_free(model->regression);
    scales_free(model->scales);
    free(model->columns);
    free(model->cols);
    free(model->x);
    free(model->y);
}

static void add_source(Transfer *transfer, const Observations *source, int index, int most) {
    int width = transfer->encoding->width;
    SourceModel model = {.index = index,
                         .kept =
                             observations_thin(source, transfer->preference.sign, NULL, most, true),
                         .columns = allocate(width, sizeof(SourceColumn)),
                         .cols = allocate(width, sizeof(double))};
    double *x = allocate(model.kept.count, width * sizeof *x);
    encode(transfer->encoding, model.kept.points, model.kept.count, x);
    choose_columns(&model, transfer->encoding, x);
    model.x = allocate(model.kept.count, model.width * sizeof *x);
    project(&model, x, model.kept.count, width, model.x);
    free(x);
    if (model.width)
        APPEND(transfer->models, transfer->count, model);
    else
        source_free(&model);
}

/* A trend is not followed far past a source's values. */
static double shown_value(const SourceModel *model, double mean) {
    mean = clamp(mean, model->lowest - 1, model->highest + 1);
    return model->shown.bend == model->warp.bend
               ? mean
               : warp_apply(&model->shown, warp_invert(&model->warp, mean));
}

/* means and variances are [count][rows]. */
static void predict_sources(const Transfer *transfer, const double *x, int rows, double *means,
                            double *variances) {
    ScratchMark mark = scratch_mark();
    double *projected = scratch((size_t)rows * transfer->encoding->width, sizeof *projected);
    for (int s = 0; s < transfer->count; s++, means += rows, variances += rows) {
        const SourceModel *model = &transfer->models[s];
        project(model, x, rows, transfer->encoding->width, projected);
        regression_predict(model->regression, projected, rows, means, variances);
        for (int r = 0; r < rows; r++) {
            means[r] = shown_value(model, means[r]) - model->centre;
            variances[r] = fmin(square(variances[r]), 4);
        }
    }
    scratch_release(mark);
}

static void evaluate_prior(const void *context, const double *x, int rows, double *values,
                           double *heights) {
    const Transfer *transfer = context;
    ScratchMark mark = scratch_mark();
    double *variances = scratch((size_t)transfer->count * rows, sizeof *variances);
    predict_sources(transfer, x, rows, values, variances);
    for (int r = 0; r < rows; r++) {
        double mean = 0, variance = 0;
        for (long s = 0; s < transfer->count; s++) {
            mean += transfer->models[s].share * values[s * rows + r];
            variance += transfer->models[s].share * variances[s * rows + r];
        }
        heights[r] = sqrt(transfer->own * exp(transfer->growth * clamp(mean, -2, 2)) +
                          transfer->borrowed * variance);
    }
    scratch_release(mark);
}

static void rank_leads(Transfer *transfer) {
    Observations all = {.width = transfer->encoding->space->count};
    ScratchMark mark = scratch_mark();
    for (const SourceModel *m = transfer->models; m != transfer->models + transfer->count; m++) {
        int *order = scratch(m->kept.count, sizeof *order);
        order_descending(m->regression->fitted, m->kept.count, order);
        for (int i = 0; i < min_int(m->kept.count, LEADS_EACH); i++)
            observations_add(&all, observed_point(&m->kept, order[i]), 0, m->index);
    }
    size_t size = (size_t)transfer->count * all.count;
    double *x = scratch((size_t)all.count * transfer->encoding->width, sizeof *x);
    double *means = scratch(2 * size, sizeof *means);
    int *order = scratch(all.count, sizeof *order);
    encode(transfer->encoding, all.points, all.count, x);
    predict_sources(transfer, x, all.count, means, means + size);
    for (size_t at = 0; at < size; at++)
        all.values[at % all.count] += transfer->models[at / all.count].share * means[at];
    order_descending(all.values, all.count, order);
    observations_free(&transfer->leads);
    transfer->leads = (Observations){.width = all.width};
    for (const int *i = order; i != order + min_int(all.count, MOST_LEADS); i++)
        observations_add(&transfer->leads, observed_point(&all, *i), all.values[*i], all.ids[*i]);
    scratch_release(mark);
    observations_free(&all);
}

Transfer *transfer_new(const Encoding *encoding, const Observations *sources, int count,
                       Preference preference, bool keep_shape) {
    Transfer *transfer = allocate(1, sizeof *transfer);
    *transfer = (Transfer){.encoding = encoding, .keep_shape = keep_shape};
    /* Thresholds are in the study's units, which a source need not share. */
    transfer->preference = (Preference){.sign = preference.sign, .two_sided = preference.two_sided};
    for (int s = 0; s < count; s++)
        if (observations_vary(&sources[s]))
            add_source(transfer, &sources[s], s,
                       clamp_int(MOST_IN_ALL / count, LEAST_EACH, MOST_EACH));
    if (!transfer->count) {
        free(transfer);
        return NULL;
    }
    network_get(&ALPHA_PFN_SLOT);
    parallel_for(transfer->count, fit_source, transfer);
    double total = 0;
    for (int s = 0; s < transfer->count; s++)
        total += transfer->models[s].credence = credence_of(transfer, &transfer->models[s]);
    for (int s = 0; s < transfer->count; s++)
        transfer->models[s].share = transfer->models[s].credence / total;
    rank_leads(transfer);
    return transfer;
}

void transfer_free(Transfer *transfer) {
    if (!transfer)
        return;
    for (int s = 0; s < transfer->count; s++)
        source_free(&transfer->models[s]);
    observations_free(&transfer->leads);
    free(transfer->prior.weights);
    free(transfer->prior.factor);
    free(transfer->models);
    free(transfer);
}

/* What a source foresees of the study's results. */
typedef struct {
    double spread;    /* that it suggests for the outcome, in the study's units */
    double agreement; /* 1 if they are at the level that it predicts there, falling to 0 */
    double variance;  /* of its predictions there, as a share of that of its own values */
} Forecast;

/* Results far from what the source predicts for them are probably in other units. */
static Forecast forecast(const Transfer *transfer, const SourceModel *model, const double *x,
                         const double *values, int count) {
    ScratchMark mark = scratch_mark();
    double *projected = scratch((size_t)count * model->width, sizeof *projected);
    double *means = scratch(count, sizeof *means), miss = 0;
    project(model, x, count, transfer->encoding->width, projected);
    regression_predict(model->regression, projected, count, means, NULL);
    for (int i = 0; i < count; i++) {
        double mean = clamp(means[i], model->lowest, model->highest);
        miss += (values[i] / 3 - warp_invert(&model->warp, mean) / 3) / count;
        means[i] = shown_value(model, means[i]);
    }
    Forecast result = {.spread = hypot(model->spread, miss),
                       .agreement = exp(-square(3 * (miss / model->spread)) / 2),
                       .variance = square(deviation_of(means, count))};
    scratch_release(mark);
    return result;
}

/* The points' variance as a share of the whole space's, up to 1. */
static double dispersion(const Encoding *encoding, const double *x, int count) {
    double found = 0, whole = 0;
    for (int d = 0; d < encoding->width; d++) {
        double share = encoding->cols[d], unit = share == 1 ? 1.0 / 12 : 1 - share;
        for (long i = 1; i < count; i++)
            for (long j = 0; j < i; j++)
                found += square(x[i * encoding->width + d] - x[j * encoding->width + d]) / unit;
        whole += share;
    }
    return fmin(1, found / (whole * count * (count - 1)));
}

/* How many times wider the outcome's spread is than the `spread` of its `count` values: the median
 * of its posterior. A few results show only part of that spread if their points lie close together,
 * or where a source is flat. The prior's tails are heavy, so a source in other units soon has no
 * say. */
static double likely_widening(const Forecast *forecasts, int sources, double dispersion,
                              double spread, int count) {
    enum { STEPS = 280, FEW_RESULTS = 5 };
    /* How much of the outcome's variance a source may share. The last allow for a plateau. */
    static const double SHARED[] = {0, 0.7, 0.97, 0.999, 0.99999};
    double sums[STEPS + 1] = {0}, least = -2, step = 0.05;
    /* Many results set their own scale, which is what the transformer expects. */
    double fading = square(fmin(1, (double)FEW_RESULTS / count));
    for (const Forecast *f = forecasts; f != forecasts + sources; f++)
        for (int k = 0; k < COUNT_OF(SHARED); k++) {
            double part = SHARED[k] * f->variance + (1 - SHARED[k]) * fmax(dispersion, 0.05);
            double shown = fading * log(fmin(part, 1)) / 2;
            for (int i = 0; i < STEPS; i++) {
                double u = least + i * step, away = u + log(spread) - log(f->spread), v = u + shown;
                double prior = 0.01 * (1 - 0.9 * f->agreement) + exp(-square(away / 0.5) / 2);
                sums[i + 1] += prior * exp(-(count - 1) * v - count * expm1(-2 * v) / 2);
            }
        }
    for (int i = 0; i < STEPS; i++)
        sums[i + 1] += sums[i];
    int median = 0;
    while (sums[median + 1] < sums[STEPS] / 2)
        median++;
    return exp(least + median * step);
}

void transfer_scale(Transfer *transfer, const Observations *own, Warp *warp) {
    int count = min_int(own->count, MOST_FOR_TRUST);
    Forecast *forecasts = allocate(transfer->count, sizeof *forecasts);
    double *x = allocate(count, transfer->encoding->width * sizeof *x);
    encode(transfer->encoding, own->points, count, x);
    for (int s = 0; s < transfer->count; s++) {
        SourceModel *m = &transfer->models[s];
        m->shown = warp_fit(m->kept.values, m->kept.count, transfer->preference, warp->bend);
        if (count)
            forecasts[s] = forecast(transfer, m, x, own->values, count);
        m->agreement = forecasts[s].agreement;
    }
    if (observations_vary(own)) {
        double spread = fabs(warp_invert(warp, 1) / 2 - warp_invert(warp, -1) / 2);
        warp->deviation *=
            likely_widening(forecasts, transfer->count, dispersion(transfer->encoding, x, count),
                            spread, own->count);
        free(x);
        free(forecasts);
        return;
    }
    double middle = own->count ? own->values[0] : 0, spread = 0;
    for (int s = 0; !own->count && s < transfer->count; s++)
        middle += transfer->models[s].middle / transfer->count;
    for (int s = 0; s < transfer->count; s++) {
        const SourceModel *model = &transfer->models[s];
        /* With no result, the level is in doubt too, by as much as the sources differ in it. */
        double one =
            own->count ? forecasts[s].spread : hypot(model->spread, middle - model->middle);
        spread = hypot(spread, one / sqrt(transfer->count));
    }
    *warp = warp_linear(middle, spread, transfer->preference.sign);
    free(x);
    free(forecasts);
}

/* Fills in the variance of each main effect that the source has, by the study's order of
 * categories. */
static void list_effects(const Encoding *encoding, const SourceModel *model, float *effects) {
    const SourceColumn *column = model->columns, *end = column + model->width;
    const float *theirs = model->scales->effects;
    for (const int *first = encoding->first; first != encoding->first + encoding->space->count;
         first++) {
        if (first[0] == first[1] || encoding->cols[*first] == 1)
            continue;
        while (column != end && column->index < *first)
            column++;
        if (column != end && column->index == *first)
            *effects = *theirs++;
        effects++;
    }
}

/* The study's own scales, moved towards the sources' by `pull`. */
static Scales *borrow_scales(const Transfer *transfer, const Scales *own, double pull) {
    Scales *scales = duplicate(own, 1, sizeof *own);
    scales->log_weight = duplicate(own->log_weight, KERNELS * own->width, sizeof(float));
    for (const SourceModel *m = transfer->models; m != transfer->models + transfer->count; m++) {
        float part = (float)(pull * m->share), effects[MOST_CATEGORIES];
        list_effects(transfer->encoding, m, memcpy(effects, own->effects, sizeof effects));
        for (int c = 0; c < MOST_CATEGORIES; c++)
            scales->effects[c] += part * (effects[c] - own->effects[c]);
        for (int k = 0; k < KERNELS; k++) {
            for (int d = 0; d < m->width; d++) {
                int at = k * own->width + m->columns[d].index;
                float theirs =
                    m->scales->log_weight[k * m->width + d] - 2 * logf((float)m->columns[d].span);
                scales->log_weight[at] += part * (theirs - own->log_weight[at]);
            }
            scales->log_noise[k] += part * (m->scales->log_noise[k] - own->log_noise[k]);
            scales->log_trend[k] += part * (m->scales->log_trend[k] - own->log_trend[k]);
        }
    }
    return scales;
}

/* For results that do not vary, which the network has never seen. Two values at points that differ
 * in every parameter tell it as little, and leave it at its prior. */
static Scales *prior_scales(const Encoding *encoding) {
    int width = encoding->width;
    double *x = allocate(2 * width, sizeof *x);
    for (int p = 0; p < encoding->space->count; p++)
        for (int d = encoding->first[p], level = 0; d < encoding->first[p + 1]; d++, level++) {
            x[d] = encoding->cols[d] == 1 ? 0.3 : level == 0;
            x[width + d] = encoding->cols[d] == 1 ? 0.7 : level == 1;
        }
    Dataset data = {
        .count = 2, .width = width, .cols = encoding->cols, .x = x, .y = (double[]){1, -1}};
    const Pfn *network = network_get(&ALPHA_PFN_SLOT);
    Scales *scales = scales_infer(&network->kernels, &data);
    free(x);
    return scales;
}

/* The view's arrays are scratch. */
static SourceView view_results(Transfer *transfer, const Dataset *own, bool placeholder) {
    long n = own->count;
    double *means = scratch(2 * n * transfer->count, sizeof *means);
    double *variances = means + n * transfer->count,
           *doubts = scratch(transfer->count, sizeof *doubts);
    double *credences = scratch(transfer->count, sizeof *credences),
           *agreements = scratch(transfer->count, sizeof *agreements);
    predict_sources(transfer, own->x, own->count, means, variances);
    for (int s = 0; s < transfer->count; s++) {
        double centre = mean_of(means + s * n, own->count);
        for (long i = 0; i < n; i++)
            means[s * n + i] -= centre;
        transfer->models[s].centre = placeholder ? 0 : centre;
        credences[s] = transfer->models[s].credence;
        agreements[s] = transfer->models[s].agreement * credences[s];
        doubts[s] = mean_of(variances + s * n, own->count);
    }
    return (SourceView){.count = transfer->count,
                        .agreements = agreements,
                        .means = means,
                        .doubts = doubts,
                        .credences = credences};
}

static void share_out(Transfer *transfer, const Trust *trust) {
    double total = transfer->count * mean_of(trust->weights, transfer->count), explained = 0;
    for (int s = 0; s < transfer->count; s++) {
        SourceModel *model = &transfer->models[s];
        model->share = total > 0 ? trust->weights[s] / total : 1.0 / transfer->count;
        model->trust =
            trust->weights[s] * deviation_of(model->regression->fitted, model->kept.count);
        explained += model->trust;
    }
    for (int s = 0; s < transfer->count; s++)
        transfer->models[s].trust /= sqrt(square(explained) + trust->variance);
}

Scales *transfer_learn(Transfer *transfer, const Dataset *own, Scales *alone, bool placeholder) {
    int count = transfer->count;
    Dataset data = *own;
    data.count = min_int(data.count, MOST_FOR_TRUST);
    ScratchMark mark = scratch_mark();
    SourceView view = view_results(transfer, &data, placeholder);
    Trust trust = {
        .weights = allocate(count, sizeof(double)),
        .covariance = allocate(count, count * sizeof(double)),
    };
    for (int s = 0; s < count; s++)
        trust.shared += 0.5 * transfer->models[s].share * transfer->models[s].credence;
    Scales *inferred = alone ? alone : prior_scales(transfer->encoding), *scales = NULL;
    /* The weights depend on the scales, which are borrowed as far as the sources are trusted. */
    for (int round = 0; round < 2; round++) {
        scales_free(scales);
        double pull =
            fmin(1, 1.8 * trust.shared) * BORROWED_RESULTS / (BORROWED_RESULTS - 1 + own->count);
        scales = borrow_scales(transfer, inferred, pull);
        Regression *regression = regression_new(scales, &data);
        if (regression->noise < LEAST_MISFIT) {
            regression_free(regression);
            data.noise = LEAST_MISFIT;
            regression = regression_new(scales, &data);
        }
        trust_infer(regression, view, &trust);
        regression_free(regression);
        share_out(transfer, &trust);
    }
    scales_free(inferred);
    /* The signal is judged under kernel 0, and can be many times too large for another kernel, such
     * as one with a strong trend. So the others wait for results that can correct it. */
    for (int k = 1; k < KERNELS; k++)
        scales->odds[k] -= (float)(16 / square(own->count));
    /* Heights are 1 on average at the results, where the signal was judged. */
    double shared = fmin(trust.shared, 0.9), usual = 1 - shared;
    for (int s = 0; s < count; s++)
        usual += shared * transfer->models[s].share * view.doubts[s];
    transfer->own = (1 - shared) / usual;
    transfer->borrowed = shared / usual;
    /* A bend that spreads out the bad end has seen to that already. */
    transfer->growth = transfer->models->shown.bend < 0 ? 0 : GROWTH * sqrt(shared);
    factorise(trust.covariance, count, &(double){1e-12});
    transfer->prior = (Prior){.count = count,
                              .evaluate = evaluate_prior,
                              .context = transfer,
                              .weights = trust.weights,
                              .factor = trust.covariance,
                              .signal = trust.signal,
                              .placeholder = placeholder};
    scratch_release(mark);
    rank_leads(transfer);
    return scales;
}

const Observations *transfer_leads(const Transfer *transfer) {
    return &transfer->leads;
}

const Prior *transfer_prior(const Transfer *transfer) {
    return &transfer->prior;
}

double transfer_trust(const Transfer *transfer, int source) {
    for (int s = 0; s < transfer->count; s++)
        if (transfer->models[s].index == source)
            return transfer->models[s].trust;
    return 0;
}

int transfer_source_of(const Transfer *transfer, int function) {
    return transfer->models[function].index;
}
