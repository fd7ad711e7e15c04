/* What a study's sources say of new configurations, and how far its own curves bear them out.
 *
 * A source is read only for the order of its results, so its metric's scale and its runs' length do
 * not matter. A run that it stopped early ranks low, as it did for whoever stopped it. */
#pragma once

#include "core/study/study.h"

typedef struct ThawPrior ThawPrior;

/* Borrows the study. NULL if no source has results that differ in a parameter of this study. */
ThawPrior *prior_fit(const Study *study);
void prior_free(ThawPrior *prior);

/* Fills weights[source_count], from 0 to 1: the correlation that each source's order is expected to
 * have with this study's. */
void thaw_source_weights(const Study *study, double *weights);
/* The highest of those; 0 for NULL, or if it is too low to act on. */
double prior_trust(const ThawPrior *prior);

/* The settings of the sources' best results, [count][space.count]; NAN where they do not say. */
const double *prior_leaders(const ThawPrior *prior, int *count);

/* Fills standings[count] for points [count][space.count]: where each would rank, in standard
 * deviations above the middle. That is by all sources, each as far as it is trusted. If `turn` is
 * odd, one of them in turn has a larger say, so that starts do not all suit the same majority. */
void prior_standings(const ThawPrior *prior, const double *points, int count, int turn,
                     double *standings);
/* The source that speaks most for the point; NULL if no trusted one ranks it high. */
const StudySource *prior_advocate(const ThawPrior *prior, const double *point);
