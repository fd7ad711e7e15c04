/* Where a table's cells go: CSV, or a worksheet. In neither does text become a formula. */
#pragma once

#include "sessions/table/workbook/writer.h"

/* Start with one of the first two set, and the rest zeroed. */
typedef struct {
    FILE *csv;
    WorkbookWriter *workbook;
    int column;
} Sink;

/* Each adds the row's next cell. NULL and NAN give an empty one. */
void sink_text(Sink *sink, const char *text, CellStyle style);
void sink_number(Sink *sink, double value, CellStyle style);
void sink_end_row(Sink *sink);
