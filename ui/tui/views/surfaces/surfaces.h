/* The state of the Surfaces view, which its files share. The Entropy view has the same cursor. */
#pragma once

#include "core/study/computed.h"
#include "ui/present/maps/slice.h"
#include "ui/tui/app.h"
#include "ui/tui/views/opening.h"
#include "ui/tui/widgets/plot.h"

/* What would be run next, from the very computation that asking does. */
typedef struct {
    SharedModel *model; /* held; NULL if there are none */
    int outcome;
    Acquisition acquisition;
    Proposals next, gains[GAIN_KINDS]; /* each has one proposal, or none */
    Error refusal;                     /* why there is no `next` */
    bool has_best;
    double best[MAX_PARAMS]; /* the best predicted point */
    Posterior at_best;
} Choices;

/* The model at the cursor. */
typedef struct {
    SharedModel *model;       /* held; NULL if it has not been read */
    Constraints *constraints; /* of that model's setup */
    Computed *computed;       /* likewise */
    SliceSpec cut;
    double point[MAX_PARAMS];
    bool permitted, modelled;
    Detail detail;
    double truth, exact; /* of a built-in problem and a computed outcome; otherwise NAN */
} CursorReadout;

enum { MAX_PLOTS = 12 };

typedef struct {
    SliceSpec cut; /* the cursor is its `through` */
    int width;     /* the number of parameters that the cut was made for */
    int contexts;  /* how many of them are contexts */
    int held;      /* the parameter off the axes that , and . move; or -1 */
    bool placed;   /* the user put the cursor there, so it stays */
    int seen_trial, seen_position;

    Slice *slice; /* the last that was computed, or NULL */
    Choices choices;
    CursorReadout readout;
    Opening opening;

    Plot plots[MAX_PLOTS]; /* as last drawn, for the mouse */
    int plot_count;
} Surfaces;

extern const KeyAction SURFACES_ACTIONS[];

/* Whether there is room for every panel, with a column of this width at the side. */
enum { SIDE_WIDTH = 40 };
static inline bool is_roomy(Canvas canvas) {
    return canvas.width >= 3 * SIDE_WIDTH && canvas.height >= 31;
}

/* The gains are about an unknown highest or lowest value, so not of a target or a formula. */
static inline bool has_gains(const Setup *setup, int index) {
    const Outcome *outcome = &setup->outcomes[index];
    return (outcome->goal == GOAL_MAXIMIZE || outcome->goal == GOAL_MINIMIZE) && !outcome->formula;
}

/* Whichever view is shown. */
Surfaces *surfaces_of(const App *app);

/* cursor.c */
/* Keeps the cut valid for the study, and the cursor on what matters until the user moves it. */
void cursor_update(const App *app, Surfaces *surfaces);
/* The cursor's settings under the context at hand. False if the constraints forbid them. */
bool cursor_settings(const App *app, double *point);
/* These are for any view's table, and take no notice of `state`. */
void cursor_mouse(App *app);
void move_cursor(App *app);
void open_place_form(App *app);
void change_axis(App *app);
void change_held(App *app);
void move_held(App *app);
const char *unless_plane(const App *app);
const char *unless_held(const App *app);

// clang-format off
#define CURSOR_ACTIONS                                                                             \
    {"cursor", "Left Right Up Down h j k l S-Left S-Right S-Up S-Down",                            \
     "move the cursor, faster with shift; or click and drag", move_cursor, NULL, 0, "cursor"},     \
    {"go to", "g", "put the cursor on settings that you type", open_place_form}
#define SLICE_ACTIONS                                                                              \
    {"axes", "x y", "put another parameter across, or up; y also gives lines", change_axis,        \
     unless_plane, 0, "axes"},                                                                     \
    {"held", "z", "pick one of the parameters that the slice holds", change_held, unless_held, 0,  \
     "held"},                                                                                      \
    {"move slice", ", . WheelUp WheelDown", "move the slice along that parameter", move_held,      \
     unless_held, 0, "slide"}
// clang-format on

/* work.c */
void surfaces_work(App *app, Surfaces *surfaces);
void surfaces_release(void *state);
/* The choices, if they are those of the study as it is shown; or NULL. */
const Choices *current_choices(const App *app, const Surfaces *surfaces);
/* Reads the latest model at the cursor, if either has changed. NULL if there is no model yet. */
const CursorReadout *read_cursor(const App *app, Surfaces *surfaces);

/* layers.c: one layer's panel. `labels` are as plot_axes() takes them. */
void draw_layer(const App *app, Surfaces *surfaces, Canvas canvas, Layer layer, int labels);
/* Where the first trials lie, over how far each place is from any of them. */
void draw_first_trials(const App *app, Surfaces *surfaces, Canvas canvas);

/* readouts.c. `readout` may be NULL. */
enum { READING_ROWS = 8 }; /* of the cursor's panel, beneath the settings */
void draw_distribution(const App *app, const CursorReadout *readout, Canvas canvas);
void draw_gains(const CursorReadout *readout, Canvas canvas);
void draw_cursor_panel(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                       Canvas canvas);
void draw_cursor_line(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                      Canvas row);
void draw_next(const App *app, const Surfaces *surfaces, Canvas canvas);
void draw_latest(const App *app, Canvas canvas);
void draw_leaders(const App *app, const Surfaces *surfaces, Canvas canvas);
