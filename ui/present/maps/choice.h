/* Which pictures suit a study, and which parameters go on their axes. */
#pragma once

#include "core/insight/insight.h"
#include "ui/present/maps/cut.h"

typedef enum { MAP_SLICE, MAP_TERNARY, MAP_TABLE, MAP_PROFILES, MAP_KIND_COUNT } MapKind;

/* Three or more numbers that a constraint makes add up to a total. */
typedef struct {
    int count; /* 0 if there are none */
    bool is_part[MAX_PARAMS];
    double total;
} Mixture;

typedef struct {
    MapKind kinds[MAP_KIND_COUNT]; /* the most fitting first */
    int count;
    Mixture mixture;
} MapChoice;

/* "slice", "ternary", "table" or "profiles" */
const char *map_kind_name(MapKind kind);
MapChoice map_choice(const Setup *setup);

/* It is chosen, and has more than one value. */
bool param_varies(const Param *param);
/* Fills order[space->count + 1] with those that vary, and then -1. They go by `importance`, unless
 * that is NULL. Returns how many. */
int params_by_importance(const Space *space, const Importance *importance, int *order);
/* Sets the cut's axes to the earliest in `order` that suit the kind and apply at its `through`. */
void map_axes(MapKind kind, const Space *space, const Mixture *mixture, const int *order,
              SliceSpec *cut);

/* Scales the parts that are not held so that the point has the mixture's total, as far as their
 * least amounts allow. */
void mixture_balance(const Mixture *mixture, const Space *space, const bool *held, double *point);
