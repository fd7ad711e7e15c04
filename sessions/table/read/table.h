/* A CSV or TSV file or a worksheet, as people really save one, read into named columns of text.
 *
 * Titles, units, totals, repeated headers, empty rows and columns with neither name nor content
 * are gone by the time a Table exists. Every name and cell is valid UTF-8, trimmed, and never NULL.
 */
#pragma once

#include "core/study/setup.h"
#include "sessions/table/read/records.h"
#include "sessions/table/read/units.h"
#include "sessions/table/read/words.h"

/* What a file may leave open. Each is NULL to go by the file itself. */
typedef struct {
    const char *worksheet; /* of a workbook, by name */
    const char *encoding;  /* as iconv names it */
    const char *delimiter; /* one character, or "tab" */
    const char *decimal;   /* "." or "," */
    const char *columns;   /* "a,b,c": the names of a file that has no header */
    const char *ignore;    /* "a,b": columns to leave out */
    const char **readings; /* [reading_count]: "CELL=TEXT", to read such a cell as that text */
    int reading_count;
    const Setup *setup; /* the names to expect, which tell a header from a title */
} TableOptions;

typedef struct {
    char *source;    /* the file's name, for messages */
    Records records; /* what the cells point into */
    int columns, rows;
    char **names;      /* [columns]; "" for a column without one */
    UnitSuffix *units; /* [columns]: what the header's other rows give each */
    char **cell_units; /* [columns]: the unit that its cells may carry, or NULL */
    char **cells;      /* [rows][columns] */
    int *lines;        /* [rows]: where each row starts in the file, from 1 */
    int *places;       /* [columns]: where each column is in the file, from 1 */
    char *marks;       /* [columns]: the decimal mark of its numbers, or 0 if nothing settles it */
    int *set_aside;    /* [set_aside_count]: the lines of titles, units, totals and remarks */
    int set_aside_count;
    double *fractions; /* [columns]: among percentages, the largest bare number that may be a
                          fraction; else 0 */
    char **readings;   /* [reading_count]: what the user said to read cells as */
    int reading_count;
} Table;

/* `options` may be NULL. The path "-" is standard input. */
Table *table_read(const char *path, const TableOptions *options, Error *error);
Table *table_parse(const char *source, const void *bytes, size_t size, const TableOptions *options,
                   Error *error);
/* From cells that are apart already. Takes over what `records` holds, even on failure. */
Table *table_from_records(const char *source, Records *records, const TableOptions *options,
                          Error *error);
void table_free(Table *table);

static inline const char *table_cell(const Table *table, int row, int column) {
    return table->cells[(size_t)row * table->columns + column];
}

/* With the white space that its quotes kept at either end. */
static inline const char *table_cell_untrimmed(const Table *table, int row, int column) {
    return records_untrimmed(&table->records, table_cell(table, row, column));
}

/* The column with this name: exactly, or else ignoring case and spacing where only one then
 * matches. Otherwise NAME_UNKNOWN or NAME_AMBIGUOUS. */
int table_find(const Table *table, const char *name);

/* A cell as a number, which may be nan or inf. Refuses one such as 1,234 where the table does not
 * show which mark is its decimal one, and one such as 0.62 among percentages. */
bool table_number(const Table *table, int row, int column, double *value, Error *error);

/* For messages: "line", or in a worksheet "row". */
static inline const char *table_line_word(const Table *table) {
    return records_line_word(&table->records);
}

typedef struct {
    char text[160];
} TablePlace;

/* For messages, after the file's name: "line 7", or "worksheet Runs, row 7". */
TablePlace table_where(const Table *table, int line);

/* Puts the file, and the line and column or the worksheet and cell, before the error's message.
 * Returns false. */
bool table_blame(const Table *table, int row, int column, Error *error);
/* Where the message quotes letters beyond ASCII from a file whose encoding was assumed, it says
 * so, as that may be the cause. Returns false. */
bool table_doubt(const Table *table, Error *error);
