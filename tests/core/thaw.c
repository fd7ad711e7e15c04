#include "core/domain/check.h"
#include "core/domain/results.h"
#include "core/model/model.h"
#include "core/simulation/demo.h"
#include "core/thaw/policy.h"
#include "core/thaw/scale.h"
#include "core/thaw/snapshot.h"
#include "core/thaw/stopping.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "tests/core/bowl.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(thaw, .timeout = 300);

static const Acquisition RULES[] = {ACQUISITION_AUTO, ACQUISITION_DC_MFPI, ACQUISITION_MFPI_RANDOM,
                                    ACQUISITION_HALVING, ACQUISITION_RANDOM};
static Error error;

static void search(Study *study, Request request, Bowl bowl, int budget) {
    while ((request.epochs_left = budget - study_epochs_spent(study)) > 0)
        cr_assert(replay_step(study, &request, (CurveSource){bowl_value, &bowl}, &error));
}

static void expect_same_decisions(const Study *a, const Study *b) {
    cr_assert_eq(a->stint_count, b->stint_count);
    for (int i = 0; i < a->stint_count; i++) {
        cr_expect_eq(a->stints[i].trial, b->stints[i].trial);
        cr_expect_eq(a->stints[i].to_epoch, b->stints[i].to_epoch);
    }
    for (int i = 0; i < a->count; i++)
        cr_expect(point_equal(&a->setup.space, a->trials[i].point, b->trials[i].point));
}

Test(thaw, minimising_a_metric_equals_maximising_its_negative) {
    for (int i = 0; i < COUNT_OF(RULES); i++) {
        Study *low = bowl_study(GOAL_MINIMIZE, 6), *high = bowl_study(GOAL_MAXIMIZE, 6);
        search(low, (Request){.acquisition = RULES[i]}, (Bowl){6, 1}, 14);
        search(high, (Request){.acquisition = RULES[i]}, (Bowl){6, -1}, 14);
        expect_same_decisions(low, high);
        study_free(low);
        study_free(high);
    }
}

Test(thaw, metrics_of_any_size_and_sign_lead_to_the_optimum) {
    const Bowl bowls[] = {{10, 1}, {10, 1e-9}, {10, -40, 100}, {10, -3801}, {10, 1, 1e6}};
    for (int i = 0; i < COUNT_OF(bowls); i++) {
        Study *study = bowl_study(bowls[i].scale > 0 ? GOAL_MINIMIZE : GOAL_MAXIMIZE, 10);
        search(study, (Request){0}, bowls[i], 36);
        const Trial *best = study_best(study, 0);
        cr_expect_float_eq(best->point[0], 0.7, 0.15, "bowl %d: a = %g", i, best->point[0]);
        cr_expect_geq(best->epochs_run, 8, "bowl %d", i);
        cr_expect_eq(study_epochs_spent(study), 36);
        study_free(study);
    }
}

Test(thaw, a_run_that_blows_up_does_not_crush_the_scale) {
    Study *study = bowl_begun();
    MetricScale calm, blown;
    cr_assert(scale_fit(study, &calm));
    bowl_add_run(study, 0.5, 0.5, (double[]){1e9, 1e308}, 2);
    cr_assert(scale_fit(study, &blown));
    cr_expect_float_eq(scale_to_unit(&blown, 0.7), scale_to_unit(&calm, 0.7), 0.05);
    for (int i = 0; i < 10; i++) {
        double loss = 0.6 * pow(3, i);
        cr_expect_gt(scale_to_unit(&blown, loss), scale_to_unit(&blown, 3 * loss));
        cr_expect_float_eq(scale_from_unit(&blown, scale_to_unit(&blown, loss)) / loss, 1, 1e-9);
    }
    cr_expect_geq(scale_to_unit(&blown, 1e308), 0);
    study_free(study);
}

Test(thaw, the_few_sound_runs_stay_apart_when_most_blow_up) {
    Study *study = bowl_study(GOAL_MINIMIZE, 9);
    for (int i = 0; i < 9; i++)
        bowl_add_run(study, i / 8.0, 0, (double[]){i < 2 ? 2 + 0.3 * i : pow(1e3, i)}, 1);
    MetricScale scale;
    cr_assert(scale_fit(study, &scale));
    cr_expect_gt(scale_to_unit(&scale, 2) - scale_to_unit(&scale, 2.3), 0.003);
    study_free(study);
}

Test(thaw, losses_close_to_zero_stay_apart) {
    Study *study = bowl_begun();
    bowl_add_run(study, 0.5, 0.5, (double[]){1, 1e-3, 1e-6}, 3);
    MetricScale scale;
    cr_assert(scale_fit(study, &scale));
    cr_expect_gt(scale_to_unit(&scale, 1e-6) - scale_to_unit(&scale, 1e-5), 0.01);
    cr_expect_float_eq(scale_from_unit(&scale, scale_to_unit(&scale, 1e-5)), 1e-5, 1e-12);
    cr_expect_eq(scale_from_unit(&scale, 1), 0);
    study_free(study);
}

Test(thaw, constant_and_extreme_metrics_give_finite_forecasts) {
    const double values[] = {0, 1, 100, -7, 1e-310, 1.7e308};
    for (int i = 0; i < COUNT_OF(values); i++) {
        Study *study = bowl_study(GOAL_MAXIMIZE, 5);
        for (int run = 0; run < 5; run++)
            bowl_add_run(study, run / 4.0, 0.5, (double[]){values[i], values[i]}, 2);
        ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, &error);
        ThawForecast forecast;
        thaw_snapshot_forecast(snapshot, 1, NULL, &forecast);
        cr_expect(isfinite(forecast.horizon.low) && isfinite(forecast.horizon.high));
        cr_expect(isfinite(forecast.chance) && isfinite(forecast.mass[0]));
        cr_expect_null(strstr(bowl_next(study, (Request){0}).reason, "nan"));
        thaw_snapshot_free(snapshot);
        study_free(study);
    }
}

Test(thaw, runs_of_any_length_are_searched_within_the_budget) {
    const int cases[][2] = {{2, 12}, {51, 60}, {MAX_EPOCHS, 30000}, {MAX_EPOCHS, 250000}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Study *study = bowl_study(GOAL_MINIMIZE, cases[i][0]);
        search(study, (Request){.count = 4}, (Bowl){cases[i][0], 1}, cases[i][1]);
        cr_expect_eq(study_epochs_spent(study), cases[i][1]);
        cr_expect_geq(study->count, 4);
        for (const Stint *stint = study->stints; stint < study->stints + study->stint_count;
             stint++)
            cr_expect(stint->from_epoch < stint->to_epoch && stint->to_epoch <= cases[i][0]);
        study_free(study);
    }
}

/* Gives the stints that saw no value, after those that found out where the values are. */
static int blind_stints(int phase) {
    Study *study = bowl_study(GOAL_MINIMIZE, 40);
    int blind = 0;
    for (int i = 0; i < 30; i++) {
        Proposals proposals;
        cr_assert(thaw_suggest(study, &(Request){0}, &proposals, &error));
        Trial *trial = study_accept(study, &proposals.items[0]);
        int before = trial->curve_count;
        while (trial->epochs_run < trial->to_epoch)
            if (++trial->epochs_run % 5 == phase || trial->epochs_run == 40)
                trial_set_epoch(trial, trial->epochs_run,
                                bowl_value(&(Bowl){40, 1}, trial->point, trial->epochs_run));
        trial->status = trial->epochs_run < 40 ? TRIAL_FROZEN : TRIAL_DONE;
        blind += trial->curve_count == before;
        proposals_free(&proposals);
    }
    study_free(study);
    return blind;
}

Test(thaw, validation_every_fifth_epoch_is_learnt_whether_counted_from_0_or_1) {
    cr_expect_leq(blind_stints(0), 3);
    cr_expect_leq(blind_stints(1), 3);
}

Test(thaw, a_thaw_pays_for_its_restart) {
    Study *study = bowl_study(GOAL_MINIMIZE, 30);
    search(study, (Request){.least_epochs = 4}, (Bowl){30, 1}, 70);
    for (int i = 0; i + 1 < study->stint_count; i++)
        cr_expect_geq(study->stints[i].to_epoch - study->stints[i].from_epoch, 4);
    study_free(study);
}

Test(thaw, the_last_epochs_go_to_the_leader) {
    Study *study = bowl_begun();
    cr_expect_eq(bowl_next(study, (Request){.epochs_left = 3}).trial, study_best(study, 0)->id);
    study_free(study);
}

Test(thaw, without_checkpoints_each_trial_is_new_and_whole) {
    Study *study = bowl_begun();
    for (int i = 0; i < COUNT_OF(RULES); i++) {
        Proposal whole = bowl_next(study, (Request){.acquisition = RULES[i], .whole_runs = true});
        cr_expect(!whole.trial && !whole.from_epoch && whole.to_epoch == 20, "rule %d", i);
    }
    cr_expect_eq(bowl_next(study, (Request){.whole_runs = true, .epochs_left = 7}).to_epoch, 7);
    study_free(study);
}

Test(thaw, a_beaten_run_is_stopped_and_the_leader_goes_on) {
    for (int i = 0; i < COUNT_OF(RULES); i++)
        for (int trial = 1; trial <= 6; trial += 5) {
            Study *study = bowl_begun();
            study_find(study, trial)->status = TRIAL_PENDING;
            char *reason = thaw_reason_to_stop(study, &(Request){.acquisition = RULES[i]}, trial);
            cr_expect_eq(reason != NULL, trial == 1 && RULES[i] != ACQUISITION_RANDOM,
                         "rule %d, trial %d", i, trial);
            free(reason);
            study_free(study);
        }
}

Test(thaw, under_a_budget_of_time_slow_settings_must_be_worth_it) {
    Study *study = bowl_study(GOAL_MINIMIZE, 20);
    /* The best settings in b are a little better, and a hundred times slower. */
    for (int i = 0; i < 12; i++) {
        double point[] = {i * 5 % 12 / 11.0, i / 11.0},
               value = bowl_value(&(Bowl){20, 1}, point, 1);
        bowl_add_run(study, point[0], point[1], &value, 1)->seconds = pow(100, -point[1]);
    }
    Proposals proposals;
    cr_assert(thaw_suggest(study, &(Request){.whole_runs = true, .seconds_left = 100}, &proposals,
                           &error));
    cr_expect_gt(proposals.items[0].point[1], 0.7);
    proposals_free(&proposals);
    study_free(study);
}

Test(thaw, a_small_budget_is_not_all_spent_on_starts) {
    Study *study = bowl_study(GOAL_MINIMIZE, 50);
    search(study, (Request){0}, (Bowl){50, 1}, 8);
    cr_expect_geq(study_best(study, 0)->epochs_run, 3);
    study_free(study);
}

Test(thaw, divergence_teaches_it_to_keep_away) {
    Study *study = bowl_study(GOAL_MINIMIZE, 4);
    search(study, (Request){0}, (Bowl){4, 1, 0, 0.5}, 50);
    cr_expect_gt(study_count(study, TRIAL_DIVERGED), 0);
    cr_expect_lt(study_count(study, TRIAL_DIVERGED), study->count / 3);
    study_free(study);
}

Test(thaw, ended_excluded_pending_and_outlying_runs_are_never_thawed) {
    Study *study = bowl_begun();
    const TrialStatus ends[] = {TRIAL_DONE, TRIAL_FAILED, TRIAL_DROPPED, TRIAL_DIVERGED,
                                TRIAL_PENDING};
    for (int i = 0; i < COUNT_OF(ends); i++)
        study->trials[i].status = ends[i];
    study->trials[5].excluded = true;
    study->trials[6].point[0] = 1e6;
    for (int i = 0; i < COUNT_OF(RULES); i++) {
        ThawSnapshot *snapshot =
            thaw_snapshot_fit(study, &(Request){.acquisition = RULES[i]}, &error);
        int count, frozen = 0;
        const ThawCandidate *candidates = thaw_snapshot_candidates(snapshot, &count);
        for (int k = 0; k < count; k++) {
            cr_expect(candidates[k].trial == 0 || candidates[k].trial == 8);
            cr_expect(candidates[k].score >= 0 && candidates[k].score <= 1);
            frozen += candidates[k].trial == 8;
        }
        cr_expect_eq(frozen, 1);
        thaw_snapshot_free(snapshot);
    }
    study_free(study);
}

static Study *imported_study(void) {
    Study *study = bowl_begun();
    for (int i = 0; i < study->count; i++)
        study->trials[i].no_checkpoint = true;
    return study;
}

Test(thaw, a_run_without_a_checkpoint_is_trained_anew_once_and_never_thawed) {
    for (int i = 0; i < COUNT_OF(RULES); i++) {
        Study *study = imported_study();
        bowl_add_run(study, study->trials[5].point[0], study->trials[5].point[1], (double[]){2}, 1)
            ->no_checkpoint = true;
        study->setup.candidate_count = 8;
        study->setup.candidates = allocate(8, sizeof(double[2]));
        for (int k = 0; k < 8; k++)
            memcpy(study->setup.candidates + 2 * k, study->trials[k].point, sizeof(double[2]));
        Request request = {.count = 3, .acquisition = RULES[i]};
        while (replay_step(study, &request, (CurveSource){bowl_value, &(Bowl){20, 1}}, &error))
            ;
        cr_expect_eq(study->count, 17, "rule %d", i);
        cr_expect_eq(study_count(study, TRIAL_DONE), 8);
        for (const Stint *stint = study->stints; stint < study->stints + study->stint_count;
             stint++)
            cr_expect(stint->trial > 9 &&
                      (stint->from_epoch ||
                       (stint->to_epoch > 4 && strstr(stint->reason, "no checkpoint"))));
        study_free(study);
    }
}

Test(thaw, training_anew_is_offered_only_where_the_budget_pays_for_all_of_it) {
    Study *study = imported_study();
    for (int left = 1; left < 30; left++) {
        Proposals batch;
        Request request = {.count = 4, .epochs_left = left};
        cr_assert(thaw_suggest(study, &request, &batch, &error));
        int spent = 0, repeats = 0;
        for (const Proposal *next = batch.items; next < batch.items + batch.count; next++) {
            bool repeat = strstr(next->reason, "no checkpoint");
            cr_expect(!next->trial && !next->from_epoch && (!repeat || next->to_epoch > 4));
            spent += next->to_epoch;
            repeats += repeat;
        }
        cr_expect(batch.count && spent <= left);
        cr_expect(left != 10 || repeats, "the leader's settings are not lost");
        ThawSnapshot *snapshot = thaw_snapshot_fit(study, &request, &error);
        const ThawCandidate *first = thaw_snapshot_candidates(snapshot, &(int){0});
        cr_expect(!first->trial && !first->from_epoch &&
                  first->to_epoch == batch.items[0].to_epoch);
        thaw_snapshot_free(snapshot);
        proposals_free(&batch);
    }
    study_free(study);
}

Test(thaw, an_excluded_run_changes_no_forecast) {
    Study *study = bowl_begun();
    double threshold[2];
    for (int i = 0; i < 2; i++) {
        ThawSnapshot *snapshot = thaw_snapshot_fit(study, &(Request){.epochs_left = 99}, &error);
        threshold[i] = thaw_snapshot_threshold(snapshot);
        thaw_snapshot_free(snapshot);
        bowl_add_run(study, 0.3, 0.3, (double[]){-850}, 1)->excluded = true;
    }
    cr_expect_eq(threshold[0], threshold[1]);
    study_free(study);
}

Test(thaw, a_small_space_is_trained_to_the_end_and_then_exhausted) {
    for (int i = 0; i < COUNT_OF(RULES); i++) {
        Study *study = bowl_study_of("a=0,1", "b=x,y", GOAL_MINIMIZE, 4);
        search(study, (Request){.count = 3, .acquisition = RULES[i]}, (Bowl){4, 1}, 16);
        cr_expect_eq(study_count(study, TRIAL_DONE), 4);
        Proposals proposals;
        cr_expect_not(thaw_suggest(study, &(Request){.acquisition = RULES[i]}, &proposals, &error));
        cr_expect_eq(error.status, STATUS_EXHAUSTED);
        study_free(study);
    }
}

Test(thaw, a_batch_is_distinct_and_keeps_held_and_shared_values) {
    Study *study = bowl_begun();
    const Request requests[] = {{.count = 12, .fixed = (double[]){NAN, 0.5}},
                                {.count = 12, .shared = (bool[]){false, true}}};
    for (int i = 0; i < COUNT_OF(requests); i++) {
        Proposals batch;
        cr_assert(thaw_suggest(study, &requests[i], &batch, &error));
        cr_assert_eq(batch.count, 12);
        for (int k = 0; k < batch.count; k++) {
            cr_expect_eq(batch.items[k].point[1], i ? batch.items[0].point[1] : 0.5);
            for (int other = 0; other < k; other++)
                cr_expect_neq(batch.items[k].point[0], batch.items[other].point[0]);
        }
        proposals_free(&batch);
    }
    study_free(study);
}

Test(thaw, halving_promotes_the_best_third) {
    Study *study = bowl_study(GOAL_MINIMIZE, 27);
    study->setup.acquisition = ACQUISITION_HALVING;
    bowl_add_run(study, 0.1, 0.1, (double[]){0.9}, 1);
    bowl_add_run(study, 0.2, 0.2, (double[]){0.5}, 1);
    cr_expect_eq(bowl_next(study, (Request){0}).trial, 0);
    bowl_add_run(study, 0.3, 0.3, (double[]){0.7}, 1);
    Proposal proposal = bowl_next(study, (Request){0});
    cr_expect(proposal.trial == 2 && proposal.to_epoch == 3);
    study_free(study);
}

Test(thaw, the_first_candidate_is_the_decision_and_the_fan_follows_the_truth) {
    Study *study = bowl_begun();
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, NULL, &error);
    int count;
    const ThawCandidate *first = thaw_snapshot_candidates(snapshot, &count);
    Proposals proposals;
    cr_assert(thaw_suggest(study, &(Request){0}, &proposals, &error));
    cr_expect(point_equal(&study->setup.space, first->point, proposals.items[0].point));
    cr_expect_eq(first->to_epoch, proposals.items[0].to_epoch);
    cr_expect_not_null(strstr(proposals.items[0].reason, "metric below 0."));
    proposals_free(&proposals);

    ThawForecast forecast;
    thaw_snapshot_forecast(snapshot, 6, NULL, &forecast);
    cr_assert_eq(forecast.fan_count, 16);
    for (const EpochForecast *at = forecast.fan; at < forecast.fan + forecast.fan_count; at++) {
        double truth = bowl_value(&(Bowl){20, 1}, study->trials[5].point, at->epoch);
        cr_expect(0 <= at->low && at->low < at->lower && at->upper < at->high);
        cr_expect_float_eq(at->median, truth, at->high - at->low, "epoch %d", at->epoch);
    }
    cr_expect_lt(forecast.fan[15].median, forecast.fan[0].median);
    double better = 0;
    for (int i = 0; i < THAW_BARS; i++) {
        cr_expect_lt(forecast.borders[i], forecast.borders[i + 1]);
        better += forecast.mass[i] * (forecast.borders[i] < forecast.horizon.lower);
    }
    cr_expect_float_eq(better, 0.25, 0.06);
    cr_expect_float_eq(mean_of(forecast.mass, THAW_BARS) * THAW_BARS, 1, 1e-6);
    thaw_snapshot_free(snapshot);
    study_free(study);
}

static Prediction expected_best(const Study *study) {
    Model *model = model_fit(study);
    Prediction prediction;
    cr_assert(model_best(model, 0, (double[2]){0}, &prediction));
    model_free(model);
    return prediction;
}

Test(thaw, the_best_epoch_need_not_be_the_last) {
    Study *study = bowl_study(GOAL_MINIMIZE, 3);
    bowl_add_run(study, 0.1, 0.1, (double[]){0.6, 0.4, 0.7}, 3);
    bowl_add_run(study, 0.9, 0.9, (double[]){0.8, 0.6, 0.5}, 3);
    for (int last = 0; last < 2; last++) {
        study->setup.last_epoch = last;
        Prediction best = expected_best(study);
        cr_expect_eq(best.trial, 1 + last);
        cr_expect_eq(best.epoch, 2 + last);
        cr_expect_eq(best.mean, last ? 0.5 : 0.4);
    }
    study_free(study);
}

Test(thaw, a_run_outside_the_space_neither_leads_nor_sets_the_threshold) {
    Study *study = bowl_begun();
    cr_assert(setup_put_spec(&study->setup, "a=0..0.3", NULL, &error));
    cr_expect_eq(expected_best(study).trial, 3);
    ThawSnapshot *snapshot = thaw_snapshot_fit(study, &(Request){.epochs_left = 3}, &error);
    cr_expect_float_eq(thaw_snapshot_threshold(snapshot), study->trials[2].curve[3].value, 1e-9);
    thaw_snapshot_free(snapshot);
    cr_assert(setup_put_spec(&study->setup, "a=2..3", NULL, &error));
    cr_expect_eq(bowl_next(study, (Request){0}).trial, 0);
    study_free(study);
}

Test(thaw, the_chance_is_the_mass_beyond_the_threshold) {
    for (int i = 0; i < COUNT_OF(RULES); i++) {
        Study *study = bowl_begun();
        bowl_add_run(study, 0.5, 0.5, (double[]){1, 0.1, 1e-3 * i + 0.5 * (i % 2)}, 3);
        ThawSnapshot *snapshot =
            thaw_snapshot_fit(study, &(Request){.acquisition = RULES[i]}, &error);
        double threshold = thaw_snapshot_threshold(snapshot);
        for (int trial = 0; trial <= study->count; trial++) {
            ThawForecast forecast;
            thaw_snapshot_forecast(snapshot, trial, (double[]){0.7, 0}, &forecast);
            double area = 0;
            for (int k = 0; k < THAW_BARS; k++)
                area += forecast.mass[k] * (forecast.borders[k + 1] <= threshold);
            cr_expect_float_eq(area, forecast.chance, forecast.chance > 0.99 ? 0.01 : 0.001,
                               "rule %d, trial %d: %g for %g", i, trial, area, forecast.chance);
        }
        thaw_snapshot_free(snapshot);
        study_free(study);
    }
}

Test(thaw, among_many_runs_only_the_clearly_beaten_are_hopeless) {
    enum { RUNS = 300 };
    Study *study = bowl_study(GOAL_MINIMIZE, 8);
    for (int i = 0; i < RUNS; i++) {
        double point[] = {(double)i / RUNS, i % 7 / 7.0}, values[6];
        for (int j = 0; j < 6; j++)
            values[j] = bowl_value(&(Bowl){8, 1}, point, j + 1);
        bowl_add_run(study, point[0], point[1], values, 6);
    }
    bool hopeless[RUNS];
    thaw_find_hopeless(study, hopeless);
    for (int i = 0; i < RUNS; i++)
        if (i < 30 || abs(i - 210) < 10)
            cr_expect_eq(hopeless[i], i < 30, "run %d", i);
    cr_expect_float_eq(study_find(study, expected_best(study).trial)->point[0], 0.7, 0.06);
    study_free(study);
}

Test(thaw, a_demo_opened_again_goes_on_as_an_unbroken_one) {
    Study *studies[2];
    for (int broken = 0; broken < 2; broken++) {
        Setup setup = {0};
        curve_problem_setup(curve_problem_find("curves-hard"), 3, &setup);
        cr_assert(setup_check(&setup, &error), "%s", error.message);
        Study *study = studies[broken] = study_new(&setup);
        for (int part = 0; part <= broken; part++) {
            CurveDemo *demo = curve_demo_open(&study->setup);
            for (int step = 0; step < (broken ? 4 : 8); step++)
                cr_assert(replay_step(study, &(Request){0}, curve_demo_source(demo), &error));
            curve_demo_free(demo);
        }
    }
    expect_same_decisions(studies[0], studies[1]);
    for (int i = 0; i < studies[0]->count; i++)
        cr_expect_eq(trial_result(&studies[0]->setup, &studies[0]->trials[i], 0, NULL),
                     trial_result(&studies[1]->setup, &studies[1]->trials[i], 0, NULL));
    study_free(studies[0]);
    study_free(studies[1]);
}
