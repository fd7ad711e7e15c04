/* How long an epoch takes: as measured for a run that has been timed, and by a regression of those
 * times' logarithms on the settings for any other. A trial without epochs counts as one. */
#pragma once

#include "core/study/study.h"
#include "core/surrogate/encoding.h"

typedef struct EpochCosts EpochCosts;

/* Borrows both. Each stint is taken to have spent `restart_seconds` on no epoch. NULL if no run has
 * been timed. */
EpochCosts *costs_fit(const Study *study, const Encoding *encoding, double restart_seconds);
void costs_free(EpochCosts *costs);

/* The seconds of one epoch, for the run or if that is NULL for a new one at `point`. */
double costs_epoch_seconds(const EpochCosts *costs, const Trial *run, const double *point);
/* Their geometric mean over the runs. */
double costs_usual_seconds(const EpochCosts *costs);
