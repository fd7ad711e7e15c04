/* An outcome's results by trial, with the best so far; or with epochs, that against those spent. */
#pragma once

#include "ui/present/chart/chart.h"

typedef struct {
    double ceiling;     /* the headroom's bound, or NAN */
    const double *cold; /* [cold_count]: the best after each trial of a search without sources */
    int cold_count;
    const Trial *selected; /* or NULL */
    int room; /* for so many marks side by side; with more results, each is only a dot */
} ProgressLook;

/* NULL if no trial has a result for the outcome. */
Chart *progress_chart(const Study *study, int outcome, ProgressLook look);

/* The steps of that line: each trial that was a new best, and last the latest trial with the value
 * before. Both arrays are [study->count + 1]. Returns how many there are; 0 if there is no best. */
int best_so_far(const Study *study, int outcome, double *trials, double *values);
/* The study must have a trial. */
Axis axis_of_trials(const Study *study);
