/* One face for both kinds of study: the α-PFN where a trial has a value, and the DA-PFN where it
 * has a curve. Everything is in the user's units, and any threads may share a model. */
#pragma once

#include "core/model/prediction.h"
#include "core/surrogate/snapshot.h"

typedef struct Model Model;

/* Borrows the study, which must not change meanwhile. */
Model *model_fit(const Study *study);
/* The same as if the suspect values, which may be typing errors, had not been measured. The caller
 * frees it. NULL if there are none. */
Model *model_without_suspects(const Model *model);
void model_free(Model *model);
const Study *model_study(const Model *model);
/* For what only the α-PFN can give. NULL in a study with epochs. */
const Snapshot *model_snapshot(const Model *model);

/* The next trials: a pure function of the study and the request. They are distinct and not pending,
 * and fewer than asked if fewer remain or the budget pays for no more. Fails with STATUS_EXHAUSTED
 * if there is none, and with STATUS_FAILED if cancelled. */
bool model_suggest(const Model *model, const Request *request, Proposals *proposals, Error *error);
/* The same, where no model is at hand. */
bool study_suggest(const Study *study, const Request *request, Proposals *proposals, Error *error);

/* NULL if the outcome has a model; otherwise why not, such as "there is no result yet". The
 * functions below need the outcome's model. A computed outcome's formula stands for one: its
 * predictions are exact, have no bars, and are never held out. None passes an outcome's limits. */
const char *model_unready(const Model *model, int outcome);

/* With epochs it is of the last one: for the run with that number, or if there is none for a new
 * run at `point`. False for a run that has reached its end or diverged. */
bool model_predict(const Model *model, int outcome, int trial, const double *point,
                   Prediction *prediction);
/* Of another outcome, for the same settings, run and epoch as `other`. False if there is none. */
bool model_predict_beside(const Model *model, int outcome, const double *point,
                          const Prediction *other, Prediction *prediction);
/* The means alone, of new trials at points [count][space.count]: far cheaper for many points. */
void model_means(const Model *model, int outcome, const double *points, int count, double *means);

/* The settings in today's space that are expected to do best, and their prediction. With
 * epochs they are a run's that has begun, and the prediction has no bars or chances. False if there
 * are none. */
bool model_best(const Model *model, int outcome, double *point, Prediction *prediction);

/* Each result as it is predicted from the others. With epochs, a run's value at `*epoch`, the
 * latest that half of the runs have reached; otherwise that is 0. The caller frees the array. */
HeldOut *model_held_out(const Model *model, int outcome, int *count, int *epoch);

/* How far the study's own results bear out each source, from 0 to 1, in its first measured
 * outcome: weights[source_count]. This and the next need no outcome's model. */
void model_source_weights(const Model *model, double *weights);
/* How much the hunches still count, from 1 at the start towards 0. */
double model_hunch_strength(const Model *model);
