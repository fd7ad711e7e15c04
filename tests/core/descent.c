#include "core/domain/results.h"
#include "core/surrogate/quadratic.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(descent, .timeout = 300);

static const char BOX[] = "a=-2..2;b=-2..2;c=-2..2;d=-2..2";

/* A valley along no axis, with these curvatures across it and 1 along it. Its floor is 0. */
static double valley_between(const double *x, const double *walls) {
    double a = x[0] - 0.7, b = x[1] + 0.4, c = x[2] - 1.1, d = x[3] + 0.9;
    double across = a + b + c + d;
    return -(walls[0] * square(across) * (1.2 + 0.2 * sin(3 * across)) +
             walls[1] * square(a - b + c - d) + walls[2] * square(a + b - c - d) +
             square(a - b - c + d));
}

static double valley_at(const double *x) {
    return valley_between(x, (double[]){1e5, 1e3, 30});
}

static void valley(const double *point, double *values) {
    values[0] = valley_at(point);
}

static double best_after(Study *study, Objective *objective, int steps) {
    loop_run(study, objective, steps);
    double best = study_best(study, 0)->values[0];
    study_free(study);
    return best;
}

Test(descent, it_follows_a_narrow_turned_valley) {
    for (int seed = 0; seed < 3; seed++) {
        Study *study = loop_study(BOX, NULL);
        study->setup.seed = seed;
        cr_expect_gt(best_after(study, valley, 80), -1e-3);
    }
}

static void valley_of_one_level(const double *point, double *values) {
    values[0] = valley_at(point) * (1 + point[4]) - 1e5 * point[4];
}

Test(descent, it_keeps_to_the_best_level_and_to_constraints) {
    Study *study = loop_study("a=-2..2;b=-2..2;c=-2..2;d=-2..2;k=p,q", "a+b+c<=1.4");
    loop_run(study, valley_of_one_level, 110);
    for (const Trial *trial = study->trials; trial != study->trials + study->count; trial++)
        cr_expect_leq(trial->point[0] + trial->point[1] + trial->point[2], 1.4 + 1e-9);
    cr_expect_gt(best_after(study, valley_of_one_level, 0), -0.1);
}

/* The valley's floor crosses c=0.5, and its lowest point there is about -5.6. */
Test(descent, it_slides_along_a_bound) {
    Study *study = loop_study("a=-2..2;b=-2..2;c=-2..0.5;d=-2..2", NULL);
    cr_expect_gt(best_after(study, valley, 80), -5.6);
}

static void wider_valley(const double *point, double *values) {
    values[0] = valley_between(point, (double[]){1e3, 1e2, 10});
}

/* The best is about -0.14 at c=1, and -12 at c=2, from where no move of c alone is better. */
Test(descent, it_hops_to_a_whole_number_further_down_the_valley) {
    for (int seed = 0; seed < 4; seed++) {
        Study *study = loop_study("a=-2..2;b=-2..2;c=-3..3:int;d=-2..2", NULL);
        study->setup.seed = seed;
        cr_expect_gt(best_after(study, wider_valley, 72), -0.2, "seed %d", seed);
    }
}

Test(descent, plates_follow_the_valley_too) {
    Study *study = loop_study(BOX, NULL);
    for (int plate = 0; plate < 13; plate++) {
        cr_assert_eq(loop_ask(study, (Request){.count = 8}), 8);
        loop_tell_all(study, valley);
    }
    cr_expect_gt(best_after(study, valley, 0), -0.01);
}

static void valley_by_a_cliff(const double *point, double *values) {
    values[0] = point[0] > 0.75 ? NAN : valley_at(point);
}

Test(descent, it_goes_on_beside_failures_and_within_a_mixture) {
    cr_expect_gt(best_after(loop_study(BOX, NULL), valley_by_a_cliff, 100), -0.01);
    cr_expect_gt(best_after(loop_study(BOX, "a+b+c+d==0.5"), valley, 60), -0.01);
}

static void huge_valley(const double *point, double *values) {
    values[0] = 1e300 * valley_at(point);
}

static void terraces(const double *point, double *values) {
    values[0] = -floor(square(point[0] - 0.7) + square(point[1]) + square(point[2] + point[3]));
}

Test(descent, huge_values_and_plateaus_do_no_harm) {
    cr_expect_gt(best_after(loop_study(BOX, NULL), huge_valley, 80), -1e298);
    cr_expect_eq(best_after(loop_study(BOX, NULL), terraces, 50), 0);
}

Test(descent, results_a_hair_apart_or_far_outside_do_no_harm) {
    Study *study = loop_study("a=0..1;b=0..1", NULL);
    for (int i = 0; i < 8; i++) {
        loop_add(study, (double[]){i * 1e-150, i % 3 * 1e-150}, -i * 1e-3);
        loop_add(study, (double[]){0.1 + 0.1 * i, 0.1 * (i * 3 % 8)}, -1 - i);
    }
    loop_add(study, (double[]){1e100, 0.5}, -20);
    for (int i = 0; i < 8; i++) {
        cr_assert_eq(loop_ask(study, (Request){0}), 1);
        Trial *trial = &study->trials[study->count - 1];
        trial->values[0] = -1e-3 - 10 * hypot(trial->point[0], trial->point[1]);
        trial->status = TRIAL_DONE;
    }
    study_free(study);
}

Test(descent, the_model_tells_noise_and_a_bowl) {
    enum { COUNT = 60, WIDTH = 3 };
    for (int noisy = 0; noisy < 2; noisy++) {
        Random random = random_seeded(1, 0);
        double x[COUNT * WIDTH] = {0}, y[COUNT] = {0};
        for (int i = 1; i < COUNT; i++) {
            for (int d = 0; d < WIDTH; d++) {
                x[i * WIDTH + d] = 0.2 * random_normal(&random);
                y[i] += pow(30, d) * square(x[i * WIDTH + d]);
            }
            y[i] = noisy ? 2.5 + random_normal(&random) / 1.5 : y[i];
        }
        Dataset data = {.count = COUNT, .width = WIDTH, .x = x, .y = y};
        Quadratic *model = quadratic_fit(&data, (QuadraticOptions){.bold = true, .likeness = 0.9});
        cr_expect_eq(!model, noisy);
        quadratic_free(model);
        model = quadratic_fit(&data, (QuadraticOptions){.bold = true, .likeness = -1});
        cr_expect_eq(quadratic_noise(model) > 0.05, noisy, "%g", quadratic_noise(model));
        quadratic_free(model);
    }
}
