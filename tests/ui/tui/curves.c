#include "ui/tui/views/curves/curves.h"
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <string.h>

static App *app;

static void end(void) {
    app_free(app);
}

TestSuite(curves_view, .fini = end, .timeout = 300);

static void open_demo(void) {
    app = screen_demo("curves-medium");
    for (int i = 0; i < 12; i++)
        screen_keys(app, "Space");
    screen_settle(app);
}

/* A study that minimises loss over ten epochs, with a run for each of the curves. */
static void open_losses(Words curves) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "10", "--seed",
             "1");
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    for (int i = 0; i < curves.count; i++)
        screen_keys(app, until_end(format_text("A '%s' Tab '0.%d' Enter", curves.items[i], i)));
}

static const Trial *trial(int id) {
    screen_settle(app);
    return study_find(session_study(app->session), id);
}

static const CurvesState *state(void) {
    screen_text(app, 160, 48);
    return app_state(app, &CURVES_VIEW);
}

Test(curves_view, every_panel_is_there_at_both_sizes) {
    open_demo();
    const char *wide = screen_expect(app, "", "Timeline"), *narrow = screen_text(app, 80, 24);
    const char *both[] = {"accuracy by epoch",
                          "to beat",
                          "forecast: median",
                          "At epoch",
                          "Up next",
                          "configuration",
                          "rate spread",
                          "slope",
                          "saturation",
                          "frozen",
                          "★",
                          "% chance of accuracy above"};
    for (int i = 0; i < COUNT_OF(both); i++) {
        assert_contains(wide, both[i]);
        assert_contains(narrow, both[i]);
    }
    screen_expect(app, "3 End", "Why trial 1, epoch 1");
    assert_contains(screen_text(app, 80, 24), "epochs spent");
}

Test(curves_view, a_step_says_what_it_measured) {
    app = screen_demo("curves-easy");
    screen_expect(app, "Space", "measured trial 1: accuracy=");
    screen_expect(app, "n", "asked trial 2, epoch 1: ");
}

Test(curves_view, the_first_candidate_is_what_the_next_step_trains) {
    open_demo();
    for (int i = 0; i < 4; i++) {
        ThawCandidate first = state()->decision.candidates[0];
        double x1 = first.point[0];
        screen_keys(app, "Space");
        screen_settle(app);
        cr_assert_eq(app_trial(app)->point[0], x1);
        cr_assert_eq(app_trial(app)->epochs_run, first.to_epoch);
    }
}

Test(curves_view, scrubbing_shows_the_earlier_forecast) {
    open_demo();
    ThawForecast then = state()->selection.forecast;
    int selected = app->trial;
    screen_keys(app, "Space Space");
    cr_assert_neq(state()->selection.forecast.horizon.median, then.horizon.median);
    screen_expect(app, "[ [", "past: 13 of 15");
    cr_assert_eq(app->trial, selected);
    cr_assert_eq(state()->selection.forecast.horizon.median, then.horizon.median);
}

Test(curves_view, epochs_are_typed_by_hand) {
    open_losses((Words){0});
    screen_expect(app, "n", "train epoch 1");
    screen_expect(app, "Enter '2.5, 1.25 - 0.75' Enter", "1 run, 4 epochs · best 0.75");
    cr_assert_eq(trial(1)->status, TRIAL_FROZEN);
    cr_assert_eq(trial(1)->curve_count, 3);
    screen_expect(app, "n Enter '3 nan' Enter", "1 diverged");
}

Test(curves_view, a_run_is_thawed_frozen_and_dropped_by_hand) {
    open_losses(WORDS("3 2", "2 1", "4 3"));
    screen_expect(app, "* t", "Thawed by hand.");
    cr_assert_eq(trial(2)->to_epoch, 3);
    screen_expect(app, "T '7' Enter", "train epochs 3–7");
    screen_expect(app, "z", "froze trial 2");
    screen_expect(app, "z", "only a run that is training");
    screen_expect(app, "Up d", "1 dropped");
    cr_assert_eq(trial(1)->status, TRIAL_DROPPED);
    for (int i = 0; i < state()->decision.candidate_count; i++)
        cr_assert_neq(state()->decision.candidates[i].trial, 1);
}

Test(curves_view, a_new_configuration_is_forecast_and_then_started) {
    open_losses(WORDS("3 2"));
    screen_settle(app);
    screen_expect(app, "Right", "New configuration");
    double x = curves_new_candidate(state())->point[0];
    cr_assert_eq(state()->selection.forecast.fan[0].epoch, 1);
    screen_expect(app, "d", "has not been started");
    screen_keys(app, "t");
    cr_assert_eq(trial(2)->point[0], x);
    cr_assert_eq(trial(1)->status, TRIAL_FROZEN);
}

Test(curves_view, losses_that_span_decades_get_a_log_axis) {
    open_losses(WORDS("1 0.1 0.01 0.001 0.0001", "2 1"));
    screen_expect(app, "", "loss by epoch, log scale");
    cr_assert_not(strstr(screen_expect(app, "y", "loss by epoch"), "log scale"));
}

Test(curves_view, a_run_that_blew_up_does_not_flatten_the_rest) {
    open_losses(WORDS("3 2.5 2 1.8 1.7 1.6 1.5", "3 2.8 2.6 2.5 2.4 2.4 2.3", "3 1e30"));
    screen_expect(app, "", "△");
    cr_assert_lt(state()->plot.y.high, 20);
    screen_keys(app, "Z Z");
    cr_assert_geq(state()->plot.y.high, 1e30);
}

Test(curves_view, the_timeline_has_no_lane_for_a_run_that_was_only_added) {
    open_losses(WORDS("0.9 0.8 0.7", "0.7 0.6"));
    screen_keys(app, "n");
    screen_settle(app);
    const char *screen = screen_expect(app, "3", "Timeline");
    cr_assert_eq(app_study(app)->stint_count, 1);
    for (int id = 1; id <= 2; id++)
        cr_expect_eq(strstr(screen, until_end(format_text("#%d ", id))) != NULL,
                     app_study(app)->stints[0].trial == id, "%s", screen);
}

Test(curves_view, a_click_selects_the_nearest_curve) {
    open_losses(WORDS("3 2 1", "3 2.8 2.6"));
    const Plot *plot = &state()->plot;
    int column, row;
    cr_assert(plot_cell(plot, 3, 1.1, &column, &row));
    app_key(app, &(Key){KEY_CLICKED, .x = plot->area.x + column, .y = plot->area.y + row});
    cr_assert_eq(app->trial, 1);
}

Test(curves_view, the_start_screen_makes_a_study_with_epochs) {
    app = screen_open(NULL);
    screen_expect(app,
                  "n 'net' Enter Enter 'loss' Enter 'lr=1e-4..1:log' Tab Tab Tab Tab Tab Tab "
                  "Tab '30' Enter",
                  "minimize loss · 0 runs, 0 epochs");
    cr_assert_eq(app_study(app)->setup.epochs, 30);
}
