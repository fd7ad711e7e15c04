/* Columns that record who ran a trial, when, or under what name. */
#pragma once

#include "sessions/table/infer/profile.h"

/* Gives USE_RECORD to those that show it by themselves: time stamps, notes, a tool's own. */
void bookkeeping_mark(Profiles *profiles);
/* The same for counters and identifiers, which show it only beside the remaining settings. */
void identifiers_mark(Profiles *profiles);

bool has_times_of_day(const Profiles *profiles);
/* Whether a tracker such as W&B or MLflow wrote the table: it has times of day, and a state or a
 * run time. */
bool is_tracker_log(const Profiles *profiles);
