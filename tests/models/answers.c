#include "tests/models/answers.h"

#include "models/networks.h"
#include "models/support/memory.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

json_t *answers_open(const char *name) {
    const char *weights = getenv("CAIRN_TEST_WEIGHTS"), *folder = getenv("CAIRN_TEST_ANSWERS");
    Error error = {0};
    cr_assert(!weights || networks_load(weights, &error), "%s", error.message);
    char *path = format_text("%s/%s.json", folder ? folder : "tests/models/answers", name);
    json_t *answers = json_load_file(path, 0, NULL);
    cr_assert(answers, "cannot read %s", path);
    free(path);
    return answers;
}

json_t *answer_at(json_t *answers, const char *path) {
    for (const char *key = path; *key; key += *key == '.') {
        size_t length = strcspn(key, ".");
        answers = json_object_getn(answers, key, length);
        key += length;
    }
    cr_assert(answers, "the answers lack %s", path);
    return answers;
}

static void flatten(json_t *item, double **numbers, int *count) {
    if (!json_is_array(item))
        APPEND(*numbers, *count, json_number_value(item));
    for (size_t i = 0; i < json_array_size(item); i++)
        flatten(json_array_get(item, i), numbers, count);
}

double *answer_numbers(json_t *answers, const char *path, int *count) {
    double *numbers = grow(NULL, 0, sizeof *numbers);
    int found = 0;
    flatten(answer_at(answers, path), &numbers, &found);
    if (count)
        *count = found;
    return numbers;
}

static void expect(json_t *answers, const char *path, const double *doubles, const float *floats,
                   double tolerance) {
    int count;
    double *expected = answer_numbers(answers, path, &count);
    for (int i = 0; i < count; i++) {
        double got = doubles ? doubles[i] : floats ? floats[i] : NAN;
        if (!(fabs(got - expected[i]) <= tolerance * (1 + fabs(expected[i])))) {
            cr_expect_fail("%s[%d] is %.7g, not %.7g", path, i, got, expected[i]);
            break;
        }
    }
    cr_expect(count > 0, "%s is empty", path);
    free(expected);
}

void answer_expect(json_t *answers, const char *path, const double *got, double tolerance) {
    expect(answers, path, got, NULL, tolerance);
}

void answer_expect_floats(json_t *answers, const char *path, const float *got, double tolerance) {
    expect(answers, path, NULL, got, tolerance);
}
