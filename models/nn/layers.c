#include "models/nn/layers.h"

#include "models/nn/kernels.h"
#include "models/support/memory.h"

#include <cblas.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

Linear linear_load(Weights *weights, const char *prefix, const char *name, int inputs, int outputs,
                   bool bias) {
    return (Linear){
        .inputs = inputs,
        .outputs = outputs,
        .weight = weights_tensor(weights, outputs, inputs, "%s%s.weight", prefix, name),
        .bias = bias ? weights_tensor(weights, outputs, 0, "%s%s.bias", prefix, name) : NULL,
    };
}

Mlp mlp_load(Weights *weights, const char *prefix, const char *name, int inputs, int hidden,
             int outputs) {
    char path[96];
    snprintf(path, sizeof path, "%s%s.", prefix, name);
    return (Mlp){.up = linear_load(weights, path, "up", inputs, hidden, true),
                 .down = linear_load(weights, path, "down", hidden, outputs, true)};
}

Block block_load(Weights *weights, int index, int width, int heads, int hidden) {
    char prefix[32];
    snprintf(prefix, sizeof prefix, "blocks.%d.", index);
    return (Block){
        .width = width,
        .heads = heads,
        .query = linear_load(weights, prefix, "query", width, width, false),
        .key = linear_load(weights, prefix, "key", width, width, false),
        .value = linear_load(weights, prefix, "value", width, width, false),
        .out = linear_load(weights, prefix, "out", width, width, false),
        .log_slope = weights_tensor(weights, heads, 0, "%slog_slope", prefix),
        .mlp = mlp_load(weights, prefix, "mlp", width, hidden, width),
    };
}

/* y += weight · x */
static void multiply(const Linear *layer, const float *x, int rows, float *y) {
    if (rows == 1)
        cblas_sgemv(CblasRowMajor, CblasNoTrans, layer->outputs, layer->inputs, 1, layer->weight,
                    layer->inputs, x, 1, 1, y, 1);
    else if (rows)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, layer->outputs, rows, layer->inputs,
                    1, layer->weight, layer->inputs, x, rows, 1, y, rows);
}

void linear_apply(const Linear *layer, const float *x, int rows, float *y) {
    if (layer->bias)
        broadcast(layer->bias, layer->outputs, rows, y);
    else
        memset(y, 0, sizeof *y * layer->outputs * rows);
    multiply(layer, x, rows, y);
}

void linear_add(const Linear *layer, const float *x, int rows, float *y) {
    if (layer->bias)
        broadcast_add(layer->bias, layer->outputs, rows, y);
    multiply(layer, x, rows, y);
}

static const float *mlp_hidden(const Mlp *mlp, const float *x, int rows) {
    float *hidden = scratch(mlp->up.outputs * rows, sizeof *hidden);
    linear_apply(&mlp->up, x, rows, hidden);
    gelu(hidden, mlp->up.outputs * rows);
    return hidden;
}

void mlp_apply(const Mlp *mlp, const float *x, int rows, float *y) {
    ScratchMark mark = scratch_mark();
    linear_apply(&mlp->down, mlp_hidden(mlp, x, rows), rows, y);
    scratch_release(mark);
}

void mlp_add(const Mlp *mlp, const float *x, int rows, float *y) {
    ScratchMark mark = scratch_mark();
    linear_add(&mlp->down, mlp_hidden(mlp, x, rows), rows, y);
    scratch_release(mark);
}

void block_remember(const Block *block, const float *x, int count, float *memory) {
    ScratchMark mark = scratch_mark();
    float *normed = scratch(block->width * count, sizeof *normed);
    rms_norm(x, block->width, count, normed);
    linear_apply(&block->key, normed, count, memory);
    linear_apply(&block->value, normed, count, memory + block->width * count);
    scratch_release(mark);
}

void block_apply(const Block *block, const float *memory, int count, const float *distance,
                 const float *gain, float *x, int rows) {
    if (!rows)
        return;
    ScratchMark mark = scratch_mark();
    int width = block->width, size = width / block->heads;
    float *hidden = scratch(width * rows, sizeof *hidden);
    float *queries = scratch(width * rows, sizeof *queries);
    float *shares = scratch((size_t)count * rows, sizeof *shares);
    rms_norm(x, width, rows, hidden);
    linear_apply(&block->query, hidden, rows, queries);
    for (int head = 0; head < block->heads; head++) {
        const float *keys = memory + head * size * count, *values = keys + width * count;
        cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, count, rows, size, 1 / sqrtf(size),
                    keys, count, queries + head * size * rows, rows, 0, shares, rows);
        attention_shares(shares, gain, expf(block->log_slope[head]), distance, count, rows);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, size, rows, count, 1, values, count,
                    shares, rows, 0, hidden + head * size * rows, rows);
    }
    linear_add(&block->out, hidden, rows, x);
    rms_norm(x, width, rows, hidden);
    mlp_add(&block->mlp, hidden, rows, x);
    scratch_release(mark);
}
