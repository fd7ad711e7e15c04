#include "models/dabo/effects.h"

#include "models/nn/kernels.h"
#include "models/nn/simd.h"
#include "models/support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ORDERS = 3, CHANNELS = 8, EFFECTS = ORDERS * CHANNELS, EVIDENCE = 2 * EFFECTS + 2 };

EffectsLayer effects_load(Weights *weights, int index, int width) {
    char prefix[32];
    snprintf(prefix, sizeof prefix, "effects.%d.", index);
    return (EffectsLayer){.read = linear_load(weights, prefix, "read", width, CHANNELS, true),
                          .write = linear_load(weights, prefix, "write", CHANNELS, width, false),
                          .judge = mlp_load(weights, prefix, "judge", EVIDENCE, 64, 1 + EFFECTS)};
}

VECTORISED static float dot(const float *a, const float *b, int count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

VECTORISED void squared_distances(const float *points, int count, const float *x, int dims,
                                  int rows, float *squares) {
    ScratchMark mark = scratch_mark();
    float *own = memset(scratch(rows, sizeof *own), 0, rows * sizeof *own);
    for (int d = 0; d < dims; d++)
#pragma omp simd
        for (int r = 0; r < rows; r++)
            own[r] += x[d * rows + r] * x[d * rows + r];
    linear_apply(&(Linear){.inputs = dims, .outputs = count, .weight = points}, x, rows, squares);
    for (int i = 0; i < count; i++) {
        float other = dot(points + i * dims, points + i * dims, dims), *row = squares + i * rows;
#pragma omp simd
        for (int r = 0; r < rows; r++)
            row[r] = max_float(own[r] + other - 2 * row[r], 0);
    }
    scratch_release(mark);
}

/* Legendre's, as [dims * ORDERS][rows] in scratch. */
static float *polynomials(const float *x, int dims, int rows) {
    float *basis = scratch(dims * ORDERS * rows, sizeof *basis);
    for (int d = 0; d < dims; d++)
        for (int r = 0; r < rows; r++) {
            float u = 2 * x[d * rows + r] - 1, *first = basis + d * ORDERS * rows + r;
            first[0] = u;
            first[rows] = 1.5f * u * u - 0.5f;
            first[2 * rows] = (2.5f * u * u - 1.5f) * u;
        }
    return basis;
}

/* In place, giving the mean and the factor that it used. `floor` is added to the variance. */
static void standardise(float *values, int count, float floor, float *centre, float *gain) {
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    *centre = sum / count;
    for (int i = 0; i < count; i++)
        values[i] -= *centre;
    *gain = 1 / sqrtf(dot(values, values, count) / count + floor);
    for (int i = 0; i < count; i++)
        values[i] *= *gain;
}

/* For effect [EFFECTS][dims], gives [1 + EFFECTS][dims] in scratch: the logits of each column's
 * relevance, then of the share of each effect to believe. */
static float *judge(const EffectsLayer *layer, const float *effect, int dims, int count) {
    float *evidence = scratch(EVIDENCE * dims, sizeof *evidence), common[EFFECTS + 2] = {0};
    for (int i = 0; i < EFFECTS * dims; i++) {
        evidence[i] = log1pf(count * effect[i] * effect[i]);
        common[i / dims] += evidence[i] / dims;
    }
    common[EFFECTS] = logf(count) - 3;
    common[EFFECTS + 1] = logf(dims) - 1.5f;
    broadcast(common, EFFECTS + 2, dims, evidence + EFFECTS * dims);
    float *logits = scratch((1 + EFFECTS) * dims, sizeof *logits);
    mlp_apply(&layer->judge, evidence, dims, logits);
    return logits;
}

/* Sets the polynomials' scaling, and gives the effects [EFFECTS][dims] in scratch. */
static float *regress(const EffectsLayer *layer, MainEffects *effects, const float *x,
                      const float *tokens, float *gains) {
    int dims = effects->dims, count = effects->count, width = layer->read.inputs;
    float *basis = polynomials(x, dims, count), unused;
    for (int i = 0; i < dims * ORDERS; i++)
        standardise(basis + i * count, count, 0.05f, &effects->centre[i], &effects->gain[i]);
    float *normed = scratch(width * count, sizeof *normed);
    float *values = scratch(CHANNELS * count, sizeof *values);
    rms_norm(tokens, width, count, normed);
    linear_apply(&layer->read, normed, count, values);
    float *effect = scratch(EFFECTS * dims, sizeof *effect);
    for (int c = 0; c < CHANNELS; c++) {
        standardise(values + c * count, count, 1e-3f, &unused, &gains[c]);
        for (int i = 0; i < dims * ORDERS; i++)
            effect[(i % ORDERS * CHANNELS + c) * dims + i / ORDERS] =
                dot(basis + i * count, values + c * count, count) / count;
    }
    return effect;
}

MainEffects effects_fit(const EffectsLayer *layer, const float *x, int dims, const float *tokens,
                        int count) {
    MainEffects effects = {.dims = dims,
                           .count = count,
                           .centre = allocate(dims * ORDERS, sizeof(float)),
                           .gain = allocate(dims * ORDERS, sizeof(float)),
                           .kept = allocate(dims * EFFECTS, sizeof(float)),
                           .relevance = allocate(dims, sizeof(float)),
                           .places = allocate(count * dims, sizeof(float))};
    ScratchMark mark = scratch_mark();
    float gains[CHANNELS], *effect = regress(layer, &effects, x, tokens, gains);
    float *logits = judge(layer, effect, dims, count);
    for (int i = 0; i < EFFECTS * dims; i++) {
        int d = i % dims, c = i / dims % CHANNELS, order = i / dims / CHANNELS;
        effects.kept[(c * dims + d) * ORDERS + order] =
            effect[i] / (1 + bounded_exp(-logits[dims + i])) / gains[c];
    }
    softmax(logits, dims, 1);
    for (int d = 0; d < dims; d++) {
        effects.relevance[d] = sqrtf(logits[d]);
        for (int i = 0; i < count; i++)
            effects.places[i * dims + d] = x[d * count + i] * effects.relevance[d];
    }
    scratch_release(mark);
    return effects;
}

void effects_free(MainEffects *effects) {
    free(effects->centre);
    free(effects->gain);
    free(effects->kept);
    free(effects->relevance);
    free(effects->places);
}

VECTORISED void effects_apply(const EffectsLayer *layer, const MainEffects *effects, const float *x,
                              int rows, float *tokens, float *distance) {
    int dims = effects->dims;
    ScratchMark mark = scratch_mark();
    float *basis = polynomials(x, dims, rows), *fit = scratch(CHANNELS * rows, sizeof *fit);
    for (int i = 0; i < dims * ORDERS; i++)
        for (int r = 0; r < rows; r++)
            basis[i * rows + r] = (basis[i * rows + r] - effects->centre[i]) * effects->gain[i];
    linear_apply(&(Linear){.inputs = dims * ORDERS, .outputs = CHANNELS, .weight = effects->kept},
                 basis, rows, fit);
    linear_add(&layer->write, fit, rows, tokens);

    float *scaled = scratch(dims * rows, sizeof *scaled);
    for (int d = 0; d < dims; d++)
        for (int r = 0; r < rows; r++)
            scaled[d * rows + r] = x[d * rows + r] * effects->relevance[d];
    squared_distances(effects->places, effects->count, scaled, dims, rows, distance);
    int size = effects->count * rows;
#pragma omp simd
    for (int i = 0; i < size; i++)
        distance[i] = 6 * sqrtf(distance[i] + 1e-3f);
    scratch_release(mark);
}
