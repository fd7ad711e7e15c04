#include "sessions/run/process.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(process, .timeout = 300);

#define SH(script) ((char *[]){"sh", "-c", script, NULL})

static Ending run_plan(ProcessPlan plan) {
    plan.output = open(temp_path("out"), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    plan.record = temp_path("record");
    Process process;
    cr_assert(process_start(&process, &plan, &(Error){0}));
    close(plan.output);
    Ending ending, recorded;
    while (!process_ended(&process, &ending))
        poll(&(struct pollfd){process.socket, POLLIN}, 1, -1);
    cr_assert(ending_read(plan.record, &recorded));
    cr_assert(recorded.kind == ending.kind && recorded.code == ending.code);
    return ending;
}

static void assert_ending(Ending ending, EndingKind kind, int code) {
    cr_assert(ending.kind == kind && ending.code == code, "%d %d", ending.kind, ending.code);
}

Test(process, tells_each_way_of_ending) {
    assert_ending(run_plan((ProcessPlan){SH("exit 7")}), ENDING_EXITED, 7);
    assert_ending(run_plan((ProcessPlan){SH("kill -USR1 $$")}), ENDING_SIGNALLED, SIGUSR1);
    assert_ending(run_plan((ProcessPlan){SH("sleep 100"), .limit = 0.05}), ENDING_TIMED_OUT, 0);
    assert_ending(run_plan((ProcessPlan){(char *[]){"/absent", NULL}}), ENDING_UNSTARTED, ENOENT);
}

Test(process, gets_its_variables_and_no_input_or_stray_descriptor) {
    setenv("A", "old", 1);
    setenv("AB", "kept", 1);
    cr_assert_eq(dup2(STDERR_FILENO, 9), 9);
    run_plan((ProcessPlan){SH("cat; echo $A $AB >&2; [ -e /dev/fd/9 ] && echo stray"),
                           (char *[]){"A=new", NULL}});
    cr_assert_str_eq(file_content(temp_path("out"), NULL), "new kept\n");
}

Test(process, leaves_no_descendant_even_one_that_hides_and_ignores_sigterm) {
    run_plan((ProcessPlan){SH("trap '' TERM; sleep 100 & echo $!; setsid sleep 100 & echo $!")});
    char *rest;
    pid_t child = (pid_t)strtol(file_content(temp_path("out"), NULL), &rest, 10);
    pid_t daemon = (pid_t)strtol(rest, NULL, 10);
    cr_assert(child > 0 && daemon > 0);
    cr_assert(kill(child, 0) != 0 && kill(daemon, 0) != 0);
}

Test(process, says_why_a_program_cannot_start) {
    Error error;
    cr_assert(process_can_start("sh", &error));
    cr_assert_not(process_can_start(temp_file("train.py", "pass\n"), &error));
    assert_contains(error.message, "not executable");
    cr_assert_not(process_can_start("python train.py", &error));
    assert_contains(error.message, "leave out the quotes");
}
