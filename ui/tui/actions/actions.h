/* The actions that every view has, and the parts of them that views reuse. */
#pragma once

#include "ui/tui/app.h"
#include "ui/tui/widgets/form.h"

extern const KeyAction STEP_ACTIONS[], TRIAL_ACTIONS[], HISTORY_ACTIONS[], SETUP_ACTIONS[],
    FILE_ACTIONS[], GENERAL_ACTIONS[];

/* For KeyAction.unavailable. */
const char *unless_changeable(const App *app);
const char *unless_selected(const App *app);

/* Suggests in the background, and makes the proposals pending. Copies the request. */
void start_asking(App *app, const Request *request);
void set_playing(App *app, bool playing);
/* Takes the next step of auto-play, if one is due. */
void play_on(App *app);

/* For the awaited trial, which there must be. */
void open_result_form(App *app);
void open_add_form(App *app);
void drop_trial(App *app);
/* A form of settings alone. `point` may be NULL. A line that is left empty is read as NAN. */
void open_what_if_form(App *app, const double *point, Submit *submit);
bool read_what_if_form(Form *form, const Space *space, double *point, Error *error);

void undo_last(App *app);
/* Makes the study what it was at `position`. */
void rewind_study(App *app, int position);

void open_help(App *app);
/* Copies the study, as it was at `position`, to a file that the user names, and opens that. */
void open_fork_form(App *app, int position);
