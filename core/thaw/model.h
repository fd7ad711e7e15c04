/* The DA-PFN fitted to a study's curves, and a regression of its forecasts on the settings. The
 * network knows how curves go on; the regression knows how far it is from any run, and what became
 * of the runs nearby. Values here are on the model's scale, in [0, 1]. */
#pragma once

#include "core/surrogate/costs.h"
#include "core/surrogate/encoding.h"
#include "core/thaw/others.h"
#include "core/thaw/peaks.h"
#include "core/thaw/scale.h"
#include "core/thaw/timeline.h"
#include "models/dabo/da_pfn.h"

/* Past this many runs the network sees the leading ones, the newest and a sample of the rest. */
enum { MODEL_RUNS = 256 };

/* What the model has made of one configuration. */
typedef struct {
    CurveToken curve;
    double peak;        /* the best that the network expects of it, or has seen */
    Forecast regressed; /* of a new configuration's peak */
} ThawToken;

typedef struct {
    const Study *study; /* borrowed */
    Timeline timeline;
    MetricScale scale;
    Encoding *encoding;
    double best;        /* study_best()'s result, or 0 if there is none */
    double likely_best; /* the same, with the runs that await a value and should keep its bounds */
    OtherOutcomes *others; /* NULL if the study has one outcome */
    EpochCosts *costs;     /* NULL without a budget of time, or before any run is timed */
    int count;
    const Trial *trials[MODEL_RUNS];
    bool contending[MODEL_RUNS]; /* it is trainable, and likely to be eligible at its end */
    ThawToken tokens[MODEL_RUNS];
    Curves curves;
    CurveContext *context;
    PeakRegression *regression;
    double youth; /* of the search: 1 at first, and towards 0 once many whole runs are paid for */
} ThawModel;

/* NULL if no run has reported a value. */
ThawModel *thaw_model_fit(const Study *study, const Timeline *timeline);
void thaw_model_free(ThawModel *model);

/* The chance that the other outcomes keep their bounds at that epoch, for the run or if that is
 * NULL for a new one at `point`. */
double thaw_model_keeps(const ThawModel *model, const Trial *run, const double *point, int epoch);

/* Its place in `trials`, or -1. */
int thaw_model_index(const ThawModel *model, const Trial *trial);
/* Fills y[GRID_POINTS] and gives its length. Between reports the curve runs straight. */
int thaw_model_curve(const ThawModel *model, const Trial *trial, float *y);

/* Fills x [count][encoding->width] from points [count][space.count]. */
void thaw_model_encode(const ThawModel *model, const double *points, int count, float *x);
/* The squared distance between two encoded points, by the regression's sense of what matters. */
double thaw_model_distance(const ThawModel *model, const float *a, const float *b);

/* Each fills tokens[count]: for new configurations, and for any of the study's trials. */
void thaw_model_read_points(const ThawModel *model, const double *points, int count,
                            ThawToken *tokens);
void thaw_model_read_trials(const ThawModel *model, const Trial *const *trials, int count,
                            ThawToken *tokens);
/* One of either kind: the trial, or if that is NULL the point. */
ThawToken thaw_model_read(const ThawModel *model, const Trial *trial, const double *point);

typedef struct {
    const ThawToken *token;
    int point; /* of the network's grid */
} ThawQuery;

ThawQuery thaw_model_query(const ThawModel *model, const ThawToken *token, int epoch);
void thaw_model_forecasts(const ThawQuery *queries, int count, Forecast *forecasts);
Forecast thaw_model_forecast(const ThawModel *model, const ThawToken *token, int epoch);

/* A curve may peak early, so it is looked at after a few shares of the epochs ahead. This gives
 * how many, and the next the epoch of each, ascending. */
int thaw_model_horizons(const ThawModel *model);
int thaw_model_horizon(const ThawModel *model, int from_epoch, int ahead, int index);
