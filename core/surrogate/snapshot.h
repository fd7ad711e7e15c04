/* The α-PFN fitted to a study, once per change: what pictures, advice and suggestions all read.
 * Everything is in the user's units. A snapshot never changes, so any threads may share one. */
#pragma once

#include "core/study/proposal.h"
#include "core/surrogate/surrogate.h"

typedef struct Snapshot Snapshot;

/* Borrows the study, which must not change meanwhile. Not for freeze-thaw studies. */
Snapshot *snapshot_fit(const Study *study);
void snapshot_free(Snapshot *snapshot);
const Study *snapshot_study(const Snapshot *snapshot);

/* NULL where the outcome's values do not vary. */
const Surrogate *snapshot_surrogate(const Snapshot *snapshot, int outcome);
/* The first outcome's model around its best result alone, which the caller frees. NULL while the
 * results there are too few, or all equal. */
Surrogate *snapshot_fit_local(const Snapshot *snapshot);
/* The trials that it has learnt from, failures included. */
int snapshot_finished(const Snapshot *snapshot);

/* NULL if the outcome has a model; otherwise why not, such as "every result so far is the same".
 * The functions below that take an outcome need its model. */
const char *snapshot_unready(const Snapshot *snapshot, int outcome);

typedef struct {
    double mean;      /* of the noise-free value */
    double low, high; /* its central 90% */
    double spread;    /* the standard deviation of a normal distribution as wide */
    double better;    /* the chance that it beats the leader */
    /* By Acquisition, from PES to EI. Gains are in nats and may be slightly negative; EI is in the
     * outcome's units. */
    double score[ACQUISITION_EI + 1];
} Posterior;

/* One network pass over points [count][space.count], on the worker threads. */
void snapshot_predict(const Snapshot *snapshot, int outcome, const double *points, int count,
                      Posterior *posteriors);

/* The kernel layers' mean alone: about ten times cheaper, for sweeps over many points. */
void snapshot_means(const Snapshot *snapshot, int outcome, const double *points, int count,
                    double *means);

typedef struct {
    Posterior posterior;
    /* The next measurement, noise included: ascending borders, and each bar's probability. */
    double borders[VALUE_BARS + 1], mass[VALUE_BARS];
    double measured_low, measured_high; /* its central 90% */
    /* PES, MES and JES: the probability of each gain_level(). */
    double gains[GAIN_KINDS][GAIN_BARS];
    double success; /* the chance that the trial does not fail and keeps the outcomes' bounds */
} Detail;

void snapshot_detail(const Snapshot *snapshot, int outcome, const double *point, Detail *detail);

/* With fewer results than this, the network's headroom says little. */
enum { HEADROOM_RESULTS = 30 };

/* The estimated standard deviation of a measurement, near the leader. */
double snapshot_noise(const Snapshot *snapshot, int outcome);

/* How the model took a trial's value. A penalty is so bad that it counts as a failure; a suspect
 * is so good that it may be a typing error, and is used as it is. */
typedef enum { VALUE_USUAL, VALUE_PENALTY, VALUE_SUSPECT } ValueFlag;
ValueFlag snapshot_flag(const Snapshot *snapshot, int outcome, const Trial *trial);
/* Each trial's first flag over the outcomes, without the cost of a model: flags[study->count]. */
void study_flags(const Study *study, ValueFlag *flags);

/* A result as the kernel layers predict it from all the others. */
typedef struct {
    int trial;
    double measured, predicted, low, high; /* the central 90%, noise included */
} HeldOut;

/* The caller frees the array. */
HeldOut *snapshot_held_out(const Snapshot *snapshot, int outcome, int *count);
