#include "models/support/seed.h"

#include <time.h>
#include <unistd.h>

uint64_t seed_draw(void) {
    uint32_t bits; /* few enough digits to type again */
    return getentropy(&bits, sizeof bits) ? (uint32_t)time(NULL) : bits;
}
