/* Values so far from an outcome's others that they may be no measurement. Needs no model. */
#pragma once

#include "core/study/study.h"

/* A penalty is a stand-in for a failure, such as 1e50: it is left out of its own outcome's model,
 * and marks its place as one where trials fail. A suspect is so good that it may be a typing
 * error, and is used as it is. */
typedef enum { VALUE_USUAL, VALUE_PENALTY, VALUE_SUSPECT } ValueFlag;

/* One outcome's. Values at or beyond `low` and `high` are penalties. Each is NAN if there is none.
 */
typedef struct {
    double low, high, suspect;
} Extremes;

/* The value that the trial gives an outcome's model, or NAN. */
double observed_value(const Trial *trial, int outcome);
/* -1 if less is better, or if an outcome that is only bounded has an upper bound; otherwise 1. */
double outcome_sign(const Outcome *outcome);

Extremes extremes_find(const Study *study, int outcome);
ValueFlag extremes_flag(const Extremes *extremes, double value);
/* Each trial's first flag over the outcomes: flags[study->count]. */
void study_flags(const Study *study, ValueFlag *flags);
