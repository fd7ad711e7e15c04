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
} JobSlot;

struct Jobs {
    JobSlot **slots;
    int count;
    int wake;
};

Jobs *jobs_new(void) {
    Jobs *jobs = allocate(1, sizeof *jobs);
    jobs->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return jobs;
}

static JobSlot *find_slot(const Jobs *jobs, const JobKind *kind) {
    for (int i = 0; i < jobs->count; i++)
        if (jobs->slots[i]->kind == kind)
            return jobs->slots[i];
    return NULL;
}

static bool is_wanted(const JobSlot *slot) {
    return slot && (slot->waiting || (slot->running && !slot->progress.cancel));
}

static void *run(void *argument) {
    JobSlot *slot = argument;
    slot->kind->work(slot->running, &slot->progress);
    slot->done = true;
    eventfd_write(slot->wake, 1);
    return NULL;
}

static void launch(JobSlot *slot) {
    if (slot->running || !slot->waiting)
        return;
    slot->running = slot->waiting;
    slot->waiting = NULL;
    slot->done = slot->progress.cancel = false;
    slot->progress.permille = 0;
    slot->threaded = thread_start(&slot->thread, run, slot);
    if (!slot->threaded)
        run(slot);
}

static void discard(const JobSlot *slot, void *data) {
    if (data && slot->kind->release)
        slot->kind->release(data);
    free(data);
}

/* Waits for the running job and returns its data. */
static void *join(JobSlot *slot) {
    if (slot->threaded)
        pthread_join(slot->thread, NULL);
    void *data = slot->running;
    slot->running = NULL;
    return data;
}

void jobs_cancel(Jobs *jobs, const JobKind *kind) {
    JobSlot *slot = find_slot(jobs, kind);
    if (!slot)
        return;
    slot->progress.cancel = true;
    discard(slot, slot->waiting);
    slot->waiting = NULL;
}

void jobs_start(Jobs *jobs, const JobKind *kind, const void *data, void *shown) {
    JobSlot *slot = find_slot(jobs, kind);
    if (!slot) {
        slot = allocate(1, sizeof *slot);
        slot->kind = kind;
        slot->wake = jobs->wake;
        APPEND(jobs->slots, jobs->count, slot);
    }
    if (!is_wanted(slot))
        slot->since = seconds_now();
    jobs_cancel(jobs, kind);
    slot->waiting = duplicate(data, 1, kind->size);
    slot->shown = shown;
    launch(slot);
}

void jobs_cancel_all(Jobs *jobs) {
    for (int i = 0; i < jobs->count; i++)
        jobs_cancel(jobs, jobs->slots[i]->kind);
}

bool jobs_abandon(Jobs *jobs) {
    bool left = false;
    jobs_cancel_all(jobs);
    for (int i = 0; i < jobs->count; i++) {
        JobSlot *slot = jobs->slots[i];
        if (slot->running && (slot->done || (slot->kind->holds_keys && !slot->kind->on_request)))
            discard(slot, join(slot));
        if (slot->running)
            pthread_detach(slot->thread);
        left |= slot->running != NULL;
    }
    return left;
}

void jobs_free(Jobs *jobs) {
    jobs_cancel_all(jobs);
    for (int i = 0; i < jobs->count; i++) {
        if (jobs->slots[i]->running)
            discard(jobs->slots[i], join(jobs->slots[i]));
        free(jobs->slots[i]);
    }
    free(jobs->slots);
    close(jobs->wake);
    free(jobs);
}

bool jobs_running(const Jobs *jobs, const JobKind *kind) {
    return is_wanted(find_slot(jobs, kind));
}

/* How much the user is waiting for it. */
static int urgency(const JobKind *kind) {
    return kind ? 1 + 2 * kind->on_request + kind->holds_keys : 0;
}

JobsState jobs_state(const Jobs *jobs) {
    JobsState state = {0};
    for (int i = 0; i < jobs->count; i++) {
        const JobSlot *slot = jobs->slots[i];
        if (is_wanted(slot) && urgency(slot->kind) > urgency(state.kind))
            state = (JobsState){.kind = slot->kind,
                                .seconds = seconds_now() - slot->since,
                                .permille = slot->progress.permille,
                                .holds_keys = state.holds_keys};
        state.holds_keys |= is_wanted(slot) && slot->kind->holds_keys;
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
        JobSlot *slot = jobs->slots[i];
        if (!slot->running || !slot->done)
            continue;
        void *data = join(slot);
        if (!slot->progress.cancel && slot->shown) {
            void *replaced = duplicate(slot->shown, 1, slot->kind->size);
            memcpy(slot->shown, data, slot->kind->size);
            free(data);
            data = replaced;
        }
        if (!slot->progress.cancel && slot->kind->finish)
            slot->kind->finish(app, data);
        discard(slot, data);
        launch(slot);
    }
}
