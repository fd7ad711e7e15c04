/* How well the DA-PFN forecasts curves that it never saw, part-way through successive halving. */
#include "core/thaw/model.h"
#include "models/support/memory.h"
#include "models/support/random.h"
#include "models/support/stats.h"
#include "tests/bench/bench.h"
#include "tests/bench/curve_tasks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double count, log_likelihood, error, lazy_error, covered;
} ForecastScore;

/* The chance that the loss is no better than this score. */
static double below_score(const CurveTask *task, const ThawModel *model, const Forecast *forecast,
                          double score) {
    if (score <= 0 || score >= 1)
        return score >= 1;
    return 1 -
           forecast_above(forecast, scale_to_unit(&model->scale, (1 - score) * task->untrained));
}

static double score_quantile(const CurveTask *task, const ThawModel *model,
                             const Forecast *forecast, double share) {
    return curve_task_score(task,
                            scale_from_unit(&model->scale, forecast_quantile(forecast, share)));
}

/* Forecasts are made from raw losses and judged as scores, in bars of a thousandth. */
static void judge(const CurveTask *task, const ThawModel *model, const Trial *trial,
                  const ThawToken *token, int epoch, ForecastScore *total) {
    Forecast forecast = thaw_model_forecast(model, token, epoch);
    double truth = curve_task_truth(task, trial->point, epoch), bar = floor(truth * FORECAST_BARS);
    double mass = below_score(task, model, &forecast, (bar + 1) / FORECAST_BARS) -
                  below_score(task, model, &forecast, bar / FORECAST_BARS);
    total->count++;
    total->log_likelihood += log(fmax(mass, 1e-9) * FORECAST_BARS);
    total->error += square(score_quantile(task, model, &forecast, 0.5) - truth);
    total->lazy_error += square(curve_task_truth(task, trial->point, trial->epochs_run) - truth);
    total->covered += score_quantile(task, model, &forecast, 0.05) <= truth &&
                      truth <= score_quantile(task, model, &forecast, 0.95);
}

static void judge_search(const CurveTask *task, int seed, int epochs, ForecastScore *total) {
    Study *study = curve_task_search(task, ACQUISITION_HALVING, seed, epochs, true, NULL);
    Timeline timeline = timeline_of(study, &(Request){0});
    ThawModel *model = thaw_model_fit(study, &timeline);
    Random random = random_seeded(seed, epochs);
    for (int i = 0; i < model->count; i++) {
        const Trial *trial = model->trials[i];
        if (trial->status == TRIAL_FROZEN)
            judge(task, model, trial, &model->tokens[i],
                  GRID_POINTS - random_below(&random, GRID_POINTS - trial->epochs_run), total);
    }
    thaw_model_free(model);
    study_free(study);
}

BENCHMARK(forecasts, "each frozen run's score at a random later epoch, from raw losses") {
    static const int SEEN[] = {100, 400, 1000};
    int count;
    CurveTask *tasks = curve_tasks_load(&count);
    if (!tasks)
        return;
    printf("| Tasks | Epochs seen | Log-likelihood | Squared error | If it stayed as it is | 90%% "
           "interval covers |\n| --- | --- | --- | --- | --- | --- |\n");
    for (int row = 0; row < CURVE_FAMILIES * COUNT_OF(SEEN); row++) {
        int family = row / COUNT_OF(SEEN), epochs = SEEN[row % COUNT_OF(SEEN)];
        ForecastScore sum = {0};
        for (int i = 0; i < count; i++)
            for (int seed = 0; tasks[i].family == family && seed < bench_seeds(3); seed++)
                judge_search(&tasks[i], seed, epochs, &sum);
        printf("| %s | %d | %.2f | %.4f | %.4f | %.2f |\n", FAMILY_NAMES[family], epochs,
               sum.log_likelihood / sum.count, sum.error / sum.count, sum.lazy_error / sum.count,
               sum.covered / sum.count);
    }
    curve_tasks_free(tasks, count);
}
