/* The parts of a trial that most trials lack, as the JSON in its row: what was planned, its labels,
 * its values' states, and whether it is queued or has no checkpoint. */
#pragma once

#include "core/study/study.h"

/* NULL if it has none of them. The caller frees it. */
char *trial_details_to_json(const Setup *setup, const Trial *trial);
/* False if it holds anything else. The caller frees the trial even then. */
bool trial_details_from_json(const char *text, const Setup *setup, Trial *trial);
