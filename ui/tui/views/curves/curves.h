/* The parts of the Curves view, and what it shares with the Decisions view. */
#pragma once

#include "core/thaw/snapshot.h"
#include "ui/present/wording.h"
#include "ui/tui/app.h"
#include "ui/tui/views/opening.h"
#include "ui/tui/widgets/listing.h"
#include "ui/tui/widgets/plot.h"

/* The DA-PFN fitted to a model's study, and the decision that it leads to. */
typedef struct {
    SharedModel *model;
    Request request;
    ThawSnapshot *snapshot; /* NULL if the fit failed */
    const ThawCandidate *candidates;
    int candidate_count;
    Proposals next;
    Error refusal; /* why `next` is empty */
} NextDecision;

/* How much of the values' range the chart shows. */
typedef enum { ZOOM_USUAL, ZOOM_LEADERS, ZOOM_ALL, ZOOM_COUNT } Zoom;

/* What the chart needs to know of all the runs, for the study at `revision`. */
typedef struct {
    int revision;
    int *order;     /* [study->count]: indices of trials, the best first */
    bool *on_front; /* [study->count]; NULL with one objective */
    bool any_value;
    int furthest;
    double best, worst[ZOOM_COUNT]; /* the values at the ends of the axis */
    bool spans_decades;
} RunOverview;

/* The run or new configuration that is looked at, as the decision sees it. */
typedef struct {
    bool current; /* it follows from the decision and the selection */
    bool modelled;
    int trial, candidate;
    ThawForecast forecast;
    double threshold;
    Phrase bounds; /* under which the threshold holds */
} SelectedRun;

typedef struct {
    NextDecision decision;
    RunOverview overview;
    SelectedRun selection;
    int candidate; /* from 1: a new configuration that is looked at instead of a trial; or 0 */
    int seen_trial;
    Zoom zoom;
    bool other_scale, log_epochs;
    Plot plot; /* as last drawn, for the mouse */
    Listing ranking;
    Opening opening;
} CurvesState;

extern const KeyAction CURVES_ACTIONS[];

void curves_update(App *app, void *state);
void curves_release(void *state);
void curves_mouse(App *app);
/* The new configuration that is looked at, or NULL. */
const ThawCandidate *curves_new_candidate(const CurvesState *curves);
/* The selected trial, unless a new configuration is looked at; or NULL. */
const Trial *curves_trial(const App *app, const CurvesState *curves);
/* The run whose curve passes nearest to a place on the grid, or NULL. */
const Trial *chart_nearest(const App *app, const CurvesState *curves, int column, int row);

/* Panels, with their borders. The chart comes first, as the horizon follows its scale. */
void draw_chart(const App *app, CurvesState *curves, Canvas canvas);
void draw_run(const App *app, const CurvesState *curves, Canvas canvas);
void draw_horizon(const App *app, const CurvesState *curves, Canvas canvas);
void draw_difficulty(const CurvesState *curves, Canvas canvas);
void draw_ranking(CurvesState *curves, Canvas canvas);
void draw_timeline(const App *app, Canvas canvas);
/* The latest decisions, as many as fit. */
void draw_decisions(const App *app, Canvas canvas);

/* It cannot be the best as it stands: it is excluded, misses a bound or is of another context. */
bool is_sidelined(const Setup *setup, const Trial *trial);
/* A pending run is "training". */
const char *run_state_name(TrialStatus status);
