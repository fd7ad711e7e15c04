#include "ui/tui/live.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"
#include "ui/present/run_words.h"
#include "ui/tui/actions/actions.h"
#include "ui/tui/views/views.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* The least time between frames, and the most: clocks and output move even if the study does not.
 */
static const double LEAST_FRAME_SECONDS = 0.05, MOST_FRAME_SECONDS = 0.5;

typedef enum { ORDER_PLAY, ORDER_PAUSE, ORDER_ONCE, ORDER_ADOPT, ORDER_STOP } OrderKind;

typedef struct {
    OrderKind kind;
    int trial;
} Order;

struct Live {
    pthread_t thread;
    int orders[2]; /* a pipe to the thread */
    int to_screen; /* an event descriptor */
    /* The thread's. */
    Run *run;
    Session *session;
    /* Under the lock. */
    pthread_mutex_t lock;
    LiveState latest;
    /* The main thread's. */
    LiveState shown;
    double next_frame;
    const double *fixed; /* the run's */
    int followed;        /* the trial that was selected for being under way */
};

/* The run's thread */

static void note_warning(void *context, const RunEvent *event) {
    Live *live = context;
    pthread_mutex_lock(&live->lock);
    if (event->kind == RUN_WARNING && live->latest.warning_count < MAX_WARNINGS)
        live->latest.warnings[live->latest.warning_count++] = duplicate_text(event->text);
    pthread_mutex_unlock(&live->lock);
}

static void take_orders(Live *live) {
    for (Order order; read(live->orders[0], &order, sizeof order) == sizeof order;)
        if (order.kind == ORDER_STOP)
            run_stop(live->run);
        else if (order.kind == ORDER_ADOPT)
            run_adopt(live->run, order.trial);
        else if (order.kind == ORDER_ONCE)
            run_once(live->run);
        else
            run_pause(live->run, order.kind == ORDER_PAUSE);
}

/* `failure` is NULL until the run is over. */
static void publish(Live *live, const RunProgress *progress, const Error *failure, bool wake) {
    pthread_mutex_lock(&live->lock);
    live->latest.progress = *progress;
    live->latest.over = failure != NULL;
    if (failure)
        live->latest.failure = *failure;
    pthread_mutex_unlock(&live->lock);
    if (wake)
        eventfd_write(live->to_screen, 1);
}

static void *drive(void *context) {
    Live *live = context;
    struct pollfd watched[] = {{live->orders[0], POLLIN}, {run_descriptor(live->run), POLLIN}};
    RunProgress progress = {0};
    double published = 0;
    for (int position = 0; run_step(live->run); take_orders(live)) {
        int running = progress.running_count;
        run_progress(live->run, &progress);
        bool changed = position != session_position(live->session) || watched[0].revents ||
                       running != progress.running_count ||
                       seconds_now() > published + MOST_FRAME_SECONDS;
        publish(live, &progress, NULL, changed);
        published = changed ? seconds_now() : published;
        position = session_position(live->session);
        poll(watched, COUNT_OF(watched), run_timeout(live->run));
    }
    Error failure = {0};
    run_progress(live->run, &progress);
    run_finish(live->run, &failure);
    publish(live, &progress, &failure, true);
    return NULL;
}

/* The main thread */

/* The pipe holds thousands, so it fills only once the run is over and no order matters. */
static void order(Live *live, OrderKind kind, int trial) {
    (void)!write(live->orders[1], &(Order){kind, trial}, sizeof(Order));
}

int live_descriptor(const Live *live, double *deadline) {
    if (seconds_now() >= live->next_frame)
        return live->to_screen;
    *deadline = fmin(*deadline, live->next_frame);
    return -1;
}

/* The selection moves on to whatever is under way, unless the user has put it elsewhere. */
static void follow(App *app, Live *live) {
    const RunProgress *progress = &live->shown.progress;
    if (app->past || app->dialog.data)
        return;
    /* While the file is busy, the screen has yet to read the run's newest trial. */
    const Trial *newest =
        progress->running_count
            ? study_find(app_study(app), progress->running[progress->running_count - 1].trial)
            : NULL;
    if (live_running(live, app->trial))
        live->followed = app->trial;
    else if (newest && (!live->followed || live->followed == app->trial))
        app->trial = live->followed = newest->id;
}

static void announce_end(App *app, const LiveState *state) {
    app->playing = false;
    if (state->failure.status)
        app_say(app, INK_BAD, "%s", error_phrase(&state->failure).text);
    else
        app_say(app, INK_GOOD, "the run is over: %s; q leaves",
                state->progress.exhausted ? "nothing is left to try" : "its budget is spent");
    if (state->progress.failed_trial) {
        app->trial = state->progress.failed_trial;
        app->view = &RUN_VIEW;
    }
}

bool live_serve(App *app) {
    Live *live = app->live;
    if (seconds_now() < live->next_frame || eventfd_read(live->to_screen, &(eventfd_t){0}))
        return false;
    live->next_frame = seconds_now() + LEAST_FRAME_SECONDS;
    int warned = live->shown.warning_count;
    bool was_over = live->shown.over;
    pthread_mutex_lock(&live->lock);
    live->shown = live->latest;
    pthread_mutex_unlock(&live->lock);
    app_refresh(app);
    follow(app, live);
    if (live->shown.warning_count > warned)
        app_say(app, INK_WARN, "%s", live->shown.warnings[live->shown.warning_count - 1]);
    if (live->shown.over && !was_over)
        announce_end(app, &live->shown);
    return true;
}

void live_play(Live *live, bool playing) {
    order(live, playing ? ORDER_PLAY : ORDER_PAUSE, 0);
}

void live_step(App *app) {
    const Trial *awaited = pending_trial(app);
    set_playing(app, false);
    if (awaited)
        live_adopt(app->live, awaited->id);
    order(app->live, ORDER_ONCE, 0);
}

static void live_free(Live *live) {
    for (int i = 0; i < live->latest.warning_count; i++)
        free(live->latest.warnings[i]);
    close(live->orders[0]);
    close(live->orders[1]);
    close(live->to_screen);
    pthread_mutex_destroy(&live->lock);
    free(live);
}

bool live_start(App *app, Session *session, RunOptions options, Error *error) {
    Live *live = allocate(1, sizeof *live);
    if (pipe2(live->orders, O_CLOEXEC | O_NONBLOCK)) {
        free(live);
        return fail(error, "cannot make a pipe for the run: %m");
    }
    pthread_mutex_init(&live->lock, NULL);
    live->to_screen = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    live->session = session;
    live->latest.workers = options.workers;
    live->shown = live->latest;
    options.notify = note_warning;
    options.context = live;
    if (!(live->run = run_start(session, &options, error))) {
        live_free(live);
        return false;
    }
    run_progress(live->run, &live->shown.progress);
    if (!thread_start(&live->thread, drive, live)) {
        run_finish(live->run, error);
        live_free(live);
        return fail(error, "cannot start a thread for the run");
    }
    live->fixed = options.fixed;
    if (options.fixed) { /* The pictures are for the context that the run was given. */
        int count;
        char **words =
            context_words(&session_study(app->session)->setup.space, options.fixed, &count);
        app_set_context(app, (Words){(const char *const *)words, count}, &(Error){0});
        list_free(words, count);
    }
    app->live = live;
    app->playing = true;
    return true;
}

bool live_finish(Live *live, RunProgress *progress, void (*warn)(const char *text), Error *error) {
    order(live, ORDER_STOP, 0);
    pthread_join(live->thread, NULL);
    for (int i = 0; i < live->latest.warning_count; i++)
        warn(live->latest.warnings[i]);
    *progress = live->latest.progress;
    *error = live->latest.failure;
    live_free(live);
    return !error->status;
}

const LiveState *live_state(const Live *live) {
    return &live->shown;
}

const RunningTrial *live_running(const Live *live, int trial) {
    for (int i = 0; live && i < live->shown.progress.running_count; i++)
        if (live->shown.progress.running[i].trial == trial)
            return &live->shown.progress.running[i];
    return NULL;
}

Request live_request(const App *app) {
    const RunProgress *progress = &app->live->shown.progress;
    int left = progress->budget - progress->spent;
    for (int i = 0; i < progress->running_count; i++)
        left -= progress->running[i].to_epoch - progress->running[i].epoch;
    return app->past
               ? (Request){0}
               : (Request){.fixed = app->live->fixed,
                           .epochs_left = progress->budget == NO_BUDGET ? 0 : max_int(left, 0),
                           .seconds_left = fmax(progress->time - progress->seconds, 0),
                           .whole_runs = progress->whole_runs,
                           .least_epochs = progress->least_epochs};
}

void live_adopt(Live *live, int trial) {
    order(live, ORDER_ADOPT, trial);
}

Phrase live_phrase(const App *app) {
    const LiveState *state = &app->live->shown;
    Phrase phrase = phrase_of("%s %s",
                              state->over    ? "ended at"
                              : app->playing ? "▶"
                                             : "paused at",
                              spent_phrase(app_study(app), &state->progress, "/").text);
    if (state->progress.running_count)
        phrase_add(&phrase, " · %d running", state->progress.running_count);
    return phrase;
}
