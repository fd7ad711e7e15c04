/* Runs in the fork of a program with threads, so it neither allocates nor takes a lock. */
#include "sessions/run/process_guard.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static const double GRACE_SECONDS = 3;

/* The guard's descriptors, after standard input, output and error. */
enum { SOCKET = 3, HELD, FIRST_FREE };

typedef struct {
    pid_t command; /* which leads its own process group */
    bool ended;
    int status;
    int signals; /* readable when a child has ended */
} Guard;

/* Calls `take` with each number that names an entry of the folder. readdir() would allocate, and
 * glibc has getdents64() only from 2.30. */
static void for_each_number(const char *path,
                            void (*take)(int folder, int number, const void *context),
                            const void *context) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[8192];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            int number = (int)strtol(entry->d_name, NULL, 10);
            if (number > 0)
                take(folder, number, context);
            at += entry->d_reclen;
        }
    close(folder);
}

static void close_stray(int folder, int descriptor, const void *context) {
    (void)context;
    if (descriptor >= FIRST_FREE && descriptor != folder)
        close(descriptor);
}

/* Keeps nothing else open: another guard's socket would hide cairn's death from that guard. */
static void arrange_descriptors(const ProcessPlan *plan, int socket) {
    int nothing = open("/dev/null", O_RDONLY);
    int wanted[FIRST_FREE] = {nothing, plan->output, plan->output, socket,
                              plan->held ? plan->held : nothing};
    for (int i = 0; i < FIRST_FREE; i++)
        wanted[i] = fcntl(wanted[i], F_DUPFD, FIRST_FREE);
    for (int i = 0; i < FIRST_FREE; i++)
        dup3(wanted[i], i, i < SOCKET ? 0 : O_CLOEXEC);
    for_each_number("/proc/self/fd", close_stray, NULL);
}

static _Noreturn void execute(const ProcessPlan *plan, char *const *environment, int failure) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvpe(plan->argv[0], plan->argv, environment);
    int cause = errno;
    _exit(write(failure, &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Gives 0, or the errno that kept the command from starting. */
static int launch(Guard *guard, const ProcessPlan *plan, char *const *environment) {
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    signal(SIGCHLD, SIG_DFL);
    guard->signals = signalfd(-1, &child, SFD_CLOEXEC | SFD_NONBLOCK);
    int failure[2];
    if (guard->signals < 0 || pipe2(failure, O_CLOEXEC) != 0 || (guard->command = fork()) < 0)
        return errno;
    if (guard->command == 0)
        execute(plan, environment, failure[1]);
    close(failure[1]);
    int cause = 0;
    return read(failure[0], &cause, sizeof cause) > 0 ? cause : 0;
}

/* Gives whether any child is left. */
static bool reap(Guard *guard) {
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
        if (pid == guard->command) {
            guard->ended = true;
            guard->status = status;
        }
    return pid == 0;
}

/* Sleeps until a child ends, the time passes or `socket` closes; gives whether it closed. */
static bool await(const Guard *guard, int socket, double seconds) {
    struct pollfd watched[] = {{guard->signals, POLLIN}, {socket, POLLIN}};
    poll(watched, COUNT_OF(watched), (int)ceil(clamp(seconds, 0, 3600) * 1000));
    struct signalfd_siginfo info;
    while (read(guard->signals, &info, sizeof info) > 0) {
    }
    return watched[1].revents;
}

/* 0 if it has gone. */
static pid_t parent_of(int proc, pid_t pid) {
    char text[512];
    snprintf(text, sizeof text, "%d/stat", pid);
    int file = openat(proc, text, O_RDONLY);
    if (file < 0)
        return 0;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *name_end = strrchr(text, ')'); /* "PID (NAME) S PARENT ..." */
    return name_end ? (pid_t)strtol(name_end + 3, NULL, 10) : 0;
}

/* An ancestor that dies on the way leaves the process to another, so that takes a second look. */
static bool is_descendant(int proc, pid_t pid) {
    pid_t guard = getpid(), ancestor = 0;
    for (int look = 0; look < 2 && !ancestor; look++)
        for (ancestor = parent_of(proc, pid); ancestor > 1 && ancestor != guard;)
            ancestor = parent_of(proc, ancestor);
    return ancestor == guard;
}

typedef struct {
    pid_t group; /* which gets it as a whole */
    int number;
} Broadcast;

static void signal_outsider(int proc, int pid, const void *context) {
    const Broadcast *broadcast = context;
    if (getpgid(pid) != broadcast->group && is_descendant(proc, pid))
        kill(pid, broadcast->number);
}

/* Launchers such as torchrun and timeout put their children in process groups of their own. The
 * command goes first, or it would see such a child end and go on to its next step. */
static void signal_children(const Guard *guard, int number) {
    kill(-guard->command, number);
    for_each_number("/proc", signal_outsider,
                    &(Broadcast){.group = guard->command, .number = number});
}

static void end_descendants(Guard *guard) {
    if (!reap(guard))
        return;
    signal_children(guard, SIGTERM);
    for (double end = seconds_now() + GRACE_SECONDS; reap(guard) && seconds_now() < end;)
        await(guard, -1, end - seconds_now());
    /* Some may have been born during a round. */
    while (reap(guard)) {
        signal_children(guard, SIGKILL);
        await(guard, -1, 0.1);
    }
}

static Ending watch(Guard *guard, const ProcessPlan *plan) {
    double end = plan->limit > 0 ? seconds_now() + plan->limit : INFINITY;
    for (bool stop = false; reap(guard), !guard->ended;) {
        if (stop)
            return (Ending){ENDING_STOPPED};
        if (seconds_now() >= end)
            return (Ending){ENDING_TIMED_OUT};
        stop = await(guard, plan->patient ? -1 : SOCKET, end - seconds_now());
    }
    return WIFEXITED(guard->status) ? (Ending){ENDING_EXITED, WEXITSTATUS(guard->status)}
                                    : (Ending){ENDING_SIGNALLED, WTERMSIG(guard->status)};
}

static void record(const char *path, Ending ending) {
    char text[64];
    int length = snprintf(text, sizeof text, "%d %d %ld\n", ending.kind, ending.code,
                          (long)(1000 * ending.seconds));
    /* Without the record the command counts as interrupted, which is safe. */
    if (write(open(path, O_WRONLY | O_CREAT | O_TRUNC, 0666), text, length) != length)
        unlink(path);
}

void guard_run(const ProcessPlan *plan, char *const *environment, int socket) {
    setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "trial-guard"); /* so that `killall -9 cairn` spares it */
    arrange_descriptors(plan, socket);

    Guard guard = {0};
    double began = seconds_now();
    int cause = launch(&guard, plan, environment);
    Ending ending = cause ? (Ending){ENDING_UNSTARTED, cause} : watch(&guard, plan);
    ending.seconds = seconds_now() - began;
    if (guard.command > 0)
        end_descendants(&guard);
    if (plan->record)
        record(plan->record, ending);
    close(HELD);
    send(SOCKET, &ending, sizeof ending, MSG_NOSIGNAL);
    _exit(0);
}
