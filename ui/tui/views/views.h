/* The views, and the panels and forms that they share. */
#pragma once

#include "ui/present/maps/front.h"
#include "ui/present/maps/parallel.h"
#include "ui/tui/app.h"
#include "ui/tui/widgets/plot.h"

extern const View SURFACES_VIEW;
extern const View CURVES_VIEW;
extern const View TRIALS_VIEW;
extern const View INSIGHT_VIEW;
extern const View CURVES_INSIGHT_VIEW;
extern const View DECISIONS_VIEW;
extern const View FRONT_VIEW;
extern const View RUN_VIEW;
extern const View ENTROPY_VIEW;
extern const View RACE_VIEW;
extern const View HISTORY_VIEW;

/* Goes to the Race view of a study that it suits, and starts the race. */
void show_race(App *app);

/* Panels, with their borders. */

/* Results in order, and the best of them so far. */
void draw_progress(const App *app, Canvas canvas);
/* How far the best so far truly is from the optimum. For a built-in problem that has one. */
void draw_regret(const App *app, Canvas canvas);

/* Start from zero, and free its lines' items. */
typedef struct {
    ParallelLines lines;
    int revision, outcome, most;
} ParallelCache;

/* `order` is NULL, or the parameters by importance, ending in -1. It singles out the cursor's
 * settings, or if that is NULL the selected trial. */
void draw_parallel(const App *app, ParallelCache *cache, Canvas canvas, const int *order,
                   const double *cursor);

/* Parts of panels. */

/* Plots a progress_chart() of that study. */
void place_progress(Canvas inside, const Study *study, Chart *chart);
/* draw_progress()'s plot, with a rule at `ceiling` unless that is NAN. */
void plot_progress(const App *app, Canvas inside, double ceiling);
/* Its figures, on the border of the panel. */
void caption_progress(const App *app, Canvas canvas);
/* A distribution whose central 90% is from `low` to `high`, with rules at the outcome's
 * specification, and at `best` unless that is NAN. */
Plot plot_chance(Canvas inside, const Outcome *outcome, const Density *density, double low,
                 double high, double best);
/* Settings, a row each, inside a panel. `planned` may be NULL. Returns the next row. */
int draw_settings(Canvas inside, const Space *space, const double *point, const double *planned,
                  int most_rows);

/* The start screen's forms. */
void open_new_study_form(App *app);
void open_table_study_form(App *app);
void open_formula_form(App *app);
void open_file_form(App *app);
