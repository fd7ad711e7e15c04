/* The Entropy and Race views. The manual's lessons with them are in lessons.c. */
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/export.h"
#include "ui/tui/views/entropy/entropy.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <string.h>

static App *app;

static void end(void) {
    app_free(app);
}

TestSuite(teaching, .fini = end, .timeout = 300);

static void add_result(double x, double y) {
    screen_keys(app, until_end(format_text("A '%g' Tab '%g' Enter", y, x)));
    screen_settle(app);
}

static const Entropy *open_entropy(void) {
    app = screen_open(session_of(NULL, WORDS("x=0..10"), 0));
    app->view = &ENTROPY_VIEW;
    screen_expect(app, "", "there is no result yet");
    add_result(0, 0);
    screen_expect(app, "", "only one result");
    add_result(1, 2);
    add_result(4, 3);
    add_result(6, 1);
    add_result(10, 0.5);
    screen_expect(app, "", "64/64");
    return app_state(app, &ENTROPY_VIEW);
}

Test(teaching, sampling_fills_in_beside_the_one_pass) {
    const Entropy *entropy = open_entropy();
    assert_contains(screen_text(app, 160, 48), "128 draws");
    const char *small = screen_text(app, 80, 24);
    assert_contains(small, "JES, sampled");
    assert_contains(small, "H after");
    assert_contains(small, "faster");
    add_result(8, 0);
    screen_expect(app, "", "6 done");
    cr_expect(entropy->averaged.slice->model == app->model && entropy->averaged.samples == 64);
    screen_expect(app, "u u u u u", "only one result");
}

Test(teaching, the_user_supposes_a_draw_or_the_cursor) {
    const Entropy *entropy = open_entropy();
    const Hypothesis *hypothesis = &entropy->supposed.hypothesis;
    int first = hypothesis->sample;
    screen_expect(app, "> > <", "Suppose x* and f*");
    cr_expect_eq(hypothesis->value, entropy->drawn.optima.values[(first + 1) % MOST_OPTIMA]);
    screen_expect(app, "g '2.5' Enter m", "x* 2.5 · f*");
    double value = hypothesis->value;
    screen_expect(app, ")", "of your own");
    cr_expect_gt(hypothesis->value, value);
    screen_expect(app, "v v", "Suppose f*");
    assert_contains(screen_text(app, 80, 24), "MES, sampled");
    cr_expect_eq(surfaces_of(app)->cut.through[0], 2.5, "the Surfaces view shares the cursor");
}

Test(teaching, a_supposition_lasts_until_results_rule_it_out) {
    const Entropy *entropy = open_entropy();
    screen_expect(app, "g '2.5' Enter m", "of your own");
    add_result(9, 0.4);
    screen_expect(app, "", "of your own");
    app->view = &TRIALS_VIEW;
    for (int i = 0; i < 6; i++) /* A hill far higher than the optimum that was supposed. */
        add_result(7 + 0.3 * i, 30 - 3 * (i - 2.5) * (i - 2.5));
    app->view = &ENTROPY_VIEW;
    screen_expect(app, "", "of draw");
    cr_expect_gt(entropy->supposed.hypothesis.value, 20);
}

Test(teaching, it_says_when_entropy_search_plays_no_part) {
    open_entropy();
    cr_expect_null(strstr(screen_text(app, 80, 24), "no part"));
    app->acquisition = ACQUISITION_EI;
    assert_contains(screen_text(app, 80, 24), "plays no part: trials are picked by EI");
    Error error;
    cr_assert(action_setup(app->session, &(SetupEdit){SETUP_MINIMIZE, "cost"}, 1, &error));
    app_follow(app);
    const char *screen = screen_expect(app, "", "No optima to sample");
    assert_contains(screen, "several objectives");
    assert_contains(screen, "EI ●");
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
    assert_contains(screen_expect(app, "v", "Regret of the recommended point"), "6 of 6");
    screen_keys(app, "v v");
    cr_expect_null(jobs_state(app->jobs).kind, "both scores are now at hand");
    cr_expect_eq(app_study(app)->count, 0);
}

Test(teaching, a_mixture_is_sampled_on_its_triangle) {
    app = screen_open(session_of(NULL, WORDS("a=0..1", "b=0..1", "c=0..1"), 0));
    Error error;
    cr_assert(action_setup(app->session, &(SetupEdit){SETUP_CONSTRAINT, "a+b+c==1"}, 1, &error));
    app_follow(app);
    for (int i = 0; i < 6; i++)
        screen_expect(app, until_end(format_text("n Enter '%d' Enter", i * i % 7)), "done");
    app->view = &ENTROPY_VIEW;
    screen_expect(app, "", "64/64");
    const Entropy *entropy = app_state(app, &ENTROPY_VIEW);
    cr_expect(entropy->averaged.slice->cut.ternary && entropy->supposed.slice->cut.ternary);
    for (const double *at = entropy->drawn.optima.points;
         at < entropy->drawn.optima.points + 3 * MOST_OPTIMA; at += 3)
        cr_expect_float_eq(at[0] + at[1] + at[2], 1, 1e-3);
}

/* The drawn panels of the view, one at a time, as SVG and as CSV. */
static void expect_every_panel_saves(int count) {
    screen_text(app, 160, 48);
    cr_assert_eq(app->grid.panel_count, count);
    for (int panel = 1; panel <= count; panel++) {
        Error error;
        app_maximise(app, panel);
        screen_text(app, 160, 48);
        cr_assert(export_view(app, temp_path("p.svg"), &error) &&
                      export_view(app, temp_path("p.csv"), &error),
                  "%s", error.message);
        assert_contains(file_content(temp_path("p.svg"), NULL), "</svg>");
        cr_expect_not_null(
            strpbrk(strchr(file_content(temp_path("p.csv"), NULL), '\n'), "0123456789"), "panel %d",
            panel);
    }
    app_maximise(app, 0);
}

Test(teaching, every_panel_is_maximised_and_saved) {
    app = screen_demo("hills");
    screen_expect(app, "Space Space Space Space Space", "5 done");
    screen_expect(app, "4", "64/64");
    expect_every_panel_saves(11);
    screen_expect(app, "5", "The truth");
    screen_expect(app, "= '2' Tab '6' Enter", "6 of 6 evaluations");
    expect_every_panel_saves(9);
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
