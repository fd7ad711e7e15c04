#include "sessions/table/export/sink.h"

#include "models/support/memory.h"
#include "sessions/table/read/words.h"

#include <csv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void start_cell(Sink *sink) {
    if (sink->column++ && sink->csv)
        fputc(',', sink->csv);
}

/* Quotes semicolons and tabs too: a spreadsheet may split at them, and find a formula after. */
static void put_csv_text(FILE *out, const char *text) {
    char *guarded = cell_needs_guard(text) ? format_text("'%s", text) : NULL;
    const char *cell = guarded ? guarded : text;
    if (strpbrk(text, ",;|\"\t\r\n") || *text == ' ' || text[strlen(text) - 1] == ' ')
        csv_fwrite(out, cell, strlen(cell));
    else
        fputs(cell, out);
    free(guarded);
}

void sink_text(Sink *sink, const char *text, CellStyle style) {
    start_cell(sink);
    if (sink->workbook)
        workbook_put_text(sink->workbook, text ? text : "", style);
    else if (text && *text)
        put_csv_text(sink->csv, text);
}

void sink_number(Sink *sink, double value, CellStyle style) {
    start_cell(sink);
    if (sink->workbook && isnan(value))
        workbook_put_blank(sink->workbook, style);
    else if (sink->workbook)
        workbook_put_number(sink->workbook, value, style);
    else if (!isnan(value))
        fputs(number_exact(value).text, sink->csv);
}

void sink_end_row(Sink *sink) {
    sink->column = 0;
    if (sink->workbook)
        workbook_end_row(sink->workbook);
    else
        fputc('\n', sink->csv);
}
