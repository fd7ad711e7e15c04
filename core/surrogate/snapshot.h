/* A study's surrogates, one for each outcome and one of failure, fitted once per change: what
 * pictures, advice and suggestions all read. Points are [count][space.count], and everything is in
 * the user's units. A snapshot never changes, so any threads may share one. */
#pragma once

#include "core/study/proposal.h"
#include "core/surrogate/extremes.h"
#include "core/surrogate/posterior.h"

typedef struct Snapshot Snapshot;

/* Borrows the study, which must not change meanwhile. Not for freeze-thaw studies. */
Snapshot *snapshot_fit(const Study *study);
/* The same study as if its objectives' suspect values had not been measured, for a prediction that
 * must not rest on one alone. The caller frees it. NULL if there is no such value. */
Snapshot *snapshot_without_suspects(const Snapshot *snapshot);
void snapshot_free(Snapshot *snapshot);
const Study *snapshot_study(const Snapshot *snapshot);
const Encoding *snapshot_encoding(const Snapshot *snapshot);

/* Whether the trial with this id may be the best; see study_eligible(). */
bool snapshot_eligible(const Snapshot *snapshot, int id);

/* The trials that it has learnt from: 1 where one worked, and 0 where it failed. */
const Observations *snapshot_attempts(const Snapshot *snapshot);
/* The chance that a trial at each point works at all. */
void snapshot_success(const Snapshot *snapshot, const double *points, int count, double *chances);
/* Whether failures cluster, or one has just happened. An old, lone one is taken for chance. */
bool snapshot_expects_failures(const Snapshot *snapshot);
bool snapshot_failures_cluster(const Snapshot *snapshot);

/* NULL where the outcome's values do not vary. Its observations' ids are those of the trials. */
const Surrogate *snapshot_surrogate(const Snapshot *snapshot, int outcome);
/* The first outcome's model around its best eligible result alone, which the caller frees. NULL
 * while the results there are too few, or all equal. */
Surrogate *snapshot_fit_local(const Snapshot *snapshot);

/* NULL if the outcome has a model; otherwise why not, such as "every result so far is the same".
 * The functions below that take an outcome need its model. */
const char *snapshot_unready(const Snapshot *snapshot, int outcome);

/* What a trial has to improve on, as an index of the surrogate's observations: the eligible result
 * that is expected to be best. -1 if none is eligible. */
int snapshot_incumbent(const Snapshot *snapshot, int outcome);

/* One pass of the network for this outcome and for each bounded one, on the worker threads. */
void snapshot_predict(const Snapshot *snapshot, int outcome, const double *points, int count,
                      Posterior *posteriors);
void snapshot_detail(const Snapshot *snapshot, int outcome, const double *point, Detail *detail);
/* The kernels' mean alone: about ten times cheaper, for sweeps over many points. */
void snapshot_means(const Snapshot *snapshot, int outcome, const double *points, int count,
                    double *means);

/* With fewer results than this, the network's headroom says little. */
enum { HEADROOM_RESULTS = 30 };

/* Each result as it is predicted from the others. The caller frees the array. */
HeldOut *snapshot_held_out(const Snapshot *snapshot, int outcome, int *count);

ValueFlag snapshot_flag(const Snapshot *snapshot, int outcome, const Trial *trial);
