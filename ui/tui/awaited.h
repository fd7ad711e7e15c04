/* Finding the trials whose values are still to be typed. */
#pragma once

#include "core/study/study.h"

/* `outcomes` has a bit for each outcome's index. */
enum { ALL_OUTCOMES = (1 << MAX_OUTCOMES) - 1 };

bool awaits_any(const Setup *setup, const Trial *trial, unsigned outcomes);
/* The first that does, from that index on and round again; or NULL. */
const Trial *next_awaiting(const Study *study, int from, unsigned outcomes);
/* The first that is held back by a value, or else that awaits a tracked one; or NULL. */
const Trial *first_awaiting(const Study *study);
