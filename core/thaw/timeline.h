/* The DA-PFN sees a run in at most 50 steps, and a timeline maps epochs to them. A run of 30 epochs
 * has 30 steps, or 6 if it is validated every fifth epoch. One of 1,000 has 50 steps of 20. */
#pragma once

#include "core/study/proposal.h"

typedef struct {
    int span;  /* the epochs that the steps cover: a whole run, unless none can be paid for */
    int steps; /* 1 to GRID_POINTS */
    int first, stride; /* where runs have been seen to report: first, first + stride, ... */
    bool stride_seen;  /* some run has two values */
    int least, left;   /* the shortest and the longest thaw */
    bool restarts;     /* see thaws_restart() */
    bool whole_runs;   /* this and the next two are the request's */
    double seconds_left, restart_seconds;
} Timeline;

/* Whether thawed runs have mostly been trained again from their first epoch. */
bool thaws_restart(const Study *study);

/* Gives trainable[study->count], which the caller frees: frozen or training, with epochs to come,
 * not excluded, within today's bounds, and of the context at hand. A run without a checkpoint goes
 * on as a new trial at its settings, so it is trainable only until there is such a trial. */
bool *find_trainable(const Study *study);

/* The merit of the run's latest value up to that epoch, or of its first if that comes later. */
double merit_by(const Setup *setup, const Trial *trial, int epoch);

/* The epochs spent on runs that are not excluded. */
double epochs_counted(const Study *study);

Timeline timeline_of(const Study *study, const Request *request);

/* The epoch that ends a step, from 1; and the step that an epoch falls in, 0 for epoch 0. */
int timeline_epoch(const Timeline *timeline, int step);
int timeline_step(const Timeline *timeline, int epoch);
/* The last point of the network's grid that shows the epoch's step. */
int timeline_point(const Timeline *timeline, int epoch);
/* The point that is nearest to the step itself. The network smooths a curve of few steps, so its
 * forecast at the last point runs half a step ahead. */
int timeline_centre(const Timeline *timeline, int epoch);

/* Whether it must go on to show where runs report: it has no value, or no run has a second and it
 * has trained on past its first. */
bool timeline_awaits(const Timeline *timeline, const Trial *trial);

/* Whether training the run further costs its earlier epochs again. `trial` is NULL for a new one.
 */
bool timeline_repeats(const Timeline *timeline, const Trial *trial);
/* How many more epochs the budget can give it; perhaps none. */
int timeline_reach(const Timeline *timeline, const Trial *trial);

/* Where to stop a thaw of about `steps`: at a validation, late enough to pay for the restart, and
 * within the budget. */
int timeline_stop(const Timeline *timeline, const Trial *trial, int steps);
