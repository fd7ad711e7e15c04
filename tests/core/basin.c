#include "core/domain/results.h"
#include "core/space/geometry.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(basin, .timeout = 300);

/* A broad hill of 1 at (0.25, 0.3), and a narrow one of 1.3 at (0.8, 0.75). */
static void hills(const double *x, double *y) {
    *y = fmax(exp(-14 * (square(x[0] - 0.25) + square(x[1] - 0.3))),
              1.3 * exp(-90 * (square(x[0] - 0.8) + square(x[1] - 0.75))));
}

static void add(Study *study, double a, double b) {
    double point[] = {a, b, 0}, value;
    hills(point, &value);
    loop_add(study, point, value);
}

/* A grid that touches the narrow hill's foot, and `crowd` results that lie `reach` from the broad
 * one's top. */
static Study *settled_on_the_lesser(const char *specs, int crowd, double reach) {
    Study *study = loop_study(specs, NULL);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            add(study, 0.05 + 0.3 * row, 0.05 + 0.3 * column);
    for (int i = 0; i < crowd; i++)
        add(study, 0.25 + reach * cos(i), 0.3 + reach * sin(i) * (1 + 0.1 * i));
    return study;
}

static int count_leaving(const Study *study) {
    int count = 0;
    for (const Trial *trial = study->trials; trial != study->trials + study->count; trial++)
        count += trial->reason && strstr(trial->reason, "another optimum");
    return count;
}

static int leaving_in(Study *study, Request request, int steps) {
    for (int i = 0; i < steps; i++) {
        loop_ask(study, request);
        loop_tell_all(study, hills);
    }
    int count = count_leaving(study);
    study_free(study);
    return count;
}

Test(basin, the_search_leaves_a_lesser_hill_for_a_higher) {
    for (int seed = 0; seed < 3; seed++) {
        Study *study = settled_on_the_lesser(SQUARE, 8, 0.003);
        study->setup.seed = seed;
        loop_run(study, hills, 30);
        cr_expect_gt(count_leaving(study), 1);
        cr_expect_gt(study_best(study, 0)->values[0], 1.29, "seed %d", seed);
        for (int i = 0; i < study->count; i++) { /* Only a copy is levelled. */
            double value;
            hills(study->trials[i].point, &value);
            cr_expect(study->trials[i].values[0] == value && !study->trials[i].excluded);
        }
        study_free(study);
    }
}

/* Each result of the crowd passes the turn. */
Test(basin, one_turn_in_four_still_closes_in_on_the_best) {
    for (int crowd = 8; crowd < 12; crowd++)
        cr_expect_eq(leaving_in(settled_on_the_lesser(SQUARE, crowd, 0.01), (Request){0}, 1),
                     crowd % 4 != 3, "%d", crowd);
}

Test(basin, replicates_are_no_sign_of_convergence) {
    Study *study = settled_on_the_lesser(SQUARE, 0, 0);
    for (int i = 0; i < 8; i++)
        add(study, 0.3, 0.3);
    cr_expect_eq(leaving_in(study, (Request){0}, 2), 0);
}

Test(basin, only_auto_leaves_and_not_from_a_limit) {
    Request jes = {.acquisition = ACQUISITION_JES};
    cr_expect_eq(leaving_in(settled_on_the_lesser(SQUARE, 8, 0.003), jes, 3), 0);
    Study *study = settled_on_the_lesser(SQUARE, 8, 0.003);
    add(study, 0.25, 0.3);
    study->setup.outcomes[0].has_limits = true;
    study->setup.outcomes[0].least = 0;
    study->setup.outcomes[0].most = 1;
    cr_expect_eq(leaving_in(study, (Request){0}, 1), 0);
}

Test(basin, a_batch_keeps_a_fixed_level_and_its_points_apart) {
    Study *study = settled_on_the_lesser("a=0..1;b=0..1;k=p,q", 8, 0.003);
    int first = study->count;
    cr_assert_eq(loop_ask(study, (Request){.count = 3, .fixed = (double[]){NAN, NAN, 0}}), 3);
    cr_expect_eq(count_leaving(study), 3);
    for (int i = first; i < study->count; i++) {
        cr_expect_eq(study->trials[i].point[2], 0);
        for (int j = first; j < i; j++)
            cr_expect_gt(point_squared_distance(&study->setup.space, study->trials[i].point,
                                                study->trials[j].point),
                         square(0.049));
    }
    study_free(study);
}

static void lone_hill(const double *x, double *y) {
    *y = 1e300 * fmax(0, 1 - 12 * (square(x[0] - 0.25) + square(x[1] - 0.3)));
}

/* Levelled, it leaves nothing to model. */
Test(basin, a_lone_hill_in_a_plain_is_still_climbed) {
    Study *study = loop_study(SQUARE, NULL);
    loop_run(study, lone_hill, 50);
    cr_expect_gt(study_best(study, 0)->values[0], 0.9999e300);
    study_free(study);
}
