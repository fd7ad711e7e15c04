/* Early stopping, for a script without checkpoints: a run that is stopped can never go on. */
#pragma once

#include "core/study/proposal.h"

/* Why the pending trial's next epochs are better spent on a new configuration, as a sentence that
 * the caller frees; or NULL if it should go on. The request is the one that the next decision would
 * get, with a budget that counts only the epochs that have been run. */
char *thaw_reason_to_stop(const Study *study, const Request *request, int trial);
