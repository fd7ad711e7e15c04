#include "sessions/run/process.h"

#include "models/support/memory.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

bool ending_read(const char *path, Ending *ending) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[96], *rest;
    bool whole = fgets(line, sizeof line, file) && strchr(line, '\n');
    fclose(file);
    if (whole) {
        ending->kind = (EndingKind)strtol(line, &rest, 10);
        ending->code = (int)strtol(rest, &rest, 10);
        double milliseconds = (double)strtol(rest, NULL, 10);
        ending->seconds = milliseconds > 0 ? milliseconds / 1000 : 0;
    }
    return whole;
}

static bool overridden(const char *variable, char *const *variables) {
    size_t name = strcspn(variable, "=") + 1;
    for (; variables && *variables; variables++)
        if (!strncmp(variable, *variables, name))
            return true;
    return false;
}

static bool is_hidden(const char *variable, char *const *hidden) {
    for (; hidden && *hidden; hidden++)
        if (!strncmp(variable, *hidden, strlen(*hidden)))
            return true;
    return false;
}

/* The caller frees the array, which borrows its texts. */
static char **environment_with(char *const *variables, char *const *hidden) {
    char **merged = NULL;
    int count = 0;
    for (char **variable = environ; *variable; variable++)
        if (!overridden(*variable, variables) && !is_hidden(*variable, hidden))
            APPEND(merged, count, *variable);
    for (; variables && *variables; variables++)
        APPEND(merged, count, *variables);
    APPEND(merged, count, NULL);
    return merged;
}

bool process_start(Process *process, const ProcessPlan *plan, Error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail(error, "cannot start %s: %s", plan->argv[0], strerror(errno));
    char **environment = environment_with(plan->variables, plan->hidden);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t guard = fork();
    if (guard == 0)
        guard_run(plan, environment, ends[1]);
    int cause = errno;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    free(environment);
    close(ends[1]);
    if (guard < 0) {
        close(ends[0]);
        return fail(error, "cannot start %s: %s", plan->argv[0], strerror(cause));
    }
    *process = (Process){guard, ends[0]};
    return true;
}

void process_stop(const Process *process) {
    if (process->guard)
        shutdown(process->socket, SHUT_WR);
}

bool process_ended(Process *process, Ending *ending) {
    if (!process->guard)
        return false;
    ssize_t size = recv(process->socket, ending, sizeof *ending, MSG_DONTWAIT);
    if (size < 0 && errno == EAGAIN)
        return false;
    if (size != sizeof *ending) /* The guard itself was killed, and the command with it. */
        *ending = (Ending){ENDING_STOPPED};
    close(process->socket);
    while (waitpid(process->guard, NULL, 0) < 0 && errno == EINTR) {
    }
    *process = (Process){0};
    return true;
}

void process_close(Process *process) {
    process_stop(process);
    for (Ending ending; process->guard && !process_ended(process, &ending);)
        poll(&(struct pollfd){process->socket, POLLIN}, 1, -1);
}

static bool executable(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

static bool on_path(const char *program) {
    const char *folder = getenv("PATH");
    for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
        int length = (int)strcspn(folder, ":");
        char *path = format_text("%.*s%s%s", length, folder, length ? "/" : "", program);
        bool found = executable(path);
        free(path);
        folder += length;
        if (found || !*folder)
            return found;
    }
}

bool process_can_start(const char *program, Error *error) {
    bool has_folder = strchr(program, '/');
    if (has_folder ? executable(program) : on_path(program))
        return true;
    bool exists = access(program, F_OK) == 0;
    if (exists && !executable(program))
        return fail(error, "cannot start %s: it is not executable; put its interpreter before it",
                    program);
    if (exists)
        return fail(error, "cannot start %s: it is not on PATH; write ./%s", program, program);
    if (strchr(program, ' '))
        return fail(error, "cannot start '%s': no shell splits it, so leave out the quotes",
                    program);
    return fail(error, "cannot start %s: there is no such program", program);
}
