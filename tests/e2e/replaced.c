/* The screen, when a sync client replaces the file under it. */
#include "tests/e2e/tmux.h"

#include <criterion/criterion.h>

TestSuite(terminal_replaced, .timeout = 300);

static void shell(const char *command) {
    output_of(run_program((const char *[]){"sh", "-c", command, NULL}));
}

static void open_mine(void) {
    CAIRN_OK("new", "a.cairn", "-p", "t=20..80", "--maximize", "y", "--seed", "1");
    CAIRN_OK("add", "a.cairn", "t=30", "y=1");
    shell("cp a.cairn theirs.cairn");
    CAIRN_OK("space", "theirs.cairn", "-p", "t=20..90");
    CAIRN_OK("add", "a.cairn", "t=40", "y=2");
    tmux_start(160, 48);
    tmux_shell("cairn a.cairn");
    tmux_await("2 done");
}

Test(terminal_replaced, what_is_shown_can_be_saved_and_the_other_version_is_unharmed) {
    open_mine();
    shell("cp theirs.cairn a.cairn");
    tmux_await("was replaced while open");
    KEYS("n", "s", "Enter");
    tmux_await("saved a-fork.cairn, which is now open");
    assert_contains(CAIRN_OK("history", "a-fork.cairn"), "y=2");
    shell("cmp a.cairn theirs.cairn");
}

Test(terminal_replaced, the_other_version_can_be_opened_instead) {
    open_mine();
    shell("mv a.cairn mine.cairn");
    tmux_await("moved or deleted");
    shell("mv mine.cairn a.cairn");
    tmux_await("the file is back");
    shell("mv theirs.cairn a.cairn");
    tmux_await("was replaced while open");
    KEYS("O");
    tmux_await("1 done");
    KEYS("n");
    tmux_await("1 done, 1 pending");
    assert_contains(CAIRN_OK("space", "a.cairn"), "t=20..90");
}

Test(terminal_replaced, leaving_warns_once) {
    open_mine();
    shell("cp theirs.cairn a.cairn");
    tmux_await("was replaced while open");
    KEYS("q");
    tmux_await("q leaves anyway");
    KEYS("q");
    tmux_shell("echo left $((6 * 7))");
    tmux_await("left 42");
}
