/* A seeded generator (SplitMix64), always passed explicitly so that results can be repeated. */
#pragma once

#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

/* Different streams of one seed are independent. */
Random random_seeded(uint64_t seed, uint64_t stream);
/* In [0, 1). */
double random_uniform(Random *random);
double random_normal(Random *random);
/* In [0, count). */
int random_below(Random *random, int count);
/* Fills order[count] with 0 to count - 1, shuffled. */
void random_order(Random *random, int count, int *order);
/* The generator's mixing function, which also serves as a hash. */
uint64_t mix_bits(uint64_t bits);
