/* Under a budget of time, the search goes by gain for each second. */
#include "core/model/model.h"
#include "models/support/stats.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(search_costs, .timeout = 300);

enum { SEEDS = 6, SECONDS = 100 };

/* A trial takes from 1 to 10 seconds by its size, which adds a little to the result. */
static double regret_in_time(int seed, bool by_cost) {
    Setup setup = setup_of(WORDS("size=0..1", "a=0..1", "b=0..1", "c=0..1"), 0);
    setup.seed = seed;
    Study *study = study_new(&setup);
    double regret = INFINITY;
    for (double left = SECONDS; left > 0;) {
        Proposals proposals;
        Error error;
        cr_assert(study_suggest(study, &(Request){.seconds_left = by_cost ? left : 0}, &proposals,
                                &error));
        Trial *trial = study_accept(study, &proposals.items[0]);
        const double *x = trial->point;
        double miss = square(x[1] - 0.3) + square(x[2] - 0.7) + square(x[3] - x[1] - 0.1);
        trial->values[0] = exp(-6 * miss) - 0.05 * square(1 - x[0]);
        trial->status = TRIAL_DONE;
        trial->seconds = pow(10, x[0]);
        left -= trial->seconds;
        regret = left < 0 ? regret : fmin(regret, 1 - trial->values[0]);
        proposals_free(&proposals);
    }
    study_free(study);
    return regret;
}

Test(search_costs, heeding_cost_gets_further_in_the_same_time) {
    double heeded = 0, ignored = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        heeded += regret_in_time(seed, true) / SEEDS;
        ignored += regret_in_time(seed, false) / SEEDS;
    }
    cr_log_info("regret %g against %g", heeded, ignored);
    cr_assert_lt(heeded, ignored, "%g against %g", heeded, ignored);
}
