#include "core/surrogate/warp.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <criterion/criterion.h>
#include <math.h>

Test(warp, standardises_keeps_order_and_inverts) {
    const double values[] = {0.02, 0.3, 0.31, 1, 4, 9, 40, 95};
    for (int bend = -8; bend <= 8; bend += 2)
        for (int sign = -1; sign <= 1; sign += 2) {
            Warp warp = warp_fit(values, COUNT_OF(values), (Preference){.sign = sign}, bend);
            double seen[COUNT_OF(values)];
            for (int i = 0; i < COUNT_OF(values); i++) {
                seen[i] = warp_apply(&warp, values[i]);
                cr_expect_float_eq(warp_invert(&warp, seen[i]), values[i], 1e-9);
                cr_expect(!i || sign * (seen[i] - seen[i - 1]) > 0);
            }
            cr_expect_float_eq(mean_of(seen, COUNT_OF(seen)), 0, 1e-9);
            cr_expect_float_eq(deviation_of(seen, COUNT_OF(seen)), 1, 1e-9);
            for (int far = -60; far <= 60; far += 5)
                cr_expect_float_eq(warp_apply(&warp, warp_invert(&warp, far)), far, 1e-6);
        }
}

Test(warp, one_terrible_value_does_not_flatten_the_rest) {
    const double values[] = {60, 65, 70, 72, 80, 85, -999};
    Warp warp = warp_fit(values, COUNT_OF(values), (Preference){.sign = 1}, 0);
    cr_expect_gt(warp_apply(&warp, 85) - warp_apply(&warp, 60), 0.5);
}

Test(warp, promises_nothing_absurd_beyond_a_slip) {
    const double values[] = {3, 50, 61, 66, 85, 850};
    for (int bend = -8; bend <= 8; bend += 2) {
        Warp warp = warp_fit(values, COUNT_OF(values), (Preference){.sign = 1}, bend);
        cr_expect_lt(warp_invert(&warp, warp_apply(&warp, 850) + 1), 2 * 850);
    }
}

Test(warp, many_values_that_lie_apart_do_not_flatten_the_rest) {
    const double values[] = {0.2, 0.3, 0.4, 0.5, 0.6, 700, 800, 900, 950};
    Warp warp = warp_fit(values, COUNT_OF(values), (Preference){.sign = -1}, 0);
    cr_expect_gt(warp_apply(&warp, 0.2) - warp_apply(&warp, 0.6), 0.3);
}

Test(warp, keeps_a_threshold_apart_from_the_values_beyond_it) {
    const double values[] = {0.01, 0.02, 0.03, 0.02, 3}, bound = 1.5;
    Preference preference = {.sign = -1, .thresholds = &bound, .threshold_count = 1};
    Warp warp = warp_fit(values, COUNT_OF(values), preference, 0);
    cr_expect_gt(warp_apply(&warp, bound) - warp_apply(&warp, 3), 1);
}
