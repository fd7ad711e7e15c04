#include "core/insight/insight.h"
#include "core/domain/results.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

static Study *study;
static Snapshot *snapshot;

static void end_insight(void) {
    snapshot_free(snapshot);
    study_free(study);
}

TestSuite(insight, .fini = end_insight, .timeout = 300);

/* A hump in a, a slope up to b's bound, nothing in c, and a bonus for the second level. */
static void fit(int results, double signal, double noise, Goal goal) {
    Setup setup = setup_of(WORDS("a=0..1", "b=1..2", "c=1..2", "s=p,q"), 0);
    setup.outcomes[0].goal = goal;
    study = study_new(&setup);
    Random random = random_seeded(3, 0);
    for (int id = 1; id <= results; id++) {
        double x[] = {random_uniform(&random), 1 + random_uniform(&random),
                      1 + random_uniform(&random), random_below(&random, 2)};
        double merit =
            signal * (-30 * square(x[0] - 0.4) + 4 * x[1] + x[3]) + noise * random_normal(&random);
        Trial *trial = study_add(study, id, x);
        trial->status = TRIAL_DONE;
        trial->values[0] = goal == GOAL_MINIMIZE ? -merit : merit;
    }
    snapshot = snapshot_fit(study);
}

Test(insight, ranks_the_parameters_and_finds_their_best_values) {
    fit(40, 1, 0.05, GOAL_MINIMIZE);
    Effects effects = insight_effects(snapshot, 0);
    cr_assert_eq(effects.count, 4);
    const Effect *items = effects.items;
    cr_assert(items[0].param == 0 && items[1].param == 1 && items[2].param == 3 &&
              items[3].param == 2);
    cr_assert_float_eq(items[0].share + items[1].share + items[2].share + items[3].share, 1, 1e-9);
    cr_assert_lt(items[3].share, 0.01);
    cr_assert_float_eq(items[0].values[items[0].best], 0.4, 0.1);
    assert_contains(until_end(effect_sentence(&items[2], &study->setup.space)), "best at q");
    insight_effects_free(&effects);
}

Test(insight, only_a_bound_that_holds_the_best_back_is_named) {
    fit(40, 1, 0.05, GOAL_MAXIMIZE);
    Pressed pressed[4];
    cr_assert_eq(insight_pressed(snapshot, 0, (double[]){0.4, 2, 2, 1}, pressed), 1);
    assert_contains(until_end(pressed_sentence(pressed, &study->setup.space)),
                    "b is at its upper bound, 2");
}

Test(insight, trusts_a_model_of_a_signal) {
    fit(40, 1, 0.05, GOAL_MAXIMIZE);
    Trust trust = insight_trust(snapshot, 0);
    cr_assert(trust.count == 40 && trust.covered >= 30 && trust.explained > 0.9);
    assert_contains(until_end(trust_sentence(&trust, study->setup.outcomes)), "predicts well");
    free(trust.points);
}

Test(insight, does_not_trust_a_model_of_noise) {
    fit(60, 0, 1, GOAL_MAXIMIZE);
    Trust trust = insight_trust(snapshot, 0);
    assert_contains(until_end(trust_sentence(&trust, study->setup.outcomes)), "predicts little");
    free(trust.points);
}

Test(insight, gives_no_headroom_from_few_results) {
    fit(HEADROOM_RESULTS - 1, 1, 0.05, GOAL_MAXIMIZE);
    Headroom headroom = insight_headroom(snapshot, 0);
    cr_assert(isnan(headroom.gain));
    assert_contains(until_end(headroom_sentence(&headroom, study->setup.outcomes)), "Too early");
}

Test(insight, headroom_points_the_way_of_the_goal_and_is_no_verdict) {
    fit(HEADROOM_RESULTS, 1, 0.05, GOAL_MINIMIZE);
    Headroom headroom = insight_headroom(snapshot, 0);
    cr_assert(headroom.gain > 0 && headroom.ceiling < headroom.leader);
    assert_contains(until_end(headroom_sentence(&headroom, study->setup.outcomes)), "no verdict");
}

static Headroom headroom_after_change(void) {
    snapshot_free(snapshot);
    snapshot = snapshot_fit(study);
    return insight_headroom(snapshot, 0);
}

Test(insight, headroom_to_a_target_is_the_best_results_distance_from_it) {
    fit(HEADROOM_RESULTS, 1, 0.05, GOAL_MAXIMIZE);
    study->setup.outcomes[0].goal = GOAL_TARGET;
    study->setup.outcomes[0].target = 3;
    Headroom headroom = headroom_after_change();
    cr_assert_eq(headroom.gain, fabs(study_best(study, 0)->values[0] - 3));
    assert_contains(until_end(headroom_sentence(&headroom, study->setup.outcomes)), "its target");
}

Test(insight, headroom_counts_from_the_best_result_that_keeps_the_bounds) {
    fit(2 * HEADROOM_RESULTS, 1, 0.05, GOAL_MAXIMIZE);
    study->setup.outcomes[0].high = study_best(study, 0)->values[0] - 1;
    cr_assert_eq(headroom_after_change().leader, study_best(study, 0)->values[0]);
    study->setup.outcomes[0].high = -100;
    Headroom headroom = headroom_after_change();
    assert_contains(until_end(headroom_sentence(&headroom, study->setup.outcomes)),
                    "no result keeps");
}

Test(insight, a_headroom_too_wide_to_mean_anything_names_no_figure) {
    fit(HEADROOM_RESULTS, 0, 1, GOAL_MAXIMIZE);
    for (int i = 0; i < study->count; i++)
        study->trials[i].values[0] = exp(2 * study->trials[i].values[0]);
    Headroom headroom = headroom_after_change();
    cr_assert(isinf(headroom.gain) && isnan(headroom.ceiling));
    assert_contains(until_end(headroom_sentence(&headroom, study->setup.outcomes)), "cannot rule");
}
