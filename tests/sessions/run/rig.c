#include "tests/sessions/run/rig.h"

#include "models/support/memory.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NAP_MICROSECONDS = 10000 };

void new_study(const char *epochs) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "loss", "--seed", "1", "--acquisition",
             "random", epochs ? "--epochs" : NULL, epochs);
}

static const char **run_arguments(const char *options, const char *script) {
    const char **argv = NULL;
    int count = 0;
    APPEND(argv, count, build_path("cairn"));
    char *words = until_end(format_text("run s.cairn %s -- sh -c", options));
    for (char *word; (word = strsep(&words, " "));)
        if (*word)
            APPEND(argv, count, word);
    APPEND(argv, count,
           until_end(format_text("from=$CAIRN_FROM_EPOCH to=$CAIRN_TO_EPOCH\n"
                                 "hang() { setsid sleep 100 & echo $$ $! >>hanging; wait; }\n%s",
                                 script)));
    APPEND(argv, count, "{x}");
    APPEND(argv, count, NULL);
    return until_end(argv);
}

Ran run_script(const char *options, const char *script) {
    return run_program(run_arguments(options, script));
}

pid_t start_script(const char *options, const char *script) {
    const char **argv = run_arguments(options, script);
    const char *folder = temp_path(".");
    pid_t run = fork();
    cr_assert_neq(run, -1);
    if (run == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* A test that fails leaves nothing running. */
        signal(SIGHUP, SIG_DFL);          /* The suite may run under nohup. */
        if (chdir(folder) == 0 && dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0)
            execv(argv[0], (char **)argv);
        _exit(127);
    }
    return run;
}

int finish_script(pid_t run, int signal) {
    int status;
    kill(run, signal);
    cr_assert_eq(waitpid(run, &status, 0), run);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

bool exists(const char *name) {
    return access(temp_path(name), F_OK) == 0;
}

void await_hanging(int count) {
    for (int lines = 0; lines < count; usleep(NAP_MICROSECONDS)) {
        const char *text = exists("hanging") ? file_content(temp_path("hanging"), NULL) : "";
        for (lines = 0; *text; text++)
            lines += *text == '\n';
    }
}

void await_no_orphans(void) {
    char *text = (char *)file_content(temp_path("hanging"), NULL);
    for (pid_t pid; (pid = (pid_t)strtol(text, &text, 10)) > 0;)
        while (kill(pid, 0) == 0)
            usleep(NAP_MICROSECONDS);
}

const Study *study_now(void) {
    static Session *session;
    Error error;
    session_close(session);
    session = session_open(temp_path("s.cairn"), &error);
    cr_assert(session, "%s", error.message);
    return session_study(session);
}

const char *statuses(void) {
    const Study *study = study_now();
    const char *text = "";
    for (int i = 0; i < study->count; i++)
        text = until_end(
            format_text("%s%s%s", text, i ? " " : "", trial_status_name(study->trials[i].status)));
    return text;
}

const char *curve_of(int id) {
    const Trial *trial = study_find(study_now(), id);
    cr_assert(trial);
    const char *text =
        until_end(format_text("%s at %d:", trial_status_name(trial->status), trial->epochs_run));
    for (int i = 0; i < trial->curve_count; i++)
        text =
            until_end(format_text("%s %d=%g", text, trial->curve[i].epoch, trial->curve[i].value));
    return text;
}
