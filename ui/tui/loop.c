/* The one event loop. It sleeps until a key, a signal, a finished job or a deadline. */
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "ui/tui/dispatch.h"
#include "ui/tui/keyboard.h"
#include "ui/tui/live.h"
#include "ui/tui/terminal.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Asking the file is the only way that also sees other hosts, and it takes microseconds. */
static const double REFRESH_SECONDS = 0.5;

static const int SIGNALS[] = {SIGWINCH, SIGCONT, SIGTSTP, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static volatile sig_atomic_t caught[NSIG];
static int signal_wake;

static void record(int signal) {
    int saved = errno;
    caught[signal] = 1;
    eventfd_write(signal_wake, 1);
    errno = saved;
}

static void quit_by(App *app, int signal) {
    app->quit = true;
    app->signal = signal;
}

static void serve_signals(App *app) {
    eventfd_t count;
    eventfd_read(signal_wake, &count);
    for (int i = 0; i < COUNT_OF(SIGNALS); i++) {
        int signal = SIGNALS[i];
        if (!caught[signal])
            continue;
        caught[signal] = 0;
        if (signal == SIGTSTP)
            terminal_suspend();
        else if (signal == SIGWINCH || signal == SIGCONT)
            terminal_forget();
        else
            quit_by(app, signal);
    }
}

static void deliver(void *app, const Key *key) {
    if (key_is(key, "C-l"))
        terminal_forget();
    else
        app_key(app, key);
}

static void serve_keys(App *app, Keyboard *keyboard) {
    char bytes[4096];
    ssize_t count = read(STDIN_FILENO, bytes, sizeof bytes);
    if (count > 0)
        keyboard_feed(keyboard, bytes, count);
    else if (count == 0 || (errno != EINTR && errno != EAGAIN))
        quit_by(app, SIGHUP);
}

/* When the picture changes by itself; infinite if it does not. */
static double next_frame(const App *app) {
    if (jobs_state(app->jobs).kind)
        return seconds_now() + SPINNER_SECONDS;
    return app->playing && !app->live ? app->next_step : INFINITY;
}

/* Waits once, and returns whether there is something new to draw. */
static bool serve(App *app, Keyboard *keyboard, double *next_refresh) {
    enum { KEYS, SIGNAL, JOBS };
    bool on_disk = app->session && session_path(app->session);
    double frame = next_frame(app);
    double deadline =
        fmin(fmin(frame, keyboard_deadline(keyboard)), on_disk ? *next_refresh : INFINITY);
    struct pollfd watched[] = {{STDIN_FILENO, POLLIN},
                               {signal_wake, POLLIN},
                               {jobs_descriptor(app->jobs), POLLIN},
                               {app->live ? live_descriptor(app->live, &deadline) : -1, POLLIN}};
    poll(watched, COUNT_OF(watched),
         isinf(deadline) ? -1 : (int)clamp(ceil(1e3 * (deadline - seconds_now())), 0, 1e6));

    double now = seconds_now();
    bool redraw =
        now >= frame || watched[KEYS].revents || watched[SIGNAL].revents || watched[JOBS].revents;
    if (now >= *next_refresh || watched[KEYS].revents) {
        redraw |= app_refresh(app);
        *next_refresh = now + REFRESH_SECONDS;
    }
    if (watched[SIGNAL].revents)
        serve_signals(app);
    if (watched[KEYS].revents) {
        serve_keys(app, keyboard);
    } else if (now >= keyboard_deadline(keyboard)) {
        keyboard_flush(keyboard);
        redraw = true;
    }
    if (app->live)
        redraw |= live_serve(app);
    return redraw;
}

static void show_until_quit(App *app) {
    Keyboard *keyboard = keyboard_new(terminal_type(), deliver, app);
    double next_refresh = 0;
    for (app_update(app); !app_should_quit(app); app_update(app)) {
        int width, height;
        terminal_size(&width, &height);
        app_draw(app, width, height);
        terminal_show(&app->grid);
        while (!serve(app, keyboard, &next_refresh) && !app->quit)
            continue;
    }
    keyboard_free(keyboard);
}

bool app_run(App *app, Error *error) {
    if (!terminal_check(error))
        return false;
    struct sigaction before[COUNT_OF(SIGNALS)];
    signal_wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    for (int i = 0; i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = record, .sa_flags = SA_RESTART},
                  &before[i]);
    bool opened = terminal_open(stdout, error);
    if (opened) {
        show_until_quit(app);
        terminal_close();
    }
    for (int i = 0; i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &before[i], NULL);
    close(signal_wake);
    return opened;
}
