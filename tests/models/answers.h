/* The trainer's reference answers. CAIRN_TEST_ANSWERS and CAIRN_TEST_WEIGHTS name folders that
 * replace the shipped pair, so that freshly trained weights can be checked. */
#pragma once

#include <jansson.h>

/* Such as "alpha-pfn". The caller releases it with json_decref(). */
json_t *answers_open(const char *name);

/* The item at a path of keys such as "input.x". Fails the test if it is missing. */
json_t *answer_at(json_t *answers, const char *path);

/* The numbers there, nested lists flattened. The caller frees them. `count` may be NULL. */
double *answer_numbers(json_t *answers, const char *path, int *count);

/* Expects `got` to match the numbers there, within tolerance * (1 + |expected|). */
void answer_expect(json_t *answers, const char *path, const double *got, double tolerance);
void answer_expect_floats(json_t *answers, const char *path, const float *got, double tolerance);
