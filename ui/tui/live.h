/* A run that the screen watches and steers. It has a thread and a session of its own, so neither a
 * suggestion nor a slow cluster holds up a key. Only the main thread calls these. */
#pragma once

#include "sessions/run/run.h"
#include "ui/present/wording.h"
#include "ui/tui/app.h"

enum { MAX_WARNINGS = 8 };

typedef struct {
    RunProgress progress;
    int workers;
    bool over;
    Error failure;                /* why it gave up, unless its status is STATUS_OK */
    char *warnings[MAX_WARNINGS]; /* the first few; they last until live_finish() */
    int warning_count;
} LiveState;

/* Starts running the study that `app` shows, on `session`, which is another session of its file and
 * is borrowed until live_finish(). Sets app->live. */
bool live_start(App *app, Session *session, RunOptions options, Error *error);
/* Stops the trials as Ctrl-C does, waits until what they reported is recorded, calls `warn` with
 * each warning, and frees the run. Fails as run_finish() does. The app may be gone by now. */
bool live_finish(Live *live, RunProgress *progress, void (*warn)(const char *text), Error *error);

/* What the loop waits on for a change. If it is too soon for another frame, this is -1 and
 * `*deadline`, by seconds_now(), is brought forward. */
int live_descriptor(const Live *live, double *deadline);
/* After every wait. Returns whether there is something new to draw. */
bool live_serve(App *app);
void live_play(Live *live, bool playing);
/* Pauses, and starts one more trial. */
void live_step(App *app);

/* As of the last frame. */
const LiveState *live_state(const Live *live);
/* NULL unless a worker is running the trial. `live` may be NULL. */
const RunningTrial *live_running(const Live *live, int trial);
/* What the run's next decision will be asked, if the present is shown. */
Request live_request(const App *app);
/* Hands the run a pending trial that the user made. */
void live_adopt(Live *live, int trial);
/* "▶ 34/300 epochs · 2 running" */
Phrase live_phrase(const App *app);
