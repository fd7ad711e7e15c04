/* The freeze-thaw step: which configurations to train next, new or frozen, and how far. */
#pragma once

#include "core/study/proposal.h"

/* As suggest(), for a study with epochs: a pure function of the study, its seed and the request.
 * The proposals' epochs sum to no more than Request.epochs_left, so a batch may be cut short. */
bool thaw_suggest(const Study *study, const Request *request, Proposals *proposals, Error *error);
