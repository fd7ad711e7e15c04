#include "core/insight/entropy.h"
#include "core/domain/domain.h"
#include "core/study/problems.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

enum { SAMPLES = OPTIMA_GROUP, GRID = 101 };

static Study *study;
static Snapshot *snapshot;
static Optima optima;

static void end(void) {
    optima_free(&optima);
    snapshot_free(snapshot);
    study_free(study);
}

TestSuite(entropy, .fini = end, .timeout = 300);

static void sample(void) {
    snapshot = snapshot_fit(study);
    optima_sample(snapshot, 0, NULL, &optima);
    cr_assert_eq(optima.count, SAMPLES);
}

/* A hill at 6.3, or a hollow if `unit` is negative, with a gap in the results around it. */
static void open_hill(double unit) {
    static const double PLACES[] = {0, 1.2, 2.5, 3.6, 4.7, 7.9, 9, 10};
    study = loop_study("x=0..10", NULL);
    study->setup.outcomes[0].goal = unit < 0 ? GOAL_MINIMIZE : GOAL_MAXIMIZE;
    for (int i = 0; i < 8; i++)
        loop_add(study, &PLACES[i], unit * (5 + cos((PLACES[i] - 6.3) / 1.6)));
    sample();
}

static void fill_grid(double *grid) {
    for (int i = 0; i < GRID; i++)
        grid[i] = i / 10.0;
}

static EntropyChange narrow(int kind, double optimum, double value, double at) {
    Conditional *plain = conditional_new(snapshot, NULL, NAN);
    Conditional *told = conditional_for(snapshot, kind, &optimum, value);
    EntropyChange narrowing;
    conditional_compare(plain, told, &at, &narrowing);
    conditional_free(plain);
    conditional_free(told);
    return narrowing;
}

Test(entropy, a_sampled_optimum_is_its_functions_best) {
    open_hill(-1000);
    double grid[GRID], values[GRID], there;
    int inside = 0;
    fill_grid(grid);
    for (int i = 0; i < SAMPLES; i++) {
        optima_function(snapshot, &optima, i, &optima.points[i], 1, &there);
        cr_expect_float_eq(there, optima.values[i], 1e-3);
        optima_function(snapshot, &optima, i, grid, GRID, values);
        sort_ascending(values, GRID);
        cr_expect_leq(optima.values[i], values[0] + 1);
        inside += optima.points[i] > 4.7 && optima.points[i] < 7.9;
    }
    cr_expect_gt(inside, SAMPLES * 3 / 4);
}

Test(entropy, optima_do_not_depend_on_their_instalments) {
    open_hill(1);
    Optima later = {0};
    optima_sample(snapshot, 1, NULL, &later);
    optima_sample(snapshot, 1, NULL, &optima);
    cr_expect(later.points[20] == optima.points[SAMPLES + 20] &&
              later.values[20] == optima.values[SAMPLES + 20]);
    cr_expect_neq(later.values[20], optima.values[20]);
    atomic_bool cancel = true;
    optima_sample(snapshot, 0, &cancel, &later);
    cr_expect_eq(later.count, SAMPLES);
    optima_free(&later);
}

static void greedy(const double *point, double *values) {
    values[0] = point[0] + 2 * point[1] + point[2];
}

Test(entropy, optima_can_be_run) {
    study = loop_study("a=0..1;b=0..1:0.05;kind=p,q,r", "a+b<=1");
    loop_run(study, greedy, 12);
    sample();
    Domain *domain = domain_new(&study->setup, NULL, &(Error){0});
    for (int i = 0; i < SAMPLES; i++) {
        const double *point = optima.points + 3 * i;
        cr_expect(domain_permits(domain, point));
        cr_expect_eq(point[1], param_snap(&study->setup.space.params[1], point[1]));
        cr_expect(param_contains(&study->setup.space.params[2], point[2]));
    }
    domain_free(domain);
}

Test(entropy, knowing_the_optimum_pins_a_measurement_there) {
    open_hill(-1000);
    EntropyChange both = narrow(GAIN_JES, 6.3, -6000, 6.3);
    cr_expect_gt(both.gain, 0.3);
    cr_expect(both.after.measured_low < -6000 && both.after.measured_high > -6000);
    cr_expect_lt(both.after.measured_high - both.after.measured_low,
                 both.before.measured_high - both.before.measured_low);
    cr_expect_gt(both.gain, narrow(GAIN_PES, 6.3, -6000, 6.3).gain);
    cr_expect_lt(narrow(GAIN_JES, 6.3, -6000, 1.2).gain, both.gain);
}

Test(entropy, units_shift_the_entropies_and_leave_the_gain) {
    open_hill(1);
    EntropyChange small = narrow(GAIN_JES, 6.3, 6, 6);
    end();
    open_hill(-1000);
    EntropyChange large = narrow(GAIN_JES, 6.3, -6000, 6);
    cr_expect_float_eq(large.entropy_before - small.entropy_before, log(1000), 0.01);
    cr_expect_float_eq(large.gain, small.gain, 0.01);
}

Test(entropy, sampling_agrees_with_one_pass) {
    open_hill(1);
    double grid[GRID], quick[GRID];
    Posterior posteriors[GRID];
    SampledSearch search = {0};
    fill_grid(grid);
    while (search.samples < SAMPLES)
        sampled_search_step(&search, snapshot, &optima, grid, GRID);
    snapshot_predict(snapshot, 0, grid, GRID, posteriors);
    for (int kind = 0; kind < GAIN_KINDS; kind++) {
        for (int i = 0; i < GRID; i++)
            quick[i] = posteriors[i].score[acquisition_of_gain(kind)];
        cr_expect_gt(correlation_of(quick, search.gains[kind], GRID), 0.7, "kind %d", kind);
    }
    sampled_search_free(&search);
}

static void branin(const double *point, double *values) {
    values[0] = problem_find("branin2")->value(point, 2);
}

/* The kernels alone put f* tens below the true 0.40, and MES then runs against the α-PFN's. */
Test(entropy, early_optima_are_no_more_hopeful_than_the_network) {
    enum { SIDE = 12, POINTS = SIDE * SIDE };
    double grid[POINTS][2], quick[POINTS], agreement = 0;
    Posterior posteriors[POINTS];
    for (int i = 0; i < POINTS; i++) {
        grid[i][0] = -5 + 15.0 * (i % SIDE) / (SIDE - 1);
        grid[i][1] = 15.0 * (i - i % SIDE) / SIDE / (SIDE - 1);
    }
    for (int seed = 0; seed < 4; seed++) {
        if (seed)
            end();
        study = loop_study("a=-5..10;b=0..15", NULL);
        study->setup.outcomes[0].goal = GOAL_MINIMIZE;
        study->setup.seed = seed;
        loop_run(study, branin, 12);
        sample();
        double incumbent, ceiling = optima_ceiling(snapshot, 0, 0.5, &incumbent);
        SampledSearch search = {0};
        while (search.samples < SAMPLES)
            sampled_search_step(&search, snapshot, &optima, *grid, POINTS);
        snapshot_predict(snapshot, 0, *grid, POINTS, posteriors);
        for (int i = 0; i < POINTS; i++)
            quick[i] = posteriors[i].score[ACQUISITION_MES];
        agreement += correlation_of(quick, search.gains[GAIN_MES], POINTS) / 4;
        sampled_search_free(&search);
        sort_ascending(optima.values, SAMPLES);
        cr_expect_gt(optima.values[SAMPLES / 2], ceiling - 3, "seed %d", seed);
    }
    cr_expect_gt(agreement, 0.6);
}

/* The yield is `temp` on the first substrate and half that on the second. The impurity passes 1.5
 * at 60, and no result lies between 50 and 70. */
static double ceiling_with(const char *constraint, const char *bound, double *incumbent) {
    study = loop_study("temp=20..100;substrate=ArI,ArCl", constraint);
    cr_assert(!bound || setup_add_outcome(&study->setup, GOAL_BOUND, bound, &(Error){0}));
    for (int i = 0; i < 2 * 33; i++) {
        double point[] = {20 + 1.25 * (i - i % 2), i % 2};
        if (point[0] <= 50 || point[0] >= 70)
            loop_add(study, point, point[0] / (1 + point[1]))->values[1] = point[0] / 40;
    }
    snapshot = snapshot_fit(study);
    double ceiling = optima_ceiling(snapshot, 0, 0.9, incumbent);
    end();
    study = NULL;
    snapshot = NULL;
    return ceiling;
}

Test(entropy, the_ceiling_is_of_what_is_in_spec_and_in_todays_space) {
    double incumbent;
    cr_expect_float_eq(ceiling_with(NULL, NULL, &incumbent), 102.5, 2.5);
    cr_expect_float_eq(incumbent, 100, 0.2);
    cr_expect_float_eq(ceiling_with(NULL, "impurity<=1.5", &incumbent), 60.5, 0.6);
    cr_expect_float_eq(incumbent, 50, 0.2);
    cr_expect_float_eq(ceiling_with("temp<=60", NULL, &incumbent), 60.5, 0.6);
    cr_expect_float_eq(incumbent, 50, 0.2);
    cr_expect_float_eq(ceiling_with("substrate==ArCl", NULL, &incumbent), 52.5, 2.5);
    cr_expect_float_eq(incumbent, 50, 0.2);
    cr_expect_float_eq(ceiling_with(NULL, "y<=65", &incumbent), 65, 0.3);
}

Test(entropy, only_one_plain_objective_has_an_optimum) {
    study = loop_study("x=0..1", NULL);
    cr_expect_null(optima_unsuited(&study->setup));
    study->setup.outcomes[0].goal = GOAL_TARGET;
    cr_expect(strstr(optima_unsuited(&study->setup), "target"));
    cr_assert(setup_add_outcome(&study->setup, GOAL_MINIMIZE, "cost", &(Error){0}));
    cr_expect(strstr(optima_unsuited(&study->setup), "several objectives"));
}

Test(entropy, no_sampled_optimum_passes_a_limit) {
    open_hill(1);
    double limit = 5.7, highest = -INFINITY, grid[GRID], values[GRID];
    for (int i = 0; i < SAMPLES; i++)
        highest = fmax(highest, optima.values[i]);
    cr_assert_gt(highest, limit);
    optima_free(&optima);
    snapshot_free(snapshot);
    Outcome *outcome = &study->setup.outcomes[0];
    outcome->has_limits = true;
    outcome->least = 0;
    outcome->most = limit;
    sample();
    fill_grid(grid);
    for (int i = 0; i < SAMPLES; i++) {
        cr_assert_leq(optima.values[i], limit);
        optima_function(snapshot, &optima, i, grid, GRID, values);
        for (int g = 0; g < GRID; g++)
            cr_assert_leq(values[g], limit);
    }
}
