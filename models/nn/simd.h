/* Lets `#pragma omp simd` loops call glibc's vector maths, and compiles a function marked
 * VECTORISED once per instruction set, to be chosen when the program starts. */
#pragma once

#include <math.h>

/* Clones crash at start-up under ThreadSanitizer; clang does not use these declarations. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#if __GNUC__ >= 12
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#endif
#define VECTOR_MATHS __attribute__((simd("notinbranch")))
VECTOR_MATHS float expf(float);
VECTOR_MATHS float logf(float);
VECTOR_MATHS double exp(double);
VECTOR_MATHS double cos(double);
#if __GLIBC_MINOR__ >= 35
VECTOR_MATHS float log1pf(float);
VECTOR_MATHS float tanhf(float);
VECTOR_MATHS float sinhf(float);
VECTOR_MATHS float asinhf(float);
VECTOR_MATHS double erfc(double);
#endif
#undef VECTOR_MATHS /* Each function is listed here, under the glibc that has it. */
#else
#define VECTORISED
#endif

/* Unlike fmaxf and fminf, these become one vector instruction. */
static inline float max_float(float a, float b) {
    return a > b ? a : b;
}

static inline float min_float(float a, float b) {
    return a < b ? a : b;
}

/* Vector exp is many times slower where it underflows or overflows. */
static inline float bounded_exp(float x) {
    return expf(min_float(max_float(x, -60), 60));
}
