/* What a run may still spend: evaluations or epochs of its own, the study's in all, and time. */
#pragma once

#include "core/study/proposal.h"
#include "sessions/run/state.h"

/* The evaluations or epochs that the study holds. A failure counts as at least one. */
int study_total(const Study *study);

/* INT_MAX if there is no limit. Negative if it is overdrawn. */
int budget_unspent(const Run *run);
/* The same, less what is set aside for the trials under way. */
int budget_left(const Run *run);
/* Infinite if there is no limit. */
double budget_seconds_left(const Run *run);

/* Other runs' trials count towards the study's total too. */
void budget_note_rivals(Run *run, const Lease *leases, int count);
/* Brings what the job has cost up to `total`. */
void budget_charge(Run *run, Job *job, int total);

/* What to tell the model, given one of the first two amounts. */
Request budget_request(const Run *run, int left);
