#include "core/domain/results.h"
#include "core/space/spec.h"
#include "models/support/memory.h"

#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>

static Study *study;

static void end_results(void) {
    study_free(study);
}

TestSuite(results, .fini = end_results, .timeout = 300);

static void begin(Words specs, int epochs) {
    Setup setup = setup_of(specs, epochs);
    study = study_new(&setup);
}

static void add(double first, double second, double value) {
    Trial *trial = study_add(study, study->count + 1, (double[]){first, second});
    trial->status = TRIAL_DONE;
    if (study->setup.epochs)
        trial_set_epoch(trial, 1, value);
    else
        trial->values[0] = value;
}

static void change(const char *spec) {
    cr_assert(setup_put_spec(&study->setup, spec, NULL, &(Error){0}));
}

static void expect_best(int inside, int outside) {
    const Trial *best = study_best(study, 0), *better = study_best_outside(study, 0);
    cr_assert_eq(best ? best->id : 0, inside);
    cr_assert_eq(better ? better->id : 0, outside);
    bool on_front[8];
    cr_assert_eq(study_front(study, on_front), inside > 0);
    cr_assert(!inside || on_front[inside - 1]);
}

Test(results, the_best_of_equals_is_on_the_front) {
    begin(WORDS("a=0..1", "b=0..1"), 0);
    cr_assert(setup_add_outcome(&study->setup, GOAL_MINIMIZE, "cost", &(Error){0}));
    study->setup.outcomes[0].goal = GOAL_MAXIMIZE;
    static const double RESULTS[][2] = {{100, 9}, {100, 4}, {100, 4}, {50, 1}, {70, 1}};
    for (int i = 0; i < COUNT_OF(RESULTS); i++) {
        add(i / 10.0, 0, RESULTS[i][0]);
        study->trials[i].values[1] = RESULTS[i][1];
    }
    cr_expect_eq(study_best(study, 0)->id, 2);
    cr_expect_eq(study_best(study, 1)->id, 5);
}

Test(results, the_best_is_one_that_can_be_run_today) {
    for (int epochs = 0; epochs <= 10; epochs += 10) {
        study_free(study);
        begin(WORDS("substrate=ArI,ArCl", "t=20..80"), epochs);
        add(0, 50, 98);
        add(1, 50, 23);
        add(1, 70, 15);
        expect_best(1, 0);
        change("substrate=\"ArCl\"");
        expect_best(2, 1);
        change("t=60..80");
        expect_best(3, 1);
        change("t=75..80");
        expect_best(0, 1);
        study->trials[0].excluded = true;
        expect_best(0, 2);
    }
}

Test(results, constraints_hold_up_to_a_weighing_error) {
    begin(WORDS("a=0..100", "b=0..100"), 0);
    add(60, 50, 9);
    add(60, 40.5, 8);
    add(50, 50, 7);
    cr_assert(setup_add_constraint(&study->setup, "a+b==100", &(Error){0}));
    expect_best(2, 1);
}

Test(results, a_number_that_left_the_list_is_outside) {
    begin(WORDS("t=20,40,60", "x=0..1"), 0);
    add(41, 0, 9);
    add(20, 0, 8);
    expect_best(1, 0);
    change("t=20,60");
    expect_best(2, 1);
}

Test(results, only_the_settings_that_apply_are_judged) {
    begin(WORDS("optimizer=sgd,adam", "momentum=0..0.9"), 0);
    add(0, NAN, 9);
    add(1, 0.99, 8);
    cr_assert(space_set_condition(&study->setup.space, "momentum if optimizer=sgd", &(Error){0}));
    expect_best(2, 1);
}

static void add_outcome(Goal goal, const char *text) {
    cr_assert(setup_add_outcome(&study->setup, goal, text, &(Error){0}));
}

Test(results, a_trial_is_not_the_best_until_its_bounded_outcomes_are_in) {
    begin(WORDS("a=0..1", "b=0..1"), 0);
    add_outcome(GOAL_BOUND, "impurity<=1.5");
    add_outcome(GOAL_BOUND, "palladium<=1");
    study->setup.outcomes[2].high = INFINITY;
    add(0, 0, 50);
    add(1, 0, 90);
    expect_best(0, 0);
    study->trials[0].values[1] = 1;
    expect_best(1, 0);
    Trial *late = &study->trials[1];
    cr_assert(result_awaited(&study->setup, &study->trials[0], 2));
    cr_assert_eq(study_best_awaiting(study, 0), late);
    late->states[1] = VALUE_FAILED;
    cr_assert_null(study_best_awaiting(study, 0));
    cr_assert_eq(trial_standing(&study->setup, late), STANDING_NONE);
    late->states[1] = VALUE_PLAIN;
    late->values[1] = 2;
    cr_assert_eq(trial_standing(&study->setup, late), STANDING_MISSES_BOUND);
    late->values[1] = 1.5;
    expect_best(2, 0);
}

Test(results, the_best_is_for_a_like_context) {
    begin(WORDS("substrate=ArI,ArCl", "humidity=0..100"), 0);
    Param *substrate = &study->setup.space.params[0], *humidity = substrate + 1;
    substrate->context = humidity->context = true;
    add(0, 70, 98);
    add(1, 30, 40);
    add(1, 68, 23);
    substrate->now = 1;
    humidity->now = 78;
    expect_best(3, 0);
    cr_assert_eq(study_best_elsewhere(study, 0)->id, 1);
    humidity->now = 50;
    expect_best(0, 0);
    humidity->now = NAN;
    expect_best(2, 0);
}

Test(results, other_outcomes_are_read_at_the_epoch_of_the_result) {
    begin(WORDS("a=0..1", "b=0..1"), 10);
    add_outcome(GOAL_BOUND, "gap<=0.1");
    add(0, 0, 0.5);
    Trial *run = &study->trials[0];
    trial_set_epoch(run, 2, 0.9);
    trial_set_epoch(run, 3, 0.8);
    cr_assert(result_awaited(&study->setup, run, 1));
    expect_best(0, 0);
    trial_set_curve_value(run, 1, 3, 0.3);
    cr_assert_eq(trial_result(&study->setup, run, 1, NULL), 0.3);
    trial_set_curve_value(run, 1, 1, 0.01);
    trial_set_curve_value(run, 1, 2, 0.05);
    cr_assert_eq(trial_result(&study->setup, run, 1, NULL), 0.05);
    expect_best(1, 0);
    trial_set_curve_value(run, 1, 2, 0.2);
    cr_assert_eq(trial_result(&study->setup, run, 0, NULL), 0.5);
    cr_assert_eq(trial_result(&study->setup, run, 1, NULL), 0.01);
}
