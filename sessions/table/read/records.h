/* Text split into records of cells, before anything is known of what they mean. */
#pragma once

#include "models/support/error.h"

typedef struct {
    int line;
    int first;  /* its first cell */
    int width;  /* its cells, empty ones too */
    int filled; /* at least 1: empty records are not kept */
} Record;

typedef struct {
    char delimiter;
    Record *items;
    int count;
    char **cells; /* trimmed; they point into `text` */
    int cell_count;
    char *text;
} Records;

/* `delimiter` is 0 to go by a sep= line or else by the text. Free `records` even on failure. */
bool records_split(const char *text, char delimiter, Records *records, Error *error);
void records_free(Records *records);

/* "" beyond the record's end. */
static inline char *record_cell(const Records *records, const Record *record, int column) {
    return column < record->width ? records->cells[record->first + column] : "";
}

/* The commonest width of the first records or, with `filled`, their commonest count of cells that
 * are not empty; the largest of equals. */
enum { SAMPLE_RECORDS = 100 };
int records_usual(const Records *records, bool filled, int *how_many);
