#include "tests/e2e/tmux.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

TestSuite(terminal, .timeout = 300);

#define MODES "#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{mouse_sgr_flag}"

static void open_study(const char *command) {
    CAIRN_OK("new", "a.cairn", "-p", "temp=20..80", "-p", "溶媒=水,THF", "--maximize", "yield",
             "--seed", "1");
    tmux_start(80, 24);
    tmux_shell(command);
    tmux_await("0 done");
}

static void await_restored(const char *status) {
    tmux_await(status);
    tmux_await_state(MODES, "0 1 0 0");
    tmux_shell("stty -a | grep -c -e -icanon -e '-echo '");
    tmux_await("0\nexit status 1");
}

Test(terminal, results_typed_ahead_are_saved_and_resumed) {
    open_study("cairn a.cairn");
    KEYS("n", "Enter", "61.5", "Enter", "n", "Enter", "-1.5e-3", "Enter", "n", "q");
    await_restored("exit status 0");
    const char *table = CAIRN_OK("export", "a.cairn");
    assert_contains(table, ",61.5");
    assert_contains(table, ",-0.0015");
    assert_contains(table, "3,pending");

    tmux_shell("cairn");
    tmux_await("a.cairn");
    tmux_await("2 done, 1 pending");
    KEYS("Enter", "Enter", "70", "Enter");
    tmux_await("3 done · best 70");
    KEYS("u");
    tmux_await("2 done, 1 pending · best 61.5");
}

Test(terminal, notices_a_result_told_from_elsewhere) {
    open_study("cairn a.cairn");
    CAIRN_OK("ask", "a.cairn");
    tmux_await("Run trial 1");
    CAIRN_OK("tell", "a.cairn", "1", "42.5");
    tmux_await("best 42.5");
}

Test(terminal, follows_the_window_size) {
    open_study("cairn a.cairn");
    TMUX("resize-window", "-x", "160", "-y", "48");
    tmux_await("How they cover each parameter");
    TMUX("resize-window", "-x", "30", "-y", "8");
    tmux_await("too small");
    TMUX("resize-window", "-x", "80", "-y", "24");
    tmux_await("q quit");
}

Test(terminal, suspends_and_continues) {
    open_study("cairn a.cairn");
    KEYS("C-z");
    await_restored("exit status 148");
    tmux_shell("fg");
    tmux_await_state(MODES, "1 0 1 1");
    KEYS("n");
    tmux_await("1 pending");
}

Test(terminal, pasted_text_never_acts_as_keys) {
    open_study("cairn a.cairn");
    TMUX("set-buffer", "nq\n", ";", "paste-buffer", "-p");
    tmux_await("pasted text");
    KEYS("n", "Enter");
    tmux_await("Result of trial 1");
    TMUX("set-buffer", "81.25\n", ";", "paste-buffer", "-p");
    assert_contains(tmux_await("81.25"), "Result of trial 1");
    KEYS("Enter");
    tmux_await("1 done · best 81.25");
}

Test(terminal, keys_in_the_footer_and_tabs_can_be_clicked) {
    open_study("TERM=xterm-256color cairn a.cairn");
    KEYS("\033[<0;3;24M\033[<0;3;24m");
    tmux_await("1 pending");
    KEYS("\033[<0;16;2M\033[<0;16;2m");
    tmux_await("status");
    KEYS("?");
    tmux_await("esc close");
    KEYS("Escape");
    tmux_await_gone("esc close");
}

static void end_by_signal(int signal, const char *status) {
    open_study("ulimit -c 0; ASAN_OPTIONS=handle_segv=0 sh -c 'echo $$ >pid; exec cairn a.cairn'");
    kill((pid_t)strtol(file_content(temp_path("pid"), NULL), NULL, 10), signal);
    await_restored(status);
}

Test(terminal, is_restored_when_terminated) {
    end_by_signal(SIGTERM, "exit status 143");
}

Test(terminal, is_restored_after_a_crash) {
    end_by_signal(SIGSEGV, "exit status 139");
}

Test(terminal, is_plain_ascii_without_colour_where_asked) {
    tmux_start(80, 24);
    tmux_shell("NO_COLOR=1 LC_ALL=C cairn demo branin --seed 1");
    tmux_await("0 done");
    KEYS("Space", "Space", "Space", "Space");
    tmux_await("4 done");
    tmux_await("beats best: ");
    const char *screen = TMUX("capture-pane", "-p", "-e");
    for (const char *byte = screen; *byte; byte++)
        cr_assert_lt((unsigned char)*byte, 0x80, "%s", screen);
    cr_assert(!strstr(screen, "[38;") && !strstr(screen, "[48;") && !strstr(screen, "[36m"));
}

Test(terminal, has_24_bit_colour_and_a_light_theme_where_asked) {
    tmux_start(80, 24);
    tmux_shell("COLORTERM=truecolor CAIRN_THEME=light cairn demo branin --seed 1");
    tmux_await("0 done");
    assert_contains(TMUX("capture-pane", "-p", "-e"), "[48;2;255;255;255m");
    KEYS("q");
    await_restored("exit status 0");
    tmux_shell("COLORTERM= TERM=xterm-256color cairn demo hills");
    tmux_await("0 done");
    const char *screen = TMUX("capture-pane", "-p", "-e");
    cr_assert(strstr(screen, "[48;5;233m") && !strstr(screen, "[48;2;"), "%s", screen);
}

Test(terminal, takes_the_locale_that_macos_forwards_for_utf8) {
    tmux_start(80, 24);
    tmux_shell("env -u LC_ALL -u LANG LC_CTYPE=UTF-8 cairn demo branin --seed 1");
    tmux_await("╭");
}

Test(terminal, plays_a_demo_on_a_terminal_type_that_is_not_installed) {
    tmux_start(80, 24);
    tmux_shell("TERM=no-such-terminal cairn demo hills");
    tmux_await("0 done");
    KEYS("p");
    tmux_await("beats best: ");
    KEYS("p");
    tmux_await_gone("playing");
    KEYS("q");
    await_restored("exit status 0");
}

Test(terminal, is_required_and_says_so) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..1", "--maximize", "y");
    assert_refused(CAIRN("a.cairn"), 1, "needs a terminal");
    assert_refused(CAIRN("demo"), 1, "needs a terminal");
    assert_refused(CAIRN("missing.cairn"), 1, "missing.cairn");
    assert_refused(CAIRN("demo", "nonesuch"), 2, "hartmann6");
    tmux_start(80, 24);
    tmux_shell("env -u TERM cairn a.cairn");
    assert_contains(tmux_await("exit status 1"), "TERM is not set");
}

Test(terminal, a_slow_command_says_that_it_is_working_and_wipes_that) {
    CAIRN_OK("new", "a.cairn", "-p", "x=0..1", "--maximize", "y");
    tmux_start(80, 24);
    tmux_shell("mkfifo slow.csv; cairn import a.cairn slow.csv");
    tmux_await("working... Ctrl-C cancels");
    temp_file("slow.csv", "x,y\n0.5,1\n");
    const char *screen = tmux_await("exit status 0");
    assert_contains(screen, "\nimported slow.csv: 1 new trial");
    cr_assert_not(strstr(screen, "cancels"), "%s", screen);
}
