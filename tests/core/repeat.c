#include "core/domain/tried.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(repeat, .timeout = 300);

static const char GRID[] = "a=0..3:1;b=0..3:1;c=p,q";
static Random noise_source;

/* The winner is (1, 2, q), and three others come within 0.7 of it. */
static void exact(const double *point, double *values) {
    values[0] = -0.6 * square(point[0] - 1) - 0.7 * square(point[1] - 2.1) + 0.6 * point[2];
}

static void noisy(const double *point, double *values) {
    exact(point, values);
    values[0] += 0.5 * random_normal(&noise_source);
}

static void jittery(const double *point, double *values) {
    exact(point, values);
    values[0] += 1e-3 * random_normal(&noise_source);
}

static bool is_winner(const double *point) {
    return point[0] == 1 && point[1] == 2 && point[2] == 1;
}

static void run_out(Study *study, Objective *objective, int batch, int most) {
    while (study->count < most && loop_ask(study, (Request){.count = batch}))
        loop_tell_all(study, objective);
}

static int count_settings(const Study *study) {
    Tried tried = tried_of(study);
    tried_free(&tried);
    return tried.count;
}

Test(repeat, a_noisy_grid_goes_on_and_finds_its_winner) {
    int found = 0;
    for (int seed = 0; seed < 6; seed++) {
        Study *study = loop_study(GRID, NULL);
        study->setup.seed = seed;
        noise_source = random_seeded(seed, 1);
        run_out(study, noisy, seed % 2 ? 1 : 3, 90);
        cr_expect_gt(study->count, 50);
        int on_winner = 0;
        for (int i = 0; i < study->count; i++)
            on_winner += is_winner(study->trials[i].point);
        cr_expect_geq(on_winner, 5);
        double best[MAX_PARAMS];
        Model *model = model_fit(study);
        found += model_best(model, 0, best, &(Prediction){0}) && is_winner(best);
        model_free(model);
        study_free(study);
    }
    cr_expect_eq(found, 6);
}

Test(repeat, an_exact_grid_ends_after_one_repeat) {
    for (int batch = 1; batch <= 9; batch += 4) {
        Study *study = loop_study(GRID, NULL);
        run_out(study, exact, batch, 90);
        cr_expect_eq(study->count, 33);
        cr_expect_eq(count_settings(study), 32);
        study_free(study);
    }
}

Test(repeat, a_grid_ends_once_its_winner_is_clear) {
    Study *study = loop_study(GRID, NULL);
    run_out(study, jittery, 1, 90);
    cr_expect_lt(study->count, 40);
    cr_expect_eq(count_settings(study), 32);
    study_free(study);
}

Test(repeat, none_is_spent_on_known_exact_results_or_random_draws) {
    for (int known = 0; known < 2; known++) {
        Study *study = loop_study(GRID, NULL);
        study->setup.outcomes[0].has_noise = known;
        study->setup.acquisition = known ? ACQUISITION_AUTO : ACQUISITION_RANDOM;
        run_out(study, known ? exact : noisy, 1, 90);
        cr_expect_eq(study->count, 32);
        study_free(study);
    }
}

Test(repeat, a_dropped_repeat_is_not_offered_again) {
    Study *study = loop_study("a=0..3:1", NULL);
    for (int a = 0; a < 4; a++)
        loop_add(study, (double[]){a}, sin(a));
    cr_assert_eq(loop_ask(study, (Request){.count = 3}), 1);
    cr_expect_str_eq(study->trials[4].reason,
                     "Repeats trial 3, to learn whether results are noisy.");
    study->trials[4].status = TRIAL_DROPPED;
    cr_expect_eq(loop_ask(study, (Request){0}), 0);
    study_free(study);
}

Test(repeat, it_keeps_fixed_values_and_the_steps) {
    Study *study = loop_study(GRID, NULL);
    noise_source = random_seeded(1, 1);
    loop_add(study, (double[]){1.5, 2, 0}, 3);
    run_out(study, noisy, 1, 45);
    int before = study->count;
    for (int i = 0; i < 20 && loop_ask(study, (Request){.fixed = (double[]){NAN, NAN, 0}}); i++)
        loop_tell_all(study, noisy);
    cr_expect_gt(study->count, before + 5);
    for (int i = 1; i < study->count; i++) {
        cr_expect_neq(study->trials[i].point[0], 1.5);
        cr_expect(i < before || study->trials[i].point[2] == 0);
    }
    study_free(study);
}
