/* `cairn run` with several outcomes and a context. */
#include "core/domain/results.h"
#include "tests/sessions/run/rig.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(run_outcomes, .timeout = 300);

#define CHANGE(...) CAIRN_OK("space", "s.cairn", __VA_ARGS__)

static int index_of(const Study *study, const char *name) {
    return setup_find_outcome(&study->setup, name);
}

Test(run_outcomes, computed_and_tracked_outcomes_are_not_expected) {
    new_study(NULL);
    CHANGE("--minimize", "cost", "--compute", "cost=2*x", "--track", "memory");
    Ran ran = run_script("--budget 2", "echo cairn: loss=$0 cost=99");
    cr_expect_str_empty(ran.err);
    cr_assert_str_eq(statuses(), "done done");
    const Study *study = study_now();
    cr_expect_eq(study->trials[0].values[index_of(study, "cost")], 2 * study->trials[0].point[0]);
    cr_expect(study_best(study, 0));
    output_of(run_script("--budget 1", "echo cairn: loss=$0 memory=nan"));
    output_of(run_script("--budget 1", "echo 'cairn: loss=1 memory=tensor(3)'"));
    cr_expect_str_eq(statuses(), "done done done done");
    cr_expect_eq(study_now()->trials[2].states[2], VALUE_FAILED);
    /* A computed value alone is no result. */
    cr_expect_eq(run_script("--budget 1", "echo cairn: cost=1").status, 1);
}

Test(run_outcomes, an_outcome_that_is_never_printed_is_awaited_with_one_warning) {
    new_study(NULL);
    CHANGE("--require", "impurity<=1");
    Ran ran = run_script("--budget 3", "echo cairn: loss=$0 x=$0 seconds=4");
    assert_contains(output_of(ran), "impurity awaited");
    assert_contains(ran.err, "trial 1 gave no impurity, which is awaited");
    cr_expect_not(strstr(ran.err, "trial 2"));
    cr_expect_str_eq(statuses(), "done done done");
    CAIRN_OK("tell", "s.cairn", "2", "impurity=0.5");
    cr_expect_eq(study_best(study_now(), 0)->id, 2);
}

Test(run_outcomes, a_misspelt_name_stops_the_run_and_its_value_is_kept) {
    static const char *const SCRIPTS[] = {
        "echo cairn: loss=1 latnecy=4.5", "echo cairn: loss=1 latenc=4.5",
        "echo cairn: loss=1; echo cairn: latency_ms=4.5", "echo cairn: loss=1 latancy=4.5"};
    new_study(NULL);
    CHANGE("--require", "latency<=5");
    for (int i = 0; i < 4; i++) {
        assert_refused(run_script("--budget 9", SCRIPTS[i]), 1, "=4.5 but no latency");
        const Study *study = study_now();
        cr_assert_eq(study->count, i + 1);
        cr_expect_eq(study->trials[i].values[0], 1);
        assert_contains(study->trials[i].note, "=4.5");
    }
    output_of(run_script("--budget 2", "echo cairn: loss=1 latency=4 latency_max=9"));
}

Test(run_outcomes, a_value_outside_its_limits_is_no_result_and_is_kept_in_the_note) {
    new_study(NULL);
    CHANGE("--limits", "loss=0..");
    output_of(run_script("--budget 1", "echo cairn: loss=-1; echo cairn: loss=-1e-9"));
    run_script("--budget 1", "echo cairn: loss=-1");
    cr_assert_str_eq(statuses(), "done failed");
    const Study *study = study_now();
    cr_expect_eq(study->trials[0].values[0], 0);
    cr_expect_null(study->trials[0].note);
    assert_contains(study->trials[1].note, "loss cannot be -1");
}

Test(run_outcomes, a_curve_that_leaves_its_limits_has_diverged) {
    new_study("4");
    CHANGE("--limits", "loss=0..");
    run_script("--budget 1", "echo cairn: epoch=1 loss=-1");
    cr_assert_str_eq(statuses(), "diverged");
    cr_expect_eq(study_now()->trials[0].curve_count, 0);
    assert_contains(study_now()->trials[0].note, "loss cannot be -1");
}

Test(run_outcomes, a_name_may_hold_an_equals_sign) {
    new_study(NULL);
    CHANGE("--track", "F(beta=2)", "--track", "recall@k=5");
    output_of(run_script("--budget 1", "echo 'cairn: F(beta=2) = 0.5, recall@k=5=0.25 loss=3'"));
    const double *values = study_now()->trials[0].values;
    cr_expect(values[0] == 3 && values[1] == 0.5 && values[2] == 0.25);
}

Test(run_outcomes, each_epoch_keeps_its_outcomes_however_they_are_printed) {
    static const char *const SCRIPTS[] = {
        "for e in 1 2 3; do echo cairn: epoch=$e loss=0.$e latency=$e; done",
        "for e in 1 2 3; do echo cairn: epoch=$e latency=$e; echo cairn: epoch=$e loss=0.$e; done",
        "for e in 1 2 3; do echo cairn: epoch=$e loss=0.$e; sleep .1; echo cairn: latency=$e; done",
        "for e in 1 2 3; do echo cairn: latency=$e; echo cairn: epoch=$e loss=0.$e; done",
        "for e in 1 2 3; do echo cairn: loss=0.$e latency=$e; done",
        "for e in 1 2 3; do echo cairn: epoch=$((e-1)) loss=0.$e latency=$e; done",
    };
    new_study("3");
    CHANGE("--track", "latency");
    for (int i = 0; i < 6; i++) {
        assert_contains(output_of(run_script("--budget 3", SCRIPTS[i])), "latency=3");
        cr_expect_str_eq(curve_of(i + 1), "done at 3: 1=0.1 2=0.2 3=0.3");
        const Trial *trial = &study_now()->trials[i];
        OutcomeCurve latency = trial_curve(trial, 1);
        cr_assert_eq(latency.count, 3, "%s", SCRIPTS[i]);
        for (int j = 0; j < 3; j++)
            cr_expect(latency.points[j].epoch == j + 1 && latency.points[j].value == j + 1);
        cr_expect_eq(trial->epochs_spent, 3);
    }
}

Test(run_outcomes, a_value_printed_once_bounds_the_whole_run) {
    new_study("2");
    CHANGE("--require", "latency<=5");
    output_of(run_script("--budget 2", "echo cairn: latency=9; echo cairn: epoch=1 loss=2; "
                                       "echo cairn: epoch=2 loss=1"));
    output_of(run_script("--budget 2", "echo cairn: epoch=1 loss=4; echo cairn: epoch=2 loss=3; "
                                       "echo cairn: loss=3 latency=2"));
    cr_expect_eq(study_best(study_now(), 0)->id, 2);
    Ran ran = run_script("--budget 9", "echo cairn: epoch=2 loss=3 latancy=2");
    assert_refused(ran, 1, "latancy=2 but no latency");
}

Test(run_outcomes, the_context_is_given_once_and_passed_on) {
    new_study(NULL);
    CHANGE("--context", "gpu=a100,h100");
    assert_refused(run_script("--budget 1", "echo cairn: loss=1"), 2, "--fix");
    const char *script = "echo $0 >>seen; echo cairn: loss=$1";
    CAIRN_OK("run", "s.cairn", "--budget", "2", "--fix", "gpu=h100", "--", "sh", "-c", script,
             "{gpu}", "{x}");
    CAIRN_OK("run", "s.cairn", "--budget", "1", "--fix", "gpu=l4", "--fix", "x=0.5", "--", "sh",
             "-c", script, "{gpu}", "{x}");
    Ran ran = CAIRN("run", "s.cairn", "--budget", "1", "--", "sh", "-c", script, "{gpu}", "{x}");
    assert_contains(ran.err, "gpu=l4");
    cr_expect_str_eq(file_content(temp_path("seen"), NULL), "h100\nh100\nl4\nl4\n");
    cr_expect_eq(study_now()->trials[2].point[0], 0.5);
}

Test(run_outcomes, pruning_spares_the_runs_of_other_contexts) {
    new_study(NULL);
    CHANGE("--context", "gpu=a,b");
    const char *script = "touch $CAIRN_DIR/weights; echo cairn: loss=$CAIRN_TRIAL";
    output_of(run_script("--budget 2 --prune --fix gpu=a", script));
    output_of(run_script("--budget 2 --prune --fix gpu=b", script));
    cr_expect(exists("s.cairn.runs/1/weights") && exists("s.cairn.runs/3/weights"));
    cr_expect(!exists("s.cairn.runs/2/weights") && !exists("s.cairn.runs/4/weights"));
}

Test(run_outcomes, values_keep_their_outcomes_when_one_is_added_during_the_trial) {
    new_study(NULL);
    CHANGE("--require", "latency<=5");
    CAIRN_OK("run", "s.cairn", "--budget", "1", "--", "sh", "-c",
             "echo cairn: loss=1 latency=2; sleep 0.3; \"$0\" space s.cairn --minimize cost",
             build_path("cairn"));
    const Study *study = study_now();
    cr_expect_eq(study->trials[0].values[index_of(study, "latency")], 2);
    cr_expect(isnan(study->trials[0].values[index_of(study, "cost")]));
}
