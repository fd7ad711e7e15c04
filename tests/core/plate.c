/* Batches that are large enough to be chosen jointly. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(plate, .timeout = 300);

static void hill(const double *x, double *y) {
    y[0] = 1 - square(x[0] - 0.3) - square(x[1] - 0.6);
    y[1] = x[0] + x[1];
}

static void run_plates(Study *study, Objective *objective, int size, int plates) {
    for (int i = 0; i < plates; i++) {
        cr_assert_eq(loop_ask(study, (Request){.count = size}), size);
        loop_tell_all(study, objective);
    }
}

static double least_distance(const Study *study, int first) {
    double least = INFINITY;
    for (const Trial *a = study->trials + first; a != study->trials + study->count; a++)
        for (const Trial *b = study->trials + first; b != a; b++)
            least = fmin(least, hypot(a->point[0] - b->point[0], a->point[1] - b->point[1]));
    return least;
}

/* The bases differ by less than what each does with one ligand or another. */
static void screen(const double *x, double *y) {
    Random random = random_seeded(11, (uint64_t)(4 * x[0] + x[1]));
    y[0] = 10 * random_normal(&random) + 6 * sin(x[0]) + 3 * x[1] - square(x[2] - 70) / 80;
}

Test(plate, does_not_stake_all_on_one_level) {
    for (int seed = 1; seed <= 3; seed++) {
        Study *study = loop_study("ligand=a,b,c,d,e,f,g,h;base=p,q,r,s;t=20..100:5", NULL);
        study->setup.seed = seed;
        run_plates(study, screen, 12, 4);
        int uses[4] = {0}, again = 0;
        for (int i = 12; i < study->count; i++)
            again += !uses[(int)study->trials[i].point[1]]++;
        cr_expect_geq(again, 3, "seed %d", seed);
        for (int base = 0; base < 4; base++)
            cr_expect_leq(uses[base], 27, "seed %d", seed);
        study_free(study);
    }
}

Test(plate, keeps_its_distance_from_itself_and_from_pending_trials) {
    Study *study = loop_study(SQUARE, NULL);
    run_plates(study, hill, 8, 1);
    for (int i = 0; i < 4; i++)
        loop_ask(study, (Request){.count = i % 2 ? 1 : 20});
    cr_expect_geq(least_distance(study, 8), 0.05);
    study_free(study);
}

Test(plate, closes_in_on_the_optimum) {
    Study *study = loop_study(SQUARE, NULL);
    run_plates(study, hill, 8, 5);
    cr_expect_float_eq(study_best(study, 0)->values[0], 1, 1e-5);
    study_free(study);
}

Test(plate, heeds_bounds_targets_and_formulas) {
    Study *bounded = loop_study(SQUARE, NULL), *aimed = loop_study(SQUARE, NULL),
          *priced = loop_study(SQUARE, NULL);
    cr_assert(setup_add_outcome(&bounded->setup, GOAL_BOUND, "sum<=0.5", &(Error){0}));
    aimed->setup.outcomes[0].goal = GOAL_TARGET;
    aimed->setup.outcomes[0].target = 0.8;
    cr_assert(setup_add_outcome(&priced->setup, GOAL_MINIMIZE, "sum", &(Error){0}));
    cr_assert(setup_compute(&priced->setup, "sum=a+b", &(Error){0}));
    run_plates(bounded, hill, 8, 4);
    run_plates(aimed, hill, 8, 4);
    run_plates(priced, hill, 8, 4);
    cr_expect_float_eq(study_best(bounded, 0)->values[0], 0.92, 0.002);
    cr_expect_float_eq(study_best(aimed, 0)->values[0], 0.8, 0.002);
    cr_expect_geq(study_front(priced, (bool[32]){0}), 16);
    study_free(bounded);
    study_free(aimed);
    study_free(priced);
}

Test(plate, holds_fixed_and_shared_values_within_the_constraints) {
    Study *study = loop_study("a=0..1;b=0..1;c=0..1;oven=20..80:10", "a+b<=0.8");
    run_plates(study, hill, 12, 1);
    Request request = {.count = 12,
                       .fixed = (double[]){NAN, NAN, 0.25, NAN},
                       .shared = (bool[]){false, false, false, true}};
    cr_assert_eq(loop_ask(study, request), 12);
    for (int i = 12; i < 24; i++) {
        const double *x = study->trials[i].point;
        cr_expect(x[0] + x[1] <= 0.8 + 1e-9 && x[2] == 0.25 && x[3] == study->trials[12].point[3]);
    }
    study_free(study);
}

Test(plate, uses_up_a_grid_without_repeats) {
    Study *study = loop_study("a=0..1:0.125;b=0..1:0.125", NULL);
    study->setup.outcomes[0].has_noise = true;
    run_plates(study, hill, 10, 1);
    cr_expect_eq(loop_ask(study, (Request){.count = 100}), 71);
    cr_expect_gt(least_distance(study, 0), 0);
    study_free(study);
}

Test(plate, finds_the_best_row_of_a_table_too_long_to_rank) {
    enum { ROWS = 60000 };
    Study *study = loop_study(SQUARE, NULL);
    Random random = random_seeded(4, 0);
    double *rows = study->setup.candidates = allocate(ROWS, sizeof(double[2])), best = 0, y[2];
    study->setup.candidate_count = ROWS;
    for (double *row = rows; row != rows + 2 * ROWS; row += 2) {
        row[0] = random_uniform(&random);
        row[1] = random_uniform(&random);
        hill(row, y);
        best = fmax(best, y[0]);
    }
    for (int i = 0; i < 30; i++) {
        hill(rows + 2 * i, y);
        loop_add(study, rows + 2 * i, y[0]);
    }
    run_plates(study, hill, 8, 2);
    cr_expect_float_eq(study_best(study, 0)->values[0], best, 1e-4);
    study_free(study);
}

Test(plate, the_number_of_threads_changes_nothing) {
    Study *studies[2];
    for (int i = 0; i < 2; i++) {
        workers_set(1 + 2 * i);
        run_plates(studies[i] = loop_study(SQUARE, NULL), hill, 16, 2);
    }
    for (int i = 0; i < 32; i++)
        cr_expect_arr_eq(studies[0]->trials[i].point, studies[1]->trials[i].point,
                         sizeof(double[2]));
    study_free(studies[0]);
    study_free(studies[1]);
}
