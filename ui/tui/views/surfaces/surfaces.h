/* The state of the Surfaces view, which its files share. The Entropy view has the same cursor. */
#pragma once

#include "core/study/computed.h"
#include "ui/present/maps/choice.h"
#include "ui/present/maps/effects.h"
#include "ui/present/maps/slice.h"
#include "ui/present/maps/table.h"
#include "ui/tui/app.h"
#include "ui/tui/views/opening.h"
#include "ui/tui/views/views.h"

/* What asking would give, from the very computation that asking does. */
typedef struct {
    Proposals proposals; /* one, or none */
    Posterior posterior; /* there, if the outcome has a model */
} Pick;

typedef struct {
    SharedModel *model; /* held; NULL if there are none */
    int outcome;
    Acquisition acquisition;
    bool of_each_rule;
    Pick next, rules[RULE_LAYERS];
    Error refusal; /* why there is no `next` */
    bool has_best;
    double best[MAX_PARAMS]; /* the best predicted point */
    Posterior at_best;
} Choices;

/* NULL if there is none. */
static inline const Proposal *proposal_of(const Pick *pick) {
    return pick->proposals.count ? pick->proposals.items : NULL;
}

/* The model at the cursor. */
typedef struct {
    SharedModel *model;       /* held; NULL if it has not been read */
    Constraints *constraints; /* of that model's setup */
    Computed *computed;       /* likewise */
    SliceSpec cut;
    double point[MAX_PARAMS];
    bool permitted, modelled;
    Detail detail;
    int beside; /* another outcome that has a say, or -1 */
    Detail beside_detail;
    double truth, exact; /* of a built-in problem and a computed outcome; otherwise NAN */
} CursorReadout;

/* Profiles are computed this many at a time, which is a multiple of any number that is shown. */
enum { MAX_PLOTS = 16, MOST_PROFILES = 24 };

/* What a page is drawn from, all of one model. */
typedef struct {
    Slice *slices[MOST_PROFILES];
    int count;
    bool tabled;
    LevelTable table; /* over the first slice's axes */
} Sheets;

/* Which parameters matter. */
typedef struct {
    SharedModel *model; /* held; NULL if there is none */
    int outcome;
    bool with_effects;
    Importance importance;
    LevelEffects effects;
} ParamRanking;

/* A page's axes, while another is shown. */
typedef struct {
    bool known, by_user;
    int across, up, third;
} PageAxes;

/* Which scores are pictured. */
typedef enum { RULES_NONE, RULES_EACH, RULES_IN_USE } RulesShown;

typedef struct {
    SliceSpec cut; /* the cursor is its `through` */
    int width;     /* the number of parameters that the cut was made for */
    int contexts;  /* how many of them are contexts */
    int held;      /* the parameter off the axes that , and . move; or -1 */
    bool placed;   /* the user put the cursor there, so it stays */
    int seen_trial, seen_position;

    MapChoice suited;
    int suited_revision;
    MapKind page;
    bool page_chosen; /* by the user, as `chosen_page` */
    MapKind chosen_page;
    PageAxes axes[MAP_KIND_COUNT];
    int order[MAX_PARAMS + 1]; /* see params_by_importance() */
    int ordered_results;       /* how many there were when that was last changed */
    RulesShown rules;

    Sheets sheets;
    Slice *slice; /* the first of those, or NULL */
    ParamRanking ranking;
    Choices choices;
    CursorReadout readout;
    Opening opening;
    ParallelCache parallel;
    TrialFlags *flags; /* for the front; or NULL */
    int flags_revision;

    /* As last drawn, for the mouse. */
    Plot plots[MAX_PLOTS];
    int plot_params[MAX_PLOTS]; /* what is across each */
    int plot_count;
    Plot table_plot;
    TableWindow table_window;
} Surfaces;

extern const KeyAction SURFACES_ACTIONS[];

/* Whether there is room for every panel, with a column of this width at the side. */
enum { SIDE_WIDTH = 40 };
static inline bool is_roomy(Canvas canvas) {
    return canvas.width >= 3 * SIDE_WIDTH && canvas.height >= 31;
}

/* Beneath a plot: its ticks, and in a picture its axis's name. */
static inline int axis_rows(Canvas canvas) {
    return canvas.grid->recording ? 2 : 1;
}

/* Whichever view is shown. */
Surfaces *surfaces_of(const App *app);

/* pages.c */
/* Keeps the page and its axes fit for the study. */
void page_update(const App *app, Surfaces *surfaces);
/* Takes in a new ranking. */
void page_reorder(const App *app, Surfaces *surfaces);
/* Whether the results have grown enough since the axes were chosen to choose them again. */
bool page_outgrown(const App *app, const Surfaces *surfaces);
/* Fills params[most] with the profiles that are in sight with the cursor's. Returns how many.
 * Unless they are all, it adds which they are to `which`, if that is not NULL. */
int page_profiles(const App *app, const Surfaces *surfaces, int most, int *params, Phrase *which);
/* Another outcome that has a say, to picture beside the chosen one; or -1. */
int outcome_beside(const App *app, const Surfaces *surfaces);
/* As View.show_page. */
const char *show_page(App *app, int index);
void next_page(App *app);
void next_profile(App *app, int step);
void change_zoom(App *app);
const char *unless_pages(const App *app);
const char *unless_zoomable(const App *app);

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
/* The four rules, in so many columns. The three gains share a scale. */
void draw_rule_maps(const App *app, Surfaces *surfaces, Canvas canvas, int columns, int labels);
/* The prediction of outcome_beside(). */
void draw_beside(const App *app, Surfaces *surfaces, Canvas canvas, int labels);
/* Where the first trials lie, over how far each place is from any of them. */
void draw_first_trials(const App *app, Surfaces *surfaces, Canvas canvas);

/* lines.c */
/* The rules along one parameter, one above another, in line with a prediction above them. */
void draw_rule_lines(const App *app, Surfaces *surfaces, Canvas canvas);
void draw_profiles(const App *app, Surfaces *surfaces, Canvas canvas);

/* levels.c. Each height is the one, at most `most`, at which the rows are evenly spaced. */
int table_height(const App *app, const Surfaces *surfaces, int most);
/* With a row for each level. */
int table_least_height(const App *app, const Surfaces *surfaces);
void draw_table(const App *app, Surfaces *surfaces, Canvas canvas);
int effects_height(const App *app, const Surfaces *surfaces, int most);
void draw_effects(const App *app, const Surfaces *surfaces, Canvas canvas);

/* picks.c */
/* The layer of the rule that picks the next trial, or LAYER_COUNT if none of them does. */
Layer leading_layer(const App *app, const Surfaces *surfaces);
/* That, or the nearest thing to it, for a page with room for one rule. */
Layer one_rule_layer(const App *app, const Surfaces *surfaces);
/* "JES", or what the rule in use looks for. */
Phrase rule_title(const App *app, Layer layer);
enum { PICKS_HEIGHT = RULE_LAYERS + 5 };
void draw_picks(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                Canvas canvas);

/* readouts.c. `readout` may be NULL. */
void draw_distribution(const App *app, const CursorReadout *readout, bool beside, Canvas canvas);
/* "81 ± 4.2" */
Phrase estimate_phrase(const Posterior *posterior);
void draw_gains(const CursorReadout *readout, Canvas canvas);
bool any_outcome_bounded(const Setup *setup);
/* Of the cursor's panel, beneath the settings. */
int reading_rows(const App *app, const Surfaces *surfaces);
void draw_cursor_panel(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                       Canvas canvas);
void draw_cursor_line(const App *app, const Surfaces *surfaces, const CursorReadout *readout,
                      Canvas row);

/* trials.c */
/* As running text, to a few digits. */
void draw_brief_settings(Canvas canvas, const Space *space, const double *point);
void draw_next(const App *app, const Surfaces *surfaces, Canvas canvas);
void draw_latest(const App *app, Canvas canvas);
/* The height that the leaders' text needs in a panel of this width. */
int leaders_height(const App *app, int width);
/* With `progress`, the results in order take up the rest of the panel. */
void draw_leaders(const App *app, const Surfaces *surfaces, Canvas canvas, bool progress);
