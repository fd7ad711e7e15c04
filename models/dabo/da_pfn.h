/* The difficulty-aware PFN: forecasts any configuration's curve from the partial curves of all.
 *
 * Fit once to the started curves, read other configurations against that context, then ask any
 * token for its value at any grid point. A context never changes, so threads may share one. */
#pragma once

#include "models/dabo/difficulty.h"
#include "models/dabo/forecast.h"
#include "models/nn/weights.h"

enum { DA_PFN_WIDTH = 128 };

extern NetworkSlot DA_PFN_SLOT;

/* What the network has made of one configuration. */
typedef struct {
    float state[DA_PFN_WIDTH];
    float own, best; /* the values that forecasts are measured from */
    int length;
    Difficulty difficulty;
} CurveToken;

typedef struct CurveContext CurveContext;

/* `started` has at least one curve, none of them empty, and is borrowed until the context is
 * freed. A whole run has `steps` <= GRID_POINTS distinct values. Fills tokens[started->count]. */
CurveContext *da_pfn_fit(const Curves *started, int steps, CurveToken *tokens);
void da_pfn_free(CurveContext *context);

/* Fills tokens[others->count] for configurations outside the context, on the worker threads. */
void da_pfn_read(const CurveContext *context, const Curves *others, CurveToken *tokens);

typedef struct {
    const CurveToken *token;
    int point; /* of the grid, from 0 */
} CurveQuery;

void da_pfn_forecast(const CurveQuery *queries, int count, Forecast *forecasts);

/* Sets the scores from the features. */
void da_pfn_rate(Difficulty *difficulty);
