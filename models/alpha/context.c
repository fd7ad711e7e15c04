#include "models/alpha/context.h"

#include "models/alpha/features.h"
#include "models/nn/kernels.h"
#include "models/nn/simd.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <cblas.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = TRUNK_WIDTH };

struct Context {
    const Pfn *network;
    const Regression *regression;
    int tokens; /* the optimum's, then the observations' */
    float state[WIDTH];
    float *memory; /* [TRUNK_LAYERS][2 * WIDTH][tokens] */
    float headroom[HEADROOM_BARS];
    /* The base PFN's alone: what it is told, and the kernels' posterior at x*. */
    bool told;
    double *optimum_x, optimum_f;
    double optimum_mean, optimum_spread, optimum_edge;
};

/* Adds what the optimum says to each token, and conditions the moments on f(x*) = f* if both are
 * told. The first `own` rows are the optimum's own token. */
static void tell_optimum(const Context *c, PointFeatures *inputs, int own, float *tokens) {
    int rows = inputs->rows;
    float *features = scratch(OPTIMUM_FEATURES * rows, sizeof *features);
    bool has_x = c->optimum_x, has_f = !isnan(c->optimum_f), both = has_x && has_f;
    double incumbent = c->regression->fitted[c->regression->incumbent],
           best = has_f ? c->optimum_f : 0;
    double surprise = (best - c->optimum_mean) / c->optimum_spread;
    for (int r = 0; r < rows; r++) {
        double mean = inputs->mean[r], spread = inputs->spread[r],
               link = has_x ? inputs->link[r] : 0;
        inputs->mean[r] += both * link * spread * surprise;
        inputs->spread[r] *= sqrt(1 - both * 0.9999 * square(link));
        double told[OPTIMUM_FEATURES] = {
            has_x,
            has_f,
            has_f * (r >= own) * asinh((best - inputs->mean[r]) / inputs->spread[r]),
            has_f * asinh((best - incumbent) / c->regression->incumbent_spread) / 2,
            has_f * asinh((best - incumbent) / 0.3),
            has_x * log(inputs->distance[r] + 0.01) / 2,
            has_x * link * 2,
            has_x * log(1.0001 - square(link)) / 2,
            has_x * asinh((c->optimum_mean - mean) / spread),
            has_x * log(c->optimum_spread / spread) / 2,
            has_x * asinh((incumbent - c->optimum_mean) / c->optimum_spread),
            has_x * c->optimum_edge,
            both * asinh(surprise),
            both * asinh(link * surprise),
        };
        for (int f = 0; f < OPTIMUM_FEATURES; f++)
            features[f * rows + r] = (float)told[f];
    }
    mlp_add(&c->network->encode_optimum, features, rows, tokens);
}

VECTORISED static void compress_distances(float *distance, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        distance[i] = 2 * logf(1 + 2 * distance[i]);
}

/* The tokens [WIDTH][rows], in scratch. Leaves the distances as attention reads them. */
static float *embed(const Context *c, PointFeatures *inputs, int own) {
    int rows = inputs->rows;
    float *tokens = scratch(WIDTH * rows, sizeof *tokens);
    mlp_apply(&c->network->encode, inputs->features, rows, tokens);
    for (int f = 0; own && f < WIDTH; f++)
        tokens[f * rows] = c->network->optimum[f];
    broadcast_add(c->state, WIDTH, rows, tokens);
    if (c->told)
        tell_optimum(c, inputs, own, tokens);
    compress_distances(inputs->distance, c->tokens * rows);
    return tokens;
}

static float *memory_of(const Context *c, int layer) {
    return c->memory + (size_t)layer * 2 * WIDTH * c->tokens;
}

/* The features at x* (any point will do if it is not told) and at the observations that are keys.
 */
static PointFeatures context_features(Context *c) {
    const Dataset *data = &c->regression->data;
    int rows = c->tokens, width = data->width;
    double *x = scratch((size_t)rows * width, sizeof *x),
           *observed = scratch(rows, sizeof *observed);
    memcpy(x, c->optimum_x ? c->optimum_x : data->x, width * sizeof *x);
    memcpy(x + width, data->x, sizeof *x * (rows - 1) * width);
    observed[0] = NAN;
    memcpy(observed + 1, data->y, (rows - 1) * sizeof *observed);
    PointFeatures inputs = regression_features(c->regression, x, observed, rows, c->optimum_x);
    for (int key = 0; !c->optimum_x && key < rows; key++)
        inputs.distance[key * rows] = 1;
    c->optimum_mean = inputs.mean[0];
    c->optimum_spread = inputs.spread[0];
    c->optimum_edge = inputs.features[16 * rows];
    return inputs;
}

Context *context_new(const Pfn *network, const Regression *regression, int keys,
                     const Optimum *optimum) {
    Context *c = allocate(1, sizeof *c);
    *c = (Context){.network = network,
                   .regression = regression,
                   .tokens = keys + 1,
                   .told = optimum,
                   .optimum_f = optimum ? optimum->f : NAN,
                   .memory = reallocate(NULL, keys + 1, sizeof(float[TRUNK_LAYERS][2 * WIDTH]))};
    if (optimum && optimum->x)
        c->optimum_x = duplicate(optimum->x, regression->data.width, sizeof(double));
    linear_apply(&network->encode_state, regression->scales->state, 1, c->state);

    ScratchMark mark = scratch_mark();
    PointFeatures inputs = context_features(c);
    float *tokens = embed(c, &inputs, 1), summary[WIDTH];
    enum { LAST = TRUNK_LAYERS - 1 };
    for (int i = 0; i <= LAST; i++) {
        block_remember(&network->blocks[i], tokens, c->tokens, memory_of(c, i));
        if (i < LAST)
            block_apply(&network->blocks[i], memory_of(c, i), c->tokens, inputs.distance, NULL,
                        tokens, c->tokens);
    }
    /* After the last block, only the optimum's token is read. */
    float *distance = scratch(c->tokens, sizeof *distance);
    cblas_scopy(WIDTH, tokens, c->tokens, summary, 1);
    cblas_scopy(c->tokens, inputs.distance, c->tokens, distance, 1);
    block_apply(&network->blocks[LAST], memory_of(c, LAST), c->tokens, distance, NULL, summary, 1);
    rms_norm(summary, WIDTH, 1, summary);
    mlp_apply(&network->headroom, summary, 1, c->headroom);
    softmax(c->headroom, HEADROOM_BARS, 1);
    scratch_release(mark);
    return c;
}

void context_free(Context *context) {
    if (!context)
        return;
    free(context->memory);
    free(context->optimum_x);
    free(context);
}

const float *context_headroom(const Context *context) {
    return context->headroom;
}

/* Turns logits [bars][rows] into each prediction's masses; `first` is the first one's. */
static void deal_masses(float *logits, int bars, int rows, float *first) {
    softmax(logits, bars, rows);
    for (int r = 0; r < rows; r++) {
        float *mass = (float *)((char *)first + r * sizeof(PfnOutput));
        for (int bar = 0; bar < bars; bar++)
            mass[bar] = logits[bar * rows + r];
    }
}

/* Turns the moments [2][2][rows] into a shift and a stretch, for y and then for f. */
VECTORISED static void bound_moments(float *moments, int rows) {
    for (int kind = 0; kind < 2; kind++, moments += 2 * rows)
#pragma omp simd
        for (int r = 0; r < rows; r++) {
            moments[r] = sinhf(4 * tanhf(moments[r] / 4));
            moments[rows + r] = expf(4 * tanhf(moments[rows + r] / 4));
        }
}

/* The transformer was trained without priors, so among few observations it would pull a prior's
 * mean back towards theirs. At first the kernels speak alone, and then only for the middle. */
static void heed_prior(const Regression *regression, double mean, double spread, Bars *bars) {
    int count = regression->data.count;
    if (count < 3)
        *bars = bars_logistic(mean, 1.1 * spread);
    else if (count < 8)
        bars->centre += (float)(fmin((8 - count) / 4.0, 1) * (mean - bars_quantile(bars, 0.5)));
}

static void decode_values(const Context *c, const PointFeatures *inputs, const float *normed,
                          PfnOutput *predictions) {
    int rows = inputs->rows;
    float *hidden = scratch(WIDTH * rows, sizeof(float)),
          *moments = scratch(4 * rows, sizeof(float));
    float *logits = scratch(2 * VALUE_BARS * rows, sizeof(float));
    linear_apply(&c->network->decode, normed, rows, hidden);
    gelu(hidden, WIDTH * rows);
    linear_apply(&c->network->moments, hidden, rows, moments);
    linear_apply(&c->network->values, hidden, rows, logits);
    bound_moments(moments, rows);
    deal_masses(logits, VALUE_BARS, rows, predictions->y.mass);
    deal_masses(logits + VALUE_BARS * rows, VALUE_BARS, rows, predictions->f.mass);
    for (int r = 0; r < rows; r++) {
        double spread = inputs->spread[r],
               noisy = sqrt(square(spread) + square(c->regression->noise));
        predictions[r].y.centre = inputs->mean[r] + noisy * moments[r];
        predictions[r].y.scale = noisy * moments[rows + r];
        predictions[r].f.centre = inputs->mean[r] + spread * moments[2 * rows + r];
        predictions[r].f.scale = spread * moments[3 * rows + r];
        if (c->regression->data.prior && !c->told) {
            heed_prior(c->regression, inputs->mean[r], noisy, &predictions[r].y);
            heed_prior(c->regression, inputs->mean[r], spread, &predictions[r].f);
        }
    }
}

void context_predict(const Context *context, const double *x, int rows, PfnOutput *predictions) {
    const Pfn *network = context->network;
    ScratchMark mark = scratch_mark();
    PointFeatures inputs =
        regression_features(context->regression, x, NULL, rows, context->optimum_x);
    float *tokens = embed(context, &inputs, 0);
    for (int i = 0; i < TRUNK_LAYERS; i++)
        block_apply(&network->blocks[i], memory_of(context, i), context->tokens, inputs.distance,
                    NULL, tokens, rows);
    rms_norm(tokens, WIDTH, rows, tokens);
    decode_values(context, &inputs, tokens, predictions);
    if (!context->told) {
        float *logits = scratch(GAIN_KINDS * GAIN_BARS * rows, sizeof *logits);
        mlp_apply(&network->gains, tokens, rows, logits);
        for (int kind = 0; kind < GAIN_KINDS; kind++)
            deal_masses(logits + kind * GAIN_BARS * rows, GAIN_BARS, rows,
                        predictions->gains[kind]);
    }
    scratch_release(mark);
}
