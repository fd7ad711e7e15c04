/* Tunes a command that cannot be frozen and thawed. Each trial is one start, which goes on to its
 * end unless the forecast or the budget stops it, and is never started again. */
#pragma once

#include "sessions/run/state.h"

/* Whether the command has shown that it ignores the epoch to stop at, or its checkpoint. */
bool runs_are_whole(const Run *run);

/* Call when such a job has new epochs in the study: sets the budget aside for the rest, or stops
 * it.
 */
void whole_run_review(Run *run, Job *job);

/* A first epoch of 0 is taken for training until a run ends that has one epoch too many. It was
 * then a validation before training, so this moves every curve that was read in that way back by
 * one. */
bool whole_runs_renumber(Run *run, Error *error);
