/* Everything that the screen knows, apart from the terminal itself: keys go in and a grid comes
 * out, so that it can be tested without one. Only the main thread touches an App. */
#pragma once

#include "sessions/actions/actions.h"
#include "ui/tui/cold_start.h"
#include "ui/tui/headroom.h"
#include "ui/tui/jobs.h"
#include "ui/tui/model.h"
#include "ui/tui/view.h"

/* A box over the view that takes every key but Escape, which closes it. */
typedef struct {
    void (*draw)(void *data, Canvas screen);
    void (*key)(App *app, void *data, const Key *key);
    void (*release)(void *data);
    void *data;
} Dialog;

typedef struct Live Live;

enum { MAX_VIEWS = 16 };

struct App {
    Session *session; /* NULL on the start screen */
    Jobs *jobs;
    Live *live; /* the run that gives the results, or NULL; see live.h */
    const View *view;
    void *states[MAX_VIEWS + 1]; /* by index in VIEWS; the start screen's is last */
    Dialog dialog;               /* zeroed if there is none */
    Grid grid;                   /* the last frame */
    Rect body;                   /* the part of it that the view has */
    int maximised;               /* from 1: the panel, in the order drawn, that fills it; or 0 */
    const View *maximised_view;
    Grid hidden; /* on which the other panels are then drawn */

    Study *past; /* NULL, or the study as it was, which is then shown instead */
    /* NAME=VALUE: the context that the user gave. With none, it is the latest trial's. */
    char **context;
    int context_count;
    Study *in_context; /* a copy of the study under that context, which is shown instead; or NULL */
    int position;      /* in the history, of the study that is shown */
    int revision;      /* changes with the position and the context: the key of any cache */
    SharedModel *model; /* the last that was fitted, perhaps to another revision; or NULL */
    ColdStart cold;
    HeadroomGains headroom;
    int *running; /* [running_count]: the trials that any process was last seen to be running */
    int running_count;

    int trial;               /* the selected one's number, or 0 */
    int outcome;             /* the one that is pictured */
    Acquisition acquisition; /* how to suggest from this screen; auto means the study's way */
    bool playing;
    double next_step; /* by seconds_now() */
    bool show_truth;

    /* What waits for the context that the open form asks for. */
    struct {
        void (*run)(App *app);
        Key key;
    } after_context;

    Key key;   /* the one being acted on */
    Key *held; /* typed ahead, with texts of their own */
    int held_count;
    char message[8192];
    Ink message_ink;
    /* The file cannot be reached, or is no longer the study that is shown. */
    bool detached;
    bool warned_of_loss; /* since it became so */
    bool from_start, quit;
    bool headless; /* it is only for a picture, so the study does not count as recent */
    int signal;    /* that made it quit, or 0; a terminal that has gone counts as SIGHUP */
};

/* Begins on the start screen. */
App *app_new(void);
void app_free(App *app);
/* The same, for a program that is about to end: it waits for no picture or fit. */
void app_leave(App *app);
/* Closes what was open and takes over `session`. NULL goes to the start screen. */
void app_open(App *app, Session *session);

/* Shows what the study's path holds now instead, in the same view if that suits it. */
bool app_reload(App *app, Error *error);

/* What is shown, which may be the past. Lasts until the next key or app_update(). */
const Study *app_study(const App *app);
/* The model of exactly that study, or NULL while it is being fitted. */
SharedModel *app_model(const App *app);
/* The selected trial, or NULL. */
const Trial *app_trial(const App *app);
/* The trial to run next: the selected one if it is pending, or else the first that is; or NULL. */
const Trial *pending_trial(const App *app);
/* Shows the study as it was at a position; 0, or the last position, returns to the present. */
void app_travel(App *app, int position);

/* Shows the study under this context from now on, or with no words under its latest trial's. */
bool app_set_context(App *app, Words words, Error *error);

/* Brings the position and the selection up to date after the study has changed. */
void app_follow(App *app);

/* The views that suit the open study. Returns how many. */
int app_tabs(const App *app, const View *tabs[MAX_VIEWS]);
/* A view's state, also while another is shown: how a job's finish() hands over its result. */
void *app_state(App *app, const View *view);
/* That of the view that is shown. */
void *view_state(const App *app);

/* A message that stays until the next key. */
void app_say(App *app, Ink ink, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* For `app_report(app, action_x(..., &error), &error)`: says what was done, or why not, and returns
 * `done`. */
bool app_report(App *app, bool done, const Error *error);
/* Replaces any that is open; a zeroed one only closes it. */
void app_set_dialog(App *app, Dialog dialog);
/* Forgets keys that were typed ahead, because what they were meant for will not come. */
void app_discard_keys(App *app);

/* Takes in what other processes have saved. Returns whether there was anything. */
bool app_refresh(App *app);
/* Whether to leave now. The first request is refused if what is shown may exist nowhere else. */
bool app_should_quit(App *app);
/* Into app->grid. */
void app_draw(App *app, int width, int height);
/* Only the view, with its charts unpainted. A maximised panel is picked from a layout of that size.
 */
void app_draw_view(App *app, Canvas canvas, int layout_width, int layout_height);
/* Sets app->maximised, for as long as this view is shown. */
void app_maximise(App *app, int panel);

/* Shows the app on the terminal until the user quits or a signal says to. */
bool app_run(App *app, Error *error);
