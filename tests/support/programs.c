#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

Ran run_program(const char *const *argv) {
    const char *out = temp_path(".out"), *err = temp_path(".err");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addchdir_np(&files, temp_path(""));
    posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, err, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child;
    int status = posix_spawnp(&child, argv[0], &files, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&files);
    cr_assert_eq(status, 0, "cannot run %s: %s", argv[0], strerror(status));
    cr_assert_eq(waitpid(child, &status, 0), child);
    return (Ran){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                 file_content(out, NULL), file_content(err, NULL)};
}

const char *output_of(Ran ran) {
    cr_assert_eq(ran.status, 0, "exit status %d: %s", ran.status, ran.err);
    return ran.out;
}

void assert_contains(const char *text, const char *part) {
    cr_assert(strstr(text, part), "expected '%s' in:\n%s", part, text);
}

void assert_refused(Ran ran, int status, const char *text) {
    cr_assert_eq(ran.status, status, "exit status %d, not %d with '%s':\n%s%s", ran.status, status,
                 text, ran.out, ran.err);
    assert_contains(ran.err, text);
}
