/* The claims of teaching-curves.md, by their numbers there. */
#include "core/domain/results.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/ui/tui/driver.h"
#include "ui/tui/views/curves/curves.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

static App *app;

static void end(void) {
    app_free(app);
}

TestSuite(curves_lesson, .fini = end, .timeout = 300);

static const char *const DEMOS[] = {"curves-easy", "curves-medium", "curves-hard"};

static void open_lesson(const char *demo, int steps) {
    if (app)
        app_free(app);
    app = screen_demo(demo);
    app->acquisition = ACQUISITION_DC_MFPI;
    for (int i = 0; i < steps; i++)
        screen_keys(app, "Space");
    screen_settle(app);
}

static const CurvesState *state(void) {
    screen_text(app, 160, 48);
    return app_state(app, &CURVES_VIEW);
}

/* The lines on the screen whose names start so. */
static int find_lines(const char *name, const ChartSeries **lines) {
    const Chart *chart = state()->plot.chart;
    int count = 0;
    for (const ChartSeries *series = chart->series; series < chart->series + chart->count; series++)
        if (series->kind == SERIES_LINE && !strncmp(series->pen.name, name, strlen(name)))
            lines[count++] = series;
    return count;
}

/* The share of the curves that lie below this one. */
static double standing(const ChartSeries **lines, int count, int index, int epoch) {
    int below = 0;
    for (int i = 0; i < count; i++)
        below += lines[i]->points[epoch - 1].y < lines[index]->points[epoch - 1].y;
    return (double)below / count;
}

Test(curves_lesson, claims_1_to_3_the_prior_draws_tasks_of_each_difficulty) {
    double spread = 0, ends[SAMPLED_CURVES + 1];
    const ChartSeries *lines[SAMPLED_CURVES + 1];
    int count = 0;
    for (int level = 0; level < COUNT_OF(DEMOS); level++) {
        open_lesson(DEMOS[level], 0);
        screen_expect(app, "D", "of 200 curves from the diffusion model");
        cr_expect(state()->plot.y.low <= 0 && state()->plot.y.high >= 100 &&
                  state()->plot.y.high < 110);
        count = find_lines("true curve", lines);
        cr_assert_eq(count, 25);
        for (int i = 0; i < count; i++) {
            cr_assert_eq(lines[i]->count, 50);
            ends[i] = lines[i]->points[49].y;
        }
        cr_expect_gt(deviation_of(ends, count), 1.5 * spread, "%s", DEMOS[level]);
        spread = deviation_of(ends, count);
    }
    int risers = 0;
    for (int i = 0; i < count; i++)
        risers += standing(lines, count, i, 1) < 0.5 && standing(lines, count, i, 50) > 0.5;
    cr_expect_geq(risers, 2);
}

Test(curves_lesson, claims_4_and_5_a_run_uncovers_its_true_curve) {
    open_lesson("curves-hard", 4);
    cr_expect(app_study(app)->count == 4 && study_epochs_spent(app_study(app)) == 4);
    screen_expect(app, "", "the first runs");
    for (int i = 4; i < 30; i++)
        screen_keys(app, "Space");
    ThawCandidate hidden = state()->decision.candidates[0];
    double median = state()->selection.forecast.horizon.median;
    assert_contains(screen_text(app, 160, 48), "forecast: median, 50% and 90%");
    screen_expect(app, "D", "truth");
    cr_expect_eq(state()->decision.candidates[0].chance, hidden.chance);
    cr_expect_eq(state()->selection.forecast.horizon.median, median);
    int surprises = 0;
    screen_keys(app, "*");
    for (int run = 0; run < app_study(app)->count; run++) {
        const ChartSeries *lines[SAMPLED_CURVES + 1];
        const ChartSeries *truth = lines[find_lines("true curve", lines) - 1];
        cr_assert_str_eq(truth->pen.label, "truth");
        for (int i = 0; i < app_trial(app)->curve_count; i++)
            cr_expect_eq(app_trial(app)->curve[i].value, truth->points[i].y);
        const ThawForecast *forecast = &state()->selection.forecast;
        const TrueCurves *drawn = &state()->drawn.truth;
        for (const EpochForecast *at = forecast->fan; at < forecast->fan + forecast->fan_count;
             at++) {
            double value = drawn->values[drawn->selected * GRID_POINTS + at->epoch - 1];
            surprises += value < at->low || value > at->high;
        }
        screen_keys(app, "Down");
    }
    cr_expect_gt(surprises, 0);
    cr_expect_null(strstr(screen_expect(app, "D", "to beat"), "truth"));
}

Test(curves_lesson, claim_6_the_demos_score_in_order) {
    double score = 0;
    for (int level = 0; level < COUNT_OF(DEMOS); level++) {
        open_lesson(DEMOS[level], 30);
        double task = state()->selection.forecast.difficulty.scores[LEVEL_TASK];
        cr_expect_gt(task, score + 1, "%s", DEMOS[level]);
        screen_expect(app, "", phrase_of("task %.1f", task).text);
        score = task;
    }
}

static double green_area(const ThawForecast *forecast, double threshold) {
    double green = 0;
    for (int i = 0; i < THAW_BARS; i++)
        green += forecast->mass[i] *
                 clamp((forecast->borders[i + 1] - threshold) /
                           fmax(forecast->borders[i + 1] - forecast->borders[i], 1e-12),
                       0, 1);
    return green;
}

static void check_consequences(const SelectedRun *selection, const ThawCandidate *candidate) {
    const ThawForecast *forecast = &selection->forecast;
    double best = trial_result(&app_study(app)->setup, study_best(app_study(app), 0), 0, NULL);
    cr_expect_eq(selection->threshold, forecast->effect.threshold);
    cr_expect(forecast->if_hardest.threshold <= selection->threshold &&
              selection->threshold < forecast->if_easiest.threshold);
    cr_expect_lt(fabs(forecast->if_hardest.threshold - best),
                 (forecast->if_easiest.threshold - best) / 10);
    cr_expect(forecast->if_easiest.ahead == 48 && forecast->if_hardest.ahead == 38);
    cr_expect_eq(forecast->effect.ahead,
                 (int)(50 * exp(-forecast->difficulty.scores[LEVEL_CONFIG] / 32.0)));
    cr_expect_eq(candidate->horizon, min_int(candidate->from_epoch + forecast->effect.ahead, 50));
    cr_expect_float_eq(green_area(forecast, selection->threshold), candidate->chance, 0.01);
}

Test(curves_lesson, claims_6_to_10_difficulty_sets_the_question_and_the_likeliest_is_trained) {
    open_lesson("curves-hard", 30);
    const CurvesState *curves = state();
    double task = curves->selection.forecast.difficulty.scores[LEVEL_TASK], chance = 1;
    Axis configs = axis_empty(false);
    int unstarted = 0, frozen = 0;
    screen_keys(app, "Right Left");
    for (int row = 0; row < curves->decision.candidate_count; row++) {
        const char *screen = screen_text(app, 160, 48);
        const ThawCandidate *candidate = &curves->decision.candidates[row];
        const Difficulty *difficulty = &curves->selection.forecast.difficulty;
        cr_assert_eq(curves->ranking.selected, row);
        cr_expect_eq(difficulty->scores[LEVEL_TASK], task);
        axis_include(&configs, difficulty->scores[LEVEL_CONFIG]);
        check_consequences(&curves->selection, candidate);
        assert_contains(screen,
                        phrase_of("→ horizon +%d", curves->selection.forecast.effect.ahead).text);
        assert_contains(screen, phrase_of("At epoch %d", candidate->horizon).text);
        if (candidate->trial) {
            cr_expect_leq(candidate->chance, chance + 1e-9);
            chance = candidate->chance;
            frozen++;
        } else {
            assert_contains(screen, "curve needs two steps");
            unstarted++;
        }
        screen_keys(app, "Right");
    }
    cr_expect(unstarted && frozen > 1 && configs.low < configs.high);
    ThawCandidate first = curves->decision.candidates[0];
    double x1 = first.point[0];
    assert_contains(screen_expect(app, "Space", "→ as DC-MFPI asks"), "by dc-mfpi");
    cr_expect(app_trial(app)->point[0] == x1 && app_trial(app)->epochs_run == first.from_epoch + 1);
    screen_expect(app, "[", "past: ");
    cr_expect_eq(state()->decision.candidates[0].chance, first.chance);
    app->acquisition = ACQUISITION_AUTO;
    screen_expect(app, "Escape", "→ if DC-MFPI chose");
}
