/* The public tables of real experiments in $DATA/lab, with repeats averaged. */
#pragma once

#include "core/simulation/replay.h"

typedef struct {
    const char *name, *outcome, *ignore;
} LabSource;

enum { LAB_TABLES = 4 };
extern const LabSource LAB_SOURCES[LAB_TABLES];

typedef struct {
    Setup setup;
    double *values; /* [setup.candidate_count], to be maximised */
    CurveTable *rows;
    double best, median;
} LabTable;

/* False, having said why, if it cannot be read. */
bool lab_table_load(const LabSource *source, LabTable *lab);
void lab_table_free(LabTable *lab);

/* A study of the table with no trials. */
Study *lab_table_study(const LabTable *lab, int seed);
double lab_table_value(const LabTable *lab, const double *point);
