/* The state of the Surfaces view, which its files share. */
#pragma once

#include "ui/tui/app.h"
#include "ui/tui/views/surfaces/slice.h"
#include "ui/tui/widgets/plot.h"

/* What would be run next, from the very computation that asking does. */
typedef struct {
    Model *model; /* held; NULL if there are none */
    int outcome;
    Acquisition acquisition;
    Proposals next, gains[GAIN_KINDS]; /* each has one proposal, or none */
    Error refusal;                     /* why there is no `next` */
    bool has_best;
    double best[MAX_PARAMS]; /* the best predicted point */
    Reading at_best;
} Choices;

/* The model at the cursor. */
typedef struct {
    Model *model;             /* held; NULL if it has not been read */
    Constraints *constraints; /* of that model's setup */
    Cut cut;
    double point[MAX_PARAMS];
    bool permitted, modelled;
    Detail detail;
    double truth;
} Probe;

typedef struct {
    Cut cut;     /* the cursor is its `through` */
    int width;   /* the number of parameters that the cut was made for */
    int held;    /* the parameter off the axes that , and . move; or -1 */
    bool placed; /* the user put the cursor there, so it stays */
    int seen_trial, seen_position;

    Slice *slice; /* the last that was computed, or NULL */
    Choices choices;
    Probe probe;

    Plot plots[LAYER_COUNT]; /* as last drawn, for the mouse */
} Surfaces;

extern const KeyAction SURFACES_ACTIONS[];

/* cursor.c */
/* Keeps the cut valid for the study, and the cursor on what matters until the user moves it. */
void cursor_update(const App *app, Surfaces *surfaces);
void cursor_mouse(App *app, void *state, const Key *key);

/* work.c */
void surfaces_work(App *app, Surfaces *surfaces);
void surfaces_release(void *state);
/* The choices, if they are those of the study as it is shown; or NULL. */
const Choices *current_choices(const App *app, const Surfaces *surfaces);
/* Reads the latest model at the cursor, if either has changed. NULL if there is no model yet. */
const Probe *probe_cursor(const App *app, Surfaces *surfaces);

/* maps.c: one layer's panel. `labels` are as plot_axes() takes them. */
void draw_layer(const App *app, Surfaces *surfaces, Canvas canvas, Layer layer, int labels);

/* readouts.c. `probe` may be NULL. */
enum { READING_ROWS = 8 }; /* of the cursor's panel, beneath the settings */
void draw_distribution(const App *app, const Probe *probe, Canvas canvas);
void draw_gains(const Probe *probe, Canvas canvas);
void draw_cursor_panel(const App *app, const Surfaces *surfaces, const Probe *probe, Canvas canvas);
void draw_cursor_line(const App *app, const Surfaces *surfaces, const Probe *probe, Canvas row);
void draw_next(const App *app, const Surfaces *surfaces, Canvas canvas);
void draw_latest(const App *app, Canvas canvas);
void draw_leaders(const App *app, const Surfaces *surfaces, Canvas canvas);
