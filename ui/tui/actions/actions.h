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

/* The trial whose values Enter takes: the selected one if it is pending or awaits any, or else the
 * first that is pending, or else the next that awaits one; or NULL. */
const Trial *trial_to_tell(const App *app);
void open_result_form(App *app, const Trial *trial);
void open_add_form(App *app);
void drop_trial(App *app);
/* A form of settings alone, with each line tagged by its parameter. `point` may be NULL. A line
 * that is left empty is read as NAN, or as the context at hand. */
void open_what_if_form(App *app, const double *point, Submit *submit);
bool read_what_if_form(Form *form, const Space *space, double *point, Error *error);

/* The line on which that part of a setup is typed. */
Field setup_field(SetupPart part);
/* For SetupEdit.read_source. */
Study *read_source_table(const SetupEdit *edit, const Setup *setup, Error *error);
/* What matched and what did not, for the sources from that index on. The caller frees it. */
char *describe_sources(const Form *form, const Study *study, int first);

void open_context_form(App *app);
const char *unless_context(const App *app);
/* The first context that has no value at hand, or NULL. */
const Param *unknown_context(const Space *space);
/* Whether the context at hand is known. If not, it asks for it, and then does `action`. */
bool need_context(App *app, void (*action)(App *app));
/* NAME=VALUE for each context in `point`, or if that is NULL at hand. For list_free(). */
char **context_words(const Space *space, const double *point, int *count);
/* A line for each context, which offers its value in `point`, or if that is NULL the one at hand.
 */
void add_context_lines(Form *form, const Space *space, const double *point, int tag);
/* Makes the lines with that tag the context at hand. */
bool read_context_lines(App *app, Form *form, int tag, Error *error);

void undo_last(App *app);
/* Makes the study what it was at `position`. */
void rewind_study(App *app, int position);

void open_help(App *app);
/* Copies the study, as it was at `position`, to a file that the user names, and opens that. */
void open_fork_form(App *app, int position);
