#include "tests/bench/trainers/tape.h"

#include "models/nn/simd.h"
#include "models/support/memory.h"

#include <assert.h>
#include <cblas.h>
#include <string.h>

static int size_of(Matrix x) {
    return x.rows * x.columns;
}

static Matrix record(Tape *tape, int rows, int columns, TapeEntry entry) {
    assert(tape->count < TAPE_LENGTH);
    size_t size = (size_t)rows * columns;
    entry.out = (Matrix){.rows = rows,
                         .columns = columns,
                         .values = scratch(size, sizeof(float)),
                         .gradient = memset(scratch(size, sizeof(float)), 0, size * sizeof(float))};
    tape->entries[tape->count++] = entry;
    tape->multiplications += (double)size;
    return entry.out;
}

VECTORISED static void add_to(float *sum, const float *x, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        sum[i] += x[i];
}

VECTORISED static void add_products(float *sum, const float *a, const float *b, int count) {
#pragma omp simd
    for (int i = 0; i < count; i++)
        sum[i] += a[i] * b[i];
}

static void dense_backward(const TapeEntry *entry) {
    Matrix x = entry->a, w = entry->b, out = entry->out;
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, x.columns, w.columns, x.rows, 1, x.values,
                x.columns, out.gradient, w.columns, 1, w.gradient, w.columns);
    for (int r = 0; r < x.rows; r++)
        add_to(w.gradient + x.columns * w.columns, out.gradient + r * w.columns, w.columns);
    if (x.gradient)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, x.rows, x.columns, w.columns, 1,
                    out.gradient, w.columns, w.values, w.columns, 1, x.gradient, x.columns);
}

Matrix tape_dense(Tape *tape, Matrix x, Matrix w) {
    Matrix out =
        record(tape, x.rows, w.columns, (TapeEntry){.backward = dense_backward, .a = x, .b = w});
    for (int r = 0; r < x.rows; r++)
        memcpy(out.values + r * w.columns, w.values + x.columns * w.columns,
               w.columns * sizeof(float));
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, x.rows, w.columns, x.columns, 1,
                x.values, x.columns, w.values, w.columns, 1, out.values, w.columns);
    tape->multiplications += (double)x.rows * size_of(w);
    return out;
}

static void add_backward(const TapeEntry *entry) {
    add_to(entry->a.gradient, entry->out.gradient, size_of(entry->out));
    add_to(entry->b.gradient, entry->out.gradient, size_of(entry->out));
}

Matrix tape_add(Tape *tape, Matrix a, Matrix b) {
    Matrix out =
        record(tape, a.rows, a.columns, (TapeEntry){.backward = add_backward, .a = a, .b = b});
    add_to(memcpy(out.values, a.values, size_of(a) * sizeof(float)), b.values, size_of(a));
    return out;
}

static void multiply_backward(const TapeEntry *entry) {
    add_products(entry->a.gradient, entry->out.gradient, entry->b.values, size_of(entry->out));
    add_products(entry->b.gradient, entry->out.gradient, entry->a.values, size_of(entry->out));
}

Matrix tape_multiply(Tape *tape, Matrix a, Matrix b) {
    Matrix out =
        record(tape, a.rows, a.columns, (TapeEntry){.backward = multiply_backward, .a = a, .b = b});
    add_products(memset(out.values, 0, size_of(a) * sizeof(float)), a.values, b.values, size_of(a));
    return out;
}

static void activate_backward(const TapeEntry *entry) {
    add_products(entry->a.gradient, entry->out.gradient, entry->saved, size_of(entry->out));
}

/* Each value's draw is a hash of its place, so that the loop vectorises. */
VECTORISED static void drop(float *values, float *slopes, int count, float share, uint32_t key) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        uint32_t bits = (key + i) * 0x9E3779B1U;
        bits = (bits ^ bits >> 15) * 0x85EBCA6BU;
        bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
        float kept = (float)(int)(bits >> 8) < share * 0x1p24f ? 0 : 1 / (1 - share);
        values[i] *= kept;
        slopes[i] *= kept;
    }
}

VECTORISED static void rectify(const float *x, int count, float *values, float *slopes) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        values[i] = x[i] < 0 ? 0 : x[i];
        slopes[i] = x[i] < 0 ? 0 : 1;
    }
}

VECTORISED static void squash(const float *x, int count, float *values, float *slopes) {
#pragma omp simd
    for (int i = 0; i < count; i++) {
        values[i] = tanhf(x[i]);
        slopes[i] = 1 - values[i] * values[i];
    }
}

Matrix tape_activate(Tape *tape, Matrix x, Activation activation, double dropout, Random *random) {
    float *slopes = scratch(size_of(x), sizeof *slopes);
    Matrix out = record(tape, x.rows, x.columns,
                        (TapeEntry){.backward = activate_backward, .a = x, .saved = slopes});
    (activation == ACTIVATION_RELU ? rectify : squash)(x.values, size_of(x), out.values, slopes);
    if (dropout > 0)
        drop(out.values, slopes, size_of(x), (float)dropout, random_below(random, 1 << 30));
    return out;
}

static void look_up_backward(const TapeEntry *entry) {
    long width = entry->out.columns;
    for (int r = 0; r < entry->out.rows; r++)
        add_to(entry->a.gradient + (int)entry->b.values[r] * width, entry->out.gradient + r * width,
               (int)width);
}

Matrix tape_look_up(Tape *tape, Matrix table, Matrix rows) {
    Matrix out = record(tape, size_of(rows), table.columns,
                        (TapeEntry){.backward = look_up_backward, .a = table, .b = rows});
    long width = table.columns;
    for (int r = 0; r < out.rows; r++)
        memcpy(out.values + r * width, table.values + (int)rows.values[r] * width,
               width * sizeof(float));
    return out;
}

static void pool_backward(const TapeEntry *entry) {
    const int *winners = entry->saved;
    for (int i = 0; i < size_of(entry->out); i++)
        entry->a.gradient[winners[i]] += entry->out.gradient[i];
}

VECTORISED static void keep_larger(const float *x, int first, int count, float *most, int *places) {
#pragma omp simd
    for (int c = 0; c < count; c++) {
        places[c] = x[first + c] < most[c] ? places[c] : first + c;
        most[c] = x[first + c] < most[c] ? most[c] : x[first + c];
    }
}

Matrix tape_pool(Tape *tape, Matrix x, int group) {
    int *winners = scratch(size_of(x) / group, sizeof *winners);
    Matrix out = record(tape, x.rows / group, x.columns,
                        (TapeEntry){.backward = pool_backward, .a = x, .saved = winners});
    for (int i = 0; i < size_of(out); i++) {
        out.values[i] = -INFINITY;
        winners[i] = 0;
    }
    for (int r = 0; r < x.rows; r++) {
        int row = r / group * x.columns;
        keep_larger(x.values, r * x.columns, x.columns, out.values + row, winners + row);
    }
    return out;
}

void tape_backward(const Tape *tape) {
    for (int i = tape->count - 1; i >= 0; i--)
        tape->entries[i].backward(&tape->entries[i]);
}

Matrix matrix_reshaped(Matrix x, int columns) {
    x.rows = size_of(x) / columns;
    x.columns = columns;
    return x;
}

Matrix matrix_columns(Matrix x, int first, int count) {
    float *values = scratch((size_t)x.rows * count, sizeof *values);
    for (long r = 0; r < x.rows; r++)
        memcpy(values + r * count, x.values + r * x.columns + first, count * sizeof *values);
    return (Matrix){.rows = x.rows, .columns = count, .values = values};
}
