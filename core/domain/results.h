/* What a study's results come to, without a model: the best, the front and the replicates. */
#pragma once

#include "core/study/study.h"

/* The trial's result: its value, or its curve's best (or last) value with `*epoch` set. That is the
 * best of the epochs at which the other outcomes keep their bounds, if there are any. Those are
 * read at the same epoch, or else at the last before it, or else at their first. NAN if it has
 * none. `epoch` may be NULL. */
double trial_result(const Setup *setup, const Trial *trial, int outcome, int *epoch);
/* It has other results and is not excluded, and this one is still to be measured. Unlike
 * trial_awaits(), it serves for runs with epochs too. */
bool result_awaited(const Setup *setup, const Trial *trial, int outcome);

/* The best value that an objective can have: its target, its limit, or an infinity. */
double outcome_utmost(const Outcome *outcome);

/* By a trial's objectives and bounded outcomes; those that are only tracked have no say. */
typedef enum {
    STANDING_NONE, /* it has no results, or is excluded, or one of those measurements failed */
    STANDING_MISSES_BOUND,
    STANDING_AWAITS, /* it misses none so far */
    STANDING_COUNTS,
} TrialStanding;

TrialStanding trial_standing(const Setup *setup, const Trial *trial);
/* It is not excluded, and its objectives and bounded outcomes are all in and within bounds. */
bool trial_counts(const Setup *setup, const Trial *trial);
/* A setting that applies is missing, or lies outside today's bounds, levels or listed numbers.
 * A context never does. */
bool trial_outside(const Setup *setup, const Trial *trial);
/* Its context is like the one at hand: each level is the same, and each number is within a tenth of
 * that context's range. True of every point where there is no context. */
bool point_in_context(const Space *space, const double *point);

/* A trial lies in today's space if it is not trial_outside(), and keeps the constraints up to a
 * weighing error. It need not lie on the steps or in the candidate table, which only say what is
 * offered next. Fills inside[study->count]. */
void study_in_space(const Study *study, bool *inside);
/* A trial is eligible to be the best if it counts, lies in today's space and is in context. */
void study_eligible(const Study *study, bool *eligible);
/* The best eligible trial by one objective. Ties go by the other objectives, and then to the
 * earliest. NULL if none is eligible, as when the space has moved away from every result. */
const Trial *study_best(const Study *study, int outcome);
/* The best trial that would beat study_best(), but that it lies outside today's space; or still
 * awaits a value; or was run under an unlike context. NULL if there is none. */
const Trial *study_best_outside(const Study *study, int outcome);
const Trial *study_best_awaiting(const Study *study, int outcome);
const Trial *study_best_elsewhere(const Study *study, int outcome);
/* Marks on_front[i] for the eligible trials that no other of them beats in every objective. */
int study_front(const Study *study, bool *on_front);

/* The results, not excluded, at one trial's settings. A run that stopped early is not one. */
typedef struct {
    int count;
    double mean, spread; /* the sample standard deviation; 0 for a single result */
} Replicates;

/* Fills replicates[study->count]. */
void study_replicates(const Study *study, int outcome, Replicates *replicates);

/* The trials, not excluded, that have a result for the outcome. */
int study_count_results(const Study *study, int outcome);
/* The epochs that all trials have cost. */
int study_epochs_spent(const Study *study);
