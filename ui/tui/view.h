/* A view is one tab of the screen: a few functions, and a table of the actions that it adds. */
#pragma once

#include "ui/tui/grid.h"
#include "ui/tui/jobs.h"
#include "ui/tui/key.h"

enum {
    /* It changes the study: so it is unavailable in the past and in a read-only file, and waits. */
    CHANGES = 1,
    /* It waits its turn behind a job that holds keys. */
    WAITS = 2,
};

/* Help, the footer and the palette are all made from these. A table ends in a zeroed one. */
typedef struct {
    const char *name; /* in the palette */
    const char *keys; /* as key_is() takes them; "" for none. app->key is the one pressed */
    const char *help;
    void (*run)(App *app);
    /* NULL, or a function that says why it cannot be done now, and NULL if it can. */
    const char *(*unavailable)(const App *app);
    int flags;
    const char *hint; /* its label in the footer, or NULL to leave it out */
} KeyAction;

typedef struct {
    const char *name;
    const char *about;             /* how to read it, for the help */
    bool (*suits)(const App *app); /* whether the open study gets this tab; NULL for always */
    size_t state_size;             /* its state starts zeroed, and lasts while the study is open */
    /* Before every frame in which it is shown: the place to start jobs. May be NULL. */
    void (*update)(App *app, void *state);
    void (*draw)(App *app, void *state, Canvas canvas);
    void (*mouse)(App *app);      /* app->key is a click or a drag; may be NULL */
    void (*release)(void *state); /* what the state holds; may be NULL */
    void (*begin)(App *app);      /* for a picture: starts what waits for a key; may be NULL */
    /* For a view of several pages: shows the index-th and gives its name, or NULL past the last. */
    const char *(*show_page)(App *app, int index);
    const KeyAction *actions; /* these come before any others with the same keys; may be NULL */
    bool about_trials;        /* the footer offers the actions on the selected trial */
} View;

/* The tabs, in order. Ends in NULL. */
extern const View *const VIEWS[];
extern const View START_VIEW;

/* For View.suits. */
bool suits_plain_study(const App *app);
bool suits_freeze_thaw(const App *app);
