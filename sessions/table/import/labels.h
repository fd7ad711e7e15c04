/* Labels as a way to know a trial: a notebook number, or a plate and a well. */
#pragma once

#include "core/study/study.h"
#include "sessions/table/read/roles.h"

/* The labels by which a table's rows name trials: all that it shares with the study, or else the
 * one that names the most. A zeroed one names none. */
typedef struct {
    int *trials;   /* NULL, or [table.rows]: the number of the only trial so labelled, 0, or -1 if
                      there are several */
    bool *repeats; /* [table.rows]: another row names that trial too */
    int column;    /* one of those that were used */
} LabelKey;

LabelKey label_key_find(const Study *study, const Table *table, const Roles *roles);
void label_key_free(LabelKey *key);

/* The number of labels that both have; -1 if one of those differs. */
int shared_labels(const Trial *read, const Trial *stored);
