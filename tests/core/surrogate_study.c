/* What a snapshot says of awkward results: wild values, bounds, targets and extreme scales. */
#include "core/domain/results.h"
#include "core/search/suggest.h"
#include "core/surrogate/snapshot.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>

static Study *study;
static Snapshot *snapshot;

static void end(void) {
    snapshot_free(snapshot);
    study_free(study);
    snapshot = NULL;
    study = NULL;
}

TestSuite(snapshot, .fini = end, .timeout = 300);

/* Maximises y over x, with a second outcome unless `second` is NULL. */
static void begin(const char *spec, Goal goal, const char *second) {
    end();
    study = loop_study(spec, NULL);
    cr_assert(!second || setup_add_outcome(&study->setup, goal, second, &(Error){0}));
}

static void add(double x, double first, double second) {
    loop_add(study, &x, first)->values[1] = study->setup.outcome_count > 1 ? second : NAN;
}

static Detail detail_at(int outcome, double x) {
    Detail detail;
    snapshot_free(snapshot);
    snapshot = snapshot_fit(study);
    snapshot_detail(snapshot, outcome, &x, &detail);
    return detail;
}

static void add_rising_yield(double last_impurity) {
    add(0.1, 10, 0.01);
    add(0.2, 20, 0.02);
    add(0.3, 30, 0.03);
    add(0.4, 40, 0.02);
    add(0.9, 95, last_impurity);
}

Test(snapshot, a_wild_value_or_a_penalty_leaves_the_trials_other_values) {
    static const double WILD[] = {3, 450, 1e4, 9999, 1e50};
    for (int i = 0; i < COUNT_OF(WILD); i++) {
        begin("x=0..1", GOAL_MINIMIZE, "impurity");
        add_rising_yield(WILD[i]);
        cr_expect_float_eq(detail_at(0, 0.9).posterior.mean, 95, 3, "beside %g", WILD[i]);
        Posterior impurity = detail_at(1, 0.9).posterior;
        bool penalty = snapshot_flag(snapshot, 1, &study->trials[4]) == VALUE_PENALTY;
        cr_expect_eq(penalty, i >= 3, "%g", WILD[i]);
        cr_expect(penalty || (impurity.mean > WILD[i] / 2 && impurity.high > WILD[i]));
        cr_expect_float_eq(detail_at(1, 0.2).posterior.mean, 0.02, 0.01);
    }
}

Test(snapshot, a_value_far_out_of_spec_is_known_to_be_out) {
    static const double WILD[] = {3, 450, 9999, 1e50};
    for (int i = 0; i < COUNT_OF(WILD); i++) {
        begin("x=0..1", GOAL_BOUND, "impurity<=1.5");
        add_rising_yield(WILD[i]);
        Detail there = detail_at(1, 0.9);
        cr_expect_eq(snapshot_flag(snapshot, 1, &study->trials[4]), VALUE_USUAL);
        cr_expect(there.posterior.low > 1.5 && there.success < 0.02, "%g", WILD[i]);
        cr_expect_gt(detail_at(1, 0.25).success, 0.98);
    }
}

Test(snapshot, a_value_far_out_of_spec_is_not_taken_for_the_noise_of_the_rest) {
    Random random = random_seeded(2, 0);
    for (int count = 8; count <= 20; count += 4) {
        begin("x=0..1", GOAL_BOUND, "impurity<=1.5");
        for (int i = 0; i < count; i++)
            add(0.8 * i / count, i, 0.02 + 0.005 * random_normal(&random));
        add(0.95, 95, 40);
        Detail there = detail_at(1, 0.95);
        cr_expect(there.posterior.mean > 10 && there.success < 0.05, "among %d", count);
    }
}

Test(snapshot, one_stand_in_for_every_outcome_is_left_out_of_each) {
    begin("x=0..1", GOAL_BOUND, "impurity<=1.5");
    add_rising_yield(0.04);
    add(0.6, -1e9, 1e9);
    detail_at(1, 0.5);
    for (int k = 0; k < 2; k++)
        cr_expect_eq(surrogate_size(snapshot_surrogate(snapshot, k)), 5);
    cr_expect_eq(snapshot_attempts(snapshot)->values[5], 0);
}

Test(snapshot, each_outcome_is_fitted_to_the_trials_that_have_its_value) {
    begin("x=0..1", GOAL_MINIMIZE, "impurity");
    add_rising_yield(NAN);
    add(0.7, 0, 0.05);
    study->trials[5].values[0] = NAN;
    cr_expect_float_eq(detail_at(0, 0.9).posterior.mean, 95, 3);
    cr_expect_float_eq(detail_at(1, 0.7).posterior.mean, 0.05, 0.015);
    cr_expect_eq(detail_at(0, 0.8).success, 1);
}

static int count_penalties(Goal goal, double target, const double *values, int count) {
    begin("x=0..1", 0, NULL);
    study->setup.outcomes[0].goal = goal;
    study->setup.outcomes[0].target = target;
    for (int i = 0; i < count; i++)
        add((double)i / count, values[i], NAN);
    ValueFlag flags[16];
    int penalties = 0;
    study_flags(study, flags);
    for (int i = 0; i < count; i++)
        penalties += flags[i] == VALUE_PENALTY;
    return penalties;
}

#define PENALTIES(goal, target, ...) \
    count_penalties(goal, target, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

Test(snapshot, tells_a_penalty_from_an_honest_value) {
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 0.31, 0.29, 1e50), 1);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 0.31, 1e50), 1);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 1e9, 1e9, 1e9, 2, 3), 3);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 3600, 3600, 3600, 2, 3), 3);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 0.4, 0.3, 0.5, 0.9, 3.4e12), 1);
    cr_expect_eq(PENALTIES(GOAL_MAXIMIZE, 0, 0.8, 0.9, 0.7, -999), 1);
    cr_expect_eq(PENALTIES(GOAL_TARGET, 20, 18, 23, 19, 21, -9999), 1);
    cr_expect_eq(PENALTIES(GOAL_TARGET, 20, 18, 23, 19, 21, 99999), 1);

    cr_expect_eq(PENALTIES(GOAL_TARGET, 1e6, 1, 2, 3, 1e6), 0);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 0.01, 0.02, 0.03, 0.02, 2500), 0);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 0.01, 0.02, 0.03, 100, 100, 100), 0);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 0, 0, 0, 0, 4200), 0);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 0, 1e-8, 0, 2e-8, 3), 0);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 3, 80, 2e3, 5e4, 1e6, 3e7), 0);
    cr_expect_eq(PENALTIES(GOAL_MINIMIZE, 0, 1e-9, 2e-9, 0.1, 0.5, 2), 0);
    cr_expect_eq(PENALTIES(GOAL_MAXIMIZE, 0, 0, 0, 0, 50.01, 50.02), 0);
}

Test(snapshot, a_target_is_resolved_among_values_far_from_it) {
    begin("x=0..1", 0, NULL);
    study->setup.outcomes[0].goal = GOAL_TARGET;
    study->setup.outcomes[0].target = 10;
    for (int i = 0; i < 12; i++)
        add(i / 11.0, i < 9 ? 5 + 2 * i : 4e4 * i + 17, NAN);
    cr_expect_float_eq(detail_at(0, 2.5 / 11).posterior.mean, 10, 1);
    cr_expect_gt(detail_at(0, 10 / 11.0).posterior.low, 1000);
}

static void bowl_beside_a_cliff(const double *x, double *y) {
    *y =
        x[0] + x[1] > 1.2 ? -100 : -square(x[0] - 0.55) - square(x[1] - 0.55) - square(x[2] - 0.55);
}

Test(snapshot, a_cliff_beside_the_optimum_does_not_blur_it) {
    double digits = 0;
    for (int seed = 0; seed < 8; seed++) {
        begin("a=0..1;b=0..1;c=0..1", 0, NULL);
        study->setup.seed = seed;
        loop_run(study, bowl_beside_a_cliff, 26);
        digits -= log10(1e-7 - study_best(study, 0)->values[0]) / 8;
    }
    cr_expect_gt(digits, 5.5);
}

Test(snapshot, a_slip_is_honoured_where_it_lies_but_can_be_left_out) {
    static const double YIELDS[] = {50, 61, 70, 850, 83, 66, 52};
    begin("x=0..6", 0, NULL);
    for (int i = 0; i < COUNT_OF(YIELDS); i++)
        add(i, YIELDS[i], NAN);
    ValueFlag flags[COUNT_OF(YIELDS)];
    study_flags(study, flags);
    for (int i = 0; i < COUNT_OF(YIELDS); i++)
        cr_expect_eq(flags[i], i == 3 ? VALUE_SUSPECT : VALUE_USUAL);
    cr_expect_gt(detail_at(0, 3).measured_high, 850);
    Snapshot *cautious = snapshot_without_suspects(snapshot);
    cr_assert(cautious);
    double best;
    Posterior posterior;
    cr_assert(snapshot_best(cautious, 0, &best, &posterior));
    cr_expect_float_eq(posterior.mean, 82, 8);
    snapshot_free(cautious);
    study->trials[3].values[0] = 85;
    detail_at(0, 3);
    cr_expect_null(snapshot_without_suspects(snapshot));
}

Test(snapshot, replicates_that_differ_give_the_noise) {
    begin("x=0..1", 0, NULL);
    Random random = random_seeded(5, 0);
    for (int i = 0; i < 40; i++)
        add(i % 5 / 4.0, 60 + 20 * sin(i % 5) + 2 * random_normal(&random), NAN);
    Detail detail = detail_at(0, 0.5);
    cr_expect_float_eq((detail.measured_high - detail.measured_low) / (2 * Z_95), 2, 0.8);
}

Test(snapshot, every_replicate_counts_where_they_differ) {
    static const char *const PASSES[] = {"00000001", "00010001", "11111110", "00000000"};
    begin("x=0..3", 0, NULL);
    for (int x = 0; x < 4; x++)
        for (const char *pass = PASSES[x]; *pass; pass++)
            add(x, *pass == '1', NAN);
    cr_expect_float_eq(detail_at(0, 2).posterior.mean, 0.875, 0.2);
    cr_expect_float_eq(detail_at(0, 0).posterior.mean, 0.125, 0.15);
    cr_expect_eq(surrogate_size(snapshot_surrogate(snapshot, 0)), 25);
}

Test(snapshot, narrowing_a_range_keeps_what_was_learnt) {
    begin("x=59.5..60.5", 0, NULL);
    for (int i = 0; i < 12; i++)
        add(20 + 7 * i, 90 * sin((20 + 7 * i) / 30.0), NAN);
    add(1e9, 0, NAN);
    Posterior posterior = detail_at(0, 60).posterior;
    cr_expect_float_eq(posterior.mean, 90 * sin(2), 0.5);
    cr_expect_lt(posterior.high - posterior.low, 5);
}

Test(snapshot, a_parameter_that_is_now_fixed_still_explains_old_results) {
    study = loop_study("x=0..1;temp=60", NULL);
    for (int i = 0; i < 16; i++) {
        double point[] = {i * 7 % 16 / 15.0, 20 + 5 * i};
        loop_add(study, point, 10 * point[0] + square(point[1] - 40) / 30);
    }
    snapshot = snapshot_fit(study);
    Posterior posterior;
    snapshot_predict(snapshot, 0, (double[]){0.5, 60}, 1, &posterior);
    cr_expect_float_eq(posterior.mean, 5 + 400 / 30.0, 0.5);
    cr_expect_eq(loop_ask(study, (Request){.count = 3, .acquisition = ACQUISITION_EI}), 3);
    for (int i = 16; i < 19; i++)
        cr_expect_eq(study->trials[i].point[1], 60);
    cr_expect_gt(study->trials[16].point[0], 0.9);
}

/* The yield is temp - 10, and the impurity passes 1.5 between 50 and 80. */
static void add_hot_runs(void) {
    static const double RUNS[][2] = {{20, 0.1},  {25, 0.15}, {30, 0.2}, {35, 0.25}, {40, 0.3},
                                     {45, 0.35}, {50, 0.4},  {80, 1.7}, {90, 2},    {100, 2.4}};
    for (int i = 0; i < COUNT_OF(RUNS); i++)
        add(RUNS[i][0], RUNS[i][0] - 10, RUNS[i][1]);
}

Test(snapshot, a_new_best_is_judged_against_results_in_spec) {
    begin("temp=20..100", GOAL_BOUND, "impurity<=1.5");
    add_hot_runs();
    Detail mild = detail_at(0, 58), hot = detail_at(0, 95);
    cr_expect_eq(mild.best, 40);
    cr_expect_gt(mild.posterior.better, 0.9);
    cr_expect_float_eq(mild.posterior.score[ACQUISITION_EI], 8, 1);
    cr_expect_lt(hot.posterior.better, 0.02);
    cr_expect_lt(hot.posterior.score[ACQUISITION_EI], 1);
}

Test(snapshot, a_new_best_is_judged_against_results_in_todays_space) {
    begin("temp=20..60", 0, NULL);
    add_hot_runs();
    Detail detail = detail_at(0, 58);
    cr_expect(detail.best == 40 && detail.posterior.better > 0.95);

    end();
    study = loop_study("temp=20..100", "temp<=60");
    add_hot_runs();
    detail = detail_at(0, 58);
    cr_expect(detail.best == 40 && detail.posterior.better > 0.95);
    cr_expect_float_eq(detail.posterior.score[ACQUISITION_EI], 8, 1);
}

Test(snapshot, while_nothing_is_in_spec_any_result_in_spec_is_a_new_best) {
    begin("temp=0..100", GOAL_BOUND, "impurity<=0.05");
    add_hot_runs();
    Detail cold = detail_at(0, 2);
    cr_expect(isnan(cold.best) && cold.posterior.better == cold.success);
    cr_expect_gt(cold.posterior.better, 0.3);
    cr_expect_lt(detail_at(0, 90).posterior.better, 0.02);
}

Test(snapshot, a_bound_that_every_result_misses_alike_is_not_taken_as_kept) {
    begin("x=0..1", GOAL_BOUND, "crystals>=1");
    for (int i = 0; i < 8; i++)
        add(i / 8.0, i, 0);
    cr_expect_float_eq(detail_at(0, 1).posterior.better, 0.1, 1e-9);
}

static double mass_between(const Detail *detail, double low, double high) {
    double mass = 0;
    for (int i = 0; i < VALUE_BARS; i++) {
        double from = detail->borders[i], to = detail->borders[i + 1];
        mass += detail->mass[i] * fmax(0, fmin(to, high) - fmax(from, low)) / (to - from);
    }
    return mass;
}

Test(snapshot, the_chance_is_the_area_of_the_bars) {
    static const Goal GOALS[] = {GOAL_MAXIMIZE, GOAL_MINIMIZE, GOAL_TARGET};
    Random random = random_seeded(3, 0);
    for (int round = 0; round < 12; round++) {
        begin("x=0..1", GOAL_BOUND, round % 2 ? "impurity<=0.7" : NULL);
        Outcome *outcome = &study->setup.outcomes[0];
        outcome->goal = GOALS[round % 3];
        outcome->target = 4;
        outcome->high = round >= 8 ? 9 : INFINITY;
        for (int i = 0; i < 10; i++) {
            double x = random_uniform(&random);
            add(x, exp(2.5 * x) + random_normal(&random), x + 0.2 * random_normal(&random));
        }
        double most = 0;
        for (int i = 0; i <= 10; i++) {
            Detail detail = detail_at(0, i / 10.0);
            double area =
                detail.others * mass_between(&detail, detail.better_low, detail.better_high);
            cr_expect_eq(detail.best, study_best(study, 0)->values[0]);
            cr_expect_float_eq(detail.posterior.better, area, 0.005, "round %d", round);
            cr_expect_leq(detail.posterior.better, detail.success + 1e-6);
            most = fmax(most, area);
        }
        cr_expect_gt(most, 0.01, "round %d", round);
    }
}

Test(snapshot, any_scale_of_values_gives_the_same_answers) {
    static const double UNITS[] = {1, 1e160, 1e-160, 1e307, -1e-300};
    Detail plain = {0};
    for (int u = 0; u < COUNT_OF(UNITS); u++) {
        double unit = UNITS[u], values[8];
        begin("x=0..7", 0, NULL);
        study->setup.outcomes[0].goal = unit < 0 ? GOAL_MINIMIZE : GOAL_MAXIMIZE;
        for (int i = 0; i < 8; i++)
            add(i, values[i] = unit * (i * 5 % 8 - 3 + i), NAN);
        Detail detail = detail_at(0, 3.5);
        plain = u ? plain : detail;
        const Posterior *a = &detail.posterior, *b = &plain.posterior;
        cr_expect_float_eq(a->mean / unit, b->mean, 1e-3);
        cr_expect_float_eq(a->spread / fabs(unit), b->spread, 1e-3);
        cr_expect_float_eq(a->score[ACQUISITION_EI] / fabs(unit), b->score[ACQUISITION_EI], 1e-3);
        cr_expect_float_eq(a->better, b->better, 1e-3);
        for (int i = 0; i <= VALUE_BARS; i++)
            cr_expect(isfinite(detail.borders[i]));
        cr_expect_float_eq(mean_of(values, 8) / unit, 4, 1e-9);
        cr_expect_float_eq(deviation_of(values, 8) / fabs(unit), sqrt(13), 1e-9);
        cr_expect_float_eq(correlation_of(values, values, 8), 1, 1e-9);
    }
}

static double awkward_value(Random *random, double unit) {
    static const double ODD[] = {0, 1, -999, 1e50, DBL_MAX, -DBL_MAX, 1e-160, 1e160, 5e-324};
    double draw = random_uniform(random);
    return draw < 0.25 ? ODD[(int)(4 * draw * COUNT_OF(ODD))] : unit * random_normal(random);
}

Test(snapshot, any_finite_values_give_finite_answers) {
    static const Goal GOALS[] = {GOAL_MAXIMIZE, GOAL_MINIMIZE, GOAL_TARGET};
    static const double UNITS[] = {1, 1e-160, 1e160, 1e307, 1e-320};
    Random random = random_seeded(11, 0);
    for (int round = 0; round < 150; round++) {
        double unit = UNITS[round % COUNT_OF(UNITS)];
        begin("x=0..1", GOAL_BOUND, "z<=1");
        Outcome *outcomes = study->setup.outcomes;
        outcomes[0].goal = GOALS[round % COUNT_OF(GOALS)];
        outcomes[0].target = awkward_value(&random, unit);
        outcomes[1].high = awkward_value(&random, unit);
        outcomes[1].low = round % 4 ? -INFINITY : fmin(outcomes[1].high, -unit);
        for (int i = 0; i < 3 + round % 11; i++) {
            double x = round % 7 ? random_uniform(&random) : awkward_value(&random, 1);
            double first = awkward_value(&random, unit);
            add(x, first, awkward_value(&random, unit));
        }
        snapshot = snapshot_fit(study);
        for (int k = 0; k < 2; k++) {
            if (snapshot_unready(snapshot, k))
                continue;
            Detail detail;
            snapshot_detail(snapshot, k, (double[]){0.4}, &detail);
            const Posterior *said = &detail.posterior;
            const double numbers[] = {said->mean,
                                      said->spread,
                                      detail.measured_low,
                                      detail.measured_high,
                                      detail.borders[0],
                                      said->score[ACQUISITION_EI],
                                      said->score[ACQUISITION_JES]};
            for (int i = 0; i < COUNT_OF(numbers); i++)
                cr_expect(isfinite(numbers[i]), "round %d, outcome %d, number %d", round, k, i);
            cr_expect(said->low <= said->high && said->better >= 0 && detail.success <= 1 &&
                          said->better <= detail.success + 1e-6,
                      "round %d, outcome %d", round, k);
        }
        cr_expect_eq(loop_ask(study, (Request){0}), 1, "round %d", round);
    }
}
