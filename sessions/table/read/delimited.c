#include "sessions/table/read/delimited.h"

#include "core/space/text.h"
#include "models/support/memory.h"
#include "sessions/table/read/decode.h"
#include "sessions/table/read/words.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\ufeff"

typedef struct {
    Records *records;
    Record record; /* under way */
    Error *error;
    bool failed;
} Splitter;

static void refuse(Splitter *splitter, const char *what, int limit) {
    if (!splitter->failed)
        error_set(splitter->error, STATUS_FAILED, "line %d goes past the limit of %d %s",
                  splitter->record.line, limit, what);
    splitter->failed = true;
}

/* Files that were joined end to end have a mark before each header. */
static const char *skip_mark(const char *text) {
    return strncmp(text, BYTE_ORDER_MARK, 3) ? text : text + 3;
}

static void end_cell(void *bytes, size_t size, void *context) {
    Splitter *splitter = context;
    Records *records = splitter->records;
    if (size > MAX_CELL_BYTES)
        refuse(splitter, "bytes in a cell", MAX_CELL_BYTES);
    else if (splitter->record.width == MAX_TABLE_COLUMNS)
        refuse(splitter, "columns", MAX_TABLE_COLUMNS);
    else if (records->cell_count == MAX_TABLE_CELLS)
        refuse(splitter, "cells", MAX_TABLE_CELLS);
    if (splitter->failed)
        return;
    char *cell = records->text + records->text_size;
    if (size)
        memcpy(cell, bytes, size);
    cell[size] = '\0';
    records->text_size += size + 1;
    cell = text_trim(cell);
    bool padded = strlen(cell) < size, guarded = *cell == '\'' && cell_needs_guard(cell + 1);
    if (padded) {
        int skip = guarded && *(char *)bytes == '\'';
        APPEND(records->padded, records->padded_count,
               (PaddedCell){cell + guarded,
                            format_text("%.*s", (int)size - skip, (char *)bytes + skip)});
    }
    cell += guarded;
    APPEND(records->cells, records->cell_count, cell);
    splitter->record.width++;
    splitter->record.filled += *cell != '\0';
}

static void end_record(int terminator, void *context) {
    (void)terminator;
    Splitter *splitter = context;
    Records *records = splitter->records;
    if (records->count > MAX_TABLE_ROWS)
        refuse(splitter, "rows", MAX_TABLE_ROWS);
    else if (splitter->record.filled)
        APPEND(records->items, records->count, splitter->record);
    splitter->record = (Record){.first = records->cell_count};
}

/* The length of a line with its end, which is LF, CR, or any number of CRs and an LF. */
static size_t line_length(const char *text, int *lines) {
    size_t length = strcspn(text, "\r\n"), returns = strspn(text + length, "\r");
    bool feed = text[length + returns] == '\n';
    *lines = feed ? 1 : (int)returns;
    return length + returns + feed;
}

/* libcsv holds a whole cell before handing it over, so an endless one is stopped here. */
static void *grow_cell(void *cell, size_t size) {
    return size > (size_t)2 * MAX_CELL_BYTES ? NULL : reallocate(cell, size, 1);
}

/* libcsv is fed a line at a time, which gives line numbers. A stray quote within one line, as in
 * 5" pipe, is text unless `strict`; a cell that runs over lines must be well formed, or it could
 * swallow rows. */
static bool split(const char *text, int line, int most, bool strict, Records *records,
                  Error *error) {
    records->text = reallocate(NULL, strlen(text) + 2, 1);
    Splitter splitter = {.records = records, .error = error};
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, records->delimiter);
    csv_set_blk_size(&parser, MAX_CELL_BYTES);
    csv_set_realloc_func(&parser, grow_cell);
    bool sound = true;
    while (*text && sound && !splitter.failed && records->count < most) {
        bool within = parser.quoted;
        if (!within) {
            text = skip_mark(text);
            splitter.record.line = line;
        }
        int lines;
        size_t length = line_length(text, &lines);
        csv_set_opts(&parser, within || strict ? CSV_STRICT : 0);
        sound = csv_parse(&parser, text, length, end_cell, end_record, &splitter) == length;
        text += length;
        line += lines;
    }
    if (csv_error(&parser) == CSV_ENOMEM && !parser.quoted)
        refuse(&splitter, "bytes in a cell", MAX_CELL_BYTES);
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    sound = sound && !csv_fini(&parser, end_cell, end_record, &splitter);
    csv_free(&parser);
    return !splitter.failed &&
           (sound || fail(error, "a quote on line %d is not closed where its cell ends",
                          splitter.record.line));
}

/* How many records the delimiter splits, and how evenly; 0 if it splits too few. */
static int delimiter_score(const char *text, char delimiter, bool strict) {
    Records sample = {.delimiter = delimiter};
    bool sound = split(text, 1, SAMPLE_RECORDS, strict, &sample, &(Error){0});
    int even, score = records_usual(&sample, false, &even) > 1 ? even : 0;
    for (int i = 0; i < sample.count; i++)
        score += sample.items[i].width > 1;
    /* One column of labels may hold the odd semicolon. */
    bool splits = score > sample.count || (delimiter == ',' && !strict);
    records_free(&sample);
    return splits && (sound || !strict) ? score : 0;
}

/* One under which the quotes make sense beats any other. The comma comes last, and so loses a tie,
 * since it may be a decimal mark. */
static char find_delimiter(const char *text) {
    char best = ',';
    int best_score = 0;
    for (int strict = 1; strict >= 0 && !best_score; strict--)
        for (const char *delimiter = "\t;|,"; *delimiter; delimiter++) {
            int score = delimiter_score(text, *delimiter, strict);
            best = score > best_score ? *delimiter : best;
            best_score = score > best_score ? score : best_score;
        }
    return best;
}

bool delimited_read(const char *bytes, size_t size, const char *encoding, char delimiter,
                    Records *records, Error *error) {
    char *decoded =
        size ? decode_text(bytes, size, encoding, &records->encoding, error) : duplicate_text("");
    if (!decoded)
        return false;
    const char *text = skip_mark(decoded);
    int line = 1;
    const char *hint = text + (*text == '"');
    if (!strncasecmp(hint, "sep=", 4) && hint[4] > 0 && !strchr("\r\n\"", hint[4])) {
        delimiter = delimiter ? delimiter : hint[4];
        text += line_length(text, &line);
        line++;
    }
    records->delimiter = delimiter ? delimiter : find_delimiter(text);
    bool sound = split(text, line, MAX_TABLE_ROWS + 2, false, records, error);
    free(decoded);
    return sound;
}
