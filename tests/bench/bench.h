/* What the benchmarks share. Each lives in a file of its own and prints a table. */
#pragma once

#include "core/model/model.h"

typedef struct {
    const char *name, *about;
    void (*run)(void);
} Benchmark;

/* Defines a benchmark, which `make bench ONLY=name` runs. The linker gathers them. */
#define BENCHMARK(name, about)                                                            \
    static void name##_benchmark(void);                                                   \
    __attribute__((used, section("benchmarks"),                                           \
                   aligned(8))) static const Benchmark name##_entry = {#name, about,      \
                                                                       name##_benchmark}; \
    static void name##_benchmark(void)

/* The processor time of this process, all threads together. */
double bench_cpu_seconds(void);

/* $DATA/`relative`, which the caller frees; or NULL, having said that DATA is needed. */
char *bench_data(const char *relative);

/* $SEEDS if that is set. */
int bench_seeds(int usual);

double bench_median(double *values, int count);
double bench_standard_error(const double *values, int count);

/* Makes the suggested trials pending, and gives the last. Stops the program if there is none. */
Trial *bench_ask_for(Study *study, Request request);
Trial *bench_ask(Study *study);
