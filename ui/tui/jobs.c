#include "ui/tui/jobs.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "models/support/workers.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* Where the jobs of one kind run. */
typedef struct {
    const JobKind *kind;
    void *running, *waiting; /* their data, or NULL */
    void *shown;
    pthread_t thread;
    bool threaded;
    Progress progress;
    atomic_bool done;
    double since;
    int wake;
} Lane;

struct Jobs {
    Lane **lanes;
    int count;
    int wake;
};

Jobs *jobs_new(void) {
    Jobs *jobs = allocate(1, sizeof *jobs);
    jobs->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return jobs;
}

static Lane *find_lane(const Jobs *jobs, const JobKind *kind) {
    for (int i = 0; i < jobs->count; i++)
        if (jobs->lanes[i]->kind == kind)
            return jobs->lanes[i];
    return NULL;
}

static bool is_wanted(const Lane *lane) {
    return lane && (lane->waiting || (lane->running && !lane->progress.cancel));
}

static void *run(void *argument) {
    Lane *lane = argument;
    lane->kind->work(lane->running, &lane->progress);
    lane->done = true;
    eventfd_write(lane->wake, 1);
    return NULL;
}

static void launch(Lane *lane) {
    if (lane->running || !lane->waiting)
        return;
    lane->running = lane->waiting;
    lane->waiting = NULL;
    lane->done = lane->progress.cancel = false;
    lane->progress.permille = 0;
    lane->threaded = thread_start(&lane->thread, run, lane);
    if (!lane->threaded)
        run(lane);
}

static void discard(const Lane *lane, void *data) {
    if (data && lane->kind->release)
        lane->kind->release(data);
    free(data);
}

/* Waits for the running job and returns its data. */
static void *join(Lane *lane) {
    if (lane->threaded)
        pthread_join(lane->thread, NULL);
    void *data = lane->running;
    lane->running = NULL;
    return data;
}

void jobs_cancel(Jobs *jobs, const JobKind *kind) {
    Lane *lane = find_lane(jobs, kind);
    if (!lane)
        return;
    lane->progress.cancel = true;
    discard(lane, lane->waiting);
    lane->waiting = NULL;
}

void jobs_start(Jobs *jobs, const JobKind *kind, const void *data, void *shown) {
    Lane *lane = find_lane(jobs, kind);
    if (!lane) {
        lane = allocate(1, sizeof *lane);
        lane->kind = kind;
        lane->wake = jobs->wake;
        APPEND(jobs->lanes, jobs->count, lane);
    }
    if (!is_wanted(lane))
        lane->since = seconds_now();
    jobs_cancel(jobs, kind);
    lane->waiting = duplicate(data, 1, kind->size);
    lane->shown = shown;
    launch(lane);
}

void jobs_cancel_all(Jobs *jobs) {
    for (int i = 0; i < jobs->count; i++)
        jobs_cancel(jobs, jobs->lanes[i]->kind);
}

bool jobs_abandon(Jobs *jobs) {
    bool left = false;
    jobs_cancel_all(jobs);
    for (int i = 0; i < jobs->count; i++) {
        Lane *lane = jobs->lanes[i];
        if (lane->running && (lane->done || lane->kind->holds_keys))
            discard(lane, join(lane));
        if (lane->running)
            pthread_detach(lane->thread);
        left |= lane->running != NULL;
    }
    return left;
}

void jobs_free(Jobs *jobs) {
    jobs_cancel_all(jobs);
    for (int i = 0; i < jobs->count; i++) {
        if (jobs->lanes[i]->running)
            discard(jobs->lanes[i], join(jobs->lanes[i]));
        free(jobs->lanes[i]);
    }
    free(jobs->lanes);
    close(jobs->wake);
    free(jobs);
}

bool jobs_running(const Jobs *jobs, const JobKind *kind) {
    return is_wanted(find_lane(jobs, kind));
}

/* How much the user is waiting for it. */
static int urgency(const JobKind *kind) {
    return kind ? 1 + 2 * kind->on_request + kind->holds_keys : 0;
}

JobsState jobs_state(const Jobs *jobs) {
    JobsState state = {0};
    for (int i = 0; i < jobs->count; i++) {
        const Lane *lane = jobs->lanes[i];
        if (is_wanted(lane) && urgency(lane->kind) > urgency(state.kind))
            state = (JobsState){.kind = lane->kind,
                                .seconds = seconds_now() - lane->since,
                                .permille = lane->progress.permille,
                                .holds_keys = state.holds_keys};
        state.holds_keys |= is_wanted(lane) && lane->kind->holds_keys;
    }
    return state;
}

int jobs_descriptor(const Jobs *jobs) {
    return jobs->wake;
}

void jobs_collect(Jobs *jobs, App *app) {
    eventfd_t count;
    eventfd_read(jobs->wake, &count);
    for (int i = 0; i < jobs->count; i++) {
        Lane *lane = jobs->lanes[i];
        if (!lane->running || !lane->done)
            continue;
        void *data = join(lane);
        if (!lane->progress.cancel && lane->shown) {
            void *replaced = duplicate(lane->shown, 1, lane->kind->size);
            memcpy(lane->shown, data, lane->kind->size);
            free(data);
            data = replaced;
        }
        if (!lane->progress.cancel && lane->kind->finish)
            lane->kind->finish(app, data);
        discard(lane, data);
        launch(lane);
    }
}
