/* The seed of a study whose user has named none. */
#pragma once

#include <stdint.h>

uint64_t seed_draw(void);
