/* The rules that choose the next trial, and what each can do. Their order means nothing. */
#pragma once

#include "models/support/error.h"

typedef enum {
    ACQUISITION_AUTO,
    ACQUISITION_PES,
    ACQUISITION_MES,
    ACQUISITION_JES,
    ACQUISITION_EI,
    ACQUISITION_RANDOM,
    ACQUISITION_DC_MFPI,
    ACQUISITION_MFPI_RANDOM,
    ACQUISITION_HALVING,
    ACQUISITION_COUNT,
} Acquisition;

const char *acquisition_name(Acquisition acquisition);
bool acquisition_parse(const char *name, Acquisition *acquisition, Error *error);
/* Whether it can choose in a study with epochs, or in one without. */
bool acquisition_suits(Acquisition acquisition, bool freeze_thaw);
bool acquisition_check(Acquisition acquisition, bool freeze_thaw, Error *error);

/* Whether it maximises a score that the surrogate gives each point: PES, MES, JES and EI. */
bool acquisition_scores(Acquisition acquisition);
/* Which of the α-PFN's information gains is its score (GAIN_PES and so on), or -1. */
int acquisition_gain(Acquisition acquisition);
Acquisition acquisition_of_gain(int gain);
