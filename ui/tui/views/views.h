/* The views, and the panels and forms that they share. */
#pragma once

#include "ui/tui/app.h"

extern const View SURFACES_VIEW;
extern const View TRIALS_VIEW;
extern const View HISTORY_VIEW;

/* Panels, with their borders. */

/* Results in order, and the best of them so far. */
void draw_progress(const App *app, Canvas canvas);
/* How far the best so far truly is from the optimum. For a built-in problem that has one. */
void draw_regret(const App *app, Canvas canvas);
/* Settings, a row each, inside a panel. `planned` may be NULL. Returns the next row. */
int draw_settings(Canvas inside, const Space *space, const double *point, const double *planned,
                  int most_rows);

/* The start screen's forms. */
void open_new_study_form(App *app, void *state);
void open_formula_form(App *app, void *state);
void open_file_form(App *app, void *state);
