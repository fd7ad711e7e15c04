/* What a study's results come to, without a model: the best, the front and the replicates. */
#pragma once

#include "core/study/study.h"

/* The trial's result: its value, or its curve's best (or last) value with `*epoch` set. NAN if it
 * has none. `epoch` may be NULL. */
double trial_result(const Setup *setup, const Trial *trial, int outcome, int *epoch);
/* It has a result, is not excluded, and keeps every outcome within its bounds. */
bool trial_counts(const Setup *setup, const Trial *trial);
/* A setting that applies is missing, or lies outside today's bounds, levels or listed numbers. */
bool trial_outside(const Setup *setup, const Trial *trial);

/* A trial lies in today's space if it is not trial_outside(), and keeps the constraints up to a
 * weighing error. It need not lie on the steps or in the candidate table, which only say what is
 * offered next. Fills inside[study->count]. */
void study_in_space(const Study *study, bool *inside);
/* A trial is eligible to be the best if it counts and lies in today's space. */
void study_eligible(const Study *study, bool *eligible);
/* The best eligible trial by one objective, the earliest of equals. NULL if none is eligible, as
 * when the space has moved away from every result. */
const Trial *study_best(const Study *study, int outcome);
/* The best trial that counts, if it lies outside today's space and beats study_best(); or NULL. */
const Trial *study_best_outside(const Study *study, int outcome);
/* Marks on_front[i] for the eligible trials that no other of them beats in every objective. */
int study_front(const Study *study, bool *on_front);

/* The results, not excluded, at one trial's settings. A run that stopped early is not one. */
typedef struct {
    int count;
    double mean, spread; /* the sample standard deviation; 0 for a single result */
} Replicates;

/* Fills replicates[study->count]. */
void study_replicates(const Study *study, int outcome, Replicates *replicates);

/* The epochs that all trials have cost. */
int study_epochs_spent(const Study *study);
