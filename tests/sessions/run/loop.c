/* `cairn run` on a study without epochs. */
#include "core/study/problems.h"
#include "models/support/memory.h"
#include "sessions/run/run.h"
#include "tests/sessions/run/rig.h"

#include <criterion/criterion.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(run_loop, .timeout = 300);

static const char ECHO[] = "echo cairn: loss=$0";

static void assert_losses_are_settings(void) {
    const Study *study = study_now();
    for (int i = 0; i < study->count; i++)
        cr_assert_eq(study->trials[i].values[0], study->trials[i].point[0]);
}

Test(run_loop, a_command_that_only_prints_nan_ends_the_run) {
    new_study(NULL);
    assert_refused(run_script("--budget 100", "echo cairn: loss=nan"), 1, "printed nan or inf");
    cr_assert_eq(study_now()->count, 20);
}

Test(run_loop, a_variable_before_the_command_is_pointed_to_env) {
    new_study(NULL);
    assert_refused(CAIRN("run", "s.cairn", "--", "LR={x}", "true"), 2, "-- env LR={x}");
}

Test(run_loop, workers_run_at_once_each_with_its_own_number_and_folder) {
    new_study(NULL);
    output_of(run_script("--budget 5 --workers 3",
                         "touch w$CAIRN_WORKER; echo $CAIRN_TRIAL >\"$CAIRN_DIR/n\"\n"
                         "until [ -e w0 -a -e w1 -a -e w2 ]; do sleep 0.01; done\n"
                         "printf 'cairn: loss=%s' $0"));
    cr_assert_str_eq(statuses(), "done done done done done");
    assert_losses_are_settings();
    cr_assert_not(exists("w3"));
    cr_assert_str_eq(file_content(temp_path("s.cairn.runs/4/n"), NULL), "4\n");
}

Test(run_loop, no_shell_reads_a_value_and_a_small_space_runs_out) {
    CAIRN_OK("new", "s.cairn", "-p", "a b=$(touch hit);x,`touch hit` *", "--maximize", "y",
             "--minimize", "z");
    const char *out =
        CAIRN_OK("run", "s.cairn", "--", "printf", "<%s>\\ncairn: z=2\\ncairn: y=1\\n", "{a b}");
    assert_contains(out, "nothing is left to try");
    const Study *study = study_now();
    cr_assert(study->count == 2 && study->trials[0].values[0] == 1 &&
              study->trials[0].values[1] == 2);
    assert_contains(until_end(format_text("%s%s", CAIRN_OK("log", "s.cairn", "1"),
                                          CAIRN_OK("log", "s.cairn", "2"))),
                    "<$(touch hit);x>");
    cr_assert_not(exists("hit"));
    cr_assert_eq(CAIRN("run", "s.cairn", "--", "echo", "{a b}").status, 3);
}

Test(run_loop, a_command_that_always_fails_stops_and_shows_its_errors) {
    new_study(NULL);
    Ran ran = run_script("--budget 100", "printf 'No module\\033]0;x\\007 torch\\n' >&2; exit 1");
    assert_refused(ran, 1, "No module");
    assert_contains(ran.err, "failed 5 times in a row");
    cr_assert_null(strpbrk(ran.err, "\033\007"));
    cr_assert_str_eq(statuses(), "failed failed failed failed failed");
}

Test(run_loop, a_wrong_name_or_a_tensor_is_explained) {
    new_study(NULL);
    assert_refused(run_script("--budget 1", "echo cairn: val_loss=1"), 1, "has no loss=VALUE");
    assert_refused(run_script("--budget 1", "echo 'cairn: loss=tensor(1.)'"), 1, "float(value)");
}

Test(run_loop, a_command_that_cannot_start_fails_no_trial) {
    new_study(NULL);
    assert_refused(CAIRN("run", "s.cairn", "--", "./absent", "{x}"), 1, "cannot start ./absent");
    assert_refused(CAIRN("run", "s.cairn", "--", "echo", "{y}"), 2, "{y}");
    assert_refused(CAIRN("run", "s.cairn"), 2, "give the command");
    cr_assert_str_eq(statuses(), "");
    chmod(temp_file("dos", "#!/bin/sh\r\necho\r\n"), 0700);
    assert_refused(CAIRN("run", "s.cairn", "--", "./dos", "{x}"), 1, "Unix line ends");
    output_of(run_script("--budget 1", ECHO));
    cr_assert_str_eq(statuses(), "done");
}

Test(run_loop, crashes_timeouts_and_nan_spoil_only_their_own_trials) {
    new_study(NULL);
    const char *out = run_script("--budget 3", "case $CAIRN_TRIAL in\n"
                                               "1) echo cairn: loss=7; kill -9 $$;;\n"
                                               "2) echo cairn: loss=nan;;\n"
                                               "3) printf 'cairn: loss=0.'; kill -9 $$\n"
                                               "esac")
                          .out;
    assert_contains(out, "signal 9");
    assert_refused(run_script("--budget 1 --timeout 1", "echo cairn: loss=8; sleep 100"), 1,
                   "ran out of time");
    assert_refused(run_script("--budget 1", "echo cairn: loss=1; echo cairn: loss=2; exit 3"), 1,
                   "status 3");
    cr_assert_str_eq(statuses(), "failed failed failed failed failed");
    const Trial *trials = study_now()->trials;
    cr_assert_str_eq(trials[0].note, "loss was 7");
    cr_assert_null(trials[2].note);
    cr_assert_str_eq(trials[3].note, "loss was 8");
    cr_assert_str_eq(trials[4].note, "loss was 2");
}

Test(run_loop, a_flood_of_output_hides_no_result_and_the_log_shows_its_end) {
    new_study(NULL);
    output_of(run_script("--budget 1", "head -c 20000000 /dev/zero; echo cairn: loss=$0\n"
                                       "printf '1%%\\r\\033[1m100%%\\033[0m\\r\\na\\tb\\033c'"));
    assert_losses_are_settings();
    cr_assert_str_eq(CAIRN_OK("log", "s.cairn", "1", "--tail", "2"), "100%\na       b\\x1bc\n");
}

static void interrupt_and_resume(int signal) {
    new_study(NULL);
    pid_t run = start_script("--workers 3 --budget 9",
                             "[ $CAIRN_TRIAL = 1 ] && echo cairn: loss=9\n"
                             "[ $CAIRN_TRIAL = 2 ] && echo cairn: epoch=1 loss=9\n"
                             "trap 'exit 0' TERM; hang");
    await_hanging(3);
    cr_assert_eq(finish_script(run, signal), 128 + signal);
    await_no_orphans();
    cr_assert_str_eq(statuses(), "pending pending pending");
    output_of(run_script("--budget 3", ECHO));
    cr_assert_str_eq(statuses(), "done done done");
    assert_losses_are_settings();
}

Test(run_loop, after_ctrl_c_trials_run_again_and_no_orphan_is_left) {
    interrupt_and_resume(SIGINT);
}

Test(run_loop, after_kill_9_trials_run_again_and_no_orphan_is_left) {
    interrupt_and_resume(SIGKILL);
}

Test(run_loop, a_command_that_always_crashes_after_a_value_ends_the_run) {
    new_study(NULL);
    assert_refused(run_script("--budget 9", "echo cairn: loss=9; kill -SEGV $$"), 1, "signal 11");
    cr_assert_str_eq(statuses(), "failed failed failed failed failed");
}

Test(run_loop, an_unreadable_last_value_does_not_leave_an_earlier_one_standing) {
    new_study(NULL);
    assert_refused(run_script("--budget 1", "echo cairn: loss=9; echo cairn: loss=0,5"), 1,
                   "comma");
    cr_assert_str_eq(statuses(), "failed");
}

Test(run_loop, an_unreadable_outcome_fails_the_trial_and_the_other_is_noted) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "loss", "--require", "cost<=1");
    assert_refused(run_script("--budget 1", "echo cairn: loss=2 cost=0,41"), 1, "cost=0,41");
    cr_assert_str_eq(study_now()->trials[0].note, "loss was 2");
}

Test(run_loop, a_value_for_settings_since_edited_is_not_recorded) {
    new_study(NULL);
    pid_t run = start_script("--budget 1", "touch \"$CAIRN_DIR/old\"; echo cairn: loss=$0; hang");
    await_hanging(1);
    finish_script(run, SIGKILL);
    await_no_orphans();
    while (!exists("s.cairn.runs/.cairn/1.ending"))
        usleep(10000);
    temp_file("s.cairn.runs/.cairn/1.ending", "0 0\n"); /* as if it had ended well just then */
    CAIRN_OK("edit", "s.cairn", "1", "x=0.25");
    output_of(run_script("--budget 1", "[ ! -e \"$CAIRN_DIR/old\" ] && echo cairn: loss=$0"));
    cr_assert_str_eq(statuses(), "done");
    cr_assert_eq(study_now()->trials[0].values[0], 0.25);
}

Test(run_loop, a_trial_asked_for_by_hand_is_left_alone) {
    new_study(NULL);
    CAIRN_OK("ask", "s.cairn");
    output_of(run_script("--budget 1", ECHO));
    cr_assert_str_eq(statuses(), "pending done");
    assert_refused(CAIRN("log", "s.cairn", "1"), 1, "no output");
}

Test(run_loop, a_running_trial_can_be_dropped_elsewhere) {
    new_study(NULL);
    pid_t run = start_script("--workers 2 --budget 2",
                             "[ $CAIRN_TRIAL -le 2 ] && hang; echo cairn: loss=$0");
    await_hanging(2);
    assert_refused(CAIRN("tell", "s.cairn", "1", "42"), 1, "is running");
    CAIRN_OK("drop", "s.cairn", "1", "2");
    cr_assert_eq(finish_script(run, 0), 0);
    await_no_orphans();
    cr_assert_str_eq(statuses(), "dropped dropped done done");
}

Test(run_loop, two_runs_share_a_study_and_no_trial) {
    new_study(NULL);
    const char *script = "mkdir t$CAIRN_TRIAL && echo cairn: loss=$0";
    pid_t other = start_script("--budget 6 --workers 2", script);
    output_of(run_script("--budget 6 --workers 2", script));
    cr_assert_eq(finish_script(other, 0), 0);
    cr_assert_eq(study_now()->count, 12);
    assert_losses_are_settings();
}

Test(run_loop, a_deleted_namesake_feeds_nothing_to_a_new_study) {
    new_study(NULL);
    pid_t run = start_script("--budget 1", "touch \"$CAIRN_DIR/old\"; echo cairn: loss=9; hang");
    await_hanging(1);
    finish_script(run, SIGKILL);
    unlink(temp_path("s.cairn"));
    new_study(NULL);
    output_of(run_script("--budget 1", "[ ! -e \"$CAIRN_DIR/old\" ] && echo cairn: loss=$0"));
    assert_losses_are_settings();
    cr_assert(exists("s.cairn.runs.old/1/old"));
}

static void settle(Run *run, int spent) {
    RunProgress progress;
    do {
        cr_assert(run_step(run));
        run_progress(run, &progress);
    } while (progress.running_count &&
             poll(&(struct pollfd){run_descriptor(run), POLLIN}, 1, run_timeout(run)) >= 0);
    cr_assert_eq(progress.spent, spent);
}

Test(run_loop, a_paused_run_takes_one_step_at_a_time) {
    Session *session = session_of("s.cairn", WORDS("x=0..1"), 0);
    RunOptions options = {(char *[]){"echo", "cairn: y={x}", NULL}, NO_BUDGET, .workers = 2};
    Error error;
    Run *run = run_start(session, &options, &error);
    cr_assert(run);
    run_pause(run, true);
    settle(run, 0);
    for (int step = 1; step <= 2; step++) {
        run_once(run);
        settle(run, step);
    }
    run_stop(run);
    cr_assert_not(run_step(run));
    cr_assert(run_finish(run, &error));
    cr_assert_eq(study_count(session_study(session), TRIAL_DONE), 2);
    session_close(session);
}

Test(run_loop, a_built_in_objective_needs_no_command) {
    Setup setup = setup_of(WORDS("x=0..1"), 0);
    Error error;
    cr_assert(problem_set_formula(&setup, "x", &error));
    session_close(session_create(temp_path("s.cairn"), &setup, NULL, 0, &error));
    setup_free(&setup);
    CAIRN_OK("run", "s.cairn", "--budget", "3");
    cr_assert_str_eq(statuses(), "done done done");
    assert_losses_are_settings();
    cr_assert_not(exists("s.cairn.runs"));
}

Test(run_loop, results_outlast_a_file_that_is_replaced) {
    new_study(NULL);
    CAIRN_OK("fork", "s.cairn", "theirs.cairn");
    Ran ran = run_script("--budget 5", "[ $CAIRN_TRIAL = 3 ] && mv theirs.cairn s.cairn\n"
                                       "echo cairn: loss=$CAIRN_TRIAL");
    assert_refused(ran, 1, "is saved as s.cairn.rescued-");
    cr_assert_str_eq(statuses(), "");
    output_of(run_program((const char *[]){"sh", "-c", "mv s.cairn.rescued-* s.cairn", NULL}));
    cr_assert_str_eq(statuses(), "done done pending");
}

Test(run_loop, a_grandchild_in_its_own_process_group_gets_sigterm) {
    new_study(NULL);
    temp_file("worker", "trap 'touch saved; exit' TERM; echo $$ >>hanging; sleep 100 & wait\n");
    pid_t run = start_script("--budget 1", "trap : TERM; setsid sh worker; true");
    await_hanging(1);
    finish_script(run, SIGINT);
    cr_assert(exists("saved"));
}
