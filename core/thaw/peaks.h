/* A Gaussian process, over the settings, of the best values that runs will reach.
 *
 * Its data are the DA-PFN's forecasts of those peaks. A forecast is what its run's first step
 * shows, plus corrections that add up like a Brownian motion as the run goes on. Both parts vary
 * smoothly with the settings. So near-copies that have had one step count as one short run, a
 * finished run corrects the forecasts around it, and doubt grows with the distance from all runs.
 */
#pragma once

#include "models/dabo/forecast.h"

/* Settings, and how far each has been trained. Borrows its arrays. */
typedef struct {
    int count;
    const float *x;         /* [count][width] */
    const double *progress; /* [count]: from 0 after one step to 1 at the end */
} PeakSites;

typedef struct PeakRegression PeakRegression;

/* `cols` [width] are an Encoding's, and `peaks` [runs.count] on the model's scale. */
PeakRegression *peaks_fit(const double *cols, int width, PeakSites runs, const double *peaks);
void peaks_free(PeakRegression *regression);

/* How far the best run's peak is above an ordinary one's. */
double peaks_lead(const PeakRegression *regression);
/* From 1 with few runs towards 0: how far forecasts allow that any settings may end best. */
double peaks_doubt(const PeakRegression *regression);
/* [width]: how much a step along each column counts. The squares sum to 1. */
const float *peaks_relevance(const PeakRegression *regression);

/* These two are for new runs at x [count][width]. */
void peaks_forecast(const PeakRegression *regression, const float *x, int count,
                    Forecast *forecasts);
/* About how many runs are near-copies of each. */
void peaks_crowding(const PeakRegression *regression, const float *x, int count, double *crowds);
