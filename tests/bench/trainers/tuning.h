/* A study of a trainer, run as `cairn run` would. */
#pragma once

#include "core/study/proposal.h"
#include "tests/bench/trainers/training.h"

typedef struct {
    /* The budget: one of these. Seconds are the trainer's own count. */
    int epochs;
    double seconds;
    Acquisition acquisition;
    bool untold;     /* cairn does not know the budget */
    bool blind;      /* it knows how many of its usual epochs are left, but not what any costs */
    bool whole_runs; /* there are no checkpoints */
    bool unstopped;  /* and every run is left to finish */
} Tuning;

void trainer_setup(const Trainer *trainer, Setup *setup);
Study *trainer_tune(const Trainer *trainer, int seed, Tuning tuning);
