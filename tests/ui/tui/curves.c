#include "ui/tui/views/curves/curves.h"
#include "models/support/memory.h"
#include "tests/ui/tui/driver.h"
#include "ui/present/run_words.h"
#include "ui/present/spending_chart.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static App *app;

static void end(void) {
    if (app)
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
                          "90%",
                          "At epoch",
                          "Up next",
                          "→ threshold",
                          "→ horizon",
                          "x4",
                          "frozen",
                          "★",
                          "% chance of accuracy above"};
    const char *roomy[] = {"configuration", "rate spread", "slope", "saturation"};
    for (int i = 0; i < COUNT_OF(both); i++) {
        assert_contains(wide, both[i]);
        assert_contains(narrow, both[i]);
    }
    assert_contains(wide, "Parallel coordinates");
    screen_keys(app, "F F F F");
    for (int i = 0; i < COUNT_OF(roomy); i++) {
        assert_contains(wide, roomy[i]);
        assert_contains(screen_text(app, 80, 24), roomy[i]);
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
    screen_expect(app, "", "log↑");
    cr_assert_not(strstr(screen_expect(app, "y", "loss by epoch"), "log↑"));
    screen_expect(app, "y", "log↑");
}

Test(curves_view, a_run_that_blew_up_does_not_flatten_the_rest) {
    open_losses(WORDS("3 2.5 2 1.8 1.7 1.6 1.5", "3 2.8 2.6 2.5 2.4 2.4 2.3", "3 1e30"));
    screen_expect(app, "", "△");
    cr_assert_lt(state()->plot.y.high, 20);
    screen_keys(app, "Z Z");
    cr_assert_geq(state()->plot.y.high, 1e30);
}

Test(curves_view, a_forecast_that_may_blow_up_keeps_a_readable_axis) {
    open_losses(WORDS("2 1.5 1.2 1.1", "2.1 1.7", "1.9 1.4 1.6 nan", "2.2 50 1e12 nan"));
    screen_expect(app, "", "Its whole run");
    screen_expect(app, "Right", "New configuration");
    const EpochForecast *at = &state()->selection.forecast.horizon;
    const Chart *chart = app->grid.plots[1].chart;
    cr_assert_eq(chart->series[0].kind, SERIES_DENSITY);
    cr_expect(chart->x.low < at->median && at->median < chart->x.high);
    cr_expect_lt(chart->x.high, 12 * at->median);
}

static int row_of(double value) {
    int column, row;
    cr_assert(plot_cell(&state()->plot, 4, value, &column, &row));
    return row;
}

Test(curves_view, leaders_that_end_close_together_are_told_apart_and_labelled) {
    open_losses(WORDS("9 4 2 1.2 1", "9 5 3 1.3 1.1", "8 4 2 1.4 1.2", "9 8"));
    const char *screen = screen_expect(app, "*", "asinh↑");
    cr_expect(strstr(screen, "#1") < strstr(screen, "Up next") && strstr(screen, "• #2") &&
                  strstr(screen, "• #3"),
              "%s", screen);
    cr_expect_lt(row_of(1.2), row_of(1));
    screen_expect(app, "y", "log↑");
    screen_keys(app, "y");
    cr_expect_null(axis_scale_name(&state()->plot.y));
    screen_expect(app, "y", "asinh↑");
}

Test(curves_view, a_stretched_axis_has_ascending_ticks_that_say_their_values) {
    for (int i = 0; i < 40; i++) {
        double length = pow(10, i % 10 - 6), low = i < 20 ? 0.3371 : -57.3;
        Axis axis = {.low = low,
                     .high = low + length,
                     .knee = length / (2 + i),
                     .origin = low + i % 2 * length};
        Ticks ticks;
        axis_ticks(&axis, 7, &ticks);
        cr_assert_eq(ticks.count, 7);
        for (int k = 0; k < ticks.count; k++) {
            cr_expect_float_eq(axis_share(&axis, strtod(ticks.labels[k], NULL)), (k + 0.5) / 7,
                               0.31 / 7);
            cr_expect_float_eq(strtod(ticks.labels[k], NULL), ticks.values[k], length * 1e-6);
        }
    }
}

Test(curves_view, another_outcome_is_drawn_with_its_bound_and_the_runs_that_miss_it) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..1", "--minimize", "loss", "--require", "latency<=5",
             "--epochs", "10", "--seed", "1");
    CAIRN_OK(
        "import", "a.cairn",
        temp_file("t.csv", "x,epoch,loss,latency\n0.1,1,3,4\n0.1,2,2,4.5\n0.9,1,2,8\n0.9,2,1,9\n"));
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    screen_expect(app, "", "⊘ 1 beyond a bound");
    cr_expect_lt(state()->plot.y.low, 1);
    cr_expect_eq(state()->overview.leaders, 1);
    cr_expect_null(strstr(screen_expect(app, "o", "latency by epoch"), "to beat"));
    CAIRN_OK("picture", "a.cairn", "--outcome", "latency", "--output", "f.csv");
    const char *csv = file_content(temp_path("f.csv"), NULL);
    assert_contains(csv, "latency by epoch,trial 2,,epoch,2,latency,9,,,\n");
    assert_contains(csv, "latency by epoch,upper bound,,,,latency,5,,,\n");
}

Test(curves_view, candidates_and_decisions_have_their_settings_and_a_csv_has_numbers) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "10", "--seed",
             "1");
    const char *script = "for e in $(seq $((CAIRN_FROM_EPOCH + 1)) $CAIRN_TO_EPOCH); do "
                         "echo cairn: epoch=$e loss=$0; done";
    CAIRN_OK("run", "a.cairn", "--budget", "12", "--", "sh", "-c", script, "{x}");
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    const Study *study = app_study(app);
    const Stint *last = &study->stints[study->stint_count - 1];
    const Param *x = &study->setup.space.params[0];
    ThawCandidate first = state()->decision.candidates[0];
    const char *screen = strstr(screen_text(app, 160, 48), "Up next");
    assert_contains(screen, setting_text(x, first.point[0], 3, &(Numeral){0}));
    assert_contains(strstr(screen, "Decisions"), seconds_phrase(last->seconds).text);
    CAIRN_OK("picture", "a.cairn", "--output", "f.csv");
    const char *csv = file_content(temp_path("f.csv"), NULL);
    assert_contains(
        csv,
        phrase_of("Up next,x,1,,,,,,,%s\n", param_write(x, first.point[0], &(Numeral){0})).text);
    assert_contains(csv, "Up next,score,2,,,,,,,");
    assert_contains(csv, phrase_of("Decisions,seconds,%d,,,,,,,%s\n", study->stint_count,
                                   number_exact(last->seconds).text)
                             .text);
    assert_contains(csv, "Decisions,trial,1,,,,,,,1\n");
    cr_expect(!strstr(csv, "■") && !strstr(csv, "%\n") && !strstr(csv, "nan"), "%s", csv);
}

Test(curves_view, a_run_that_was_cut_short_shows_the_epochs_that_it_had) {
    open_losses(WORDS("3 2"));
    screen_keys(app, "n T '9' Enter Enter '2.5 2.4 2.3' Enter d");
    screen_expect(app, "", "1 dropped");
    screen_expect(app, "3", "3 of 9");
}

Test(curves_view, a_curve_of_one_epoch_has_no_difficulty) {
    open_losses(WORDS("3"));
    cr_expect_null(strstr(screen_expect(app, "", "curve needs two steps"), "nan"));
    assert_contains(screen_text(app, 80, 24), "curve none yet");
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

Test(curves_view, up_next_names_what_picks_its_first_row) {
    app = screen_demo("curves-medium");
    screen_expect(app, "Space", " the first runs ");
    for (int i = 0; i < 60 && isnan(state()->decision.candidates[0].chance); i++)
        screen_keys(app, "Space");
    screen_expect(app, "", " by auto ");
    app->acquisition = ACQUISITION_HALVING;
    cr_expect_null(strstr(screen_expect(app, "", " by halving "), "its horizon"));
}

Test(curves_view, the_epochs_are_on_a_log_scale_only_while_runs_are_short) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "18", "--seed",
             "1");
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    screen_keys(app, "A '9 8 7 6 5 4' Tab '0.1' Enter A '9 8' Tab '0.2' Enter");
    cr_expect(state()->plot.x.log);
    screen_keys(app, "A '9 8 7 6 5 4.5' Tab '0.3' Enter");
    cr_expect_not(state()->plot.x.log);
    screen_keys(app, "x");
    cr_expect(state()->plot.x.log);
}

/* A run that is sure to pass the threshold, but only by breaking a bound. */
Test(curves_view, the_green_at_the_horizon_counts_the_chance_of_keeping_the_bounds) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..1", "--minimize", "loss", "--require", "latency<=5",
             "--epochs", "10", "--seed", "1");
    CAIRN_OK("import", "a.cairn",
             temp_file("t.csv", "x,epoch,loss,latency\n0.1,1,3,4\n0.1,2,3,4\n0.1,3,3,4\n0.9,1,1,"
                                "90\n0.9,2,0.6,90\n0.9,3,0.5,90\n"));
    app = screen_open(session_open(temp_path("a.cairn"), &(Error){0}));
    const ThawForecast *forecast = &state()->selection.forecast;
    cr_assert(forecast->chance > 0.7 && forecast->keeps < 0.1);
    screen_expect(
        app, "",
        phrase_of("%s below", small_chance_phrase(forecast->chance * forecast->keeps).text).text);
    screen_expect(app, "F F", "latency by epoch");
}

static void expect_steps(const Study *study, const double (*steps)[2], int count) {
    Chart *chart = spending_chart(study, (Axis){0, 10});
    const ChartSeries *line = &chart->series[chart->count - 1];
    cr_assert_eq(line->count, count);
    for (int i = 0; i < count; i++)
        cr_expect(line->points[i].x == steps[i][0] && line->points[i].y == steps[i][1],
                  "step %d is %g at %g", i, line->points[i].y, line->points[i].x);
    chart_free(chart);
}

Test(curves_view, the_best_so_far_goes_by_the_epochs_that_were_spent) {
    open_losses(WORDS("9 8", "7"));
    screen_keys(app, "T '3' Enter Enter '7.5 6' Enter - T '5' Enter Enter '6.5 5 5.5' Enter");
    screen_settle(app);
    expect_steps(app_study(app),
                 (const double[][2]){{0, 9}, {0, 8}, {0, 7}, {2, 6}, {4, 5}, {5, 5}}, 6);
    screen_keys(app, "X");
    screen_settle(app);
    expect_steps(app_study(app), (const double[][2]){{0, 7}, {2, 6}, {5, 6}}, 3);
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
