#include "core/domain/results.h"
#include "core/model/model.h"
#include "core/simulation/replay.h"
#include "core/thaw/peaks.h"
#include "core/thaw/stopping.h"
#include "models/support/memory.h"
#include "models/support/stats.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(thaw_regression, .timeout = 300);

static Error error;

enum { MANY = 80, MOST_SITES = 128 };

/* Runs along one axis. */
typedef struct {
    int count;
    float x[MOST_SITES];
    double progress[MOST_SITES], peaks[MOST_SITES];
} RunLine;

static void add_site(RunLine *line, double x, double progress, double peak) {
    line->x[line->count] = (float)x;
    line->progress[line->count] = progress;
    line->peaks[line->count++] = peak;
}

/* Short runs on the left half, whose forecasts are best at 0.3. */
static RunLine left_half(int count) {
    RunLine line = {0};
    for (int i = 0; i < count; i++) {
        double x = 0.5 * i / (count - 1);
        add_site(&line, x, 0, 0.5 - 2 * square(x - 0.3));
    }
    return line;
}

static PeakRegression *fit_line(const RunLine *line) {
    PeakSites runs = {.count = line->count, .x = line->x, .progress = line->progress};
    return peaks_fit((double[]){1}, 1, runs, line->peaks);
}

static double quantile_at(const RunLine *line, float x, double share) {
    PeakRegression *regression = fit_line(line);
    Forecast forecast;
    peaks_forecast(regression, &x, 1, &forecast);
    peaks_free(regression);
    return forecast_quantile(&forecast, share);
}

static double interval_at(const RunLine *line, float x) {
    return quantile_at(line, x, 0.95) - quantile_at(line, x, 0.05);
}

Test(thaw_regression, doubt_grows_with_the_distance_from_all_runs) {
    RunLine line = left_half(MANY);
    cr_expect_gt(interval_at(&line, 0.95f), 2 * interval_at(&line, 0.3f));
}

Test(thaw_regression, a_few_short_runs_rule_out_no_region) {
    RunLine few = left_half(11), many = left_half(MANY);
    cr_expect_gt(quantile_at(&few, 0, 0.8), 0.5);
    cr_expect_lt(quantile_at(&many, 0, 0.95), 0.5);
}

Test(thaw_regression, one_finished_run_settles_more_than_twenty_short_copies) {
    RunLine copies = left_half(MANY), finished = left_half(MANY);
    for (int i = 0; i < 20; i++)
        add_site(&copies, 0.29 + 0.001 * i, 0, 0.5);
    for (int i = 0; i < 20; i++)
        add_site(&finished, 0.29 + 0.001 * i, i == 10, 0.5);
    cr_expect_gt(interval_at(&copies, 0.3f), 2 * interval_at(&finished, 0.3f));
}

Test(thaw_regression, a_finished_run_corrects_the_forecasts_around_it) {
    for (int better = 0; better < 2; better++) {
        RunLine line = left_half(MANY);
        double before = quantile_at(&line, 0.29f, 0.5);
        add_site(&line, 0.31, 1, better ? 0.6 : 0.4);
        cr_expect_gt((quantile_at(&line, 0.29f, 0.5) - before) * (better ? 1 : -1), 0.02);
    }
}

static Study *study_in(int dims, int epochs, int seed) {
    Setup setup = {.epochs = epochs, .seed = seed};
    for (int d = 0; d < dims; d++)
        cr_assert(
            setup_put_spec(&setup, (char[]){'a' + d, '=', '0', '.', '.', '1', 0}, NULL, &error));
    cr_assert(setup_add_outcome(&setup, GOAL_MINIMIZE, "loss", &error));
    return study_new(&setup);
}

/* Runs near a = 0.2 lead at first and end at 0.6. Those near 0.8 start slowly and end at 0.2. */
static double deceptive(void *context, const double *point, int epoch) {
    (void)context;
    double first = 1.2 + 0.5 * square(point[0] - 0.2) + 0.1 * point[1];
    double end = 0.2 + 1.1 * square(point[0] - 0.8) + 0.3 * square(point[1] - 0.5);
    return end + (first - end) * exp(-0.25 * (epoch - 1));
}

static Study *deceived_study(int seed, int budget) {
    Study *study = study_in(3, 16, seed);
    Request request = {0};
    while ((request.epochs_left = budget - study_epochs_spent(study)) > 0)
        cr_assert(replay_step(study, &request, (CurveSource){.value = deceptive}, &error));
    return study;
}

Test(thaw_regression, an_early_leader_does_not_hold_the_search) {
    for (int seed = 0; seed < 3; seed++) {
        Study *study = deceived_study(seed, 120);
        cr_expect_lt(trial_result(&study->setup, study_best(study, 0), 0, NULL), 0.27, "seed %d",
                     seed);
        study_free(study);
    }
}

Test(thaw_regression, a_budget_of_two_whole_runs_tries_more_than_its_starting_design) {
    for (int told = 0; told < 2; told++) {
        int beyond = 0;
        for (int seed = 0; seed < 3; seed++) {
            Study *study = study_in(3, 50, seed);
            for (int left; (left = 100 - study_epochs_spent(study)) > 0;)
                cr_assert(replay_step(study, &(Request){.epochs_left = told * left},
                                      (CurveSource){.value = deceptive}, &error));
            beyond += study->count - 12; /* the design takes 12% of the budget */
            study_free(study);
        }
        cr_expect_geq(beyond, 15, "told %d", told);
    }
}

static int covered_of(int tried, int seed) {
    Study *study = deceived_study(seed, 60);
    Model *model = model_fit(study);
    Random random = random_seeded(seed, 0);
    int covered = 0;
    for (int i = 0; i < tried; i++) {
        double point[3];
        for (int d = 0; d < 3; d++)
            point[d] = random_uniform(&random);
        Prediction prediction;
        cr_assert(model_predict(model, 0, 0, point, &prediction));
        double truth = deceptive(NULL, point, 16);
        covered += prediction.low <= truth && truth <= prediction.high;
    }
    model_free(model);
    study_free(study);
    return covered;
}

/* One study's misses come together, so coverage is over several. */
Test(thaw_regression, untried_configurations_mostly_end_within_their_intervals) {
    enum { STUDIES = 6, TRIED = 20 };
    int covered = 0;
    for (int seed = 0; seed < STUDIES; seed++)
        covered += covered_of(TRIED, seed);
    cr_expect_geq(covered, 0.85 * STUDIES * TRIED, "%d", covered);
}

Test(thaw_regression, new_runs_do_not_pile_up_on_the_bounds) {
    Study *study = deceived_study(0, 200);
    /* The third parameter does not matter, so it moves furthest. */
    for (int i = 0; i < study->count; i++)
        cr_expect(0 < study->trials[i].point[2] && study->trials[i].point[2] < 1, "run %d", i);
    study_free(study);
}

static bool is_stopped_at(Study *study, double a, int epoch) {
    Trial *run = study_add(study, study->count + 1, (double[]){a, 0.5, 0.5});
    run->to_epoch = epoch;
    replay_train(&study->setup, run, (CurveSource){.value = deceptive});
    run->status = TRIAL_PENDING;
    char *reason = thaw_reason_to_stop(study, &(Request){.epochs_left = 200}, run->id);
    bool stopped = reason;
    run->status = TRIAL_DROPPED;
    free(reason);
    return stopped;
}

Test(thaw_regression, the_best_run_is_never_stopped) {
    for (int epoch = 1; epoch < 12; epoch++) {
        Study *study = study_in(3, 12, 1);
        cr_expect_not(is_stopped_at(study, 0.8, epoch), "epoch %d", epoch);
        study_free(study);
    }
}

Test(thaw_regression, a_beaten_run_is_left_its_last_tenth) {
    Study *study = study_in(3, 20, 1);
    cr_expect_not(is_stopped_at(study, 0.8, 19));
    cr_expect(is_stopped_at(study, 0.1, 17));
    cr_expect_not(is_stopped_at(study, 0.11, 18));
    study_free(study);
}

Test(thaw_regression, the_starting_design_grows_with_the_budget) {
    static const int CASES[][2] = {{20, 5}, {50, 8}, {300, 36}, {5000, 48}};
    for (int i = 0; i < COUNT_OF(CASES); i++) {
        Study *study = study_in(3, 16, 1);
        Request request = {0};
        do {
            request.epochs_left = CASES[i][0] - study->count;
            cr_assert(replay_step(study, &request, (CurveSource){.value = deceptive}, &error));
        } while (strstr(study->stints[study->stint_count - 1].reason, "spread"));
        cr_expect_eq(study->stint_count - 1, CASES[i][1]);
        study_free(study);
    }
}

Test(thaw_regression, a_run_that_is_stopped_for_a_bound_is_told_so) {
    Study *study = deceived_study(1, 30);
    cr_assert(setup_add_outcome(&study->setup, GOAL_BOUND, "ms<=5", &error));
    Trial *late = study_add(study, study->count + 1, (double[]){0.8, 0.5, 0.5});
    late->to_epoch = 8;
    replay_train(&study->setup, late, (CurveSource){.value = deceptive});
    for (Trial *run = study->trials; run <= late; run++)
        trial_set_curve_value(run, 1, 1, run == late ? 5.9 : 3 + run->point[2]);
    late->status = TRIAL_PENDING;
    char *reason = thaw_reason_to_stop(study, &(Request){0}, late->id);
    cr_expect(reason && strstr(reason, "; 0% chance of ms ≤ 5"), "%s", reason);
    free(reason);
    study_free(study);
}

Test(thaw_regression, a_run_that_would_advance_any_part_of_a_front_goes_on) {
    Study *study = study_in(3, 16, 1);
    cr_assert(setup_add_outcome(&study->setup, GOAL_MINIMIZE, "ms", &error));
    /* The seventh is the slowest and by far the best. The eighth is as slow, and poor. */
    for (int i = 0; i < 8; i++) {
        Trial *run = study_add(study, i + 1, (double[]){i == 6 ? 0.8 : i % 7 / 20.0, 0.5, i / 7.0});
        run->to_epoch = i < 6 ? 16 : 8;
        replay_train(&study->setup, run, (CurveSource){.value = deceptive});
        trial_set_curve_value(run, 1, 1, 1 + min_int(i, 6));
    }
    study->trials[6].status = study->trials[7].status = TRIAL_PENDING;
    /* Each decision draws another bound. */
    for (int i = 0; i < 10; i++) {
        char *reason = thaw_reason_to_stop(study, &(Request){0}, 7 + i % 2);
        cr_expect_eq(reason != NULL, i % 2, "%s", reason ?: "goes on");
        free(reason);
        study_add_stint(study, 1, 0, 16, "");
    }
    study_free(study);
}
