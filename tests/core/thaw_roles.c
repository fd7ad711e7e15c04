/* Freeze-thaw with other outcomes, contexts, limits, sources and hunches. */
#include "core/domain/results.h"
#include "core/simulation/replay.h"
#include "core/thaw/model.h"
#include "core/thaw/policy.h"
#include "core/thaw/prior.h"
#include "core/thaw/snapshot.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(thaw_roles, .timeout = 300);

enum { EPOCHS = 12 };
static Error error;

static Setup accuracy_setup(void) {
    Setup setup = {.epochs = EPOCHS, .seed = 3};
    cr_assert(setup_put_spec(&setup, "size=0..1", NULL, &error));
    cr_assert(setup_put_spec(&setup, "rate=0..1", NULL, &error));
    cr_assert(setup_add_outcome(&setup, GOAL_MAXIMIZE, "accuracy", &error));
    return setup;
}

static Study *study_with(Goal goal, const char *other) {
    Setup setup = accuracy_setup();
    cr_assert(!other || setup_add_outcome(&setup, goal, other, &error), "%s", error.message);
    return study_new(&setup);
}

/* Larger is better, and so is a rate near 0.7. */
static double accuracy(void *context, const double *point, int epoch) {
    (void)context;
    return (0.5 + 0.4 * point[0] - 0.6 * square(point[1] - 0.7)) * epoch / (epoch + 1.0);
}

static double latency(const double *point, int epoch) {
    return 10 * point[0] * (1 + 0.01 * sin(epoch * (7 + point[1])));
}

static double recall(const double *point, int epoch) {
    return (1 - 0.5 * point[0]) * epoch / (epoch + 1.0);
}

/* `other` is NULL, or gives the second outcome. */
static void search(Study *study, Request request, int epochs, double other(const double *, int)) {
    int budget = study_epochs_spent(study) + epochs;
    while ((request.epochs_left = budget - study_epochs_spent(study)) > 0) {
        cr_assert(replay_step(study, &request, (CurveSource){accuracy}, &error), "%s",
                  error.message);
        const Stint *stint = &study->stints[study->stint_count - 1];
        Trial *run = study_find(study, stint->trial);
        for (int epoch = stint->from_epoch + 1; other && epoch <= run->epochs_run; epoch++)
            trial_set_curve_value(run, 1, epoch, other(run->point, epoch));
        study_derive(study);
    }
}

static double best_accuracy(const Study *study) {
    cr_assert(study_best(study, 0));
    return trial_result(&study->setup, study_best(study, 0), 0, NULL);
}

Test(thaw_roles, a_price_list_does_not_stand_for_its_levels) {
    Setup setup = accuracy_setup();
    cr_assert(setup_put_spec(&setup, "gpu=A,B,C", NULL, &error));
    param_describe(&setup.space.params[2], (const double[]){5, 5, 9}, 1);
    cr_assert(setup_add_outcome(&setup, GOAL_BOUND, "cost<=1", &error));
    setup.outcomes[1].formula = duplicate_text("gpu==C");
    Study *study = study_new(&setup);
    search(study, (Request){0}, 3, NULL);
    Timeline timeline = timeline_of(study, &(Request){0});
    ThawModel *model = thaw_model_fit(study, &timeline);
    cr_expect_eq(model->encoding->width, 2 + 3);
    thaw_model_free(model);
    study_free(study);
}

Test(thaw_roles, every_rule_that_thaws_spends_its_epochs_within_a_measured_bound) {
    static const Acquisition RULES[] = {ACQUISITION_AUTO, ACQUISITION_DC_MFPI,
                                        ACQUISITION_MFPI_RANDOM, ACQUISITION_HALVING};
    for (int r = 0; r < COUNT_OF(RULES); r++) {
        Study *study = study_with(GOAL_BOUND, "latency<=5");
        search(study, (Request){.acquisition = RULES[r]}, 70, latency);
        int wasted = 0;
        for (int i = 0; i < study->count; i++)
            wasted += study->trials[i].point[0] > 0.52 ? study->trials[i].epochs_run : 0;
        cr_expect_leq(wasted, 14, "%s wasted %d", acquisition_name(RULES[r]), wasted);
        /* The best that keeps the bound would end at 0.646. */
        cr_expect_gt(accuracy(NULL, study_best(study, 0)->point, EPOCHS), r ? 0.56 : 0.62, "%s",
                     acquisition_name(RULES[r]));
        assert_contains(study->stints[study->stint_count - 1].reason, "latency ≤ 5");
        study_free(study);
    }
}

Test(thaw_roles, a_bound_that_no_run_keeps_at_first_is_reached_by_training) {
    Study *study = study_with(GOAL_BOUND, "recall>=0.7");
    search(study, (Request){0}, 90, recall);
    cr_expect_gt(best_accuracy(study), 0.55); /* of 0.64, at a size of 0.48 */
    study_free(study);
}

Test(thaw_roles, a_tracked_outcome_changes_no_decision) {
    Study *plain = study_with(GOAL_BOUND, NULL), *tracking = study_with(GOAL_BOUND, "latency<=5");
    tracking->setup.outcomes[1].high = INFINITY;
    search(plain, (Request){0}, 30, NULL);
    search(tracking, (Request){0}, 30, latency);
    cr_assert_eq(plain->stint_count, tracking->stint_count);
    for (int i = 0; i < plain->stint_count; i++)
        cr_expect_str_eq(plain->stints[i].reason, tracking->stints[i].reason);
    study_free(plain);
    study_free(tracking);
}

Test(thaw_roles, a_trade_off_trains_runs_all_along_the_front) {
    for (int computed = 0; computed < 2; computed++) {
        Study *study = study_with(GOAL_MINIMIZE, "latency");
        study->setup.outcomes[1].formula = computed ? duplicate_text("10*size") : NULL;
        search(study, (Request){0}, 120, computed ? NULL : latency);
        bool *on_front = allocate(study->count, sizeof *on_front), thirds[3] = {0};
        study_front(study, on_front);
        for (int i = 0; i < study->count; i++) {
            const Trial *run = &study->trials[i];
            thirds[(int)(2.999 * run->point[0])] |=
                on_front[i] && run->epochs_run >= EPOCHS / 2 && fabs(run->point[1] - 0.7) < 0.2;
        }
        cr_expect(thirds[0] && thirds[1] && thirds[2], "computed: %d", computed);
        bool *hopeless = allocate(study->count, sizeof *hopeless);
        thaw_find_hopeless(study, hopeless);
        for (int i = 0; i < study->count; i++)
            cr_expect(!(hopeless[i] && on_front[i]));
        free(hopeless);
        free(on_front);
        study_free(study);
    }
}

Test(thaw_roles, a_computed_bound_is_never_broken) {
    Study *study = study_with(GOAL_BOUND, "latency<=3");
    study->setup.outcomes[1].formula = duplicate_text("10*size");
    search(study, (Request){0}, 50, NULL);
    for (int i = 0; i < study->count; i++)
        cr_expect_leq(study->trials[i].point[0], 0.3 + 1e-9);
    cr_expect_gt(study_best(study, 0)->point[0], 0.2);
    study_free(study);
}

Test(thaw_roles, only_runs_of_the_context_at_hand_are_started_or_thawed) {
    static const char *const SPECS[] = {"data=a,b", "data=0..50"};
    for (int kind = 0; kind < 2; kind++) {
        Setup setup = accuracy_setup();
        cr_assert(setup_put_context(&setup, SPECS[kind], NULL, &error));
        Study *study = study_new(&setup);
        study_derive(study);
        search(study, (Request){.fixed = (double[]){NAN, NAN, 0}}, 100, NULL);
        int before = study->stint_count, first_new = study->count;
        search(study, (Request){.fixed = (double[]){NAN, NAN, 1}}, 10, NULL);
        search(study, (Request){0}, 15, NULL);
        for (int i = before; i < study->stint_count; i++)
            cr_expect_eq(study_find(study, study->stints[i].trial)->point[2], 1);
        /* What the first context taught carries over, once it has runs enough to rule a region out.
         */
        cr_expect_gt(study->trials[first_new].point[0], 0.9);
        study_free(study);
    }
}

Test(thaw_roles, forecasts_keep_within_limits) {
    Study *study = study_with(GOAL_BOUND, NULL);
    Outcome *metric = &study->setup.outcomes[0];
    metric->has_limits = true;
    metric->least = 0.1;
    metric->most = 0.84;
    search(study, (Request){0}, 30, NULL);
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, &error);
    for (int id = 0; id <= study->count; id++) {
        ThawForecast forecast;
        thaw_snapshot_forecast(snapshot, id, (double[]){0, 0}, &forecast);
        for (int i = 0; i < forecast.fan_count; i++)
            cr_assert(forecast.fan[i].low >= 0.1 && forecast.fan[i].high <= 0.84);
        cr_assert(forecast.borders[0] >= 0.1 && forecast.borders[THAW_BARS] <= 0.84);
    }
    thaw_snapshot_free(snapshot);
    study_free(study);
}

Test(thaw_roles, runs_outside_a_narrowed_range_stay_apart) {
    Study *study = study_with(GOAL_BOUND, NULL);
    search(study, (Request){0}, 8, NULL);
    cr_assert(setup_put_spec(&study->setup, "rate=0.9..1", NULL, &error));
    Timeline timeline = timeline_of(study, &(Request){0});
    ThawModel *model = thaw_model_fit(study, &timeline);
    float x[2][2];
    thaw_model_encode(model, (double[]){0.5, 0.3, 0.5, 0.6}, 2, &x[0][0]);
    cr_expect_gt(x[1][1] - x[0][1], 0.25);
    thaw_model_free(model);
    study_free(study);
}

/* Other lengths, on another scale; and if `misleading`, with both settings mirrored. */
static double old_metric(void *misleading, const double *point, int epoch) {
    double mirrored[] = {1 - point[0], 1 - point[1]};
    return 40 + 300 * accuracy(NULL, misleading ? mirrored : point, epoch);
}

static void add_sweep(Study *study, const char *name, bool misleading) {
    Study *sweep = study_with(GOAL_BOUND, NULL);
    sweep->setup.epochs = 30;
    sweep->setup.seed = 11;
    while (study_epochs_spent(sweep) < 120)
        cr_assert(replay_step(sweep, &(Request){.acquisition = ACQUISITION_HALVING},
                              (CurveSource){old_metric, misleading ? sweep : NULL}, &error));
    StudySource source = {
        .number = study->source_count + 1, .name = duplicate_text(name), .study = sweep};
    APPEND(study->sources, study->source_count, source);
}

Test(thaw_roles, a_sweep_shapes_the_starts_and_says_so) {
    for (int halving = 0; halving < 2; halving++) {
        Study *study = study_with(GOAL_BOUND, NULL);
        add_sweep(study, "last week", false);
        search(study, (Request){.acquisition = halving ? ACQUISITION_HALVING : 0}, 12, NULL);
        for (int i = 0; i < 3; i++) {
            cr_expect_gt(accuracy(NULL, study->trials[i].point, 1), 0.39); /* of 0.45 */
            cr_expect_eq(study->stints[i].from_epoch, 0);
            assert_contains(study->stints[i].reason, "did well in last week");
        }
        study_free(study);
    }
}

Test(thaw_roles, trust_follows_the_new_curves) {
    Study *study = study_with(GOAL_BOUND, NULL);
    add_sweep(study, "mirrored", true);
    add_sweep(study, "alike", false);
    double weights[2];
    thaw_source_weights(study, weights);
    cr_expect_eq(weights[0], weights[1]);
    search(study, (Request){0}, 50, NULL);
    thaw_source_weights(study, weights);
    cr_expect(weights[0] < 0.1 && weights[1] > 0.7, "%g %g", weights[0], weights[1]);
    cr_expect_gt(best_accuracy(study), 0.79); /* of 0.83 */
    study_free(study);
}

Test(thaw_roles, a_source_that_shares_no_parameter_changes_nothing) {
    Study *cold = study_with(GOAL_BOUND, NULL), *warm = study_with(GOAL_BOUND, NULL);
    add_sweep(warm, "unrelated", false);
    for (int i = 0; i < 2; i++)
        warm->sources[0].study->setup.space.params[i].name[0] = 'x';
    search(cold, (Request){0}, 14, NULL);
    search(warm, (Request){0}, 14, NULL);
    for (int i = 0; i < cold->stint_count; i++)
        cr_expect_str_eq(cold->stints[i].reason, warm->stints[i].reason);
    study_free(cold);
    study_free(warm);
}

Test(thaw_roles, a_wrong_hunch_leads_at_first_and_is_then_outgrown) {
    Study *study = study_with(GOAL_BOUND, NULL);
    cr_assert(setup_add_hunch(&study->setup, "rate=0.1..0.25", &error));
    search(study, (Request){0}, 120, NULL);
    int followed = 0;
    for (int i = 0; i < 8; i++)
        followed += fabs(study->trials[i].point[1] - 0.175) <= 0.0751;
    cr_expect_geq(followed, 3);
    assert_contains(study->stints[0].reason, "hunch");
    cr_expect_gt(best_accuracy(study), 0.79);
    study_free(study);
}

Test(thaw_roles, runs_that_pruning_dropped_count_towards_the_first_few) {
    Study *study = study_with(GOAL_BOUND, NULL);
    while (study->count < 8)
        cr_assert(replay_step(study, &(Request){0}, (CurveSource){accuracy}, &error));
    for (int i = 0; i < 6; i++)
        study->trials[i].status = TRIAL_DROPPED;
    cr_assert(replay_step(study, &(Request){0}, (CurveSource){accuracy}, &error));
    assert_contains(study->stints[8].reason, "chance of accuracy");
    study_free(study);
}
