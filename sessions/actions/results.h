/* How a result lands on a trial: what the actions that record one share. */
#pragma once

#include "core/study/proposal.h"
#include "sessions/actions/entry.h"
#include "sessions/store/change.h"

/* Gives it values[outcome_count], in place of all that it had: NAN is awaited, and an infinite one
 * is a failed measurement. Computed ones are passed over. It is then DONE if any is finite; PENDING
 * if all that came are failures of other outcomes than objectives; and else FAILED, as it is if
 * `values` is NULL. */
void trial_finish(const Setup *setup, Trial *trial, const double *values);
/* Whether more values may come: it was neither dropped nor failed as a whole. */
bool trial_takes_values(const Setup *setup, const Trial *trial);
/* What it has, in the form that trial_finish() takes: for adding a value to those. */
void trial_results(const Setup *setup, const Trial *trial, double *values);
/* After any note that it has. */
void trial_add_note(Trial *trial, const char *text);
/* A trial that failed or was stopped has no result, so its finite values go into its note. */
void trial_note_values(const Setup *setup, Trial *trial, const double *values);
/* Ends a freeze-thaw trial's stint where it is: DONE at the last epoch, and FROZEN before. */
void trial_pause(const Setup *setup, Trial *trial);
/* Tells a pending trial the built-in objective's value, or trains its stint. */
bool trial_measure(Change *change, Trial *trial, Error *error);

/* The setup that the change saves, once it has any new levels of context that the words give. */
const Setup *change_add_levels(Change *change, Words words, Error *error);

/* For the history: "yield=81.2 cost=3", "failed", or "loss=0.41 at epoch 3, frozen". */
typedef struct {
    char text[320];
} Summary;

Summary trial_phrase(const Setup *setup, const Trial *trial);
/* "trial 7", "trials 7 to 9" or "trials 2, 5". */
Summary trials_phrase(const int *ids, int count);

/* The outcome that a message names as an example of what to give. */
int first_measured(const Setup *setup);

/* As thaw_reason_to_stop(), but NULL before `granted_epochs`. */
char *trial_reason_to_stop(const Study *study, const Request *request, int trial,
                           int granted_epochs);
