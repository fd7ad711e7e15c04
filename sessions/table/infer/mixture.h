/* Settings that always add up to the same total. */
#pragma once

#include "sessions/table/infer/profile.h"

typedef struct {
    Profile *parts[MAX_PARAMS];
    int count;
    double total;
    int slips, first_slip; /* the rows that miss it, and the first of them in the table */
} Mixture;

/* Finds one among the settings that are no part of another, and marks its parts. Their empty cells
 * become 0, and their bounds leave out the rows that miss the total. */
bool mixture_find(Profiles *profiles, Mixture *mixture);

/* Adds its constraint, unless the user gave one on the same parts. The parts have parameters. */
bool mixture_constrain(const Mixture *mixture, const Profiles *profiles, Setup *setup,
                       Error *error);
