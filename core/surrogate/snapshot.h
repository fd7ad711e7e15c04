/* A study's surrogates, one for each outcome and one of failure, fitted once per change: what
 * pictures, advice and suggestions all read. Points are [count][space.count], and everything is in
 * the user's units. A snapshot never changes, so any threads may share one. */
#pragma once

#include "core/space/point_set.h"
#include "core/study/computed.h"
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

/* Whether it would be, once its awaited values were in and under its own context. */
bool snapshot_contends(const Snapshot *snapshot, int id);
/* The best eligible trial by an objective, or NULL. */
const Trial *snapshot_best_trial(const Snapshot *snapshot, int outcome);

/* An outcome's values, without failures and penalties. */
const Observations *snapshot_results(const Snapshot *snapshot, int outcome);
/* For an objective or a bounded outcome: how many trials have other such results but not this one,
 * and the settings of the latest that are as good as pending for it. */
int snapshot_lacking(const Snapshot *snapshot, int outcome);
const PointSet *snapshot_awaited(const Snapshot *snapshot, int outcome);
/* How far to trust the outcome's model: below 1 while it lags behind with only a few values. */
double snapshot_maturity(const Snapshot *snapshot, int outcome);
/* Whether the outcome is modelled as having no noise. */
bool snapshot_is_exact(const Snapshot *snapshot, int outcome);

/* The trials that it has learnt from: 1 where one worked, and 0 where it failed. */
const Observations *snapshot_attempts(const Snapshot *snapshot);
/* The chance that a trial at each point works at all. */
void snapshot_success(const Snapshot *snapshot, const double *points, int count, double *chances);
/* Whether failures cluster, or one has just happened. An old, lone one is taken for chance. */
bool snapshot_expects_failures(const Snapshot *snapshot);
bool snapshot_failures_cluster(const Snapshot *snapshot);

/* NULL where the outcome is computed, or neither its values nor a source's vary. Its observations'
 * ids are those of the trials. A tracked outcome's is fitted on the first call. */
const Surrogate *snapshot_surrogate(const Snapshot *snapshot, int outcome);
/* The first outcome's model around its best eligible result alone, which the caller frees. NULL
 * while the results there are too few, or all equal. */
Surrogate *snapshot_fit_local(const Snapshot *snapshot);
/* The same for any outcome with a model, around that same result. */
Surrogate *snapshot_fit_local_to(const Snapshot *snapshot, int outcome);

/* An outcome's model with ripples and no noise, by the kernels only, which the caller frees. What
 * passes for noise may be detail that is finer than the results so far. NULL where the model looks
 * smooth, or there is more to go by: a known noise above 0, replicates, sources or very many
 * results. */
Surrogate *snapshot_fit_exact(const Snapshot *snapshot, int outcome);

/* NULL if the outcome has a model or is computed; otherwise why not, such as "every result so far
 * is the same". The functions below need it to be NULL. */
const char *snapshot_unready(const Snapshot *snapshot, int outcome);

/* What a trial has to improve on, as an index of the surrogate's observations: the eligible result
 * that is expected to be best. -1 if none is eligible. */
int snapshot_incumbent(const Snapshot *snapshot, int outcome);
/* Its standard_merit(); or the lowest of any result, if there is none. */
double snapshot_to_improve(const Snapshot *snapshot, int outcome);

/* Predictions, in snapshot_predict.c. None passes an outcome's limits. A computed outcome's are
 * exact: they have no width, and no information is to be gained. */

/* The computed outcomes' values, [count][MAX_OUTCOMES], which the caller frees; NULL if there are
 * none. `formulas` may be NULL, at the cost of compiling them. */
double *snapshot_compute(const Snapshot *snapshot, Computed *formulas, const double *points,
                         int count);
/* The chance that a modelled outcome keeps its bounds, drawn towards a half while it is immature.
 */
double snapshot_chance_kept(const Snapshot *snapshot, int outcome, const Surrogate *model,
                            Marginal marginal);
/* What share of an information gain is real at each point: 0 at a result that is exact. */
void snapshot_novelty(const Snapshot *snapshot, int outcome, const Surrogate *model,
                      const double *points, int count, double *shares);

/* One pass of the network for this outcome and for each bounded one, on the worker threads. */
void snapshot_predict(const Snapshot *snapshot, int outcome, const double *points, int count,
                      Posterior *posteriors);
void snapshot_detail(const Snapshot *snapshot, int outcome, const double *point, Detail *detail);
/* The kernels' mean alone: about ten times cheaper, for sweeps over many points. */
void snapshot_means(const Snapshot *snapshot, int outcome, const double *points, int count,
                    double *means);

/* With fewer results than this, the network's headroom says little. */
enum { HEADROOM_RESULTS = 30 };

/* Each result as it is predicted from the others; none if computed. The caller frees the array. */
HeldOut *snapshot_held_out(const Snapshot *snapshot, int outcome, int *count);

ValueFlag snapshot_flag(const Snapshot *snapshot, int outcome, const Trial *trial);
