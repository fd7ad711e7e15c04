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
        wins += race_score(race, RACE_MEASURED, rule, 7).wins;
    }
    cr_expect_float_eq(wins, 2, 1e-9);
    cr_expect_eq(race_time_ahead(race, RACE_MEASURED, 0, 2), 0, "the shared start is a tie");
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
    cr_expect_lt(race_score(race, RACE_MEASURED, 0, 5).median,
                 0.6 * race_score(race, RACE_MEASURED, 1, 5).median);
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
    race_rank(whole, RACE_MEASURED, 16, order);
    cr_expect_eq(order[0], 1, "the model should beat random search");
    race_free(whole);
    race_free(paused);
}

Test(race, a_recommendation_is_scored_beside_the_same_search) {
    enum { SEEDS = 5, BUDGET = 24 };
    RacePlan plan = {
        .rules = {ACQUISITION_RANDOM}, .rule_count = 1, .seeds = SEEDS, .budget = BUDGET};
    Race *plain = on_hills(plan);
    plan.recommends = true;
    Race *race = on_hills(plan);
    finish(plain);
    finish(race);
    for (int seed = 0; seed < SEEDS; seed++) {
        RaceStanding first = race_standing(race, 0, seed, 1),
                     last = race_standing(race, 0, seed, BUDGET);
        cr_expect_eq(first.recommended, first.best, "one result gives no model");
        cr_expect_eq(last.best, race_standing(plain, 0, seed, BUDGET).best);
        cr_expect_float_eq(last.recommended + last.recommended_regret,
                           problem_find("hills")->optimum, 1e-12);
    }
    cr_expect_lt(race_score(race, RACE_RECOMMENDED, 0, BUDGET).median,
                 race_score(race, RACE_MEASURED, 0, BUDGET).median / 2,
                 "the model finds the peak between random results");
    race_free(plain);
    race_free(race);
}

Test(race, recorded_curves_are_spent_an_epoch_at_a_time) {
    static const double CURVES[] = {1, 2, 3, 5, NAN, NAN, 2, 4, 9};
    Study *study = loop_study("x=0..2", NULL);
    Setup setup = study->setup;
    setup.epochs = setup.candidate_count = 3;
    setup.candidates = (double[]){0, 1, 2};
    Race *race = race_new(&setup, CURVES, (RacePlan){.seeds = 1, .recommends = true}, &(Error){0});
    finish(race);
    cr_expect_eq(race_spent(race), 9, "the budget is cut to the table");
    for (int rule = 0; rule < race_plan(race)->rule_count; rule++) {
        cr_expect_eq(race_standing(race, rule, 0, 1).best, race_standing(race, 0, 0, 1).best);
        cr_expect_geq(race_standing(race, rule, 0, 2).regret, 4);
        cr_expect_eq(race_standing(race, rule, 0, 9).best, 9, "rule %d", rule);
        cr_expect_eq(race_standing(race, rule, 0, 9).recommended, 9, "rule %d", rule);
    }
    race_free(race);
    study_free(study);
}
