/* The input is a whole file; and also a header and data with a newline between them, which spares
 * the fuzzer keeping the header's length right. */
#include "models/nn/weights.h"
#include "tests/fuzz/fuzz.h"

#include <endian.h>
#include <math.h>

static void load(const uint8_t *bytes, size_t size) {
    Error error;
    Weights *weights = weights_parse(bytes, size, &error);
    if (!weights)
        return;
    const float *weight = weights_tensor(weights, 2, 3, "weight");
    const float *bias = weights_tensor(weights, 2, 0, "bias");
    if (weights_close(weights, &error))
        for (int i = 0; i < 6; i++)
            assert(isfinite(weight[i]) && isfinite(bias[i % 2]));
    weights_free(weights);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    load(data, size);
    const uint8_t *newline = memchr(data, '\n', size);
    uint64_t length = htole64(newline ? (size_t)(newline + 1 - data) : size);
    uint8_t *file = allocate(sizeof length + size, 1);
    memcpy(file, &length, sizeof length);
    memcpy(file + sizeof length, data, size);
    load(file, sizeof length + size);
    free(file);
    return 0;
}
