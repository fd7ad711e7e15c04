#include "sessions/run/pace.h"

#include <criterion/criterion.h>

TestSuite(run_pace, .timeout = 300);

static int least_after(StintTiming timing, int epochs) {
    Pace pace = {0};
    pace_observe(&pace, timing);
    return pace_least_epochs(&pace, epochs);
}

Test(run_pace, a_stint_trains_for_as_long_as_its_restart_takes) {
    StintTiming slow_start = {.seconds = 34, .epoch_seconds = 2, .epochs = 2};
    cr_assert_eq(least_after(slow_start, 100), 15);
    cr_assert_eq(least_after(slow_start, 20), 5);
    cr_assert_eq(least_after((StintTiming){.seconds = 130, .epoch_seconds = 60, .epochs = 2}, 100),
                 1);
    cr_assert_eq(
        least_after((StintTiming){.seconds = 0.1, .epoch_seconds = 1e-3, .epochs = 2}, 100), 1);
}

Test(run_pace, stints_lengthen_until_they_can_be_timed_and_hold_a_validation) {
    cr_assert_eq(least_after((StintTiming){.seconds = 30, .epochs = 1}, 100), 2);
    cr_assert_eq(least_after((StintTiming){.epochs = 4, .silent = true}, 10), 8);
    cr_assert_eq(least_after((StintTiming){.epochs = 1, .repeated = 7}, 100), 7);
}

Test(run_pace, stints_take_at_most_half_of_a_time_limit) {
    Pace pace = {0};
    cr_assert_eq(pace_most_epochs(&pace, 600), 1);
    pace_time(&pace, (StintTiming){.seconds = 20, .epochs = 2});
    cr_assert_eq(pace_most_epochs(&pace, 600), 30);
    pace_time(&pace, (StintTiming){.seconds = 60, .epochs = 1});
    cr_assert_eq(pace_most_epochs(&pace, 600), 5);
}
