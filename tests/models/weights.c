#include "models/alpha/network.h"
#include "models/support/memory.h"

#include <criterion/criterion.h>
#include <string.h>

/* Reads the tensor "t" of two values from a file with this header and data, and gives the fault. */
static Error read_pair(const char *header, const char *data, size_t size, float *values) {
    unsigned char file[256] = {(unsigned char)strlen(header)};
    memcpy(mempcpy(file + 8, header, file[0]), data, size);
    Error error = {0};
    Weights *weights = weights_parse(file, 8 + file[0] + size, &error);
    if (weights) {
        memcpy(values, weights_tensor(weights, 2, 0, "t"), 2 * sizeof *values);
        weights_close(weights, &error);
    }
    weights_free(weights);
    return error;
}

#define TENSOR(name, type, shape, end) \
    "\"" name "\":{\"dtype\":\"" type "\",\"shape\":" shape ",\"data_offsets\":[0," end "]}"

Test(weights, widens_halves_exactly) {
    float values[2] = {0};
    cr_assert_not(read_pair("{\"__metadata__\":{}," TENSOR("t", "F16", "[2]", "4") "}",
                            "\x00\xc1\x01\x00", 4, values)
                      .status);
    cr_expect(values[0] == -2.5f && values[1] == 0x1p-24f);
}

Test(weights, names_each_fault) {
    static const char *const CASES[][3] = {
        {"[", "abcd", "damaged"},
        {"{}", "abcd", "t: missing"},
        {"{" TENSOR("t", "F16", "[3]", "4") "}", "abcd", "shape"},
        {"{" TENSOR("t", "I16", "[2]", "4") "}", "abcd", "type"},
        {"{" TENSOR("t", "F32", "[2]", "8") "}", "abcd", "cut short"},
        {"{" TENSOR("t", "F16", "[2]", "4") "}", "ab\x01\x7e", "not finite"},
        {"{" TENSOR("t", "F16", "[2]", "4") "," TENSOR("u", "F16", "[2]", "4") "}", "abcd",
         "u: no part"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Error error = read_pair(CASES[i][0], CASES[i][1], 4, (float[2]){0});
        cr_expect(strstr(error.message, CASES[i][2]), "%s: %s", CASES[i][0], error.message);
    }
}

Test(weights, a_folder_of_weights_loads) {
    Error error;
    cr_expect(network_load(&ALPHA_PFN_SLOT, "share/weights", &error));
    cr_expect_not(network_load(&ALPHA_PFN_SLOT, "tests", &error));
    cr_expect(strstr(error.message, "tests/alpha-pfn.safetensors: No such file"));
}
