#include "tests/e2e/tmux.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 200, GLANCE_MICROSECONDS = 25000 };

const char *tmux_run(Words words) {
    const char *first[] = {"tmux", "-u", "-f", "/dev/null", "-S", temp_path("tmux")};
    const char **argv = until_end(allocate(COUNT_OF(first) + words.count + 1, sizeof *argv));
    memcpy(argv, first, sizeof first);
    memcpy(argv + COUNT_OF(first), words.items, words.count * sizeof *argv);
    return output_of(run_program(argv));
}

static const char *number(int value) {
    return until_end(format_text("%d", value));
}

void tmux_start(int width, int height) {
    const char *shell = until_end(format_text("exec env -u NO_COLOR -u ENV -u LC_ALL -u LC_CTYPE "
                                              "LANG=C.UTF-8 TERM=tmux-256color PS1='ready> ' "
                                              "XDG_STATE_HOME='%s' PATH='%s':\"$PATH\" sh -i",
                                              temp_path("state"), build_path("")));
    const char *watchdog =
        until_end(format_text("tail -s 0.2 --pid=%d -f /dev/null; kill #{pid}", (int)getpid()));
    unsetenv("TMUX");
    TMUX("start-server", ";", "set", "-g", "default-shell", "/bin/sh", ";", "set", "-g", "status",
         "off", ";", "new-session", "-d", "-x", number(width), "-y", number(height), shell, ";",
         "run-shell", "-b", watchdog);
    tmux_await("ready>");
}

void tmux_shell(const char *command) {
    KEYS(until_end(format_text("%s; echo exit status $?", command)), "Enter");
}

const char *tmux_screen(void) {
    return TMUX("capture-pane", "-p", "-J");
}

/* Looks at the screen, or at a format's value if one is given. */
static const char *await(const char *format, const char *text, bool present) {
    for (double end = seconds_now() + PATIENCE_SECONDS;; usleep(GLANCE_MICROSECONDS)) {
        const char *seen = format ? TMUX("display-message", "-p", format) : tmux_screen();
        if ((strstr(seen, text) != NULL) == present)
            return seen;
        if (seconds_now() > end)
            cr_assert_fail("'%s' never %s:\n%s", text, present ? "came" : "went", seen);
    }
}

const char *tmux_await(const char *text) {
    return await(NULL, text, true);
}

const char *tmux_await_gone(const char *text) {
    return await(NULL, text, false);
}

void tmux_await_state(const char *format, const char *value) {
    await(format, value, true);
}
