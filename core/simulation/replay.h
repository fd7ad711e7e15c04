/* Freeze-thaw on curves that need no training: what demos, races and benchmarks step through. */
#pragma once

#include "core/domain/results.h"
#include "core/space/point_set.h"
#include "core/study/proposal.h"

typedef struct {
    /* The value after `epoch`, from 1. NAN means diverged. */
    double (*value)(void *context, const double *point, int epoch);
    void *context;
} CurveSource;

/* Decides as thaw_suggest() does, and trains what it chose on the source's curves. */
bool replay_step(Study *study, const Request *request, CurveSource source, Error *error);

/* Trains a pending trial up to its to_epoch. */
void replay_train(const Setup *setup, Trial *trial, CurveSource source);

/* Recorded curves, one for each of a setup's candidates. Without epochs, each is a single value. */
typedef struct {
    PointSet points;
    int epochs;
    const double *values; /* borrowed: [candidate_count][epochs] */
    int *rows;            /* the first candidate at each of the points */
} CurveTable;

CurveTable *curve_table_new(const Setup *setup, const double *values);
void curve_table_free(CurveTable *table);
/* Borrows the table. */
CurveSource curve_table_source(CurveTable *table);
