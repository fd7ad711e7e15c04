/* The Entropy and Race views. */
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/views/entropy/entropy.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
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
