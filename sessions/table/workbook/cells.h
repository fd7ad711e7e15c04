/* A worksheet's cells as text, much as the same sheet saved as CSV has them, but with every digit,
 * with dates in one form, and with numbers told apart from text. */
#pragma once

#include "sessions/table/workbook/workbook.h"

/* The byte before a cell's text says what the cell holds. */
enum {
    HOLDS_TEXT,
    HOLDS_NUMBER,
    HOLDS_ZERO_RESULT, /* a number too: what a formula gives for empty cells */
    HOLDS_NO_VALUE,
    HOLDS_COUNT,
};
/* The text of a formula whose result is not in the file. */
#define NO_VALUE_TEXT "#UNCALCULATED"

typedef struct {
    int row, column; /* from 0 */
    uint32_t offset; /* of its text */
} WorksheetCell;

typedef struct {
    int top, left, bottom, right; /* from 0, and inclusive */
} MergedCells;

typedef struct {
    WorksheetCell *cells; /* [count], in order of row; empty ones are left out */
    int count;
    TextPool text;
    MergedCells *merges; /* [merge_count] */
    int merge_count;
    int hidden_rows; /* of those that hold something */
} Worksheet;

/* Stops after `most` rows that hold something. `worksheet` starts zeroed; free it even on failure.
 */
bool worksheet_read(const Workbook *workbook, int index, int most, Worksheet *worksheet,
                    Error *error);
void worksheet_free(Worksheet *worksheet);
