/* What the commands that make, show and correct a study share. */
#pragma once

#include "sessions/actions/actions.h"
#include "ui/cli/output.h"
#include "ui/cli/table_io.h"
#include "ui/options/question.h"

extern const Command NEW_COMMAND, SPACE_COMMAND, BEST_COMMAND, LIST_COMMAND, STATUS_COMMAND;

/* If `done`, prints the history's line for the action just taken. Returns `done`. */
bool print_action(const Session *session, bool done);
/* The same for a trial's result, with anything about it that looks like a slip. */
bool print_entry(Session *session, int trial, bool done);

bool word_trial(const char *word, int *trial, Error *error);

/* Reads FILE TRIAL VALUE... with --failed and --set. The caller frees entry->settings.items. */
bool argument_entry(const Arguments *arguments, int *trial, Entry *entry, Error *error);

/* One cell for each parameter: its name, or its value at `point` unless that is NULL. */
void columns_add_point(Columns *columns, const Space *space, const double *point);

/* A table of the trials marked in shown[study->count]. `running` is NULL, or marks them likewise.
 */
void print_trials(const Study *study, const bool *shown, const bool *running);
