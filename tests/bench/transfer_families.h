/* Families of related tasks over one space, each to be maximised. */
#pragma once

#include "core/study/problems.h"
#include "tests/bench/lab_tables.h"

enum { MOST_TASKS = 16 };

typedef struct Family Family;

struct Family {
    const char *name;
    Setup setup;
    int tasks;
    double (*value)(const Family *family, int task, const double *point);
    double best[MOST_TASKS], median[MOST_TASKS];
    LabTable table;         /* a measured family's, whose first parameter is the task */
    const Problem *problem; /* a family of test functions' */
    double likeness;        /* a synthetic table's: the correlation between its tasks' effects */
};

/* The families on which the method's constants were chosen. They need no data. */
extern const int DEVELOPMENT_FAMILIES;
void family_make(int index, Family *family);
/* $DATA/families/`name`.csv. False, having said why, if it cannot be read. */
bool family_load(const char *name, Family *family);
void family_free(Family *family);
