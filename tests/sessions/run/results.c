#include "sessions/run/results.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(run_results, .timeout = 300);

static const Setup SETUP = {.outcomes = {{"loss"}, {"val 精度"}}, .outcome_count = 2, .epochs = 9};

static ResultLines scan(const char *text) {
    ResultLines results = {0};
    cr_assert_eq(results_scan(&results, &SETUP, text, strlen(text), true), strlen(text));
    until_end(results.lines);
    return results;
}

Test(run_results, reads_lines_as_programs_really_print_them) {
    static const char *const LINES[] = {
        "cairn: epoch=3 loss=0.41\n",
        "cairn: epoch=3 loss=0.41",
        "cairn: loss=4.1e-1 epoch=3.0\r\n",
        "cairn: epoch=3/30 loss=0.41\n",
        "cairn:epoch=3,loss=0.41\n",
        "cairn: Epoch = 3, Loss =  0.41, lr=[0.1, 0.2]\n",
        " 50%|##   | 5/10\r100%|#####| 10/10 [9it/s]cairn: epoch=3 loss=0.41\n",
        "cairn: epoch=3 loss=0.41\r 10%|#",
        "\033[1;32mcairn\033[0m: epoch=3 loss=\033[1m0.41\033(B\033[m\n",
        "12:00:01 INFO a.cairn: started\nINFO:root:cairn: epoch=3 train loss=9 loss=0.41\n",
        "cairn: val 精度= epoch=3 loss=0.41\n",
    };
    for (int i = 0; i < COUNT_OF(LINES); i++) {
        ResultLines results = scan(LINES[i]);
        cr_assert_eq(results.count, 1, "%s", LINES[i]);
        ResultLine line = results.lines[0];
        cr_assert(line.epoch == 3 && line.has[0] && line.values[0] == 0.41 && !line.has[1], "%s",
                  LINES[i]);
    }
}

Test(run_results, reads_names_with_spaces_and_values_that_are_not_finite) {
    ResultLine line = scan("cairn: loss=nan val 精度=-inf\n").lines[0];
    cr_assert(line.epoch == NO_EPOCH && isnan(line.values[0]) && line.values[1] == -INFINITY);
}

Test(run_results, names_what_is_wrong_with_a_line) {
    static const char *const CASES[][2] = {
        {"cairn: loss=tensor(0.41, device='cuda:0')", "device='cuda:0'), which is not a plain"},
        {"cairn: loss=0,41", "has a comma"},
        {"cairn: loss={loss}", "is not a number"},
        {"cairn: epoch=0.5 loss=1", "whole number"},
        {"cairn: val_loss=0.41", "'cairn: val_loss=0.41', which has no loss=VALUE"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        ResultLines results = scan(CASES[i][0]);
        cr_assert_eq(results.count, 0);
        assert_contains(results.complaint, CASES[i][1]);
    }
}

Test(run_results, finds_every_line_amid_noise_however_the_output_is_cut) {
    enum { LINES = 40, MOST_NOISE = 3 * MAX_RESULT_LINE };
    Random random = random_seeded(1, 0);
    char *text = until_end(allocate(LINES, MOST_NOISE + 64)), *end = text;
    for (int i = 0; i < LINES; i++) {
        end = stpcpy(end, "cairn ");
        for (int noise = random_below(&random, i % 2 ? MOST_NOISE : 20); noise > 0; noise--)
            *end++ = (char)(' ' + random_below(&random, 200));
        end += sprintf(end, "cairn: epoch=%d loss=0.125\n", i);
    }
    ResultLines results = {0};
    for (int done = 0, seen = 0, size = (int)(end - text); seen < size;) {
        seen = min_int(size, seen + 1 + random_below(&random, seen % 2 ? 7 : 3000));
        done += (int)results_scan(&results, &SETUP, text + done, seen - done, false);
        cr_assert_lt(seen - done, MAX_RESULT_LINE);
    }
    cr_assert_eq(results.count, LINES);
    for (int i = 0; i < LINES; i++)
        cr_assert(results.lines[i].epoch == i && results.lines[i].values[0] == 0.125);
    free(results.lines);
}
