/* An .xlsx workbook that is open for reading: its worksheets' names, and what they share. */
#pragma once

#include "sessions/table/workbook/archive.h"
#include "sessions/table/workbook/number_format.h"

#include <stdint.h>

enum {
    MAX_WORKSHEETS = 1000,
    MAX_WORKBOOK_CELLS = 20000000,
    MAX_WORKBOOK_TEXT = 256 << 20,
};

/* Texts end to end, each found by its offset. */
typedef struct {
    char *bytes;
    size_t size, room;
} TextPool;

/* Adds the text, after the byte `mark`. Fails past MAX_WORKBOOK_TEXT. */
bool text_pool_add(TextPool *pool, char mark, const char *text, uint32_t *offset, Error *error);

typedef struct {
    char *name;
    char *id;   /* of its relationship */
    char *part; /* NULL for a chart or the like */
    bool hidden;
} WorksheetEntry;

typedef struct {
    ArchiveReader *archive;
    WorksheetEntry *worksheets; /* [count], without charts */
    int count;
    bool from_1904;
    bool by_spreadsheet; /* one saved it, and not a program with its own idea of numbers */
    bool asks_to_calculate;
    TextPool strings;
    uint32_t *string_offsets; /* [string_count] */
    int string_count;
    NumberFormat *formats; /* [format_count], by id */
    int format_count;
    uint16_t *styles; /* [style_count]: each one's format */
    int style_count;
} Workbook;

/* Whether the bytes start as a spreadsheet's own file does, even one that cannot be read. */
bool workbook_recognised(const void *bytes, size_t size);
/* Borrows the bytes. Says what a file is that is not .xlsx. */
Workbook *workbook_open(const void *bytes, size_t size, Error *error);
void workbook_close(Workbook *workbook);
