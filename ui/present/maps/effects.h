/* The average prediction at each level of the listed parameters, sorted, with its error bar. */
#pragma once

#include "core/insight/insight.h"
#include "ui/present/chart/chart.h"

typedef struct {
    double value;           /* of the parameter */
    double mean, low, high; /* as an Effect's, and its central 90% */
    bool unknown;
} LevelEffect;

typedef struct {
    int param;
    double share;
    LevelEffect *levels; /* the best first, and last those of which nothing is known */
    int count;
} ParamEffects;

typedef struct {
    ParamEffects *params; /* the most important first */
    int count;
    int outcome;
} LevelEffects;

/* `importance` is of that outcome. */
LevelEffects level_effects(const Model *model, int outcome, const Importance *importance);
void level_effects_free(LevelEffects *effects);

/* The rows that all of them would take, a heading for each parameter included. */
int level_effects_rows(const LevelEffects *effects);
/* In at most so many rows, where the worst levels and the least parameters are left out. The levels
 * of `marked`, which may be NULL, stand out. */
Chart *level_effects_chart(const LevelEffects *effects, const Setup *setup, int rows,
                           const double *marked);
