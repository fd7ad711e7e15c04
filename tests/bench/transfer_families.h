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
    LabTable table; /* a measured family's */
    int task_param; /* in that table */
    double task_values[MOST_TASKS];
    const Problem *problem; /* a family of test functions' */
    double likeness;        /* a synthetic table's: the correlation between its tasks' effects */
    int clans;              /* groups of its tasks that are more alike; 0 for none */
};

/* The synthetic families need no data. */
extern const int SYNTHETIC_FAMILIES;
void family_make(int index, Family *family);
/* From $DATA/`path`.csv, with each value of the column `task` as a task. False, having said why, if
 * it cannot be read. */
bool family_load(const char *name, const char *path, const char *task, Family *family);
void family_free(Family *family);

/* A study of the task with no trials. */
Study *family_study(const Family *family, int task, int seed);
