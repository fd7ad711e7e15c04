#include "models/support/random.h"

#include <math.h>

static const uint64_t GOLDEN = 0x9e3779b97f4a7c15;

uint64_t mix_bits(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

Random random_seeded(uint64_t seed, uint64_t stream) {
    return (Random){mix_bits(mix_bits(seed + GOLDEN) + stream)};
}

static uint64_t random_bits(Random *random) {
    return mix_bits(random->state += GOLDEN);
}

double random_uniform(Random *random) {
    return (double)(random_bits(random) >> 11) * 0x1p-53;
}

double random_normal(Random *random) {
    double radius = sqrt(-2 * log(1 - random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

int random_below(Random *random, int count) {
    return (int)(random_uniform(random) * count);
}

void random_order(Random *random, int count, int *order) {
    for (int i = 0; i < count; i++) {
        int place = random_below(random, i + 1);
        order[i] = place == i ? i : order[place];
        order[place] = i;
    }
}
