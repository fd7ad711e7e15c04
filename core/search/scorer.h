/* What a point is worth as the next trial, given the models and the trials still under way. */
#pragma once

#include "core/search/scoring.h"

/* Borrows all that it is given. NULL if no objective has a model or a formula. One thread uses a
 * Scorer at a time. */
Scorer *scorer_new(const Snapshot *snapshot, Scoring scoring);
void scorer_free(Scorer *scorer);

/* Higher is better. The kernels alone rank points roughly as the whole network does, at a tenth of
 * the cost. */
void scorer_score(const Scorer *scorer, const double *points, int count, bool kernels_only,
                  double *scores);

/* The part of a score that the outcomes do not settle: the chance of working, and the hunches.
 * Negative outside a local model's region. */
void scorer_weights(const Scorer *scorer, const double *points, int count, double *weights);
/* Adds a point to those that others keep their distance from, as they do from pending ones. */
void scorer_avoid(Scorer *scorer, const double *point);
/* The share of that distance, at most 1, that a point keeps from those from the `first` on. */
double scorer_room(const Scorer *scorer, const double *point, int first);

/* The settings of the most promising results, best first, near which a search should look. */
const PointSet *scorer_anchors(const Scorer *scorer);
/* For each parameter, about how far along its unit axis the score stays alike. */
void scorer_lengths(const Scorer *scorer, double *lengths);
/* The observations that its models hold, which sets the cost of a score. */
int scorer_size(const Scorer *scorer);
/* Whether it looks only at a box around the best result. */
bool scorer_is_local(const Scorer *scorer);
/* Whether it pursues several objectives. */
bool scorer_is_front(const Scorer *scorer);
/* Whether a modelled outcome has bounds, along which the best scores may lie in a thin ridge. */
bool scorer_is_bounded(const Scorer *scorer);
/* Whether a trial is expected to be at every objective's limit or in its range, so that a score is
 * about the chance of another such. */
bool scorer_goal_is_met(const Scorer *scorer);
