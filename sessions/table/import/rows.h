/* A table's rows as trials, before they are compared with the study's. */
#pragma once

#include "core/study/study.h"
#include "sessions/table/import/labels.h"
#include "sessions/table/import/options.h"
#include "sessions/table/import/origin.h"
#include "sessions/table/read/settings.h"

/* One trial, which in a long table of curves spans many lines. */
typedef struct {
    Trial trial; /* its id is the table's, or 0 */
    int line;
    bool stated; /* the table gives its status */
    bool named;  /* it is surely about the trial of that number, which its labels may have given */
    const Trial *labelled; /* the study's only trial with its labels, or NULL */
} Row;

typedef struct {
    const Study *study;
    const Table *table;
    const ImportOptions *options;
    Roles roles;
    Bookkeeping bookkeeping;
    LabelKey key;
    SettingColumn settings[MAX_PARAMS], planned[MAX_PARAMS];
    double defaults[MAX_PARAMS];
    Row *items;
    int count;
    int unrun; /* rows left out because they have no result */
    int unset; /* or that ended before they had all their settings */
    int first_epoch;
    bool annotates; /* the table has no results, only labels or context for trials that it names */
    const Trial *lender; /* whose settings completed the last point that was read, or NULL */
} Rows;

void rows_free(Rows *rows);

/* A row that has no result, and does not say that it is under way. It can only be a line of a run
 * sheet that is not filled in yet. */
static inline bool row_is_blank(const Row *row) {
    return row->trial.status == TRIAL_PENDING && !row->stated;
}

/* For the readers of the two kinds of study. */

typedef enum { RESULT_MISSING, RESULT_FAILED, RESULT_NUMBER } ResultKind;

/* "" if `column` is -1. */
const char *rows_cell(const Rows *rows, int row, int column);
/* The row's trial number; 0 if it has none, or a name such as A7. */
int rows_id(const Rows *rows, int row);
/* Leaves both as they are if the row has no status. */
bool rows_status(const Rows *rows, int row, TrialStatus *status, bool *stated, Error *error);
/* The outcome's cell in `column`. `value` may be nan or inf. A computed one is always missing. */
bool rows_result(const Rows *rows, int row, int column, int outcome, ResultKind *kind,
                 double *value, Error *error);
/* A whole number from 0; -1 if the cell is empty or there is no such column. */
bool rows_count(const Rows *rows, int row, int column, int *count, Error *error);
/* A row that names a trial, by number or label, may leave out settings. */
bool rows_point(Rows *rows, int row, double *point, Error *error);
/* Whether a cell for a setting is empty, and none is wrong. */
bool rows_lacks_settings(Rows *rows, int row);
/* Adds a Row at `point`, which is the last that was read. */
Row *rows_add(Rows *rows, int row, const double *point);
/* Takes in whichever of its status, note, labels, exclusion, duration and planned settings the
 * table's row gives. */
bool rows_describe(Rows *rows, int row, Row *into, Error *error);
