/* Several objectives, and bounds on outcomes: the ways in which such a search has gone wrong. */
#include "core/domain/results.h"
#include "core/surrogate/snapshot.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(fronts, .timeout = 300);

static const char CUBE[] = "a=0..1;b=0..1;c=0..1";

/* It maximises y and z. */
static Study *run_front(Objective *objective, int seed, int batch, int trials) {
    Study *study = loop_study(CUBE, NULL);
    study->setup.seed = seed;
    cr_assert(setup_add_outcome(&study->setup, GOAL_MAXIMIZE, "z", &(Error){0}));
    while (study->count < trials) {
        cr_assert_eq(loop_ask(study, (Request){.count = batch}), batch);
        loop_tell_all(study, objective);
    }
    return study;
}

/* The widest gap in `a` between the front's trials, or between them and either end. */
static double widest_gap(const Study *study) {
    bool on_front[64];
    double places[66] = {0, 1}, widest = 0;
    int count = 2;
    study_front(study, on_front);
    for (int i = 0; i < study->count; i++)
        if (on_front[i])
            places[count++] = study->trials[i].point[0];
    sort_ascending(places, count);
    for (int i = 1; i < count; i++)
        widest = fmax(widest, places[i] - places[i - 1]);
    return widest;
}

/* The corner at 0 beats every starting point, so the front begins as that alone. */
static void concave(const double *x, double *y) {
    y[0] = -x[0];
    y[1] = x[0] * x[0] - 6 * (x[1] + x[2]);
}

Test(fronts, a_front_that_starts_as_one_point_is_found_whole) {
    for (int seed = 1; seed <= 4; seed++) {
        Study *study = run_front(concave, seed, seed % 2 ? 1 : 8, 32);
        cr_expect_lt(widest_gap(study), 0.2, "seed %d", seed);
        study_free(study);
    }
}

static void loss_and_time(const double *x, double *y) {
    y[0] = -exp(-2 * x[0]) - square(x[1] - 0.6) - square(x[2] - 0.3);
    y[1] = -exp(7 * x[0]);
}

Test(fronts, a_skewed_cost_does_not_draw_the_trials_to_its_cheap_end) {
    Study *study = run_front(loss_and_time, 1, 1, 36);
    int cheap = 0;
    for (int i = 8; i < study->count; i++)
        cheap += study->trials[i].point[0] < 0.25;
    cr_expect_leq(cheap, 6);
    cr_expect_lt(widest_gap(study), 0.3);
    study_free(study);
}

/* At either end one objective is 0 whatever the other settings are. */
static void arch(const double *x, double *y) {
    double radius = 1 + square(x[1] - 0.3) + square(x[2] - 0.6);
    y[0] = radius * (square(x[0]) - 1);
    y[1] = radius * (square(1 - x[0]) - 1);
}

Test(fronts, an_end_that_cannot_be_bettered_is_left_alone) {
    Study *study = run_front(arch, 1, 1, 40);
    int ends = 0;
    for (int i = 8; i < study->count; i++)
        ends += fabs(study->trials[i].point[0] - 0.5) > 0.499;
    cr_expect_leq(ends, 8);
    study_free(study);
}

/* The last of the front's pieces reaches 1.6 at a = 0.92, and the one before it only 1.1. */
static void rippled(const double *x, double *y) {
    y[0] = -x[0];
    y[1] = x[0] * (1 + 0.75 * cos(20.5 * x[0])) - 3 * (x[1] + x[2]);
}

Test(fronts, ripples_are_not_taken_for_noise) {
    for (int seed = 1; seed <= 4; seed++) {
        Study *study = run_front(rippled, seed, 1, 44);
        cr_expect_gt(study_best(study, 1)->values[1], 1.55, "seed %d", seed);
        study_free(study);
    }
}

static double rippled_value(const double *x) {
    return 2 * x[1] + x[2] + 0.5 * sin(23 * x[0] + 1);
}

Test(fronts, one_parameters_ripples_do_not_hide_the_others_effects) {
    Study *study = loop_study(CUBE, NULL);
    Random random = random_seeded(3, 0);
    double points[140][3], means[100], error = 0;
    for (int i = 0; i < 140; i++)
        for (int d = 0; d < 3; d++)
            points[i][d] = random_uniform(&random);
    for (int i = 100; i < 140; i++)
        loop_add(study, points[i], rippled_value(points[i]));
    Snapshot *snapshot = snapshot_fit(study);
    Surrogate *exact = snapshot_fit_exact(snapshot, 0);
    cr_assert_not_null(exact);
    surrogate_moments(exact, points[0], 100, means, NULL);
    for (int i = 0; i < 100; i++)
        error += square(surrogate_to_user(exact, means[i]) - rippled_value(points[i])) / 100;
    cr_expect_lt(sqrt(error), 0.03);
    surrogate_free(exact);
    snapshot_free(snapshot);
    study_free(study);
}

/* Of the next four suggestions, those that land in the corner that 24 smooth results leave out. */
static int visits_to_the_empty_corner(const char *bound) {
    Study *study = loop_study(SQUARE, NULL);
    cr_assert(setup_add_outcome(&study->setup, GOAL_MAXIMIZE, "z", &(Error){0}));
    cr_assert(!bound || setup_add_outcome(&study->setup, GOAL_BOUND, bound, &(Error){0}));
    for (int i = 0; i < 36; i++) {
        int row = i / 6;
        double a = i % 6 / 5.0, b = row / 5.0;
        if (a > 0.5 && b > 0.3)
            continue;
        Trial *trial = loop_add(study, (double[]){a, b}, -a - b);
        trial->values[1] = sqrt(a + 0.1) - b;
        trial->values[2] = bound ? b : NAN;
    }
    int visits = 0, known = study->count;
    cr_assert_eq(loop_ask(study, (Request){.count = 4}), 4);
    for (int i = known; i < study->count; i++)
        if (study->trials[i].point[0] > 0.7 && study->trials[i].point[1] > 0.6) {
            cr_expect(strstr(study->trials[i].reason, "no trial has been near"));
            visits++;
        }
    study_free(study);
    return visits;
}

Test(fronts, a_wide_void_is_tried_once_though_the_model_rules_it_out) {
    cr_expect_eq(visits_to_the_empty_corner(NULL), 1);
    cr_expect_eq(visits_to_the_empty_corner("w<=0.3"), 0);
}

static void huge_and_tiny(const double *x, double *y) {
    concave(x, y);
    y[0] *= 1e300;
    y[1] = 1e-12 * (y[1] + 1000);
}

Test(fronts, the_objectives_scales_do_not_matter) {
    Study *study = run_front(huge_and_tiny, 1, 1, 32);
    cr_expect_lt(widest_gap(study), 0.2);
    study_free(study);
}

static bool beats(const Trial *a, const Trial *b, int objectives) {
    bool better = false;
    for (int k = 0; k < objectives; k++) {
        if (a->values[k] < b->values[k])
            return false;
        better |= a->values[k] > b->values[k];
    }
    return better;
}

Test(fronts, the_front_is_the_trials_that_none_beats) {
    enum { TRIALS = 60 };
    Random random = random_seeded(5, 0);
    for (int round = 0; round < 30; round++) {
        Study *study = loop_study(CUBE, NULL);
        int objectives = 1 + round % 3;
        for (int k = 1; k < objectives; k++)
            setup_add_outcome(&study->setup, GOAL_MAXIMIZE, k == 1 ? "z" : "w", &(Error){0});
        for (int i = 0; i < TRIALS; i++) {
            Trial *trial = loop_add(study, (double[]){0, 0, 0}, random_below(&random, 8));
            for (int k = 1; k < objectives; k++)
                trial->values[k] = random_below(&random, 6) - trial->values[k - 1];
        }
        bool on_front[TRIALS];
        int count = study_front(study, on_front);
        for (int i = 0; i < TRIALS; i++) {
            bool beaten = false;
            for (int j = 0; j < TRIALS; j++)
                beaten |= beats(&study->trials[j], &study->trials[i], objectives);
            cr_expect_eq(on_front[i], !beaten);
            count -= !beaten;
        }
        cr_expect_eq(count, 0);
        study_free(study);
    }
}

/* The best is -0.34, at a = 0.2, b = 0.1 and c = 0.04, where the three bounds meet. */
static void vertex(const double *x, double *y) {
    y[0] = -x[0] - x[1] - x[2];
    y[1] = 0.008 / pow(x[0] + 1e-9, 3);
    y[2] = x[0] / (2 * x[1] + 1e-9);
    y[3] = x[0] * x[0] - x[2];
}

Test(fronts, an_optimum_where_skewed_bounds_meet_is_closed_in_on) {
    Study *study = loop_study(CUBE, NULL);
    for (int k = 0; k < 3; k++)
        cr_assert(setup_add_outcome(&study->setup, GOAL_BOUND,
                                    (const char *[]){"p<=1", "q<=1", "r<=0"}[k], &(Error){0}));
    loop_run(study, vertex, 50);
    cr_expect_float_eq(study_best(study, 0)->values[0], -0.34, 0.003);
    study_free(study);
}
