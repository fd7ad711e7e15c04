/* Slow work, off the thread that reads keys.
 *
 * One job of a kind runs at a time, on a thread of its own. Starting another cancels it and takes
 * its place as soon as it has stopped, so only the latest request is ever answered. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct App App;
typedef struct Jobs Jobs;

/* A job shows once it has run this long, and its spinner turns as often. */
#define SPINNER_SECONDS 0.1

typedef struct {
    atomic_bool cancel;  /* set when the result is no longer wanted */
    atomic_int permille; /* the work may say how far it is */
} Progress;

typedef struct {
    const char *label; /* "fitting the model": shown, with a spinner, once it has taken a while */
    size_t size;       /* of the job's data */
    /* On the job's thread. It may touch only `data`, and what that holds on to. */
    void (*work)(void *data, Progress *progress);
    /* On the main thread, unless the job was cancelled. May start other jobs, and may be NULL. */
    void (*finish)(App *app, void *data);
    /* Frees what the data holds: on the main thread, always, and last. May be NULL. */
    void (*release)(void *data);
    bool on_request; /* the user asked for it, so Escape cancels it */
    /* It will change the study, so keys that do so too wait their turn, and none is lost. */
    bool holds_keys;
} JobKind;

Jobs *jobs_new(void);
/* Cancels what is running, and waits for it. */
void jobs_free(Jobs *jobs);
/* Cancels everything, and waits only for jobs that Escape cannot stop: they may be writing a file.
 * Returns whether others are still running: `jobs` is then theirs, and must not be freed. */
bool jobs_abandon(Jobs *jobs);
/* Copies `data`, and takes over what it holds. Unless `shown` is NULL, the finished data is swapped
 * with what is there, so that finish() and release() get the result that it replaces. */
void jobs_start(Jobs *jobs, const JobKind *kind, const void *data, void *shown);
void jobs_cancel(Jobs *jobs, const JobKind *kind);
void jobs_cancel_all(Jobs *jobs);
bool jobs_running(const Jobs *jobs, const JobKind *kind);

typedef struct {
    const JobKind *kind; /* NULL if nothing is wanted; else the one that the user most awaits */
    double seconds;
    int permille;
    bool holds_keys; /* true of any job */
} JobsState;

JobsState jobs_state(const Jobs *jobs);
/* Readable when jobs_collect() has something to finish. */
int jobs_descriptor(const Jobs *jobs);
void jobs_collect(Jobs *jobs, App *app);
