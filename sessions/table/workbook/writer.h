/* Writes an .xlsx workbook, a worksheet and a row at a time.
 *
 * Text is always a string and never a formula, so it needs no guard. Numbers keep every bit, which
 * is why the XML is written here. libxlsxwriter 1.1 rounds them to 16 digits, writes only to a
 * named file, and loads libcrypto.
 */
#pragma once

#include "models/support/error.h"

#include <stdio.h>

typedef struct WorkbookWriter WorkbookWriter;

typedef enum {
    CELL_PLAIN,
    CELL_HEADER,
    CELL_TO_FILL, /* shaded and boxed */
    CELL_MUTED,
    CELL_STYLE_COUNT,
} CellStyle;

/* What a column expects below the frozen rows: one of `count` texts or numbers, from a drop-down
 * list, or else a number within bounds. Anything else, such as "failed", only gets a warning. */
typedef struct {
    const char *const *texts;
    const double *numbers;
    int count;
    double low, high; /* if `count` is 0; either may be infinite */
} Validation;

WorkbookWriter *workbook_create(void);
/* Starts the next worksheet. Its name has at most 31 characters, none of []:*?/\ and is not
 * "Lists". The frozen rows and columns stay in view. */
void workbook_add_worksheet(WorkbookWriter *writer, const char *name, int frozen_rows,
                            int frozen_columns);
/* Columns count from 0, and fit their first rows. This sets the least width, in characters; call
 * it before the first row. */
void workbook_set_width(WorkbookWriter *writer, int column, int width);
/* Copies what it needs. Call it at any time before the next worksheet. */
void workbook_validate(WorkbookWriter *writer, int column, const Validation *validation);

/* Each adds the row's next cell. `text` is UTF-8. An empty one gives a blank in which what is typed
 * stays text, so that 001 is not 1. A number that is not finite is written as text. */
void workbook_put_text(WorkbookWriter *writer, const char *text, CellStyle style);
void workbook_put_number(WorkbookWriter *writer, double value, CellStyle style);
void workbook_put_blank(WorkbookWriter *writer, CellStyle style);
void workbook_end_row(WorkbookWriter *writer);

/* Writes the workbook to `out`, which may be a pipe, and frees the writer. It fails, and writes
 * nothing, where Excel could not hold the table. The caller checks the stream for errors. */
bool workbook_finish(WorkbookWriter *writer, FILE *out, Error *error);
