/* The Entropy and Race views, and the lessons that the manual gives with them. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/views/entropy/entropy.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static App *app;

static void end(void) {
    app_free(app);
}

TestSuite(teaching, .fini = end, .timeout = 300);

static const Entropy *open_entropy(void) {
    app = screen_demo("hills");
    app->view = &ENTROPY_VIEW;
    screen_expect(app, "", "there is no result yet");
    screen_expect(app, "Space Space Space Space Space Space", "64/64");
    return app_state(app, &ENTROPY_VIEW);
}

Test(teaching, sampling_fills_in_beside_the_one_pass) {
    const Entropy *entropy = open_entropy();
    assert_contains(screen_text(app, 160, 48), "256 draws");
    const char *small = screen_text(app, 80, 24);
    assert_contains(small, "JES, sampled");
    assert_contains(small, "H after");
    assert_contains(small, "faster");
    screen_expect(app, "Space", "7 done");
    cr_expect(entropy->averaged.slice->model == app->model && entropy->averaged.samples == 64);
    screen_expect(app, "u u u u u u", "only one result");
}

Test(teaching, the_user_supposes_a_draw_or_the_cursor) {
    const Entropy *entropy = open_entropy();
    const Hypothesis *hypothesis = &entropy->supposed.hypothesis;
    int first = hypothesis->sample;
    screen_expect(app, "> > <", "Suppose x* and f*");
    cr_expect_eq(hypothesis->value, entropy->drawn.optima.values[first + 1]);
    screen_expect(app, "g '2.5' Enter m", "x* 2.5 · f*");
    double value = hypothesis->value;
    screen_expect(app, ")", "of your own");
    cr_expect_gt(hypothesis->value, value);
    screen_expect(app, "v v", "Suppose f*");
    assert_contains(screen_text(app, 80, 24), "MES, sampled");
    cr_expect_eq(surfaces_of(app)->cut.through[0], 2.5, "the Surfaces view shares the cursor");
}

Test(teaching, a_race_runs_pauses_and_leaves_the_study_alone) {
    app = screen_demo("hills");
    app->view = &RACE_VIEW;
    cr_expect_null(strstr(screen_expect(app, "", "Space starts the race"), "n next"));
    screen_keys(app, "= '100' Tab '2000' Enter Space");
    cr_expect_null(jobs_state(app->jobs).kind);
    screen_keys(app, "Space");
    cr_expect_not_null(jobs_state(app->jobs).kind);
    screen_expect(app, "= '2' Tab '6' Enter Space Space", "6 of 6 evaluations");
    screen_expect(app, "Right L", "the middle half for MES");
    assert_contains(screen_text(app, 80, 24), "random");
    cr_expect_eq(app_study(app)->count, 0);
}

Test(teaching, a_real_experiment_has_no_race) {
    app = screen_open(session_of(NULL, WORDS("x=0..1"), 0));
    cr_expect_null(strstr(screen_text(app, 160, 48), "Race"));
    assert_contains(screen_text(app, 160, 48), "Entropy");
}

Test(teaching, entropy_draws_at_any_size_and_follows_a_changing_space) {
    app = screen_open(session_of(NULL, WORDS("kind=a,b,c", "n=1..4:int", "x=0..1"), 0));
    for (int i = 0; i < 6; i++)
        screen_keys(app, until_end(format_text("n Enter '%d' Enter", i * i % 7)));
    screen_settle(app);
    app->view = &ENTROPY_VIEW;
    screen_settle(app);
    screen_expect(app, "m y y", "of your own");
    Error error;
    cr_assert(action_setup(app->session, &(SetupEdit){SETUP_PARAM, "t=1..9", "2"}, 1, &error));
    app_follow(app);
    app_draw(app, 160, 48);
    screen_expect(app, "", "of draw");
    for (int size = 0; size < 60; size++)
        assert_contains(screen_text(app, 40 + 2 * size, 10 + size * 7 % 45), "JES");
}

static double trust(void) {
    return app->model->weights[0] + app->model->weights[1] + app->model->weights[2];
}

Test(teaching, the_lesson_on_a_warm_start_holds) {
    app = screen_demo("warm");
    const char *first = screen_expect(app, "", "from the sources alone");
    assert_contains(first, "sources shifted copy 1 (");
    assert_contains(strstr(first, "Next"), "source");
    assert_contains(screen_text(app, 80, 24), "shifted copy 3 (");
    const double *weights = app->model->weights;
    cr_expect(weights[0] > 0.1 &&
                  fabs(weights[0] - weights[1]) + fabs(weights[1] - weights[2]) < 0.005,
              "%g %g %g", weights[0], weights[1], weights[2]);
    double before = trust(), cold[COLD_TRIALS];
    screen_expect(app, "Space Space Space Space Space Space", "cold ");
    assert_contains(app_study(app)->trials[0].reason, "shifted copy");
    cr_expect_neq(app->model->weights[0], app->model->weights[1]);
    cr_expect_gt(trust(), before);
    cr_assert_eq(cold_start_best(&app->cold, app_study(app), cold), 6);
    cr_expect_lt(study_best(app_study(app), 0)->values[0], cold[5]);
    app_free(app);
    app = screen_demo("branin");
    screen_expect(app, "Space Space Space Space Space Space", "6 done · best");
    cr_expect_eq(study_best(app_study(app), 0)->values[0], cold[5]);
}

static double standing(const char *screen, const char *entrant) {
    return strtod(strstr(strstr(screen, "regret leads"), entrant) + strlen(entrant), NULL);
}

Test(teaching, a_warm_start_has_half_the_regret_after_five) {
    app = screen_demo("race-warm");
    const char *screen = screen_expect(app, "= Tab '5' Enter", "5 of 5 evaluations");
    assert_contains(screen, "with warm in front");
    cr_expect_gt(standing(screen, "1 warm"), 0);
    cr_expect_lt(standing(screen, "1 warm"), standing(screen, "2 cold") / 2);
}

Test(teaching, curves_start_warm_too) {
    app = screen_demo("warm-curves");
    screen_expect(app, "Space", "sources shifted copy");
}

Test(teaching, a_demo_without_noise_is_exact_and_its_draws_pass_through_the_results) {
    app = screen_demo("hills");
    app->view = &ENTROPY_VIEW;
    assert_contains(screen_expect(app, "Space Space Space Space Space", "64/64"), "· exact");
    const Optima *optima = &((Entropy *)app_state(app, &ENTROPY_VIEW))->drawn.optima;
    const Study *study = app_study(app);
    double low = INFINITY, high = -INFINITY, worst = 0;
    for (const Trial *trial = study->trials; trial < study->trials + study->count; trial++) {
        low = fmin(low, trial->values[0]);
        high = fmax(high, trial->values[0]);
        for (int i = 0; i < SHOWN_FUNCTIONS; i++) {
            double value;
            optima_function(app->model->snapshot, optima, i, trial->point, 1, &value);
            worst = fmax(worst, fabs(value - trial->values[0]));
        }
    }
    cr_expect_lt(worst, 0.02 * (high - low));
}
