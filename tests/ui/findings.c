/* What is said of a study: the numbers of core/insight, and the sentences made of them. */
#include "ui/present/findings.h"

#include "core/domain/domain.h"
#include "core/simulation/replay.h"
#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static Study *study;
static Model *model;
static Findings findings;
static Error error;

static void end_findings(void) {
    findings_free(&findings);
    model_free(model);
    study_free(study);
    model = NULL;
    study = NULL;
}

TestSuite(findings, .fini = end_findings, .timeout = 300);

static void begin(Words specs, Goal goal, int epochs) {
    end_findings();
    Setup setup = setup_of(specs, epochs);
    setup.outcomes[0].goal = goal;
    study = study_new(&setup);
}

static void constrain(const char *constraint) {
    cr_assert(setup_add_constraint(&study->setup, constraint, &error), "%s", error.message);
}

static Trial *add(const double *point, double value) {
    Trial *trial = study_add(study, study->count + 1, point);
    trial->status = TRIAL_DONE;
    trial->values[0] = value;
    return trial;
}

static void add_drawn(int count, uint64_t seed, double (*value)(const double *x), double noise) {
    Domain *domain = domain_new(&study->setup, NULL, &error);
    Random random = random_seeded(seed, 1);
    double point[MAX_PARAMS];
    for (int i = 0; i < count; i++)
        if (domain_draw(domain, &random, point))
            add(point, value(point) + noise * random_normal(&random));
    domain_free(domain);
}

static void find(void) {
    findings_free(&findings);
    model_free(model);
    model = model_fit(study);
    findings = findings_all(model, 0, NULL);
}

static const char *joined(const Sentences *sentences) {
    const char *text = "";
    for (int i = 0; i < sentences->count; i++)
        text = until_end(format_text("%s%s ", text, sentences->items[i]));
    return text;
}

static int rank_of(int param) {
    int rank = 0;
    while (rank < findings.importance.count && findings.importance.items[rank].param != param)
        rank++;
    cr_assert_lt(rank, findings.importance.count);
    return rank;
}

static const Effect *effect_of(int param) {
    return &findings.importance.items[rank_of(param)];
}

/* A hump in a, a slope up to b's bound, nothing in c, and a bonus for the second level. */
static void fit(int results, double signal, double noise, Goal goal) {
    begin(WORDS("a=0..1", "b=1..2", "c=1..2", "s=p,q"), goal, 0);
    Random random = random_seeded(3, 0);
    for (int id = 1; id <= results; id++) {
        double x[] = {random_uniform(&random), 1 + random_uniform(&random),
                      1 + random_uniform(&random), random_below(&random, 2)};
        double merit =
            signal * (-30 * square(x[0] - 0.4) + 4 * x[1] + x[3]) + noise * random_normal(&random);
        add(x, goal == GOAL_MINIMIZE ? -merit : merit);
    }
    find();
}

Test(findings, ranks_the_parameters_and_finds_their_best_values) {
    fit(40, 1, 0.05, GOAL_MINIMIZE);
    cr_assert_eq(findings.importance.count, 4);
    const Effect *items = findings.importance.items;
    cr_assert(items[0].param == 0 && items[1].param == 1 && items[2].param == 3 &&
              items[3].param == 2);
    cr_assert_float_eq(items[0].share + items[1].share + items[2].share + items[3].share, 1, 1e-9);
    cr_assert_lt(items[3].share, 0.01);
    cr_assert_float_eq(items[0].values[items[0].peak], 0.4, 0.1);
    assert_contains(findings.effects.items[2], "best at q;");
    assert_contains(findings.effects.items[3], "hardly matters");
}

Test(findings, only_a_bound_that_holds_the_best_back_is_named) {
    fit(40, 1, 0.05, GOAL_MAXIMIZE);
    int pressed[4];
    insight_pressed(model, 0, (double[]){0.4, 2, 2, 1}, pressed);
    cr_assert_arr_eq(pressed, ((int[]){0, 1, 0, 0}), sizeof pressed);
    assert_contains(joined(&findings.pressed_answer), "b is at its upper bound, 2");
    constrain("b<=2");
    find();
    cr_assert_not(findings.any_pressed, "a wider range would change nothing");
}

Test(findings, a_target_that_is_met_at_a_bound_is_not_pressed) {
    fit(40, 1, 0.05, GOAL_TARGET);
    double corner[] = {0.4, 2, 1.5, 1};
    int pressed[4];
    model_means(model, 0, corner, 1, &study->setup.outcomes[0].target);
    insight_pressed(model, 0, corner, pressed);
    cr_assert_eq(pressed[1], 0);
    study->setup.outcomes[0].target += 3;
    insight_pressed(model, 0, corner, pressed);
    cr_assert_eq(pressed[1], 1);
}

Test(findings, trusts_a_model_of_a_signal) {
    fit(40, 1, 0.05, GOAL_MAXIMIZE);
    cr_assert(findings.trust.count == 40 && findings.trust.covered >= 30 &&
              findings.trust.explained > 0.9);
    assert_contains(joined(&findings.trust_answer), "predicts well");
}

Test(findings, does_not_trust_a_model_of_noise) {
    fit(60, 0, 1, GOAL_MAXIMIZE);
    assert_contains(joined(&findings.trust_answer), "predicts little");
    assert_contains(joined(&findings.effect_remarks), "guesses");
    cr_assert_not(strstr(joined(&findings.effects), "hardly matters"));
}

/* Should I stop? */

Test(findings, gives_no_headroom_from_few_results) {
    fit(HEADROOM_RESULTS - 1, 1, 0.05, GOAL_MAXIMIZE);
    cr_assert(isnan(findings.headroom.gain));
    assert_contains(joined(&findings.stop), "Too early");
    fit(HEADROOM_RESULTS + 10, 1, 0.05, GOAL_MAXIMIZE);
    cr_assert(setup_put_spec(&study->setup, "a=0.5..1", NULL, &error));
    find();
    assert_contains(joined(&findings.stop), "30 results in today's space");
}

Test(findings, headroom_points_the_way_of_the_goal_and_is_no_verdict) {
    fit(HEADROOM_RESULTS, 1, 0.05, GOAL_MINIMIZE);
    cr_assert(findings.headroom.gain > 0 && findings.headroom.ceiling < findings.headroom.leader);
    assert_contains(joined(&findings.stop), "no verdict");
}

Test(findings, headroom_to_a_target_is_the_best_results_distance_from_it) {
    fit(HEADROOM_RESULTS, 1, 0.05, GOAL_TARGET);
    study->setup.outcomes[0].target = 3;
    find();
    cr_assert_eq(findings.headroom.gain, fabs(study_best(study, 0)->values[0] - 3));
    assert_contains(joined(&findings.stop), "its target");
}

Test(findings, headroom_counts_from_the_best_result_that_keeps_the_bounds) {
    fit(2 * HEADROOM_RESULTS, 1, 0.05, GOAL_MAXIMIZE);
    double cap = study->setup.outcomes[0].high = study_best(study, 0)->values[0] - 1;
    find();
    cr_assert_float_eq(findings.headroom.leader, study_best(study, 0)->values[0], 0.1);
    cr_assert_leq(findings.headroom.ceiling, cap);
    study->setup.outcomes[0].high = -100;
    find();
    assert_contains(joined(&findings.stop), "misses a bound");
}

Test(findings, a_headroom_too_wide_to_mean_anything_names_no_figure) {
    fit(HEADROOM_RESULTS, 0, 1, GOAL_MAXIMIZE);
    for (int i = 0; i < study->count; i++)
        study->trials[i].values[0] = exp(2 * study->trials[i].values[0]);
    find();
    cr_assert(isnan(findings.headroom.gain) && isnan(findings.headroom.ceiling));
    assert_contains(joined(&findings.stop), "cannot rule");
}

static double hump(const double *x) {
    return -square(x[0] - 0.4);
}

static void expect_gap(const char *text) {
    find();
    cr_assert(isnan(findings.headroom.gain));
    assert_contains(joined(&findings.stop), text);
}

Test(findings, gives_no_headroom_while_a_part_of_the_space_is_barely_tried) {
    begin(WORDS("a=0..1", "s=p,q"), GOAL_MAXIMIZE, 0);
    add_drawn(40, 1, hump, 0);
    cr_assert(setup_put_spec(&study->setup, "s=p,q,r", NULL, &error));
    expect_gap("s=r has not been tried");
    for (int i = 0; i < 5; i++)
        add((double[]){0.9, 2}, -0.25);
    expect_gap("s=r has been tried at only 1 setting");
    constrain("s!=r");
    find();
    cr_assert(isfinite(findings.headroom.gain), "a level that cannot be run is no gap");
    cr_assert(setup_put_spec(&study->setup, "a=0..3", NULL, &error));
    expect_gap("a=1..2 has not been tried");

    begin(WORDS("a=0..1", "b=0..9"), GOAL_MAXIMIZE, 0);
    for (int i = 0; i < 40; i++)
        add((double[]){i / 39.0, 2 + i * 3 % 8}, hump(&(double){i / 39.0}));
    constrain("b==0 or b>=2");
    expect_gap("b=0 has not been tried");
}

Test(findings, nothing_is_left_once_every_point_has_been_tried) {
    begin(WORDS("a=0..1:0.25", "s=p,q"), GOAL_MAXIMIZE, 0);
    for (int i = 0; i < 10; i++)
        add((double[]){i % 5 / 4.0, i >= 5}, i * 7 % 10);
    find();
    cr_assert_eq(findings.headroom.gain, 0);
    assert_contains(joined(&findings.stop), "Every point");
}

/* The best */

Test(findings, a_better_result_outside_the_space_is_mentioned_as_such) {
    begin(WORDS("t=20..60"), GOAL_MAXIMIZE, 0);
    add((double[]){70}, 98);
    find();
    cr_assert(!findings.measured.trial && findings.measured.none);
    assert_contains(joined(&findings.measured.remarks), "Trial 1 gave y=98, but lies outside");
    add((double[]){50}, 23);
    find();
    cr_assert_eq(findings.measured.trial->id, 2);
    assert_contains(joined(&findings.measured.remarks),
                    "Trial 1 did better, with y=98, but lies outside");
}

Test(findings, a_lucky_best_is_called_so) {
    begin(WORDS("t=20..60"), GOAL_MAXIMIZE, 0);
    add((double[]){30}, 80);
    add((double[]){30}, 84);
    add((double[]){50}, 90);
    find();
    assert_contains(joined(&findings.measured.remarks),
                    "measured once, and replicates elsewhere have a spread of 2.8");
    add((double[]){50}, 60);
    add((double[]){50}, NAN)->status = TRIAL_FAILED;
    find();
    cr_assert_eq(findings.measured.by_mean->id, 1);
    assert_contains(joined(&findings.measured.remarks),
                    "average 75 over 2 results, and those of trial 1 do better, with 82 over 2");
    assert_contains(joined(&findings.measured.remarks),
                    "Of the 3 trials at trial 3's settings, 1 failed");
}

Test(findings, the_commands_and_the_report_draw_them) {
    CAIRN_OK("new", "a.cairn", "-p", "s=<b>,q,r", "--maximize", "y");
    const char *results[][2] = {
        {"s=r", "y=98"}, {"s=<b>", "y=23"}, {"s=<b>", "y=11"}, {"s=q", "y=20"}};
    for (int i = 0; i < COUNT_OF(results); i++)
        CAIRN_OK("add", "a.cairn", results[i][0], results[i][1]);
    CAIRN_OK("space", "a.cairn", "-p", "s=<b>,q");
    const char *json = CAIRN_OK("best", "a.cairn", "--json");
    assert_contains(json, "{\"measured\":{\"trial\":2,");
    assert_contains(json, "\"outside\":{\"trial\":1,");
    assert_contains(json, "\"by_mean\":{\"trial\":4,");
    assert_contains(CAIRN_OK("insight", "a.cairn", "--json"), "\"outside\":1}");
    const char *shown[] = {CAIRN_OK("best", "a.cairn"), CAIRN_OK("insight", "a.cairn"),
                           CAIRN_OK("report", "a.cairn", "-")};
    for (int i = 0; i < COUNT_OF(shown); i++) {
        assert_contains(shown[i], "Trial 1 did better, with y=98");
        assert_contains(shown[i], "Trial 2 may have been lucky");
    }
    cr_assert_not(strstr(shown[2], "<b>"));
}

Test(findings, a_slip_does_not_decide_the_best_prediction) {
    begin(WORDS("a=0..1"), GOAL_MAXIMIZE, 0);
    for (int i = 0; i < 12; i++)
        add((double[]){i / 11.0}, i == 10 ? 7000 : 80 + 100 * hump(&(double){i / 11.0}));
    find();
    cr_assert_float_eq(findings.predicted.prediction.mean, 80, 2);
    cr_assert_float_eq(findings.marked[0], 0.4, 0.05);
    assert_contains(joined(&findings.predicted.remarks), "leaves out trial 11");
}

/* Effects */

/* Low t is best with the first level alone, and high t with the other three. */
static double crossed(const double *x) {
    return x[1] ? x[0] : 120 - 2 * x[0];
}

Test(findings, says_how_the_best_differs_from_the_peak_of_the_average) {
    begin(WORDS("t=5..60", "s=p,q,r,u"), GOAL_MAXIMIZE, 0);
    add_drawn(60, 1, crossed, 0);
    find();
    assert_contains(joined(&findings.pressed_answer), "t is at its lower bound, 5");
    assert_contains(findings.effects.items[rank_of(0)], "best at 5 with the other best settings");
    assert_contains(findings.effects.items[rank_of(0)], "is highest at 60");
}

static double first_setting(const double *x) {
    return x[0];
}

Test(findings, nothing_is_called_best_where_nothing_can_be_in_spec) {
    begin(WORDS("x=0..1", "z=0..1"), GOAL_MAXIMIZE, 0);
    study->setup.outcomes[0].low = 5;
    add_drawn(20, 1, first_setting, 0.001);
    find();
    assert_contains(findings.predicted.none ?: "", "no settings");
    cr_assert_null(strstr(joined(&findings.effects), "best "));
}

Test(findings, the_headroom_says_what_it_counts_from) {
    begin(WORDS("x=0..1"), GOAL_MAXIMIZE, 0);
    add_drawn(60, 1, first_setting, 0.1);
    find();
    cr_assert_eq(findings.headroom.kind, HEADROOM_BOUNDED);
    char *end, *from = strstr(joined(&findings.stop), "from an estimated ");
    double start = strtod(from + strlen("from an estimated "), &end);
    cr_assert_float_eq(strtod(end + strlen(" as far as"), NULL) - start, findings.headroom.gain,
                       0.02);
}

Test(findings, a_measurement_is_no_surer_than_the_value) {
    begin(WORDS("t=5..60", "s=p,q,r,u"), GOAL_MAXIMIZE, 0);
    add_drawn(40, 1, crossed, 0);
    find();
    for (int t = 5; t <= 60; t++) {
        Prediction at;
        cr_assert(model_predict(model, 0, 0, (double[]){t, t % 4}, &at));
        cr_expect(at.measured_low <= at.low && at.high <= at.measured_high, "at %d", t);
    }
}

Test(findings, an_untried_level_is_neither_best_nor_said_not_to_matter) {
    for (int seed = 0; seed < 8; seed++) {
        begin(WORDS("a=0..1", "s=\"old\""), GOAL_MAXIMIZE, 0);
        add_drawn(4 + 2 * seed, seed, hump, 0.02);
        cr_assert(setup_put_spec(&study->setup, "s=new,old", NULL, &error));
        find();
        assert_contains(findings.effects.items[rank_of(1)], "best at old");
        assert_contains(findings.effects.items[rank_of(1)], "1 level untried");
    }
}

static double first_part(const double *x) {
    return x[0];
}

Test(findings, effects_keep_to_the_constraints) {
    begin(WORDS("a=0..100", "b=0..100", "c=0..100"), GOAL_MAXIMIZE, 0);
    constrain("a+b<=100");
    add_drawn(40, 1, first_part, 0);
    find();
    cr_assert_gt(effect_of(0)->share, 0.98);
    cr_assert_not(effect_of(0)->coupled);

    begin(WORDS("a=0..100", "b=0..100", "c=0..100"), GOAL_MAXIMIZE, 0);
    constrain("a+b+c==100");
    add_drawn(40, 1, first_part, 0);
    find();
    const Effect *a = effect_of(0), *b = effect_of(1);
    cr_assert(a->coupled && rank_of(0) == 0 && findings.effect_remarks.count);
    for (int i = 0; i < a->count; i++)
        cr_assert_float_eq(a->means[i], a->values[i], 4);
    cr_assert_lt(b->means[b->count - 1], 101 - b->values[b->count - 1], "b leaves a no more room");
    cr_assert_not(findings.any_pressed, "a cannot pass 100 whatever its range");
}

static double coefficients[12];

static double drawn_function(const double *x) {
    const double *c = coefficients, b = isnan(x[1]) ? 0 : x[1] / 10, a = x[0] / 10, d = x[2] / 10;
    return c[0] * a + c[1] * b + c[2] * d + 3 * c[3] * a * b + 3 * c[4] * square(d - 0.5) +
           x[3] * (c[5] + 2 * c[6] * a);
}

static void draw_study(int seed) {
    static const char *const CONSTRAINTS[] = {NULL, "a+b+d==15", "a+b<=9", "a==1 or a>=4",
                                              NULL, NULL,        NULL};
    Random random = random_seeded(seed, 2);
    int kind = seed % COUNT_OF(CONSTRAINTS);
    begin(WORDS("a=1..10", seed % 2 ? "b=1..10" : "b=1..10:int", "d=1..10", "s=p,q,r"), seed % 3,
          0);
    Setup *setup = &study->setup;
    if (CONSTRAINTS[kind])
        constrain(CONSTRAINTS[kind]);
    if (kind == 4)
        cr_assert(space_set_condition(&setup->space, "b if s=p", &error));
    if (kind == 5)
        cr_assert(setup_add_outcome(setup, GOAL_BOUND, "cost<=9", &error));
    for (int i = 0; i < COUNT_OF(coefficients); i++)
        coefficients[i] = random_normal(&random);
    add_drawn(kind == 6 ? 90 : 45, seed, drawn_function, 0.03);
    for (int i = 0; kind == 5 && i < study->count; i++)
        study->trials[i].values[1] = study->trials[i].point[0] + study->trials[i].point[2];
    if (kind != 6)
        return;
    setup->candidate_count = study->count;
    setup->candidates = allocate(study->count, sizeof(double[4]));
    for (int i = 0; i < study->count; i++) {
        memcpy(setup->candidates + 4 * i, study->trials[i].point, sizeof(double[4]));
        study->trials[i].excluded = i % 2;
    }
}

static void expect_agreement(int seed) {
    const Outcome *goal = &study->setup.outcomes[0];
    const double *best = findings.predicted.point;
    double sum = 0;
    for (int rank = 0; rank < findings.importance.count; rank++) {
        const Effect *effect = &findings.importance.items[rank];
        const Param *param = &study->setup.space.params[effect->param];
        const char *sentence = findings.effects.items[rank];
        int side = findings.pressed[effect->param];
        bool named = !strncmp(sentence, "best ", strlen("best "));
        double said = named ? strtod(strchr(sentence + strlen("best "), ' '), NULL) : NAN;
        sum += effect->share;
        cr_expect(named || !side, "seed %d: %s", seed, sentence);
        cr_expect(!named || findings.marked[rank] == best[effect->param], "seed %d", seed);
        if (named && param->kind != PARAM_CATEGORY)
            cr_expect_float_eq(said, best[effect->param], 0.05, "seed %d: %s", seed, sentence);
        if (side)
            cr_expect_float_eq(said, side > 0 ? param->high : param->low, 0.2, "seed %d: %s", seed,
                               sentence);
    }
    cr_expect_float_eq(sum, 1, 1e-9);
    double alone = insight_headroom(model, 0, NULL).gain; /* as the screen's top line has it */
    cr_expect(alone == findings.headroom.gain || (isnan(alone) && isnan(findings.headroom.gain)),
              "seed %d", seed);
    double ceiling = outcome_merit(goal, findings.headroom.ceiling);
    cr_expect_not(ceiling < outcome_merit(goal, findings.predicted.prediction.mean), "seed %d",
                  seed);
}

Test(findings, the_answers_agree_in_every_kind_of_study) {
    int pressed = 0;
    for (int seed = 0; seed < 42; seed++) {
        draw_study(seed);
        find();
        cr_assert_not(findings.predicted.none, "seed %d", seed);
        expect_agreement(seed);
        pressed += findings.any_pressed;
    }
    cr_assert_geq(pressed, 10);
}

Test(findings, the_size_of_the_values_changes_nothing) {
    static const double SIZES[] = {1e160, 1e-160, 1e307, 1e-300};
    fit(40, 1, 0.05, GOAL_MAXIMIZE);
    double share = effect_of(0)->share, explained = findings.trust.explained;
    for (int i = 0; i < COUNT_OF(SIZES); i++) {
        fit(40, SIZES[i], 0.05 * SIZES[i], GOAL_MAXIMIZE);
        cr_expect_float_eq(effect_of(0)->share, share, 0.01, "%g", SIZES[i]);
        cr_expect_float_eq(findings.trust.explained, explained, 0.01, "%g", SIZES[i]);
        cr_expect_eq(findings.pressed[1], 1);
        const Sentences *all[] = {&findings.stop, &findings.effects, &findings.trust_answer};
        for (int k = 0; k < COUNT_OF(all); k++)
            cr_expect(!strstr(joined(all[k]), "nan") && !strstr(joined(all[k]), "inf") &&
                          !strstr(joined(all[k]), "00000"),
                      "%s", joined(all[k]));
    }
}

/* With epochs */

/* At its end the variances due to a, b and c are 0.0169, 0.0052 and 0: shares of 76%, 24% and 0. */
static double loss_curve(void *context, const double *x, int epoch) {
    (void)context;
    double end = 0.2 + 0.8 * square(x[0] - 0.75) + 0.25 * (x[1] - 1);
    return end + 1.5 / (1 + 2.0 * epoch);
}

Test(findings, a_study_with_epochs_gets_every_answer) {
    begin(WORDS("a=0..1", "b=1..2", "c=0..1"), GOAL_MINIMIZE, 12);
    for (int left = 150; left > 0; left = 150 - study_epochs_spent(study))
        cr_assert(replay_step(study, &(Request){.count = 3, .epochs_left = left},
                              (CurveSource){.value = loss_curve}, &error));
    find();
    cr_expect_float_eq(effect_of(0)->share, 0.76, 0.25, "%g", effect_of(0)->share);
    cr_expect_float_eq(effect_of(1)->share, 0.24, 0.25, "%g", effect_of(1)->share);
    cr_expect(rank_of(0) == 0 && effect_of(2)->share < 0.03);
    cr_expect_float_eq(effect_of(0)->values[effect_of(0)->peak], 0.75, 0.15);
    cr_expect_eq(findings.pressed[1], -1);
    cr_expect(findings.trust.epoch > 0 && findings.trust.explained > 0.7, "%s",
              joined(&findings.trust_answer));
    assert_contains(findings.stop_question, "Which run");
    Prediction prediction;
    double point[] = {0.6, 1.3, 0.5};
    cr_assert(model_predict(model, 0, 0, point, &prediction));
    cr_expect(prediction.epoch == 12 && prediction.better < 0.1);
    cr_expect_float_eq(prediction.median, loss_curve(NULL, point, 12), 0.06);
}
