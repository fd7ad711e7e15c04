/* The search where outcomes are late, tracked, computed or specified, and under a context. */
#include "core/domain/results.h"
#include "core/search/scorer.h"
#include "core/search/suggest.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(roles, .timeout = 300);

static Error error;
#define MUST(call) cr_assert(call, "%s", error.message)

static void run(Study *study, Objective *objective, int steps) {
    for (int i = 0; i < steps; i++) {
        loop_run(study, objective, 1);
        study_derive(study);
    }
}

static Trial *latest(const Study *study) {
    return &study->trials[study->count - 1];
}

static Detail detail_at(const Study *study, int outcome, const double *point) {
    Snapshot *snapshot = snapshot_fit(study);
    Detail detail;
    cr_assert_null(snapshot_unready(snapshot, outcome));
    snapshot_detail(snapshot, outcome, point, &detail);
    snapshot_free(snapshot);
    return detail;
}

/* Frees both. */
static void expect_same_trials(Study *a, Study *b) {
    cr_assert_eq(a->count, b->count);
    for (int i = 0; i < a->count; i++)
        cr_expect(point_equal(&a->setup.space, a->trials[i].point, b->trials[i].point), "%d", i);
    study_free(a);
    study_free(b);
}

Test(roles, a_tracked_outcome_is_modelled_and_never_steers) {
    Study *plain = loop_study(SQUARE, NULL), *tracking = loop_study(SQUARE, NULL);
    MUST(setup_track(&tracking->setup, "sum", &error));
    run(plain, loop_hill, 12);
    run(tracking, loop_hill_and_sum, 12);
    cr_expect_float_eq(detail_at(tracking, 1, (double[]){0.4, 0.5}).posterior.mean, 0.9, 0.03);
    loop_ask(plain, (Request){0});
    loop_ask(tracking, (Request){0});
    latest(tracking)->status = TRIAL_DONE;
    latest(tracking)->values[1] = 7;
    loop_ask(plain, (Request){.count = 2});
    loop_ask(tracking, (Request){.count = 2});
    expect_same_trials(plain, tracking);
}

Test(roles, an_outcome_without_values_changes_nothing) {
    for (int bound = 0; bound < 2; bound++) {
        Study *plain = loop_study(SQUARE, NULL);
        run(plain, loop_hill, 9);
        Study *added = study_copy(plain);
        MUST(setup_add_outcome(&added->setup, bound ? GOAL_BOUND : GOAL_MINIMIZE,
                               bound ? "sum<=1" : "sum", &error));
        loop_ask(plain, (Request){0});
        loop_ask(added, (Request){0});
        cr_expect_lt(hypot(latest(added)->point[0] - 0.3, latest(added)->point[1] - 0.6), 0.15);
        cr_expect_null(strstr(latest(added)->reason, "Seeks"));
        study_free(plain);
        study_free(added);
    }
}

Test(roles, a_bound_added_midway_is_learnt) {
    for (int seed = 0; seed < 4; seed++) {
        Study *study = loop_study(SQUARE, NULL);
        study->setup.seed = seed;
        run(study, loop_hill, 14);
        MUST(setup_add_outcome(&study->setup, GOAL_BOUND, "sum<=0.6", &error));
        run(study, loop_hill_and_sum, 14);
        cr_assert(study_best(study, 0), "seed %d", seed);
        cr_expect_gt(study_best(study, 0)->values[0], 0.92, "seed %d", seed); /* 0.94 at best */
        study_free(study);
    }
}

Test(roles, an_awaited_value_is_not_asked_for_again) {
    Study *study = loop_study(SQUARE, NULL);
    MUST(setup_add_outcome(&study->setup, GOAL_BOUND, "sum<=0.6", &error));
    run(study, loop_hill_and_sum, 10);
    run(study, loop_hill, 5);
    for (int i = 10; i < study->count; i++)
        for (int j = 10; j < i; j++)
            cr_expect_geq(hypot(study->trials[i].point[0] - study->trials[j].point[0],
                                study->trials[i].point[1] - study->trials[j].point[1]),
                          0.0499);
    Snapshot *snapshot = snapshot_fit(study);
    cr_expect_eq(surrogate_size(snapshot_surrogate(snapshot, 0)), 15);
    cr_expect_eq(surrogate_size(snapshot_surrogate(snapshot, 1)), 10);
    snapshot_free(snapshot);
    study_free(study);
}

Test(roles, every_rule_keeps_a_computed_bound) {
    const Acquisition rules[] = {ACQUISITION_AUTO, ACQUISITION_RANDOM, ACQUISITION_PES};
    const char *spaces[] = {SQUARE, "a=0..1:0.01;b=0..1:0.1"};
    for (int i = 0; i < 2 * COUNT_OF(rules); i++) {
        Study *study = loop_study(spaces[i % 2], NULL);
        study->setup.acquisition = rules[i / 2];
        MUST(setup_add_outcome(&study->setup, GOAL_BOUND, "0.59<=cost<=0.62", &error));
        MUST(setup_compute(&study->setup, "cost=a+b", &error));
        run(study, loop_hill, 12);
        for (int n = 0; n < study->count; n++)
            cr_expect(trial_counts(&study->setup, &study->trials[n]), "%d, trial %d", i, n);
        study_free(study);
    }
}

Test(roles, a_computed_outcome_has_no_width) {
    Study *study = loop_study(SQUARE, NULL);
    MUST(setup_add_outcome(&study->setup, GOAL_MINIMIZE, "cost", &error));
    MUST(setup_compute(&study->setup, "cost=a+2*b", &error));
    for (int steps = 0; steps <= 16; steps += 16) {
        run(study, loop_hill, steps);
        Detail detail = detail_at(study, 1, (double[]){0.5, 0.25});
        cr_expect(detail.posterior.mean == 1 && detail.posterior.low == 1 &&
                  detail.measured_high == 1 && detail.posterior.score[ACQUISITION_JES] == 0);
    }
    assert_contains(latest(study)->reason, " and cost ");
    cr_expect_gt(study_best(study, 0)->values[0], 0.97);
    cr_expect_lt(study_best(study, 1)->values[1], 0.3);
    study_free(study);
}

Test(roles, a_dearer_point_gains_when_the_whole_front_is_cheap) {
    Study *study = loop_study(SQUARE, NULL);
    MUST(setup_add_outcome(&study->setup, GOAL_MINIMIZE, "cost", &error));
    MUST(setup_compute(&study->setup, "cost=a+b", &error));
    for (int i = 0; i < 9; i++) {
        double point[] = {0.05 * (i % 3), 0.015 * i}, value;
        loop_hill(point, &value);
        loop_add(study, point, value);
    }
    study_derive(study);
    Snapshot *snapshot = snapshot_fit(study);
    for (int far = 0; far < 2; far++) {
        Scorer *scorer = scorer_new(snapshot, (Scoring){.acquisition = ACQUISITION_EI, .far = far});
        double score;
        scorer_score(scorer, (double[]){0.2, 0.4}, 1, false, &score);
        cr_expect_gt(score, 1e-3, "far is %d", far);
        scorer_free(scorer);
    }
    snapshot_free(snapshot);
    study_free(study);
}

static void hill_second(const double *x, double *y) {
    y[0] = x[0] + x[1];
    loop_hill(x, y + 1);
}

Test(roles, a_computed_objective_stands_alone) {
    for (int bounded = 0; bounded < 2; bounded++) {
        Study *study = loop_study(SQUARE, NULL);
        MUST(setup_compute(&study->setup, "y=a+b", &error));
        MUST(bounded ? setup_add_outcome(&study->setup, GOAL_BOUND, "z>=0.9", &error)
                     : setup_track(&study->setup, "z", &error));
        run(study, hill_second, bounded ? 20 : 2);
        double best = bounded ? 0.9 + sqrt(0.15) : 2;
        cr_expect_float_eq(study_best(study, 0)->values[0], best, 0.03);
        study_free(study);
    }
}

static void ramp(const double *x, double *y) {
    *y = fmin(100, 60 * x[0] + 60 * x[1]);
}

Test(roles, nothing_passes_a_limit) {
    Study *study = loop_study(SQUARE, NULL);
    MUST(setup_set_limits(&study->setup, "y=0..100", &error));
    run(study, ramp, 12);
    cr_assert_eq(study_best(study, 0)->values[0], 100);
    for (int i = 0; i <= 10; i++) {
        Detail detail = detail_at(study, 0, (double[]){i / 10.0, i / 10.0});
        cr_expect(detail.posterior.low >= 0 && detail.posterior.high <= 100);
        cr_expect(detail.borders[0] >= 0 && detail.borders[VALUE_BARS] <= 100);
        cr_expect_float_eq(mean_of(detail.mass, VALUE_BARS) * VALUE_BARS, 1, 1e-4);
        cr_expect_eq(detail.posterior.better, 0);
        cr_expect_lt(detail.posterior.score[ACQUISITION_EI], 1);
    }
    study_free(study);
}

Test(roles, a_target_range_is_met_anywhere_in_it) {
    Setup setup = {.seed = 1};
    MUST(setup_put_spec(&setup, "a=0..1", NULL, &error) &&
         setup_put_spec(&setup, "b=0..1", NULL, &error) &&
         setup_add_outcome(&setup, GOAL_TARGET, "y=20..26", &error));
    Study *study = study_new(&setup);
    run(study, ramp, 14);
    int inside = 0;
    for (int i = 8; i < study->count; i++)
        inside += outcome_merit(study->setup.outcomes, study->trials[i].values[0]) == 0;
    cr_expect_geq(inside, 4);
    assert_contains(latest(study)->reason, "likely to meet the goal");
    Detail detail = detail_at(study, 0, (double[]){0.2, 0.2});
    cr_expect(detail.posterior.better == 0 && detail.posterior.score[ACQUISITION_EI] < 1e-9);
    study_free(study);
}

Test(roles, a_repeat_of_an_exact_result_is_worth_nothing) {
    Study *study = loop_study(SQUARE, NULL);
    MUST(setup_set_noise(&study->setup, "y=0", &error));
    run(study, loop_hill, 8);
    for (int i = 0; i < study->count; i++) {
        Posterior there = detail_at(study, 0, study->trials[i].point).posterior;
        cr_expect(there.low == study->trials[i].values[0] && there.high == there.low);
        for (int rule = 0; rule < ACQUISITION_COUNT; rule++)
            cr_expect_eq(there.score[rule], 0);
    }
    cr_expect_gt(detail_at(study, 0, (double[]){0.1, 0.9}).posterior.score[ACQUISITION_JES], 0);
    study_free(study);
}

static void follows_context(const double *x, double *y) {
    *y = -square(x[0] - x[1] / 100);
}

Test(roles, suggestions_are_for_the_context_at_hand) {
    Study *study = loop_study("a=0..1", NULL);
    MUST(setup_put_context(&study->setup, "humidity", NULL, &error));
    study_derive(study);
    for (int day = 0; day < 24; day++) {
        double humidity = 20 + day * 37 % 60;
        loop_ask(study, (Request){.fixed = (double[]){NAN, humidity}});
        cr_assert_eq(latest(study)->point[1], humidity);
        loop_tell_all(study, follows_context);
        study_derive(study);
    }
    for (int humidity = 25; humidity < 80; humidity += 25) {
        study_set_context(study, 1, humidity);
        Snapshot *snapshot = snapshot_fit(study);
        double best[2];
        cr_assert(snapshot_best(snapshot, 0, best, &(Posterior){0}));
        cr_expect(best[1] == humidity && fabs(best[0] - humidity / 100.0) < 0.06, "%g", best[0]);
        snapshot_free(snapshot);
    }
    study_free(study);
}

Test(roles, a_setting_may_be_run_again_under_another_context) {
    for (int table = 0; table < 2; table++) {
        Study *study = loop_study("a=1,2,3,4", NULL);
        Setup *setup = &study->setup;
        MUST(setup_put_context(setup, "humidity", NULL, &error));
        MUST(setup_add_constraint(setup, "a*humidity<=150", &error));
        setup->candidate_count = 3 * table;
        setup->candidates = duplicate((double[]){1, NAN, 2, 10, 4, 20}, 6, sizeof(double));
        study_derive(study);
        study_set_context(study, 1, 50);
        cr_expect_eq(loop_ask(study, (Request){.count = 9}), 3 - table);
        loop_tell_all(study, loop_hill);
        study_set_context(study, 1, 30);
        cr_expect_eq(loop_ask(study, (Request){.count = 9}), 4 - table);
        study_free(study);
    }
}

Test(roles, a_mixture_makes_room_for_its_context) {
    Study *study = loop_study("a=0..100;b=0..100", NULL);
    MUST(setup_put_context(&study->setup, "water", NULL, &error));
    MUST(setup_add_constraint(&study->setup, "a+b+water==100", &error));
    study_derive(study);
    for (int day = 0; day < 12; day++) {
        study_set_context(study, 2, 5 * (day % 4));
        loop_run(study, loop_hill, 1);
        const double *x = latest(study)->point;
        cr_expect(x[2] == 5 * (day % 4) && fabs(x[0] + x[1] + x[2] - 100) < 1e-6);
    }
    study_free(study);
}

static void hill_and_level(const double *x, double *y) {
    loop_hill_and_sum(x, y);
    y[0] += x[2] == 1;
}

Test(roles, no_two_reasons_read_alike) {
    Study *study = loop_study("a=0,0.3,0.6;b=0,0.5,1;c=p,q,r,s,t,u,v,w", NULL);
    MUST(setup_add_outcome(&study->setup, GOAL_BOUND, "sum<=1", &error));
    loop_ask(study, (Request){.count = 12});
    assert_contains(latest(study)->reason, "covers");
    loop_tell_all(study, hill_and_level);
    loop_ask(study, (Request){.count = 24});
    assert_contains(latest(study)->reason, "chance of being in spec");
    for (int i = 0; i < study->count; i++)
        for (int j = 0; j < i; j++)
            cr_expect_str_neq(study->trials[i].reason, study->trials[j].reason);
    study_free(study);
}

/* The ingredients that give strength also make the blend too viscous. */
static void blend(const double *x, double *y) {
    y[0] = 40 + 0.35 * x[0] + 0.1 * x[1] + 0.2 * x[2] + 0.003 * x[1] * x[3] - 0.002 * x[0] * x[2];
    y[1] = 10 + 0.4 * x[0] + 0.15 * x[2] + 0.004 * x[0] * x[3] + 0.006 * x[1] * x[2];
}

Test(roles, a_long_shot_does_not_displace_a_likely_gain_in_spec) {
    int chances = 0;
    /* With these, the plain chance would favour points that are under 10% likely to be in spec. */
    static const int SEEDS[] = {45, 79, 82, 93};
    for (const int *seed = SEEDS; seed != SEEDS + COUNT_OF(SEEDS); seed++) {
        Study *study = loop_study(loop_repeat("x#=0..100:1", ";", 4), "x0+x1+x2+x3==100");
        study->setup.seed = *seed;
        MUST(setup_add_outcome(&study->setup, GOAL_BOUND, "viscosity<=22", &error));
        run(study, blend, 10);
        for (int step = 0; step < 6; step++) {
            Snapshot *snapshot = snapshot_fit(study);
            Posterior sure;
            cr_assert(snapshot_best(snapshot, 0, (double[4]){0}, &sure));
            snapshot_free(snapshot);
            loop_ask(study, (Request){0});
            chances += sure.better > 0.6;
            if (sure.better > 0.6)
                cr_expect_gt(detail_at(study, 0, latest(study)->point).success, 0.1,
                             "seed %d step %d", *seed, step);
            loop_tell_all(study, blend);
        }
        study_free(study);
    }
    cr_expect_geq(chances, 4);
}

Test(roles, the_best_result_in_spec_is_kept_among_thousands) {
    Study *study = loop_study(SQUARE, NULL);
    MUST(setup_add_outcome(&study->setup, GOAL_BOUND, "sum<=0.8", &error));
    Random random = random_seeded(2, 0);
    for (int i = 0; i < 4000; i++) {
        double a = random_uniform(&random), b = random_uniform(&random);
        loop_add(study, (double[]){a, b}, a + b + 0.02 * random_normal(&random))->values[1] = a + b;
    }
    Snapshot *snapshot = snapshot_fit(study);
    for (int k = 0; k < 2; k++) {
        const Observations *kept = surrogate_observations(snapshot_surrogate(snapshot, k));
        bool found = false;
        for (int i = 0; i < kept->count; i++)
            found |= kept->ids[i] == study_best(study, 0)->id;
        cr_expect(found && kept->count < study->count, "outcome %d", k);
    }
    snapshot_free(snapshot);
    study_free(study);
}
