/* The α-PFN fitted to a set of observations, behind the guards that its training calls for: equal
 * repeats are merged, extreme values are compressed, and a large set is thinned.
 *
 * Points are [count][space.count], in the user's units. Predictions are on the surrogate's
 * standard scale, a monotone map of the values on which more is better and the observations have
 * mean 0 and standard deviation 1. A surrogate never changes, so any threads may share one. */
#pragma once

#include "core/surrogate/encoding.h"
#include "core/surrogate/observations.h"
#include "core/surrogate/warp.h"
#include "models/alpha/bars.h"
#include "models/support/random.h"

typedef struct Surrogate Surrogate;

/* Fit */

typedef struct {
    Preference preference;
    bool keep_shape;   /* never bend the values */
    bool kernels_only; /* leave out the transformer */
    bool ripples;      /* let each number's main effect ripple; not with sources */
    int siblings;      /* other models of the same study, which share the memory for a large fit */
    /* NULL, or for each observation its claim to be kept among many, whatever its value; -INFINITY
     * for none. */
    const double *claims;
    /* A measurement's standard deviation in the user's units, if it is known; 0 is exact. It is
     * inferred after all if repeats differ by far more. */
    bool has_noise;
    double noise;
    /* Earlier campaigns, in this space, with NAN for a setting that is unknown. Each may have a
     * scale of its own, but is better in the same direction. They are needed only while fitting. */
    const Observations *sources;
    int source_count;
} FitOptions;

/* Borrows the encoding. NULL if there is nothing to model: neither the observations nor any
 * source's vary. Until its own do, a surrogate takes the outcome's units from the sources. */
Surrogate *surrogate_fit(const Encoding *encoding, const Observations *observations,
                         FitOptions options);
/* A model of a trust region around `centre`, by the kernels only. `whole` was fitted to `all`. NULL
 * while the observations near the centre are too few, or all equal. */
Surrogate *surrogate_fit_local(const Surrogate *whole, const Observations *all,
                               const double *centre);
void surrogate_free(Surrogate *surrogate);

/* Those that it kept, in an order whose every first part holds both the best and a sample. */
const Observations *surrogate_observations(const Surrogate *surrogate);
/* How many values it holds, which sets the cost of a prediction. */
int surrogate_size(const Surrogate *surrogate);
bool surrogate_has_transformer(const Surrogate *surrogate);
bool surrogate_is_local(const Surrogate *surrogate);
/* False for a point outside a local model's trust region. */
bool surrogate_covers(const Surrogate *surrogate, const double *point);
/* A parameter's length scale, on its unit axis; 0 if it has a single value. */
double surrogate_length(const Surrogate *surrogate, int param);

/* Sources, by their index in FitOptions. A local model has none. */

/* Whether any source had something to learn from. */
bool surrogate_has_sources(const Surrogate *surrogate);
/* How far a source is trusted, from 0 to 1. The weights sum to about the correlation that the
 * outcome is believed to have with the sources' predictions, and so to less than 1. */
double surrogate_source_weight(const Surrogate *surrogate, int source);
/* That sum. */
double surrogate_trust(const Surrogate *surrogate);
/* What each source adds to the mean at a point, beyond what the observations give, on the standard
 * scale: shifts[source_count]. They vanish at an observation. */
void surrogate_source_shifts(const Surrogate *surrogate, const double *point, double *shifts);
/* A few of the sources' best points, the most promising first: places to search from. They may lie
 * outside the space or hold NAN. Each id is its source's index. */
const Observations *surrogate_leads(const Surrogate *surrogate);

/* Predict */

double surrogate_to_standard(const Surrogate *surrogate, double value);
double surrogate_to_user(const Surrogate *surrogate, double standard);

/* The values' log likelihood, less a constant, by which two fits to the same values compare. */
double surrogate_evidence(const Surrogate *surrogate);
/* The noise's standard deviation. */
double surrogate_noise(const Surrogate *surrogate);
/* The posterior mean at each of surrogate_observations(), and the highest of those. */
const double *surrogate_fitted(const Surrogate *surrogate);
double surrogate_best_fitted(const Surrogate *surrogate);
/* A quantile of how far the optimum lies above surrogate_best_fitted(). Needs the transformer. */
double surrogate_headroom(const Surrogate *surrogate, double share);

/* The kernels' posterior of the noise-free value, at a tenth of the transformer's cost. `spreads`
 * may be NULL, which is cheaper still. */
void surrogate_moments(const Surrogate *surrogate, const double *points, int count, double *means,
                       double *spreads);
/* The same, and each point's link [count][surrogate_link_size()], from which the posterior
 * correlations [key_count][count] between points follow cheaply. Both work on the calling thread.
 */
int surrogate_link_size(const Surrogate *surrogate);
void surrogate_link(const Surrogate *surrogate, const double *points, int count, double *means,
                    double *spreads, double *links);
void surrogate_correlations(const Surrogate *surrogate, const double *keys, int key_count,
                            const double *links, int count, double *correlations);
/* The transformer's. An output is large, so ask for many points through for_each_chunk(). */
void surrogate_predict(const Surrogate *surrogate, const double *points, int count,
                       PfnOutput *outputs);

/* Widens predictions that are to be shown, at a level that is new beside well-tried ones. The
 * kernels take it to differ from those as little as they do from each other. */
void surrogate_allow_for_new_levels(const Surrogate *surrogate, const double *points, int count,
                                    PfnOutput *outputs);

/* Deals `count` points to the worker threads in chunks, and releases each task's scratch. A chunk
 * is long enough to pay for sgemm's packing, and short enough for the cache. Low bits depend on its
 * length, so that never follows the number of threads. */
enum { CHUNK_ROWS = 128 };
typedef void ChunkTask(void *context, int first, int rows);
void for_each_chunk(int count, ChunkTask *task, void *context);

/* Condition. Both borrow `base`, and keep its scale and its surrogate_observations(). */

/* As if each point had given the value that is expected of it, or most[i] where that is less. NULL
 * if there are so many observations that this is not worth the time. */
Surrogate *surrogate_condition(const Surrogate *base, const double *points, const double *most,
                               int count);
/* The base PFN, told the optimum's place (unless NULL) and its value in the user's units (unless
 * NAN). Only surrogate_predict() heeds that, and it gives no information gains. */
Surrogate *surrogate_condition_on_optimum(const Surrogate *base, const double *point, double value);

/* Hold out */

/* An observation as the kernels predict it from all the others, in the user's units. */
typedef struct {
    int trial;                             /* its id */
    double measured, predicted, low, high; /* the central 90%, noise included */
} HeldOut;

/* One for each of surrogate_observations(), by id; or as many at random, if it could not keep all.
 * The caller frees the array. */
HeldOut *surrogate_hold_out(const Surrogate *surrogate);

/* Sample */

/* A function drawn from the kernels' posterior. Borrows the surrogate. */
typedef struct SampledFunction SampledFunction;

SampledFunction *surrogate_sample(const Surrogate *surrogate, Random *random);
void sampled_function_values(const SampledFunction *function, const double *points, int count,
                             double *values);
void sampled_function_free(SampledFunction *function);
