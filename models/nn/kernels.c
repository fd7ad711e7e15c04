#include "models/nn/kernels.h"

#include "models/nn/simd.h"
#include "models/support/memory.h"

#include <string.h>

VECTORISED void gelu(float *x, int count) {
    /* (1 + tanh u) / 2 is the logistic function of 2u, and exp costs half as much as tanh. */
#pragma omp simd
    for (int i = 0; i < count; i++)
        x[i] /= 1 + bounded_exp(x[i] * (-1.5957691f - 0.071354816f * x[i] * x[i]));
}

static inline void scale_tokens(const float *x, int width, int rows, const float *factor,
                                float *out) {
    for (int i = 0; i < width; i++) {
#pragma omp simd
        for (int r = 0; r < rows; r++)
            out[i * rows + r] = x[i * rows + r] * factor[r];
    }
}

VECTORISED void rms_norm(const float *x, int width, int rows, float *out) {
    ScratchMark mark = scratch_mark();
    float *sum = memset(scratch(rows, sizeof *sum), 0, rows * sizeof *sum);
    for (int i = 0; i < width; i++) {
#pragma omp simd
        for (int r = 0; r < rows; r++)
            sum[r] += x[i * rows + r] * x[i * rows + r];
    }
#pragma omp simd
    for (int r = 0; r < rows; r++)
        sum[r] = 1 / sqrtf(sum[r] / width + 1e-6f);
    scale_tokens(x, width, rows, sum, out);
    scratch_release(mark);
}

VECTORISED void softmax(float *x, int width, int rows) {
    ScratchMark mark = scratch_mark();
    float *top = memcpy(scratch(rows, sizeof *top), x, rows * sizeof *top);
    for (int i = 1; i < width; i++) {
#pragma omp simd
        for (int r = 0; r < rows; r++)
            top[r] = max_float(top[r], x[i * rows + r]);
    }
    for (int i = 0; i < width; i++) {
#pragma omp simd
        for (int r = 0; r < rows; r++)
            x[i * rows + r] -= top[r];
    }
    /* One flat loop, so that few rows leave no scalar remainder in each. */
#pragma omp simd
    for (int i = 0; i < width * rows; i++)
        x[i] = bounded_exp(x[i]);
    float *sum = memset(top, 0, rows * sizeof *sum);
    for (int i = 0; i < width; i++) {
#pragma omp simd
        for (int r = 0; r < rows; r++)
            sum[r] += x[i * rows + r];
    }
#pragma omp simd
    for (int r = 0; r < rows; r++)
        sum[r] = 1 / sum[r];
    scale_tokens(x, width, rows, sum, x);
    scratch_release(mark);
}

VECTORISED void attention_shares(float *scores, const float *gain, float slope,
                                 const float *distance, int count, int rows) {
    if (gain) {
#pragma omp simd
        for (int i = 0; i < count * rows; i++)
            scores[i] *= gain[i];
    }
#pragma omp simd
    for (int i = 0; i < count * rows; i++)
        scores[i] -= slope * distance[i];
    softmax(scores, count, rows);
}

VECTORISED void broadcast(const float *vector, int width, int rows, float *x) {
    for (int i = 0; i < width; i++) {
        float value = vector[i];
#pragma omp simd
        for (int r = 0; r < rows; r++)
            x[i * rows + r] = value;
    }
}

VECTORISED void broadcast_add(const float *vector, int width, int rows, float *x) {
    for (int i = 0; i < width; i++) {
        float value = vector[i];
#pragma omp simd
        for (int r = 0; r < rows; r++)
            x[i * rows + r] += value;
    }
}
