#include "core/domain/sobol.h"

#include "models/support/memory.h"
#include "models/support/random.h"

enum { BITS = 32 };

/* Primitive polynomials and first direction numbers from dimension 2 on: Joe and Kuo,
 * "Constructing Sobol sequences with better two-dimensional projections", 2008. */
static const struct {
    uint8_t polynomial, first[7];
} DIRECTIONS[] = {{3, {1}},
                  {7, {1, 3}},
                  {11, {1, 3, 1}},
                  {13, {1, 1, 1}},
                  {19, {1, 1, 3, 3}},
                  {25, {1, 3, 5, 13}},
                  {37, {1, 1, 5, 5, 17}},
                  {41, {1, 1, 5, 5, 5}},
                  {47, {1, 1, 7, 11, 19}},
                  {55, {1, 1, 5, 1, 1}},
                  {59, {1, 1, 1, 3, 11}},
                  {61, {1, 3, 5, 5, 31}},
                  {67, {1, 3, 3, 9, 7, 49}},
                  {91, {1, 1, 1, 15, 21, 21}},
                  {97, {1, 3, 1, 13, 27, 49}},
                  {103, {1, 1, 1, 15, 7, 5}},
                  {109, {1, 3, 1, 15, 13, 25}},
                  {115, {1, 1, 5, 5, 19, 61}},
                  {131, {1, 3, 7, 11, 23, 15, 103}},
                  {137, {1, 3, 7, 13, 13, 15, 69}},
                  {143, {1, 1, 3, 13, 7, 35, 63}},
                  {145, {1, 3, 5, 9, 1, 25, 53}},
                  {157, {1, 3, 1, 13, 9, 35, 107}}};

static uint32_t unscrambled(uint32_t index, int dimension) {
    uint32_t directions[BITS], value = 0;
    uint32_t polynomial = dimension ? DIRECTIONS[dimension - 1].polynomial : 1;
    int degree = BITS - 1 - __builtin_clz(polynomial);
    for (int bit = 0; index; bit++, index >>= 1) {
        uint32_t *v = &directions[bit];
        if (!dimension || bit < degree) {
            *v = (dimension ? DIRECTIONS[dimension - 1].first[bit] : 1U) << (BITS - 1 - bit);
        } else {
            *v = v[-degree] >> degree;
            for (int back = 1; back <= degree; back++)
                *v ^= (polynomial >> (degree - back) & 1) * v[-back];
        }
        value ^= (index & 1) * *v;
    }
    return value;
}

/* Owen's scrambling: each bit flips by a hash of the bits above it, which keeps the strata. */
static uint32_t scramble(uint32_t value, uint64_t key) {
    uint32_t flips = 0;
    for (int bit = 0; bit < BITS; bit++)
        flips |= (mix_bits(key + ((1ULL << BITS | value) >> (bit + 1))) & 1) << bit;
    return value ^ flips;
}

double sobol(uint64_t seed, uint32_t index, int dimension) {
    enum { KNOWN = COUNT_OF(DIRECTIONS) + 1 };
    /* Further dimensions reuse the known ones with their points in another order. */
    if (dimension >= KNOWN)
        index = scramble(index, random_seeded(~seed, dimension / KNOWN).state);
    return 0x1p-32 *
           scramble(unscrambled(index, dimension % KNOWN), random_seeded(seed, dimension).state);
}
