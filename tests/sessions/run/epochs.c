/* `cairn run` on a freeze-thaw study. */
#include "core/domain/results.h"
#include "core/simulation/demo.h"
#include "core/simulation/replay.h"
#include "models/support/memory.h"
#include "tests/sessions/run/rig.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

TestSuite(run_epochs, .timeout = 300);

#define EPOCHS(first, last, body) \
    "for e in $(seq $((" first ")) $((" last "))); do " body "; done\n"
#define SAY "echo cairn: epoch=$e loss=$e"
#define PROPER EPOCHS("from+1", "to", SAY)

static const char THREE[] = "--budget 3 --min-epochs 3";

static void thaw(int to_epoch) {
    Error error;
    Session *session = session_open(temp_path("s.cairn"), &error);
    cr_assert(session && action_thaw(session, 1, to_epoch, &error), "%s", error.message);
    session_close(session);
}

/* Trains trial 1 to epoch 3 and, in another run, to epoch 6. */
static Ran train_twice(const char *options, const char *script) {
    new_study("20");
    output_of(run_script(THREE, script));
    thaw(6);
    Ran ran = run_script(options, script);
    output_of(ran);
    return ran;
}

Test(run_epochs, a_thawed_run_goes_on_where_it_stopped) {
    train_twice(THREE, PROPER);
    cr_assert_str_eq(curve_of(1), "frozen at 6: 1=1 2=2 3=3 4=4 5=5 6=6");
    cr_assert_eq(study_epochs_spent(study_now()), 6);
}

Test(run_epochs, epochs_may_count_from_0) {
    train_twice(THREE, EPOCHS("from", "to-1", SAY));
    cr_assert_str_eq(curve_of(1), "frozen at 6: 1=0 2=1 3=2 4=3 5=4 6=5");
    cr_assert_eq(study_epochs_spent(study_now()), 6);
}

Test(run_epochs, a_validation_before_training_is_not_counting_from_0) {
    train_twice(THREE, EPOCHS("from", "to", SAY));
    cr_assert_str_eq(curve_of(1), "frozen at 6: 1=1 2=2 3=3 4=4 5=5 6=6");
    cr_assert_eq(study_epochs_spent(study_now()), 6);
}

Test(run_epochs, a_validation_before_training_is_not_starting_again) {
    new_study("20");
    output_of(run_script("--budget 1", EPOCHS("from", "to", SAY)));
    cr_assert_str_empty(run_script("--budget 2", EPOCHS("from", "to", SAY)).err);
    cr_assert_str_eq(curve_of(1), "frozen at 3: 1=1 2=2 3=3");
}

Test(run_epochs, a_script_that_starts_again_makes_no_duplicate_and_pays_for_it) {
    Ran ran = train_twice("--budget 6", EPOCHS("1", "to", "echo cairn: epoch=$e loss=$to"));
    assert_contains(ran.err, "started again");
    cr_assert_str_eq(curve_of(1), "frozen at 6: 1=3 2=3 3=3 4=6 5=6 6=6");
    cr_assert_eq(study_epochs_spent(study_now()), 9);
}

Test(run_epochs, rows_merge_by_epoch_and_a_blank_is_no_value) {
    train_twice(THREE, EPOCHS("from+1", "to",
                              "echo cairn: epoch=$e train=9 loss=\n"
                              "[ $((e%2)) = 1 ] || " SAY));
    cr_assert_str_eq(curve_of(1), "frozen at 6: 2=2 4=4 6=6");
}

Test(run_epochs, values_without_an_epoch_are_taken_in_order) {
    train_twice(THREE, EPOCHS("from+1", "to", "echo cairn: loss=$e"));
    cr_assert_str_eq(curve_of(1), "frozen at 6: 1=1 2=2 3=3 4=4 5=5 6=6");
}

Test(run_epochs, stints_lengthen_to_reach_a_rare_validation) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "20", "--seed",
             "1");
    output_of(
        run_script("--budget 50",
                   EPOCHS("from+1", "to", "[ $((e%5)) != 0 ] || " SAY) "touch $CAIRN_DIR/saved"));
    const Study *study = study_now();
    cr_assert(study_best(study, 0));
    cr_assert_eq(study_epochs_spent(study), 50);
    for (int i = 0; i < study->count; i++)
        cr_assert_eq(study->trials[i].curve_count, study->trials[i].epochs_run / 5);
    cr_assert_eq(study_count(study, TRIAL_FAILED), 0);
}

Test(run_epochs, a_wrong_name_ends_the_run) {
    new_study("20");
    assert_refused(run_script("--budget 1000 --workers 2",
                              EPOCHS("from+1", "to", "echo cairn: epoch=$e acc=1")),
                   1, "has no loss=VALUE");
    cr_assert_lt(study_epochs_spent(study_now()), 200);
}

Test(run_epochs, nan_ends_a_run_at_once) {
    new_study("20");
    output_of(run_script("--budget 2 --min-epochs 2", "echo cairn: epoch=1 loss=1\n"
                                                      "echo cairn: epoch=2 loss=nan\n"
                                                      "echo cairn: epoch=3 loss=0; sleep 100"));
    cr_assert_str_eq(curve_of(1), "diverged at 2: 1=1");
}

Test(run_epochs, a_crash_keeps_the_epochs_before_it) {
    train_twice(THREE, "[ $from = 3 ] && { e=4; " SAY "; exit 1; }\n" PROPER);
    cr_assert_str_eq(curve_of(1), "failed at 4: 1=1 2=2 3=3 4=4");
}

Test(run_epochs, a_long_thaw_is_split_to_fit_the_time_limit) {
    new_study("20");
    output_of(run_script("--budget 20 --timeout 100", "echo $from-$to >>stints\n" PROPER));
    assert_contains(file_content(temp_path("stints"), NULL), "0-1\n1-");
    cr_assert_str_eq(statuses(), "done");
    cr_assert_eq(study_epochs_spent(study_now()), 20);
}

Test(run_epochs, a_script_that_stops_early_is_done) {
    train_twice(THREE, EPOCHS("from+1", "to < 4 ? to : 4", SAY));
    cr_assert_str_eq(curve_of(1), "done at 4: 1=1 2=2 3=3 4=4");
}

Test(run_epochs, validations_that_grow_further_apart_are_not_early_stopping) {
    train_twice(THREE,
                EPOCHS("from+1", "to", "[ $((e&(e-1))) != 0 ] || echo cairn: epoch=$e loss=-$e"));
    cr_assert_str_eq(curve_of(1), "frozen at 6: 1=-1 2=-2 4=-4");
}

Test(run_epochs, a_run_that_falls_silent_where_another_was_heard_is_done) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "20");
    output_of(run_script("--budget 1", PROPER));
    thaw(5);
    output_of(run_script("--budget 4", PROPER));
    CAIRN_OK("drop", "s.cairn", "1");
    output_of(run_script(
        "--budget 4 --min-epochs 4",
        EPOCHS("1", "2",
               "[ $CAIRN_TRIAL != 2 ] || echo cairn: epoch=$e loss=-$e") "[ $CAIRN_TRIAL = 2 ] || "
                                                                         "echo cairn: loss=1"));
    cr_assert_str_eq(curve_of(2), "done at 2: 1=-1 2=-2");
}

Test(run_epochs, a_script_that_starts_again_keeps_to_the_budget) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "20", "--seed",
             "1");
    const char *script = EPOCHS(
        "1", "to", "echo >>cost; [ $((e%2)) = 1 ] || echo cairn: epoch=$e loss=$((100/e))$0");
    output_of(run_script("--budget 47 --min-epochs 2", script));
    cr_assert_eq(study_epochs_spent(study_now()), 47);
    size_t cost;
    file_content(temp_path("cost"), &cost);
    cr_assert_eq(cost, 47);
}

Test(run_epochs, a_trial_that_would_only_repeat_epochs_waits_for_a_larger_budget) {
    new_study("20");
    pid_t run = start_script("--budget 9 --min-epochs 5", EPOCHS("1", "4", SAY) "hang");
    await_hanging(1);
    finish_script(run, SIGINT);
    output_of(run_script("--budget 4", PROPER));
    cr_assert_str_eq(statuses(), "pending frozen");
    cr_assert_eq(study_epochs_spent(study_now()), 8);
}

Test(run_epochs, values_reach_a_trial_that_was_dropped_after_a_kill) {
    new_study("20");
    pid_t run = start_script(THREE, EPOCHS("0", "1", SAY) "hang");
    await_hanging(1);
    finish_script(run, SIGKILL);
    await_no_orphans();
    CAIRN_OK("drop", "s.cairn", "1");
    output_of(run_script("--budget 0", PROPER));
    cr_assert_eq(study_find(study_now(), 1)->status, TRIAL_DROPPED);
    cr_assert_gt(study_find(study_now(), 1)->curve_count, 0);
}

Test(run_epochs, a_script_that_overruns_is_heard_until_the_budget_ends) {
    new_study("5");
    output_of(run_script("--budget 1", PROPER));
    thaw(2);
    assert_contains(run_script("--budget 4", EPOCHS("2", "5", SAY)).err, "cannot be paused");
    cr_assert_str_eq(statuses(), "done");
    output_of(run_script("--budget 1", EPOCHS("1", "3", SAY) "sleep 100"));
    cr_assert_str_eq(curve_of(2), "dropped at 3: 1=1 2=2 3=3");
}

Test(run_epochs, a_killed_run_resumes_from_its_last_sure_checkpoint) {
    new_study("20");
    output_of(run_script(THREE, PROPER));
    thaw(6);
    pid_t run = start_script(THREE, EPOCHS("4", "5", SAY) "hang");
    await_hanging(1);
    finish_script(run, SIGKILL);
    await_no_orphans();
    output_of(run_script("--budget 0", "exit 1"));
    cr_assert_str_eq(curve_of(1), "pending at 5: 1=1 2=2 3=3 4=4 5=5");
    output_of(run_script(THREE, "[ $from = 3 ] || exit 1\n" PROPER));
    cr_assert_str_eq(curve_of(1), "frozen at 6: 1=1 2=2 3=3 4=4 5=5 6=6");
    cr_assert_eq(study_epochs_spent(study_now()), 8);
}

Test(run_epochs, an_undone_stint_does_not_meet_its_own_checkpoint) {
    const char *script = "cd \"$CAIRN_DIR\"; [ -e n ] && from=$(cat n); echo $to >n\n" PROPER;
    train_twice(THREE, script);
    CAIRN_OK("undo", "s.cairn");
    output_of(run_script("--budget 6", script));
    cr_assert_str_eq(curve_of(1), "frozen at 3: 1=1 2=2 3=3");
    cr_assert_str_eq(curve_of(2), "frozen at 6: 1=1 2=2 3=3 4=4 5=5 6=6");
}

/* Trial 1 has three epochs. Asked to go on to six, a run must train its settings as trial 2. */
static void assert_trained_anew(const char *kept) {
    thaw(6);
    const char *script = "[ -e \"$CAIRN_DIR/old\" ] && exit 1\n" EPOCHS(
        "from+1", "to", "echo cairn: epoch=$e loss=-$e");
    assert_contains(output_of(run_script("--budget 6", script)), "no checkpoint");
    cr_assert_str_eq(curve_of(1), kept);
    cr_assert_str_eq(curve_of(2), "frozen at 6: 1=-1 2=-2 3=-3 4=-4 5=-5 6=-6");
    const Study *study = study_now();
    cr_assert_eq(study->trials[0].point[0], study->trials[1].point[0]);
}

Test(run_epochs, an_edited_trial_does_not_resume_its_checkpoint) {
    new_study("20");
    output_of(run_script(THREE, "touch \"$CAIRN_DIR/old\"\n" PROPER));
    CAIRN_OK("edit", "s.cairn", "1", "x=0.25");
    assert_trained_anew("frozen at 3: 1=1 2=2 3=3");
}

Test(run_epochs, epochs_from_elsewhere_are_not_spliced_onto_a_checkpoint) {
    new_study("20");
    output_of(run_script(THREE, "touch \"$CAIRN_DIR/old\"\n" PROPER));
    CAIRN_OK("tell", "s.cairn", "1", "40");
    assert_trained_anew("frozen at 4: 1=1 2=2 3=3 4=40");
}

Test(run_epochs, a_curve_whose_folder_is_gone_is_not_continued) {
    new_study("20");
    output_of(run_script(THREE, PROPER));
    output_of(run_program((const char *[]){"/bin/rm", "-r", temp_path("s.cairn.runs"), NULL}));
    assert_trained_anew("frozen at 3: 1=1 2=2 3=3");
}

Test(run_epochs, a_new_parameter_leaves_checkpoints_usable) {
    new_study("20");
    output_of(run_script(THREE, PROPER));
    CAIRN_OK("space", "s.cairn", "-p", "z=0..1", "--backfill", "z=0.5");
    thaw(6);
    output_of(run_script(THREE, PROPER));
    cr_assert_str_eq(curve_of(1), "frozen at 6: 1=1 2=2 3=3 4=4 5=5 6=6");
}

Test(run_epochs, imported_and_typed_curves_are_never_spliced_onto_new_ones) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "8", "--seed",
             "1");
    CAIRN_OK("import", "s.cairn",
             temp_file("old.csv", "x,epoch,loss\n0.2,1,0.5\n0.2,2,0.3\n0.8,1,0.6\n0.8,2,0.4\n"));
    CAIRN_OK("add", "s.cairn", "x=0.5", "loss=0.4,0.2");
    output_of(
        run_script("--budget 60", EPOCHS("from+1", "to", "echo cairn: epoch=$e loss=$((99/e))")));
    cr_assert_str_eq(curve_of(1), "frozen at 2: 1=0.5 2=0.3");
    cr_assert_str_eq(curve_of(2), "frozen at 2: 1=0.6 2=0.4");
    cr_assert_str_eq(curve_of(3), "frozen at 2: 1=0.4 2=0.2");
    cr_assert_eq(study_epochs_spent(study_now()), 66);
}

Test(run_epochs, a_stop_that_is_moved_while_it_runs_is_reached) {
    new_study("20");
    output_of(run_script("--budget 1", PROPER));
    thaw(3);
    pid_t run = start_script("--budget 5", "echo >>hanging; until [ -e go ]; do sleep 0.01; done\n"
                                           "[ $CAIRN_TRIAL = 1 ] || exit 0\n" PROPER);
    await_hanging(1);
    thaw(6);
    temp_file("go", "");
    cr_assert_eq(finish_script(run, 0), 0);
    cr_assert_str_eq(curve_of(1), "frozen at 6: 1=1 2=2 3=3 4=4 5=5 6=6");
}

Test(run_epochs, frozen_runs_hold_no_process_and_few_checkpoints) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "20", "--seed",
             "1");
    output_of(run_script("--budget 30 --min-epochs 1 --workers 2 --keep 3",
                         "sleep 100 & echo $! >>hanging; mkdir -p \"$CAIRN_DIR/a/b\"\n"
                         "ln -sf \"$PWD/hanging\" \"$CAIRN_DIR/a/b/weights\"\n" EPOCHS(
                             "from+1", "to", "echo cairn: epoch=$e loss=$0")));
    await_no_orphans();
    const Study *study = study_now();
    int kept = 0;
    for (int i = 0; i < study->count; i++) {
        const Trial *trial = &study->trials[i];
        bool has = exists(until_end(format_text("s.cairn.runs/%d/a", trial->id)));
        cr_assert(has || (trial != study_best(study, 0) && trial->status != TRIAL_FROZEN));
        cr_assert(exists(until_end(format_text("s.cairn.runs/%d/output.log", trial->id))));
        kept += has;
    }
    cr_assert_gt(study->count, 3);
    cr_assert_eq(kept, 3);
}

Test(run_epochs, a_demo_needs_no_command) {
    Setup setup = {0};
    curve_problem_setup(curve_problem_find("curves-easy"), 1, &setup);
    Error error;
    Session *session = session_create(temp_path("s.cairn"), &setup, NULL, 0, &error);
    cr_assert(session, "%s", error.message);
    session_close(session);
    setup_free(&setup);
    CAIRN_OK("run", "s.cairn", "--budget", "13", "--workers", "2");
    cr_assert_eq(study_epochs_spent(study_now()), 13);
    cr_assert_eq(study_count(study_now(), TRIAL_PENDING), 0);
}

Test(run_epochs, tunes_a_real_network_whose_thawed_runs_match_unbroken_ones) {
    CAIRN_OK("new", "s.cairn", "-p", "rate=1e-3..3:log", "-p", "width=4..64:int", "--minimize",
             "loss", "--epochs", "12", "--seed", "1");
    const char *spirals = build_path("examples/spirals");
    CAIRN_OK("run", "s.cairn", "--budget", "60", "--prune", "--", spirals, "{rate}", "{width}",
             "0.9");
    const Study *study = study_now();
    const Trial *best = study_best(study, 0);
    cr_assert_eq(study_epochs_spent(study), 60);
    cr_assert_gt(study->stint_count, study->count);
    cr_assert_lt(trial_result(&study->setup, best, 0, NULL), 0.3);
    cr_assert(exists(until_end(format_text("s.cairn.runs/%d/checkpoint", best->id))));

    const char *unbroken =
        output_of(run_program((const char *[]){spirals, number_exact(best->point[0]).text,
                                               number_exact(best->point[1]).text, "0.9", NULL}));
    const char *log = CAIRN_OK("log", "s.cairn", number_exact(best->id).text);
    cr_assert_eq(strncmp(unbroken, log, strlen(log)), 0);
}
