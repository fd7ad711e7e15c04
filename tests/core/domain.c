#include "core/domain/domain.h"
#include "core/domain/sobol.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(domain, .timeout = 300);

Test(domain, sobol_points_fill_every_stratum) {
    for (int dimension = 0; dimension < 60; dimension++) {
        uint64_t seen = 0;
        for (int i = 0; i < 64; i++)
            seen |= 1ULL << (int)(64 * sobol(7, i, dimension));
        cr_expect_eq(seen, UINT64_MAX, "dimension %d", dimension);
    }
    uint64_t cells = 0;
    for (int i = 0; i < 64; i++)
        cells |= 1ULL << (8 * (int)(8 * sobol(7, i, 0)) + (int)(8 * sobol(7, i, 1)));
    cr_expect_eq(cells, UINT64_MAX);
}

/* Checks draws and their neighbours, and gives the mean of the first parameter over the draws. */
static double check_draws(const char *specs, const char *constraints,
                          bool (*holds)(const double *)) {
    Study *study = loop_study(specs, constraints);
    const Space *space = &study->setup.space;
    Domain *domain = domain_new(&study->setup, NULL, &(Error){0});
    Random random = random_seeded(3, 0);
    double point[16], near[16], reach[16], sum = 0;
    int found = 0;
    for (int i = 0; i < 16; i++)
        reach[i] = 0.1;
    for (int i = 0; i < 400; i++) {
        if (!domain_draw(domain, &random, point))
            continue;
        found++;
        sum += point[0];
        cr_assert(holds(point), "%s: %s", constraints, point_write(space, point));
        for (int p = 0; p < space->count; p++)
            cr_assert(
                param_contains(&space->params[p], point[p]) &&
                (!space->params[p].step || param_snap(&space->params[p], point[p]) == point[p]));
        cr_assert(!domain_near(domain, &random, point, reach, near) || holds(near));
    }
    cr_expect_gt(found, 300, "%s", constraints);
    domain_free(domain);
    study_free(study);
    return sum / found;
}

static bool ten_sum_to_one(const double *x) {
    return fabs(10 * mean_of(x, 10) - 1) < 1e-11;
}

Test(domain, a_mixture_of_ten_keeps_its_sum_after_rounding) {
    const char *sum = "a+b+c+d+e+f+g+h+i+j==1";
    double stepped =
        check_draws("a=0..1:0.01;b=0..1:0.01;c=0..1:0.01;d=0..1:0.01;e=0..1:0.01;f=0..1:0.01;"
                    "g=0..1:0.01;h=0..1:0.01;i=0..1:0.01;j=0..1:0.01",
                    sum, ten_sum_to_one);
    double smooth =
        check_draws("a=0..1;b=0..1;c=0..1;d=0..1;e=0..1;f=0..1;g=0..1;h=0..1;i=0..1;j=0..1", sum,
                    ten_sum_to_one);
    cr_expect_float_eq(stepped, 0.1, 0.02);
    cr_expect_float_eq(smooth, 0.1, 0.02);
}

static bool recipe_holds(const double *x) {
    return fabs(x[0] + x[1] + x[2] - 100) < 1e-9 && x[0] >= 2 * x[1] - 1e-9 && x[2] < 30;
}

static bool two_sums_hold(const double *x) {
    return fabs(x[0] + x[1] + x[2] - 1) < 1e-9 && fabs(x[2] + 2 * x[3] - 1) < 1e-9;
}

static bool on_circle(const double *x) {
    return fabs(x[0] * x[0] + x[1] * x[1] - 1) < 1e-9;
}

static bool below_boiling(const double *x) {
    return x[1] != 1 || x[0] <= 66;
}

Test(domain, constraints_of_every_kind_hold) {
    check_draws("water (%)=10..80:5;oil=0..50:2;salt=0..40:0.5",
                "water (%) + oil + salt == 100;water (%) ≥ 2*oil && salt<30", recipe_holds);
    check_draws("a=0..1;b=0..1;c=0..1;d=0..1", "a+b+c==1;c+2*d==1", two_sums_hold);
    check_draws("x=0..1;z=0..1", "x**2+z^2==1", on_circle);
    check_draws("温度=20..120;solvent=DMF,THF", "solvent != THF or 温度 <= 66", below_boiling);
}

Test(domain, bad_constraints_name_their_cause) {
    static const char *const CASES[][2] = {
        {"a+b>=3", "infeasible"},
        {"a+b==0.25", "infeasible"},
        {"a=1", "write =="},
        {"a<1,5", "comma"},
        {"a+c<1", "'c' is no parameter"},
        {"a+b", "compares nothing"},
        {"a+<1", "malformed"},
        {"(a<1", "malformed"},
        {"1<2", "no parameter"},
        {"", "compares nothing"},
        {"foo(a)<1", "malformed"},
    };
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Setup setup;
        Error error = {0};
        cr_assert_not(loop_setup(&setup, "a=0..1:0.1;b=0..1:0.1", CASES[i][0], &error), "%s",
                      CASES[i][0]);
        cr_expect(strstr(error.message, CASES[i][1]), "%s: %s", CASES[i][0], error.message);
    }
}

Test(domain, too_many_levels_in_all_are_refused) {
    char *levels = duplicate_text("l0");
    for (int i = 1; i < MAX_LEVELS; i++) {
        char *longer = format_text("%s,l%d", levels, i);
        free(levels);
        levels = longer;
    }
    char *specs = format_text("a=%s;b=%s;c=%s;d=%s;e=%s", levels, levels, levels, levels, levels);
    Setup setup;
    Error error;
    cr_assert_not(loop_setup(&setup, specs, NULL, &error));
    cr_expect(strstr(error.message, "5000 in all"));
    free(specs);
    free(levels);
}

Test(domain, round_off_does_not_break_a_sum) {
    Study *study = loop_study("a=0..1:0.1;b=0..1:0.1", "a+b<=0.3");
    Domain *domain = domain_new(&study->setup, NULL, &(Error){0});
    int count;
    domain_list(domain, &count);
    cr_expect_eq(count, 10);
    domain_free(domain);
    study_free(study);
}

Test(domain, a_conditional_parameter_is_absent_elsewhere) {
    Study *study = loop_study("optimizer=adam,sgd;momentum=0..0.9:0.3", NULL);
    Error error;
    cr_assert(space_set_condition(&study->setup.space, "momentum if optimizer=sgd", &error));
    cr_expect_not(space_set_condition(&study->setup.space, "optimizer if momentum=0", &error));
    cr_expect_eq(loop_ask(study, (Request){.count = 20}), 5);
    for (int i = 0; i < study->count; i++)
        cr_expect_eq(!!isnan(study->trials[i].point[1]), study->trials[i].point[0] == 0);
    study_free(study);
}

Test(domain, labels_keep_their_meaning_when_the_space_changes) {
    Study *study = loop_study("s=A,B,D", NULL);
    loop_add(study, (double[]){1}, 3);
    Setup changed;
    Error error;
    setup_copy(&changed, &study->setup);
    cr_assert(setup_put_spec(&changed, "s=C,A,B", NULL, &error) &&
              setup_put_spec(&changed, "time=4,5", "5", &error));
    study_replace_setup(study, &changed);
    char *old = point_write(&study->setup.space, study->trials[0].point);
    cr_expect_str_eq(old, "s=B time=5");
    cr_expect_eq(loop_ask(study, (Request){.count = 20}), 5, "D is retired");
    free(old);
    study_free(study);
}
