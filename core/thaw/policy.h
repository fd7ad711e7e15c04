/* The freeze-thaw step: which configurations to train next, new or frozen, and how far. */
#pragma once

#include "core/study/proposal.h"

/* model_suggest() for a study with epochs.
 * The proposals' epochs sum to no more than Request.epochs_left, so a batch may be cut short. */
bool thaw_suggest(const Study *study, const Request *request, Proposals *proposals, Error *error);
