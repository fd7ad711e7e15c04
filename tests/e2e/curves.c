#include "tests/e2e/tmux.h"

#include "tests/sessions/run/rig.h"

#include <criterion/criterion.h>

TestSuite(terminal_curves, .timeout = 300);

Test(terminal_curves, a_drawn_task_is_picked_played_and_scrubbed) {
    tmux_start(160, 48);
    tmux_shell("cairn");
    tmux_await("Where to begin");
    TMUX("send-keys", "-N", "8", "Down");
    tmux_await("the diffusion model draws");
    KEYS("Enter", "p");
    tmux_await("forecast: median");
    /* Play does not wait for this test, so it looks only for what stays true. */
    tmux_await_gone("· 0 runs,");
    tmux_await_gone("· 1 run,");
    tmux_await_gone("· 2 runs,");
    KEYS("p");
    TMUX("send-keys", "-N", "100", "{");
    tmux_await("· 0 runs, 0 epochs");
    KEYS("Escape");
    tmux_await("rate spread");
    KEYS("q");
    tmux_await("exit status 0");
}

Test(terminal_curves, epochs_typed_by_hand_are_saved) {
    new_study("10");
    tmux_start(80, 24);
    tmux_shell("cairn s.cairn");
    tmux_await("0 runs");
    KEYS("n", "Enter", "2.5 1.5e-1", "Enter");
    tmux_await("best 0.15");
    KEYS("q");
    tmux_await("exit status 0");
    cr_assert_str_eq(curve_of(1), "pending at 2: 1=2.5 2=0.15");
}

static void start_hanging_run(void) {
    new_study("10");
    temp_file("train",
              "echo $$ >>pids; echo loading; echo cairn: epoch=1 loss=0.5; exec sleep 300");
    tmux_start(80, 24);
    tmux_shell("cairn run s.cairn --screen --workers 2 -- sh train {x}");
    tmux_await("2 runs, 2 epochs");
}

static void assert_stopped(void) {
    tmux_await("the next run carries on");
    cr_assert_str_eq(curve_of(1), "pending at 1: 1=0.5");
    cr_assert_str_empty(
        run_program((const char *[]){"sh", "-c", "ps -o pid= -p $(paste -sd, pids)", NULL}).out);
}

Test(terminal_curves, quitting_a_live_run_stops_its_trials_and_keeps_their_values) {
    start_hanging_run();
    KEYS("4");
    tmux_await("loading");
    tmux_await("epoch 1 of 10");
    KEYS("q");
    assert_stopped();
    tmux_await("exit status 0");
}

Test(terminal_curves, ctrl_c_stops_a_live_run_likewise) {
    start_hanging_run();
    KEYS("C-c");
    assert_stopped();
}

Test(terminal_curves, a_live_run_needs_a_terminal) {
    new_study(NULL);
    assert_refused(CAIRN("run", "s.cairn", "--screen", "--", "touch", "ran", "{x}"), 1, "terminal");
    cr_assert_not(exists("ran"));
}
