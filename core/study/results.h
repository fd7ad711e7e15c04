/* What a study's results come to, without a model: the best, the front and the replicates. */
#pragma once

#include "core/study/study.h"

/* The trial's result: its value, or its curve's best (or last) value with `*epoch` set. NAN if it
 * has none. `epoch` may be NULL. */
double trial_result(const Setup *setup, const Trial *trial, int outcome, int *epoch);
/* It has a result, is not excluded, and keeps every outcome within its bounds. */
bool trial_counts(const Setup *setup, const Trial *trial);
/* Some setting lies outside today's bounds or levels. */
bool trial_outside(const Setup *setup, const Trial *trial);

/* The best trial that counts by one objective, the earliest of equals; or NULL. */
const Trial *study_best(const Study *study, int outcome);
/* Marks on_front[i] for the trials that count and that no other beats in every objective. */
int study_front(const Study *study, bool *on_front);

/* The results, not excluded, at one trial's settings. */
typedef struct {
    int count;
    double mean, spread; /* the sample standard deviation; 0 for a single result */
} Replicates;

/* Fills replicates[study->count]. */
void study_replicates(const Study *study, int outcome, Replicates *replicates);
