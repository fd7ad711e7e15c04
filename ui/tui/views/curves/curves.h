/* The parts of the Curves view, and what it shares with the Decisions view. */
#pragma once

#include "core/simulation/demo.h"
#include "ui/present/curves_chart.h"
#include "ui/present/wording.h"
#include "ui/tui/app.h"
#include "ui/tui/views/opening.h"
#include "ui/tui/views/views.h"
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

enum { SAMPLED_CURVES = 25 };

/* Whole curves of a task that the diffusion model drew: a sample, and the one that is looked at. */
typedef struct {
    SharedModel *model; /* held, for its setup; NULL until they are drawn */
    CurveDemo *demo;
    double *values; /* [SAMPLED_CURVES + 1][GRID_POINTS] */
    TrueCurves truth;
} DrawnCurves;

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
    int revision; /* of the overview */
    DrawnCurves drawn;
    ParallelCache parallel;
    SelectedRun selection;
    int candidate; /* from 1: a new configuration that is looked at instead of a trial; or 0 */
    int seen_trial;
    Zoom zoom;
    ValueScale scale;
    bool fitted_bends; /* the fitted scale was neither linear nor logarithmic */
    bool other_epochs;
    Plot plot; /* as last drawn, for the mouse */
    int runs_drawn;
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
void draw_ranking(const App *app, CurvesState *curves, Canvas canvas);
void draw_timeline(const App *app, Canvas canvas);
/* The latest decisions, as many as fit. */
void draw_decisions(const App *app, Canvas canvas);
/* Names the x axis, which only a picture does by itself. */
void caption_epochs_spent(Canvas panel);
/* The widths that those two tables need for every setting. */
int ranking_width(const App *app);
int decisions_width(const App *app);

/* A pending run is "training". */
const char *run_state_name(TrialStatus status);
/* Down to 0.1%, since candidates are ranked by such chances. Empty for NAN. */
Phrase small_chance_phrase(double chance);

/* With four digits, or as many as the forecast's spread needs. */
Numeral threshold_numeral(const SelectedRun *selection);
/* The rule that the decision follows. */
Acquisition curves_rule(const NextDecision *decision);
/* Whether that rule goes by forecasts. */
bool curves_forecasts(const NextDecision *decision);
/* The usual look for a chart in that place. */
CurvesLook curves_look(Canvas inside);

/* While the truth is asked for, has the diffusion model draw it. `point` is NULL, or what is looked
 * at. */
void truth_update(App *app, DrawnCurves *drawn, const double *point);
void truth_release(void *data);
