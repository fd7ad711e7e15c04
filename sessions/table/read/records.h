/* A file as records of cells, whatever its format, before anything is known of what they mean. */
#pragma once

#include "sessions/table/workbook/cells.h"

enum {
    MAX_TABLE_BYTES = 256 << 20,
    MAX_TABLE_ROWS = 2000000,
    MAX_TABLE_COLUMNS = 16384,
    MAX_TABLE_CELLS = 20000000,
    MAX_CELL_BYTES = 100000,
};

typedef struct {
    int line;
    int first;  /* its first cell */
    int width;  /* its cells, empty ones too */
    int filled; /* at least 1: empty records are not kept */
} Record;

/* A cell that had white space at an end, within its quotes. */
typedef struct {
    const char *cell;
    char *whole;
} PaddedCell;

typedef struct {
    char delimiter; /* or 0, in a format that has none */
    char *encoding; /* if the file does not name it and it is not UTF-8; otherwise NULL */
    Record *items;
    int count;
    char **cells; /* trimmed; they point into `text` */
    int cell_count;
    char *text;
    size_t text_size;
    PaddedCell *padded; /* in the order of `text` */
    int padded_count;
    /* Of a workbook only. Its `line`s are rows. */
    char *worksheet;
    char *other_worksheets; /* "a, b": tables that were passed over for this one; or NULL */
    MergedCells *merges;
    int merge_count, hidden_rows;
    int worksheet_count; /* of those that are not hidden */
} Records;

void records_free(Records *records);

/* The cell with any white space that was trimmed from it. */
const char *records_untrimmed(const Records *records, const char *cell);

/* What a workbook says that the cell holds. In any other file it is HOLDS_TEXT. */
static inline int records_holds(const Records *records, const char *cell) {
    return records->worksheet && (uintptr_t)cell - (uintptr_t)records->text < records->text_size &&
                   (unsigned char)cell[-1] < HOLDS_COUNT
               ? cell[-1]
               : HOLDS_TEXT;
}

static inline const char *records_line_word(const Records *records) {
    return records->worksheet ? "row" : "line";
}

/* The first record that is on this line or after it; or `count`. */
int records_from_line(const Records *records, int line);

/* "" beyond the record's end. */
static inline char *record_cell(const Records *records, const Record *record, int column) {
    return column < record->width ? records->cells[record->first + column] : "";
}

/* The commonest width of the first records or, with `filled`, their commonest count of cells that
 * are not empty or are merged with one above; the largest of equals. */
enum { SAMPLE_RECORDS = 100 };
int records_usual(const Records *records, bool filled, int *how_many);
