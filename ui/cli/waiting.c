#include "ui/cli/waiting.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATIENCE_MICROSECONDS = 100000 };
static const char NOTICE[] = "working... Ctrl-C cancels";

static struct {
    pthread_mutex_t lock;
    bool shown;
    bool spoke;    /* since the watcher last looked */
    bool mid_line; /* or the command has ended: either way, no notice may follow */
} terminal = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void wipe(void) {
    if (terminal.shown)
        dprintf(STDERR_FILENO, "\r%*s\r", (int)sizeof NOTICE - 1, "");
    terminal.shown = false;
}

static ssize_t write_through(void *stream, const char *bytes, size_t size) {
    pthread_mutex_lock(&terminal.lock);
    if (isatty(fileno(stream))) {
        wipe();
        terminal.spoke = true;
        terminal.mid_line = size && bytes[size - 1] != '\n';
    }
    size_t written = fwrite(bytes, 1, size, stream);
    pthread_mutex_unlock(&terminal.lock);
    return (ssize_t)written;
}

static void *watch(void *unused) {
    for (;;) {
        usleep(PATIENCE_MICROSECONDS);
        pthread_mutex_lock(&terminal.lock);
        if (!terminal.shown && !terminal.spoke && !terminal.mid_line)
            terminal.shown = dprintf(STDERR_FILENO, "%s", NOTICE) > 0;
        terminal.spoke = false;
        pthread_mutex_unlock(&terminal.lock);
    }
    return unused;
}

static void finish(void) {
    fflush(stdout);
    pthread_mutex_lock(&terminal.lock);
    wipe();
    terminal.mid_line = true;
    pthread_mutex_unlock(&terminal.lock);
}

static void interpose(FILE **stream) {
    FILE *front = fopencookie(*stream, "w", (cookie_io_functions_t){.write = write_through});
    if (!front)
        return;
    setvbuf(front, NULL, isatty(fileno(*stream)) ? _IOLBF : _IOFBF, BUFSIZ);
    setvbuf(*stream, NULL, _IONBF, 0);
    *stream = front;
}

void waiting_start(void) {
    struct stat out;
    /* A pager at the end of a pipe, or the shell of a background job, has the screen. */
    if (tcgetpgrp(STDERR_FILENO) != getpgrp() || fstat(STDOUT_FILENO, &out) ||
        S_ISFIFO(out.st_mode))
        return;
    interpose(&stdout);
    interpose(&stderr);
    pthread_t watcher;
    if (!atexit(finish) && !pthread_create(&watcher, NULL, watch, NULL))
        pthread_detach(watcher);
}
