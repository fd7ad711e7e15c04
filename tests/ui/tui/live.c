/* A run on the screen, with real commands. */
#include "tests/ui/tui/driver.h"
#include "ui/tui/views/views.h"

#include <criterion/criterion.h>
#include <string.h>

static App *app;

static void end(void) {
    screen_close(app);
}

TestSuite(live, .fini = end, .timeout = 300);

/* $0 is x. The script may first `gate`: wait for the file "go". */
static void start(int epochs, int budget, int workers, const char *script) {
    static char *command[] = {"sh", "-c", NULL, "{x}", NULL};
    command[2] = (char *)script;
    app = screen_open(session_of("a.cairn", WORDS("x=0..1"), epochs));
    screen_run(app, (RunOptions){.command = command, .budget = budget, .workers = workers});
    app->view = &RUN_VIEW;
}

#define GATE "until [ -e go ]; do sleep 0.05; done; "

Test(live, pauses_steps_and_resumes) {
    start(0, 6, 2, GATE "echo cairn: y=$0");
    screen_await(app, "", "2 running");
    screen_expect(app, "p", "paused at 0/6");
    temp_file("go", "");
    screen_await(app, "", "paused at 2/6");
    screen_await(app, "Space Space", "paused at 4/6");
    cr_assert_eq(app_study(app)->count, 4);
    screen_await(app, "p", "its budget is spent");
    screen_expect(app, "Space", "the run is over");
    cr_assert_eq(study_count(app_study(app), TRIAL_DONE), 6);
}

Test(live, space_runs_a_trial_that_the_user_made) {
    start(0, 6, 1, GATE "echo cairn: y=$0");
    screen_await(app, "", "1 running");
    cr_expect_null(strstr(screen_expect(app, "1", "Trial 1 is running"), "runs it"));
    screen_keys(app, "p");
    temp_file("go", "");
    screen_await(app, "", "paused at 1/6");
    screen_await(app, "A Tab '0.125' Enter Space", "paused at 2/6");
    cr_assert_eq(study_find(app_study(app), 2)->values[0], 0.125);
}

Test(live, shows_output_as_it_comes_and_only_as_text) {
    start(0, 1, 1, "printf '\\033[31mred\\033]0;title\\007\\n'; seq 100; " GATE "echo later");
    screen_await(app, "", " 100 ");
    cr_assert_not(strpbrk(screen_expect(app, "Home", " red"), "\033\a"));
    temp_file("go", "");
    screen_await(app, "End", "later");
}

Test(live, a_command_that_always_fails_shows_its_error) {
    start(0, 50, 1, "echo no such dataset >&2; exit 3");
    app->view = &TRIALS_VIEW;
    assert_contains(screen_await(app, "", "gave up"), "no such dataset");
}

Test(live, a_freeze_stops_the_command_and_a_thaw_starts_it) {
    start(10, 30, 1,
          "for e in $(seq $((CAIRN_FROM_EPOCH + 1)) $CAIRN_TO_EPOCH); do "
          "echo cairn: epoch=$e y=$e; done; " GATE);
    screen_await(app, "1", "1 run, 1 epoch");
    screen_await(app, "p z", "paused at 1/30 epochs \n");
    cr_assert_eq(app_trial(app)->status, TRIAL_FROZEN);
    temp_file("go", "");
    screen_await(app, "T '6' Enter Space", "best 6");
    cr_assert_eq(app_study(app)->count, 1);
}
