/* How the loop behaves, above all in the situations that its peers' users reported. */
#include "core/search/suggest.h"
#include "core/domain/check.h"
#include "core/domain/results.h"
#include "core/search/scorer.h"
#include "core/study/problems.h"
#include "core/surrogate/snapshot.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "tests/core/loop.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(suggest, .timeout = 300);

static void valley(const double *x, double *y) {
    loop_hill(x, y);
    *y = -*y;
}

static void first_value(const double *x, double *y) {
    *y = x[0];
}

static double miss(const Study *study) {
    const double *best = study_best(study, 0)->point;
    return hypot(best[0] - 0.3, best[1] - 0.6);
}

static void expect_same_points(const Study *a, const Study *b) {
    cr_assert_eq(a->count, b->count);
    for (int i = 0; i < a->count; i++)
        cr_expect(point_equal(&a->setup.space, a->trials[i].point, b->trials[i].point), "trial %d",
                  i + 1);
}

Test(suggest, built_in_problems_have_their_stated_optima) {
    Setup setup = {.seed = 4};
    problem_setup(problem_choose("branin"), &setup);
    Study *study = study_new(&setup);
    for (int i = 0; i < 45; i++) {
        loop_ask(study, (Request){0});
        Trial *trial = &study->trials[i];
        trial->values[0] = problem_measure(&study->setup, trial);
        trial->status = TRIAL_DONE;
    }
    cr_expect_lt(problem_regret(&study->setup, study_best(study, 0)->point), 1e-3);
    study_free(study);

    static const struct {
        const char *name;
        double at[6];
    } OPTIMA[] = {
        {"hills", {8.19818}},
        {"branin2", {M_PI, 2.275}},
        {"sixhumpcamel2", {0.0898, -0.7126}},
        {"hartmann4", {0.187395, 0.194152, 0.557918, 0.26478}},
        {"hartmann6", {0.20169, 0.150011, 0.476874, 0.275332, 0.311652, 0.6573}},
        {"ackley5", {0}},
        {"rosenbrock4", {1, 1, 1, 1}},
        {"levy6", {1, 1, 1, 1, 1, 1}},
        {"styblinski4", {-2.903534, -2.903534, -2.903534, -2.903534}},
        {"michalewicz5", {2.202906, 1.570796, 1.284992, 1.923058, 1.72047}},
    };
    for (int i = 0; i < COUNT_OF(OPTIMA); i++) {
        const Problem *problem = problem_find(OPTIMA[i].name);
        cr_expect_float_eq(problem->value(OPTIMA[i].at, problem->dimensions), problem->optimum,
                           1e-6, "%s", problem->name);
    }
}

Test(suggest, a_small_space_is_used_up_without_repeats) {
    Study *study = loop_study("a=1..2:int;b=1..2:int", NULL);
    loop_run(study, loop_hill, 3);
    cr_expect_eq(loop_ask(study, (Request){.count = 5}), 1);
    cr_expect_eq(loop_ask(study, (Request){0}), 0);
    Replicates replicates[4];
    loop_tell_all(study, loop_hill);
    study_replicates(study, 0, replicates);
    for (int i = 0; i < 4; i++)
        cr_expect_eq(replicates[i].count, 1);
    study_free(study);
}

Test(suggest, pending_points_keep_their_distance) {
    Study *study = loop_study(SQUARE, NULL), *batched;
    loop_run(study, loop_hill, 20);
    batched = study_copy(study);
    for (int i = 0; i < 6; i++)
        loop_ask(study, (Request){0});
    loop_ask(batched, (Request){.count = 6});
    expect_same_points(study, batched);
    for (int i = 20; i < 26; i++)
        for (int j = 20; j < i; j++) {
            const double *a = study->trials[i].point, *b = study->trials[j].point;
            cr_expect_geq(hypot(a[0] - b[0], a[1] - b[1]), 0.05);
        }
    study_free(study);
    study_free(batched);
}

Test(suggest, a_batch_holds_fixed_and_shared_factors) {
    Study *study = loop_study("a=0..1;b=0..1;plate=20..80:10", NULL);
    for (int round = 0; round < 4; round++) {
        Request request = {.count = 4,
                           .fixed = (double[]){0.25, NAN, NAN},
                           .shared = (bool[]){false, false, true}};
        cr_assert_eq(loop_ask(study, request), 4);
        for (int i = 4 * round; i < study->count; i++)
            cr_expect(study->trials[i].point[0] == 0.25 &&
                      study->trials[i].point[2] == study->trials[4 * round].point[2]);
        loop_tell_all(study, loop_hill);
    }
    study_free(study);
}

Test(suggest, minimising_is_maximising_the_negative) {
    for (Acquisition acquisition = 0; acquisition < ACQUISITION_COUNT; acquisition++) {
        if (acquisition != ACQUISITION_AUTO && !acquisition_scores(acquisition))
            continue;
        Study *up = loop_study(SQUARE, NULL);
        up->setup.acquisition = acquisition;
        Study *down = study_copy(up), *line = loop_study("x=0..1", NULL);
        down->setup.outcomes[0].goal = line->setup.outcomes[0].goal = GOAL_MINIMIZE;
        line->setup.acquisition = acquisition;
        loop_run(up, loop_hill, 16);
        loop_run(down, valley, 16);
        expect_same_points(up, down);
        loop_run(line, first_value, 10);
        cr_expect_lt(study_best(line, 0)->point[0], 0.02, "%s", acquisition_name(acquisition));
        study_free(up);
        study_free(down);
        study_free(line);
    }
}

Test(suggest, the_number_of_threads_changes_nothing) {
    Study *alone = loop_study(SQUARE, NULL), *together = study_copy(alone);
    loop_run(alone, loop_hill, 14);
    workers_set(3);
    loop_run(together, loop_hill, 14);
    expect_same_points(alone, together);
    study_free(alone);
    study_free(together);
}

Test(suggest, an_optimum_on_a_logarithmic_bound_is_reached_exactly) {
    Study *study = loop_study("lr=1e-4..0.2:log", NULL);
    loop_run(study, first_value, 10);
    cr_expect_eq(study_best(study, 0)->point[0], 0.2);
    study_free(study);
}

static void constant(const double *x, double *y) {
    *y = 0 * x[0];
}

Test(suggest, a_constant_objective_keeps_exploring_and_says_so) {
    Study *study = loop_study(SQUARE, NULL);
    loop_run(study, constant, 16);
    cr_expect(strstr(study->trials[15].reason, "every result so far is the same"));
    unsigned cells = 0;
    for (int i = 0; i < 16; i++)
        cells |=
            1U << (4 * (int)(4 * study->trials[i].point[0]) + (int)(4 * study->trials[i].point[1]));
    cr_expect_eq(cells, 0xffff);
    study_free(study);
}

static double scale, offset;

static void scaled_hill(const double *x, double *y) {
    loop_hill(x, y);
    *y = *y * scale + offset;
}

Test(suggest, values_may_be_tiny_huge_or_far_from_zero) {
    static const double CASES[][2] = {{1e-200, 0}, {1e300, 0}, {1e-3, 1e7}, {1, -1e9}};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Study *study = loop_study(SQUARE, NULL);
        scale = CASES[i][0];
        offset = CASES[i][1];
        loop_run(study, scaled_hill, 22);
        cr_expect_lt(miss(study), 0.02, "scale %g", scale);
        study_free(study);
    }
}

static double penalty;

/* The slope leads straight into the region that fails. */
static void cliff(const double *x, double *y) {
    *y = x[0] + x[1] > 1.2 ? penalty : x[0] + x[1] - square(x[0] - x[1]);
}

/* The optimum is well clear of the same region. */
static void hill_beside_a_cliff(const double *x, double *y) {
    loop_hill(x, y);
    *y = x[0] + x[1] > 1.2 ? NAN : *y;
}

/* The share of failures among the model's choices. Random search has 32%. */
static double failing_share(Objective *objective, double least_best) {
    enum { SEEDS = 8, START = 6, STEPS = 40 };
    int failures = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        Study *study = loop_study(SQUARE, NULL);
        study->setup.seed = seed;
        loop_run(study, objective, START);
        failures -= study_count(study, TRIAL_FAILED);
        loop_run(study, objective, STEPS);
        failures += study_count(study, TRIAL_FAILED);
        cr_expect_gt(study_best(study, 0)->values[0], least_best);
        study_free(study);
    }
    return (double)failures / (SEEDS * STEPS);
}

Test(suggest, failures_teach_it_to_avoid_a_region) {
    penalty = NAN;
    double beside = failing_share(hill_beside_a_cliff, 0.999), at_edge = failing_share(cliff, 1.1);
    cr_expect_lt(beside, 0.08, "%g", beside);
    /* Closing in on an edge takes failures, but the slope alone would make nearly all fail. */
    cr_expect_lt(at_edge, 0.25, "%g", at_edge);
}

Test(suggest, an_absurd_penalty_acts_as_a_failure) {
    Study *failed = loop_study(SQUARE, NULL), *penalised = study_copy(failed);
    penalty = NAN;
    loop_run(failed, cliff, 20);
    penalty = -1e50;
    loop_run(penalised, cliff, 20);
    expect_same_points(failed, penalised);
    ValueFlag flags[20];
    study_flags(penalised, flags);
    for (int i = 0; i < 20; i++)
        cr_expect_eq(flags[i] == VALUE_PENALTY, failed->trials[i].status == TRIAL_FAILED);
    study_free(failed);
    study_free(penalised);
}

static void flaky_hill(const double *x, double *y) {
    loop_hill(x, y);
    *y = mix_bits((uint64_t)(1e9 * x[0] + 1e7 * x[1])) % 4 ? *y : NAN;
}

Test(suggest, chance_failures_do_not_keep_it_from_the_optimum) {
    int stuck = 0;
    for (int seed = 0; seed < 16; seed++) {
        Study *study = loop_study(SQUARE, NULL);
        study->setup.seed = seed;
        loop_run(study, flaky_hill, 32);
        stuck += miss(study) > 0.01;
        study_free(study);
    }
    cr_expect_leq(stuck, 2);
}

Test(suggest, results_outside_the_bounds_are_used_but_never_offered) {
    Study *study = loop_study("t=20..80", NULL);
    loop_add(study, (double[]){95}, 95);
    loop_add(study, (double[]){1e9}, 0);
    loop_run(study, first_value, 8);
    Snapshot *snapshot = snapshot_fit(study);
    double best;
    Posterior posterior;
    cr_assert(snapshot_best(snapshot, 0, &best, &posterior));
    cr_expect(best == 80 && study->trials[0].point[0] == 95);
    cr_expect_float_eq(posterior.mean, 80, 1);
    snapshot_free(snapshot);
    study_free(study);
}

static void trade_off(const double *x, double *y) {
    y[0] = x[0] - square(x[1] - 0.5);
    y[1] = x[0] * x[0] + square(x[1] - 0.5);
}

Test(suggest, two_objectives_fill_their_front) {
    Study *study = loop_study(SQUARE, NULL);
    cr_assert(setup_add_outcome(&study->setup, GOAL_MINIMIZE, "cost", &(Error){0}));
    loop_run(study, trade_off, 26);
    bool on_front[26];
    unsigned fifths = 0;
    cr_expect_geq(study_front(study, on_front), 16);
    for (int i = 0; i < 26; i++)
        if (on_front[i] && fabs(study->trials[i].point[1] - 0.5) < 0.08)
            fifths |= 1U << (int)(4.999 * study->trials[i].point[0]);
    cr_expect_geq(__builtin_popcount(fifths), 4);
    study_free(study);
}

Test(suggest, a_bound_on_a_second_outcome_is_kept) {
    Study *study = loop_study(SQUARE, NULL);
    cr_assert(setup_add_outcome(&study->setup, GOAL_BOUND, "cost<=0.25", &(Error){0}));
    loop_run(study, trade_off, 24);
    cr_expect_float_eq(study_best(study, 0)->values[0], 0.49, 0.01);
    study_free(study);
}

Test(suggest, a_target_is_hit) {
    Study *study = loop_study(SQUARE, NULL);
    study->setup.outcomes[0].goal = GOAL_TARGET;
    study->setup.outcomes[0].target = 0.55;
    loop_run(study, loop_hill, 16);
    cr_expect_float_eq(study_best(study, 0)->values[0], 0.55, 0.003);
    study_free(study);
}

Test(suggest, described_levels_share_what_is_learned) {
    Study *study = loop_study("ligand=a,b,c,d,e,f,g,h", NULL);
    double sizes[8][8]; /* more descriptors than are kept, all telling one story */
    for (int i = 0; i < 64; i++)
        sizes[i / 8][i % 8] = (i / 8 * 3 % 8) * (i % 8 + 1);
    param_describe(&study->setup.space.params[0], sizes[0], 8);
    for (int level = 0; level < 6; level++)
        loop_add(study, (double[]){level}, sizes[level][0]);
    Snapshot *snapshot = snapshot_fit(study);
    double means[2];
    snapshot_means(snapshot, 0, (double[]){6, 7}, 2, means);
    cr_expect(fabs(means[0] - sizes[6][0]) < 0.5 && fabs(means[1] - sizes[7][0]) < 0.5);
    snapshot_free(snapshot);
    study_free(study);
}

Test(suggest, a_grid_too_large_to_list_still_works) {
    Setup setup = {0};
    Error error;
    for (int i = 0; i < 25; i++) {
        char *spec = format_text("f%d=low,mid,high", i);
        cr_assert(setup_put_spec(&setup, spec, NULL, &error));
        free(spec);
    }
    cr_assert(setup_add_outcome(&setup, GOAL_MAXIMIZE, "y", &error) && setup_check(&setup, &error));
    Study *study = study_new(&setup);
    loop_run(study, first_value, 16);
    cr_expect_eq(study->trials[15].point[0], 2);
    study_free(study);
}

static void rough(const double *x, double *y) {
    uint64_t bits = mix_bits((uint64_t)(int64_t)(1e6 * x[0]));
    *y = bits % 9 ? (double)(bits % 1000) : NAN;
}

Test(suggest, suggestions_always_lie_in_the_space) {
    static const char *const KINDS[] = {
        "-5..5",  "1e-7..30:log", "0.1..0.95:0.15",  "1..900:int:log",
        "2,3,50", "x,y,z",        "1e9..1.000001e9", "7"};
    for (int seed = 0; seed < 12; seed++) {
        Random random = random_seeded(seed, 9);
        char *specs = format_text("a=%s;b=%s;c=%s", KINDS[seed % 2],
                                  KINDS[random_below(&random, 8)], KINDS[random_below(&random, 8)]);
        Study *study = loop_study(specs, seed % 3 ? NULL : "a<=0.5");
        for (int round = 0; round < 5; round++) {
            cr_assert_eq(loop_ask(study, (Request){.count = 3, .acquisition = round}), 3);
            loop_tell_all(study, rough);
        }
        for (int i = 0; i < study->count; i++)
            for (int p = 0; p < 3; p++) {
                const Param *param = &study->setup.space.params[p];
                double value = study->trials[i].point[p], read = NAN;
                param_read(param, param_write(param, value, &(Numeral){0}), &read, &(Error){0});
                cr_assert(read == value && param_contains(param, value), "%s", specs);
                cr_assert(!param->step || param_snap(param, value) == value);
                cr_assert(seed % 3 || study->trials[i].point[0] <= 0.5);
            }
        free(specs);
        study_free(study);
    }
}

/* The percentage before " chance of a new best" in the latest reason. */
static int stated_chance(const Study *study) {
    const char *reason = study->trials[study->count - 1].reason;
    const char *end = strstr(reason, "% chance of a new best");
    cr_assert(end, "%s", reason);
    while (end[-1] != ' ')
        end--;
    return (int)strtol(end, NULL, 10);
}

Test(suggest, a_new_best_need_only_beat_results_in_spec_and_in_the_space) {
    for (int bounded = 0; bounded < 2; bounded++) {
        Study *study = loop_study(bounded ? "t=20..100" : "t=20..70", NULL);
        cr_assert(!bounded ||
                  setup_add_outcome(&study->setup, GOAL_BOUND, "imp<=1.5", &(Error){0}));
        for (int t = 20; t <= 100; t += t < 50 ? 5 : t == 50 ? 30 : 10)
            loop_add(study, (double[]){t}, t - 10)->values[1] =
                t <= 50 ? t / 100.0 - 0.1 : t / 45.0;
        loop_ask(study, (Request){0});
        cr_expect_gt(stated_chance(study), 50, "%s", study->trials[study->count - 1].reason);
        study_free(study);
    }
}

Test(suggest, the_reason_claims_no_improvement_where_there_is_none_to_make) {
    Study *study = loop_study(SQUARE, NULL), *crowded = loop_study("x=0..1", NULL);
    cr_assert(setup_add_outcome(&study->setup, GOAL_BOUND, "cost<=-1", &(Error){0}));
    loop_run(study, trade_off, 8);
    const char *reason = study->trials[7].reason;
    cr_expect(strstr(reason, "keeps every bound") && !strstr(reason, "new best"), "%s", reason);
    loop_run(crowded, first_value, 5);
    loop_ask(crowded, (Request){.count = 25});
    cr_expect(strstr(crowded->trials[29].reason, "farthest from the pending"));
    study_free(study);
    study_free(crowded);
}

static double recipe[8];

static void blend(const double *x, double *y) {
    *y = 0;
    for (int i = 0; i < 8; i++)
        *y -= square(x[i] - recipe[i]);
}

Test(suggest, an_optimum_is_found_on_whichever_branch_it_lies) {
    for (int seed = 0; seed < 8; seed++) {
        char *rules = format_text("count(%s)<=3;%s;%s", loop_repeat("x#", ",", 8),
                                  loop_repeat("x#==0 or x#>=0.1", ";", 8),
                                  seed & 2 ? "x0+x1+x2+x3+x4+x5+x6+x7==1" : "x0*x7==0");
        Study *study =
            loop_study(loop_repeat(seed % 2 ? "x#=0..1" : "x#=0..1:0.01", ";", 8), rules);
        memset(recipe, 0, sizeof recipe);
        recipe[seed] = 0.5;
        recipe[(seed + 2) % 8] = 0.3;
        recipe[(seed + 5) % 8] = 0.2;
        loop_run(study, blend, 45);
        const Trial *best = study_best(study, 0);
        for (int i = 0; i < 8; i++)
            cr_expect_float_eq(best->point[i], recipe[i], recipe[i] ? 0.03 : 1e-9, "seed %d: %s",
                               seed, point_write(&study->setup.space, best->point));
        free(rules);
        study_free(study);
    }
}

Test(suggest, a_cap_on_the_objective_is_approached_from_below) {
    Study *study = loop_study(SQUARE, NULL);
    cr_assert(setup_add_outcome(&study->setup, GOAL_BOUND, "y<=0.8", &(Error){0}));
    loop_run(study, loop_hill, 20);
    cr_expect_float_eq(study_best(study, 0)->values[0], 0.8, 0.005);
    cr_expect_null(strstr(study->trials[18].reason, "JES"));
    study_free(study);
}

Test(suggest, the_best_prediction_is_found_in_a_table_too_long_to_score) {
    enum { ROWS = 40000, RESULTS = 900 };
    Study *study = loop_study(SQUARE, NULL);
    Random random = random_seeded(1, 0);
    double *rows = study->setup.candidates = allocate(ROWS, sizeof(double[2])), value, most = 0;
    study->setup.candidate_count = ROWS;
    for (int i = 0; i < 2 * ROWS; i++)
        rows[i] = random_uniform(&random);
    for (int n = 0; n < ROWS; n++) {
        loop_hill(rows + 2 * n, &value);
        most = fmax(most, value);
        if (n < RESULTS)
            loop_add(study, rows + 2 * n, value);
    }
    Snapshot *snapshot = snapshot_fit(study);
    double best[2];
    cr_assert(snapshot_best(snapshot, 0, best, &(Posterior){0}));
    loop_hill(best, &value);
    cr_expect_float_eq(value, most, 3e-5, "%g", most - value);
    snapshot_free(snapshot);
    study_free(study);
}

Test(suggest, exploring_shuns_only_the_ends_that_the_best_result_is_not_at) {
    Study *study = loop_study(SQUARE, NULL);
    for (int i = 0; i < 9; i++)
        loop_add(study, (double[]){i / 8.0, 0.5 + 0.3 * sin(2.0 * (8 - i))},
                 i + 0.3 * cos(5.0 * i));
    Snapshot *snapshot = snapshot_fit(study);
    const double points[][2] = {{0.6, 0.4}, {1, 0.6}, {0.6, 1}, {0, 0}}, kept[] = {1, 1, 0.6, 0.36};
    double scores[2][COUNT_OF(kept)];
    for (int inward = 0; inward < 2; inward++) {
        Scorer *scorer =
            scorer_new(snapshot, (Scoring){.acquisition = ACQUISITION_JES, .inward = inward});
        scorer_score(scorer, points[0], COUNT_OF(kept), false, scores[inward]);
        scorer_free(scorer);
    }
    for (int i = 0; i < COUNT_OF(kept); i++)
        cr_expect_float_eq(scores[1][i] / scores[0][i], kept[i], 1e-9, "point %d", i);
    snapshot_free(snapshot);
    study_free(study);
}
