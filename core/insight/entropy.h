/* Entropy search the slow way, which the α-PFN learnt to do in one pass: tell the base PFN an
 * optimum, see how much less unsure of a measurement it becomes, and average over sampled optima.
 * Everything is in the user's units, and entropies are in nats. */
#pragma once

#include "core/insight/optima.h"

/* The networks' entropies are good to a few hundredths of a nat at best, so smaller gains than this
 * say little. */
static const double SLIGHT_GAIN = 0.1;

/* The base PFN, told something of the optimum. Read-only once made. */
typedef struct Conditional Conditional;

/* Borrows the snapshot. `point` is x* or NULL, and `value` is f* or NAN. */
Conditional *conditional_new(const Snapshot *snapshot, const double *point, double value);
/* Told only what one kind of gain is about: x* for GAIN_PES, f* for GAIN_MES, both for GAIN_JES. */
Conditional *conditional_for(const Snapshot *snapshot, int kind, const double *point, double value);
void conditional_free(Conditional *conditional);

/* Whether the results leave a real chance of such an optimum. Either part may be left out, as
 * above. */
bool optimum_is_possible(const Snapshot *snapshot, const double *point, double value);

/* The noise-free value at points [count][space.count]. Chances and scores are left at 0. */
void conditional_predict(const Conditional *conditional, const double *points, int count,
                         Posterior *posteriors);

/* The next measurement at one point, without and with the condition. */
typedef struct {
    Detail before, after; /* only the measurement is filled in */
    double entropy_before, entropy_after;
    double gain; /* their difference, which one optimum can make negative */
    bool known;  /* it would repeat an exact result, so there is nothing to gain */
} EntropyChange;

/* `plain` is told nothing. */
void conditional_compare(const Conditional *plain, const Conditional *told, const double *point,
                         EntropyChange *change);

typedef struct GainTally GainTally;

/* Sampled PES, MES and JES at some points. Start from a zeroed one. The expected gain is the same
 * on any scale of the outcome, so it is measured on the model's, as the α-PFN's was in training. */
typedef struct {
    int samples;
    GainTally *tallies;        /* [count] */
    double *gains[GAIN_KINDS]; /* [count]: the means over the samples so far */
} SampledSearch;

void sampled_search_free(SampledSearch *search);

/* Takes in the next of the optima, at the cost of three passes over the points
 * [count][space.count], which must be the same each time. */
void sampled_search_step(SampledSearch *search, const Snapshot *snapshot, const Optima *optima,
                         const double *points, int count);
