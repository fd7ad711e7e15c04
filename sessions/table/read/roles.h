/* What each of a table's columns is to a study. */
#pragma once

#include "sessions/table/read/table.h"
#include "sessions/table/read/words.h"

/* An export's column for how long a trial's command ran. */
#define SECONDS_NAME "run_seconds"

/* Each is a column, or -1. */
typedef struct {
    int params[MAX_PARAMS], planned[MAX_PARAMS], outcomes[MAX_OUTCOMES];
    int trial, status, note, excluded, seconds;
    int *labels; /* [label_count], as the setup's */
    int label_count;
    bool *spare; /* [columns]: it has no role */
    /* Freeze-thaw only. */
    int epoch, to_epoch;
    int step;       /* with one, an epoch may have many rows, the last of which counts */
    bool *run_name; /* [columns]: it tells runs apart */
    int *wide;      /* NULL, or [columns]: the epoch whose values it holds, or -1 */
} Roles;

/* Fails only where two columns could be the same thing. Free `roles` even then. */
bool roles_find(const Setup *setup, const Table *table, Roles *roles, Error *error);
void roles_free(Roles *roles);

bool roles_is_label(const Roles *roles, int column);
/* The column of the first measured outcome that has one, or -1. */
int roles_first_result(const Setup *setup, const Roles *roles);

/* The header for one of cairn's own columns, such as "note", which gives way to a parameter, an
 * outcome or a label of that name. The caller frees it. */
char *roles_header(const Setup *setup, const char *prefix, const char *name);
