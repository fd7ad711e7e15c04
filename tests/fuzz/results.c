/* A command's output gives the same result lines wherever it is cut into pieces. */
#include "sessions/run/results.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void assert_same(const ResultLine *a, const ResultLine *b) {
    assert(a->epoch == b->epoch);
    for (int i = 0; i < MAX_OUTCOMES; i++)
        assert(a->has[i] == b->has[i] && (!a->has[i] || a->values[i] == b->values[i] ||
                                          (isnan(a->values[i]) && isnan(b->values[i]))));
}

static void scan(const Setup *setup, const char *text, size_t size) {
    ResultLines whole = {0}, pieces = {0};
    results_scan(&whole, setup, text, size, true);
    size_t done = 0;
    for (size_t end = 1; end < size; end += 1 + size / 7) {
        char *piece = duplicate(text + done, end - done, 1);
        done += results_scan(&pieces, setup, piece, end - done, false);
        assert(done <= end);
        free(piece);
    }
    results_scan(&pieces, setup, text + done, size - done, true);
    assert(whole.count == pieces.count);
    for (int i = 0; i < whole.count; i++)
        assert_same(&whole.lines[i], &pieces.lines[i]);
    free(whole.lines);
    free(pieces.lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Setup setup = {.outcomes = {{"loss"}, {"val acc"}}, .outcome_count = 2};
    scan(&setup, (const char *)data, size);
    setup.outcome_count = 1;
    setup.epochs = 10;
    scan(&setup, (const char *)data, size);
    return 0;
}
