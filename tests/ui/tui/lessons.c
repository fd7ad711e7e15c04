/* Every claim of the lessons in teaching.md, on the screen. A claim about the method is tried with
 * several seeds, so that it does not rest on the path of one search. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/demos.h"
#include "ui/tui/views/entropy/entropy.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SEEDS = 3 };
static const char FIVE_STEPS[] = "Space Space Space Space Space";

static App *app;

static void end(void) {
    if (app)
        app_free(app);
}

TestSuite(lessons, .fini = end, .timeout = 300);

static void open_seeded(const char *name, int seed) {
    end();
    app = screen_open(NULL);
    Setup setup = {0};
    Error error;
    cr_assert(demo_setup(name, seed, &setup, &error) && open_demo(app, name, &setup, &error));
}

static const Entropy *begin_lesson(int seed) {
    open_seeded("hills", seed);
    screen_expect(app, FIVE_STEPS, "5 done");
    assert_contains(screen_expect(app, "4", "64/64"), "· exact");
    return app_state(app, &ENTROPY_VIEW);
}

static const char *go_to(double x) {
    return screen_expect(app, until_end(format_text("g '%.17g' Enter", x)), "H before");
}

static double figure_after(const char *screen, const char *heading, const char *label) {
    cr_assert(strstr(screen, heading), "no %s in\n%s", heading, screen);
    return strtod(strstr(strstr(screen, heading), label) + strlen(label), NULL);
}

static double mean_width(const Slice *slice) {
    return mean_of(slice->layers[LAYER_HIGH], slice->columns) -
           mean_of(slice->layers[LAYER_LOW], slice->columns);
}

static double correlation(const Entropy *entropy, int kind) {
    const Slice *sampled = entropy->averaged.slice;
    return correlation_of(sampled->layers[kind], surfaces_of(app)->slice->layers[kind],
                          sampled->count);
}

Test(lessons, step_1_the_functions_pass_through_the_results_and_peak_above_them) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        const Optima *optima = &begin_lesson(seed)->drawn.optima;
        const char *screen = screen_expect(app, "", "128 draws");
        assert_contains(screen, "How good f* may be");
        const Study *study = app_study(app);
        for (int i = 0; i < optima->count; i++) {
            double value;
            for (const Trial *trial = study->trials; trial < study->trials + 5; trial++) {
                optima_function(app->model->snapshot, optima, i, trial->point, 1, &value);
                cr_assert_float_eq(value, trial->values[0], 0.05, "seed %d, draw %d", seed, i);
            }
            optima_function(app->model->snapshot, optima, i, &optima->points[i], 1, &value);
            cr_assert_float_eq(value, optima->values[i], 1e-6);
            cr_assert_gt(value, study_best(study, 0)->values[0] - 0.05);
        }
    }
}

Test(lessons, step_2_a_supposed_optimum_mostly_narrows_the_band_and_holds_it_down) {
    enum { DRAWS = 8 };
    int narrower = 0, held = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
        const Conditioned *supposed = &begin_lesson(seed)->supposed;
        const Slice *plain = surfaces_of(app)->slice;
        for (int draw = 0; draw < DRAWS; draw++) {
            int before = supposed->hypothesis.sample;
            screen_expect(app, ">", "2. Suppose x* and f*");
            cr_assert_neq(supposed->hypothesis.sample, before);
            narrower += mean_width(supposed->slice) < mean_width(plain);
            double top = -INFINITY;
            for (int i = 0; i < plain->columns; i++)
                top = fmax(top, supposed->slice->layers[LAYER_HIGH][i]);
            held += top < supposed->hypothesis.value + 0.15 * mean_width(supposed->slice);
        }
    }
    cr_expect_gt(narrower, SEEDS * DRAWS / 2);
    cr_expect_gt(held, SEEDS * DRAWS * 3 / 4);
}

Test(lessons, step_3_the_gain_is_large_at_the_star_and_nothing_at_a_result) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        const Conditioned *supposed = &begin_lesson(seed)->supposed;
        double star = supposed->hypothesis.point[0];
        const char *screen = go_to(star);
        double near = supposed->narrowing.gain;
        cr_expect_gt(near, 1, "seed %d", seed);
        cr_expect_float_eq(figure_after(screen, "H before", "H before") -
                               figure_after(screen, "H before", "H after"),
                           near, 0.011);
        go_to(star < 5 ? star + 5 : star - 5);
        cr_expect_lt(supposed->narrowing.gain, near / 2, "seed %d", seed);
        for (int i = 0; i < 5; i++)
            assert_contains(go_to(app_study(app)->trials[i].point[0]), "is known exactly");
        assert_contains(screen_expect(app, "v", "2. Suppose x* ─"), "gain 0.00 nat");
        screen_expect(app, "v", "2. Suppose f* ─");
    }
}

Test(lessons, steps_4_and_5_both_averages_agree_and_vanish_at_the_results) {
    double agreement[GAIN_KINDS] = {0};
    for (int seed = 1; seed <= SEEDS; seed++) {
        const Entropy *entropy = begin_lesson(seed);
        const char *screen = screen_expect(app, "", "× faster");
        assert_contains(screen, "▲");
        assert_contains(screen, "◆");
        assert_contains(screen, "Agreement, as a correlation");
        double places[5];
        for (int i = 0; i < 5; i++)
            places[i] = app_study(app)->trials[i].point[0];
        SampledSearch search = {0};
        Posterior passed[5];
        while (search.samples < SEARCH_SAMPLES)
            sampled_search_step(&search, app->model->snapshot, &entropy->drawn.optima, places, 5);
        snapshot_predict(app->model->snapshot, 0, places, 5, passed);
        for (int kind = 0; kind < GAIN_KINDS; kind++) {
            const Slice *sampled = entropy->averaged.slice;
            agreement[kind] += correlation(entropy, kind) / SEEDS;
            cr_expect_gt(mean_of(sampled->layers[kind], sampled->columns), 0);
            for (int i = 0; i < 5; i++)
                cr_expect(!search.gains[kind][i] && !passed[i].score[acquisition_of_gain(kind)]);
        }
        sampled_search_free(&search);
    }
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        cr_expect_gt(agreement[kind], 0.8, "kind %d: %g", kind, agreement[kind]);
}

static double doubt_of_value(const Entropy *entropy) {
    return optimum_quantile(entropy, 0.75) - optimum_quantile(entropy, 0.25);
}

Test(lessons, more_results_gather_the_optima_and_the_past_brings_them_back) {
    for (int seed = 1; seed <= SEEDS; seed++) {
        const Entropy *entropy = begin_lesson(seed);
        double early = doubt_of_value(entropy);
        screen_keys(app, "1");
        screen_expect(app, FIVE_STEPS, "10 done");
        screen_expect(app, "4", "64/64");
        cr_expect_lt(doubt_of_value(entropy), early, "seed %d", seed);
        if (seed < SEEDS)
            continue;
        screen_keys(app, "1");
        while (study_count(app_study(app), TRIAL_DONE) > 5)
            screen_keys(app, "[");
        screen_expect(app, "4", "64/64");
        cr_expect_eq(doubt_of_value(entropy), early);
    }
}

/* The place at which the model is least sure, away from the true optimum near 8. */
static int least_known_column(const Slice *slice) {
    int column = 0;
    for (int i = 0; slice->across[i] < 6.5; i++)
        if (slice->layers[LAYER_HIGH][i] > slice->layers[LAYER_HIGH][column])
            column = i;
    return column;
}

Test(lessons, a_supposition_of_your_own_lifts_the_band_until_a_result_refutes_it) {
    const Entropy *entropy = begin_lesson(3);
    int column = least_known_column(surfaces_of(app)->slice);
    go_to(surfaces_of(app)->slice->across[column]);
    screen_expect(app, "m", "of your own");
    cr_expect_gt(entropy->supposed.slice->layers[LAYER_MEAN][column],
                 surfaces_of(app)->slice->layers[LAYER_MEAN][column]);
    screen_expect(app, "1 c Space", "6 done");
    assert_contains(screen_expect(app, "4", "of draw"), "the results rule out the optimum");
    go_to(app_study(app)->trials[5].point[0]);
    if (study_best(app_study(app), 0)->id != 6)
        screen_expect(app, "m", "the results rule out an optimum at the cursor");
}

Test(lessons, branin_is_the_same_lesson_in_two_dimensions) {
    double agreement[GAIN_KINDS] = {0};
    for (int seed = 2; seed <= 3; seed++) {
        open_seeded("branin", seed);
        screen_keys(app, FIVE_STEPS);
        screen_expect(app, FIVE_STEPS, "10 done");
        screen_expect(app, "4", "64/64");
        for (int kind = 0; kind < GAIN_KINDS; kind++)
            agreement[kind] += correlation(app_state(app, &ENTROPY_VIEW), kind) / 2;
    }
    for (int kind = 0; kind < GAIN_KINDS; kind++)
        cr_expect_gt(agreement[kind], 0.7, "kind %d: %g", kind, agreement[kind]);
}

static double standing(const char *screen, const char *entrant) {
    const char *row = strstr(screen, "regret leads");
    do /* past any label on the chart, to the name that follows a rank */
        row = strstr(row + 1, entrant);
    while (row && !(row[-1] == ' ' && row[-2] >= '1' && row[-2] <= '9' && row[-3] == ' '));
    cr_assert(row, "no %s in\n%s", entrant, screen);
    return strtod(row + strlen(entrant), NULL);
}

/* The geometric mean of their regrets. */
static double entropy_standing(const char *screen) {
    return cbrt(standing(screen, "PES") * standing(screen, "MES") * standing(screen, "JES"));
}

Test(lessons, in_a_race_entropy_search_knows_more_than_it_has_measured) {
    open_seeded("race", 1);
    const char *screen = screen_expect(app, "v = '3' Tab '22' Enter", "22 of 22 evaluations");
    assert_contains(screen, "Regret of the recommended point");
    double recommended = entropy_standing(screen);
    screen = screen_expect(app, "v", "Regret of the best result");
    cr_expect_lt(recommended, entropy_standing(screen));
    cr_expect_lt(entropy_standing(screen), standing(screen, "random"));
    cr_expect_lt(standing(screen, "EI"), standing(screen, "random"));
    cr_expect_lt(standing(screen, "auto"), entropy_standing(screen));
}

static double trust(void) {
    return app->model->weights[0] + app->model->weights[1] + app->model->weights[2];
}

Test(lessons, a_warm_start_has_a_picture_and_a_first_trial_from_its_sources) {
    open_seeded("warm", 1);
    const char *first = screen_expect(app, "", "from the sources alone");
    assert_contains(first, "sources shifted copy 1 (");
    assert_contains(strstr(first, "Next"), "source");
    assert_contains(screen_text(app, 80, 24), "shifted copy 3 (");
    const double *weights = app->model->weights;
    cr_expect(weights[0] > 0.1 &&
                  fabs(weights[0] - weights[1]) + fabs(weights[1] - weights[2]) < 0.005,
              "%g %g %g", weights[0], weights[1], weights[2]);
    for (int i = 0; i < 3; i++)
        cr_expect_eq(app_study(app)->sources[i].study->count, 30);
    screen_expect(app, "t", "Truth");
    screen_expect(app, "Space", "1 done");
    assert_contains(app_study(app)->trials[0].reason, "shifted copy");
}

Test(lessons, a_warm_start_learns_trust_and_mostly_leads_the_cold_one) {
    enum { SEARCHES = 5 };
    int trusted = 0, ahead = 0;
    double cold[COLD_TRIALS];
    for (int seed = SEARCHES; seed >= 1; seed--) {
        open_seeded("warm", seed);
        screen_settle(app);
        double before = trust();
        screen_keys(app, "Space");
        screen_expect(app, FIVE_STEPS, "cold ");
        cr_expect_neq(app->model->weights[0], app->model->weights[1]);
        cr_assert_eq(cold_start_best(&app->cold, app_study(app), cold), 6);
        trusted += trust() > before;
        ahead += study_best(app_study(app), 0)->values[0] < cold[5];
    }
    cr_expect_gt(trusted, SEARCHES / 2);
    cr_expect_gt(ahead, SEARCHES / 2);
    cr_expect_eq(race_spent(app->cold.race), 60);
    open_seeded("branin", 1);
    screen_keys(app, "Space");
    screen_expect(app, FIVE_STEPS, "6 done · best");
    cr_expect_eq(study_best(app_study(app), 0)->values[0], cold[5]);
}

Test(lessons, a_warm_start_has_half_the_regret_after_five) {
    open_seeded("race-warm", 1);
    const char *screen = screen_expect(app, "= Tab '5' Enter", "5 of 5 evaluations");
    assert_contains(screen, "with warm in front");
    assert_contains(screen, "median of 8 seeds");
    assert_contains(screen, "Ahead at 5 of 5 evaluations");
    cr_expect_gt(standing(screen, "warm"), 0);
    cr_expect_lt(standing(screen, "warm"), standing(screen, "cold") / 2);
}

Test(lessons, curves_start_warm_too) {
    open_seeded("warm-curves", 1);
    screen_expect(app, "Space", "sources shifted copy");
    cr_expect_eq(app_study(app)->source_count, 3);
}
