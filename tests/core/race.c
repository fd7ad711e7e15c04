#include "core/simulation/race.h"
#include "core/study/problems.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(race, .timeout = 300);

static Race *on_hills(RacePlan plan) {
    Setup setup = {.seed = 1};
    Error error;
    problem_setup(problem_find("hills"), &setup);
    Race *race = race_new(&setup, NULL, plan, &error);
    cr_assert(race, "%s", error.message);
    setup_free(&setup);
    return race;
}

static void finish(Race *race) {
    while (race_advance(race, NULL))
        continue;
    cr_assert_eq(race_spent(race), race_plan(race)->budget);
}

Test(race, every_rule_has_the_same_start_and_regret_only_falls) {
    Race *race = on_hills((RacePlan){.seeds = 2, .budget = 7});
    finish(race);
    double wins = 0;
    for (int rule = 0; rule < race_plan(race)->rule_count; rule++) {
        for (int seed = 0; seed < 2; seed++)
            for (int spent = 1; spent < 7; spent++) {
                RaceStanding now = race_standing(race, rule, seed, spent);
                cr_expect(spent > 3 || now.best == race_standing(race, 0, seed, spent).best);
                cr_expect_float_eq(now.best + now.regret, problem_find("hills")->optimum, 1e-12);
                cr_expect_leq(race_standing(race, rule, seed, spent + 1).regret, now.regret);
            }
        wins += race_score(race, rule, 7).wins;
    }
    cr_expect_float_eq(wins, 2, 1e-9);
    cr_expect_neq(race_standing(race, 0, 0, 1).best, race_standing(race, 0, 1, 1).best);
    race_free(race);
}

Test(race, a_warm_start_leads_a_cold_one_at_first) {
    Setup setup = {.seed = 1};
    problem_setup(problem_find("hartmann4"), &setup);
    RacePlan plan = race_warm_plan(&setup, ACQUISITION_AUTO);
    plan.seeds = 5;
    plan.budget = 5;
    Race *race = race_new(&setup, NULL, plan, &(Error){0});
    while (race_advance(race, NULL))
        continue;
    cr_expect_str_eq(race_entrant_name(&plan, 0), "warm");
    cr_expect_str_eq(race_entrant_name(&plan, 1), "cold");
    cr_expect_lt(race_score(race, 0, 5).median, 0.6 * race_score(race, 1, 5).median);
    race_free(race);
    setup_free(&setup);
}

Test(race, a_paused_race_ends_as_an_unbroken_one) {
    RacePlan plan = {
        .rules = {ACQUISITION_RANDOM, ACQUISITION_AUTO}, .rule_count = 2, .seeds = 3, .budget = 16};
    Race *whole = on_hills(plan), *paused = on_hills(plan);
    atomic_bool cancel = true;
    finish(whole);
    do
        cr_assert_not(race_advance(paused, &cancel));
    while (race_advance(paused, NULL));
    for (int i = 0; i < 6; i++)
        cr_expect_eq(race_standing(paused, i / 3, i % 3, 16).best,
                     race_standing(whole, i / 3, i % 3, 16).best);
    int order[2];
    race_rank(whole, 16, order);
    cr_expect_eq(order[0], 1, "the model should beat random search");
    race_free(whole);
    race_free(paused);
}

Test(race, recorded_curves_are_spent_an_epoch_at_a_time) {
    static const double CURVES[] = {1, 2, 3, 5, NAN, NAN, 2, 4, 9};
    Study *study = loop_study("x=0..2", NULL);
    Setup setup = study->setup;
    setup.epochs = setup.candidate_count = 3;
    setup.candidates = (double[]){0, 1, 2};
    Race *race = race_new(&setup, CURVES, (RacePlan){.seeds = 1}, &(Error){0});
    finish(race);
    cr_expect_eq(race_spent(race), 9, "the budget is cut to the table");
    for (int rule = 0; rule < race_plan(race)->rule_count; rule++) {
        cr_expect_eq(race_standing(race, rule, 0, 1).best, race_standing(race, 0, 0, 1).best);
        cr_expect_geq(race_standing(race, rule, 0, 2).regret, 4);
        cr_expect_eq(race_standing(race, rule, 0, 9).best, 9, "rule %d", rule);
    }
    race_free(race);
    study_free(study);
}
