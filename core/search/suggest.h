/* The optimiser's step for both kinds of study: a pure function of the study and the request. */
#pragma once

#include "core/study/proposal.h"

/* Distinct points that are not pending, fewer than asked if fewer remain. Fails with
 * STATUS_EXHAUSTED if none does, and with STATUS_FAILED if cancelled. */
bool suggest(const Study *study, const Request *request, Proposals *proposals, Error *error);
