/* Each file here is one libFuzzer program. Besides the sanitizers, assert() checks its promises. */
#pragma once

#include "models/support/memory.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
