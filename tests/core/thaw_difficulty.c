/* The difficulty scores, and what DC-MFPI does with them. */
#include "core/domain/results.h"
#include "core/simulation/demo.h"
#include "core/thaw/scale.h"
#include "core/thaw/snapshot.h"
#include "tests/core/bowl.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(thaw_difficulty, .timeout = 300);

static Error error;

Test(thaw_difficulty, dc_mfpi_sets_horizon_and_threshold_as_the_paper_does) {
    Study *study = bowl_begun();
    study->setup.epochs = 50;
    study->setup.acquisition = ACQUISITION_DC_MFPI;
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, &error);
    ThawForecast forecast;
    thaw_snapshot_forecast(snapshot, 0, (double[]){0.6, 0.2}, &forecast);
    const float *scores = forecast.difficulty.scores;
    cr_expect_eq(forecast.horizon.epoch, (int)(50 * exp(-scores[LEVEL_CONFIG] / 32.0)));
    MetricScale scale;
    scale_fit(study, &scale);
    double best = scale_to_unit(&scale, trial_result(&study->setup, study_best(study, 0), 0, NULL));
    cr_expect_float_eq(scale_to_unit(&scale, thaw_snapshot_threshold(snapshot)),
                       best + pow(10, -1 - scores[LEVEL_TASK] / 4) * (1 - best), 1e-6);
    Proposal proposal = bowl_next(study, (Request){0});
    cr_expect_eq(proposal.to_epoch, proposal.from_epoch + 1);
    thaw_snapshot_free(snapshot);
    study_free(study);
}

static ThawForecast forecast_of(const Study *study, int trial) {
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, &error);
    ThawForecast forecast;
    thaw_snapshot_forecast(snapshot, trial, study->trials[0].point, &forecast);
    thaw_snapshot_free(snapshot);
    return forecast;
}

Test(thaw_difficulty, task_difficulty_tells_the_demos_apart) {
    static const double BORDERS[] = {1, 2.5, 5.8, 8};
    for (int i = 0; i < 4 * CURVE_PROBLEM_COUNT; i++) {
        int level = i % CURVE_PROBLEM_COUNT;
        Setup setup = {0};
        curve_problem_setup(&CURVE_PROBLEMS[level], i, &setup);
        Study *study = study_new(&setup);
        CurveDemo *demo = curve_demo_open(&study->setup);
        for (int step = 0; step < 3; step++)
            cr_assert(replay_step(study, &(Request){.count = 8}, curve_demo_source(demo), &error));
        double score = forecast_of(study, 1).difficulty.scores[LEVEL_TASK];
        cr_expect(BORDERS[level] <= score && score <= BORDERS[level + 1], "seed %d: %g", i, score);
        curve_demo_free(demo);
        study_free(study);
    }
}

Test(thaw_difficulty, a_curve_has_no_difficulty_before_its_second_step) {
    Study *study = bowl_begun();
    bowl_add_run(study, 0.5, 0.5, (double[]){1.5}, 1);
    cr_expect(isnan(forecast_of(study, 0).difficulty.scores[LEVEL_CURVE]));
    cr_expect(isnan(forecast_of(study, 9).difficulty.scores[LEVEL_CURVE]));
    cr_expect_geq(forecast_of(study, 8).difficulty.scores[LEVEL_CURVE], EASIEST_SCORE);
    study_free(study);
}

Test(thaw_difficulty, difficulty_brings_the_horizon_and_the_threshold_nearer) {
    Study *study = bowl_begun();
    study->setup.epochs = 50;
    study->setup.acquisition = ACQUISITION_DC_MFPI;
    ThawForecast forecast = forecast_of(study, 0);
    cr_expect_eq(forecast.effect.horizon, forecast.horizon.epoch);
    cr_expect_eq(forecast.if_easiest.horizon, 48);
    cr_expect_eq(forecast.if_hardest.horizon, 38);
    cr_expect_lt(forecast.if_easiest.threshold, forecast.effect.threshold);
    cr_expect_lt(forecast.effect.threshold, forecast.if_hardest.threshold);
    study_free(study);
}
