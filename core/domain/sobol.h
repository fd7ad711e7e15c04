/* A scrambled Sobol sequence in any number of dimensions. */
#pragma once

#include <stdint.h>

/* One coordinate, in [0, 1), of the index-th point. Each seed scrambles differently. */
double sobol(uint64_t seed, uint32_t index, int dimension);
