/* What a run spends, where it runs, and what it takes first. */
#include "tests/sessions/run/rig.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(run_budget, .timeout = 300);

static const char ANSWER[] = "echo cairn: loss=$0";

Test(run_budget, the_same_total_resumes_and_then_ends) {
    new_study(NULL);
    CAIRN_OK("add", "s.cairn", "x=0.5", "loss=1");
    output_of(run_script("--total 5 --budget 2", ANSWER));
    cr_assert_eq(study_now()->count, 3);
    output_of(run_script("--total 5 --workers 4", ANSWER));
    assert_contains(output_of(run_script("--total 5", ANSWER)), "the study holds 5");
    cr_assert_str_eq(statuses(), "done done done done done");
}

Test(run_budget, time_stops_a_trial_that_is_under_way) {
    new_study(NULL);
    assert_contains(
        output_of(run_script("--time 1.5s", "[ $CAIRN_TRIAL = 1 ] || hang; echo cairn: loss=1")),
        "the time is up");
    cr_assert_str_eq(statuses(), "done pending");
    assert_refused(run_script("--time 1h30", ANSWER), 2, "--time takes");
}

Test(run_budget, each_worker_has_its_gpu) {
    new_study(NULL);
    output_of(
        run_script("--gpus 4,7 --budget 2",
                   "echo $CAIRN_WORKER >gpu$CUDA_VISIBLE_DEVICES\n"
                   "until [ -e gpu4 ] && [ -e gpu7 ]; do sleep 0.01; done; echo cairn: loss=1"));
    cr_assert_str_eq(file_content(temp_path("gpu4"), NULL), "0\n");
    cr_assert_str_eq(file_content(temp_path("gpu7"), NULL), "1\n");
    assert_refused(run_script("--gpus 0-3", ANSWER), 2, "--gpus takes");
}

Test(run_budget, queued_trials_go_first_and_others_are_said_to_be_left_alone) {
    new_study(NULL);
    CAIRN_OK("ask", "s.cairn");
    CAIRN_OK("add", "s.cairn", "x=0.25", "--queue");
    CAIRN_OK("ask", "s.cairn", "--queue");
    CAIRN_OK("ask", "s.cairn", "--queue", "--repeat", "2");
    assert_refused(CAIRN("add", "s.cairn", "x=0.5", "loss=1", "--queue"), 2, "takes no result");
    assert_contains(run_script("--budget 2", ANSWER).err, "leaving pending trial 1 alone");
    cr_assert_str_eq(statuses(), "pending done done pending");
    output_of(run_script("--budget 2", ANSWER));
    cr_assert_str_eq(statuses(), "pending done done done done");
    cr_assert_eq(study_now()->trials[3].values[0], 0.25);
}

Test(run_budget, durations_are_shown_and_survive_an_export) {
    new_study("4");
    output_of(run_script("--budget 4",
                         "sleep 0.2; for e in 1 2 3 4; do echo cairn: epoch=$e loss=$e; done"));
    cr_assert_geq(study_now()->stints[0].seconds, 0.2);
    cr_assert_eq(study_now()->stints[0].seconds, study_now()->trials[0].seconds);
    assert_contains(CAIRN_OK("list", "s.cairn"), "took");
    assert_contains(CAIRN_OK("status", "s.cairn"), "for each epoch");
    assert_contains(CAIRN_OK("export", "s.cairn", "--json"),
                    "\"stints\":[{\"from_epoch\":0,\"to_epoch\":4,\"seconds\":");
    const char *table = CAIRN_OK("export", "s.cairn");
    assert_contains(table, ",run_seconds");
    CAIRN_OK("new", "t.cairn", "--from", temp_file("t.csv", table), "--minimize", "loss", "-p",
             "x=0..1", "--epochs", "4");
    cr_assert_str_eq(CAIRN_OK("export", "t.cairn"), table);
}

Test(run_budget, status_has_a_form_for_programs) {
    new_study(NULL);
    CAIRN_OK("add", "s.cairn", "x=0.5", "loss=1.5");
    CAIRN_OK("add", "s.cairn", "x=0.25", "--queue");
    cr_assert_str_eq(
        CAIRN_OK("status", "s.cairn", "--json"),
        "{\"trials\":2,\"statuses\":{\"pending\":1,\"done\":1,\"failed\":0,\"dropped\":0,"
        "\"frozen\":0,"
        "\"diverged\":0},\"seconds\":0,\"best\":{\"loss\":{\"trial\":1,\"value\":1.5}},"
        "\"awaited\":"
        "{},"
        "\"pending\":[{\"trial\":2,\"params\":{\"x\":0.25},\"running\":false,\"queued\":true}],"
        "\"position\":3,\"last_action\":\"queued trial 2: pending, with "
        "x=0.25\",\"read_only\":false}\n");
}
