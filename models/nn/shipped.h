/* The weight files of share/weights, linked into the program. */
#pragma once

#include <stddef.h>

/* NULL if no network has that name. */
const unsigned char *shipped_weights(const char *network, size_t *size);
