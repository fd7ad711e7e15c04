#include "sessions/table/import/origin.h"

#include "models/support/memory.h"
#include "sessions/table/import/compare.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/text_set.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Each is so many characters. A digest is a space, the column, a kind and a value. */
enum {
    NUMBER = 12,
    HEAD = 2 * NUMBER + 1,
    COLUMN = 5,
    VALUE = 10,
    DIGEST = 1 + COLUMN + 1 + VALUE
};
enum { MAX_FIGURE_COLUMNS = 3, FIGURE_DIGITS = 4 };

/* Kinds. A date's value is its year, the lesser and the greater of its month and day, and its
 * minute; its kind says which is the month, if the cell shows that. */
enum {
    KIND_NAME = 'n',
    KIND_ROW_NUMBER = 'r',
    KIND_FIGURE = 'f', /* a fraction or a duration, which may be rounded or worked out anew */
    KIND_DATE = 'd',
    KIND_DATE_MONTH_LESS = 'l',
    KIND_DATE_MONTH_GREATER = 'g',
};

static void put_hex(char *to, uint64_t value, int digits) {
    for (; digits--; value >>= 4)
        to[digits] = "0123456789abcdef"[value & 15];
}

/* A 12-hour clock hides which half of the day it is. 0 stands for no time too. */
static int minute_of(const char *rest) {
    struct tm time = {0};
    return strptime(rest + strspn(rest, " T,_"), "%H:%M", &time)
               ? time.tm_hour % 12 * 60 + time.tm_min
               : 0;
}

static int count_numbers(const char *cell) {
    int count = 0;
    for (; *cell; cell++)
        count += isdigit((unsigned char)cell[0]) && !isdigit((unsigned char)cell[1]);
    return count;
}

static char read_date(const char *cell, uint64_t *value) {
    struct tm date;
    bool ambiguous;
    const char *rest = date_read(cell, &date, &ambiguous);
    if (!rest)
        return 0;
    int month = date.tm_mon + 1, day = date.tm_mday;
    int days = month <= day ? month << 8 | day : day << 8 | month;
    *value = ((uint64_t)((date.tm_year + 1900) % 100) << 16 | days) << 16 | minute_of(rest);
    if (ambiguous)
        return KIND_DATE;
    return month <= day ? KIND_DATE_MONTH_LESS : KIND_DATE_MONTH_GREATER;
}

/* 007 and 7.0 are 7. A fraction goes by its first digits. */
static char read_number(const char *cell, uint64_t *value) {
    const char *mark = strpbrk(cell, ".,");
    bool whole = !mark || !mark[1 + strspn(mark + 1, "0")];
    char digits[64];
    size_t count = 0, most = whole ? sizeof digits - 1 : FIGURE_DIGITS;
    for (; *cell && count < most && !(whole ? cell == mark : tolower(*cell) == 'e'); cell++)
        if (isdigit((unsigned char)*cell) && (count || *cell != '0'))
            digits[count++] = *cell;
    while (!whole && count && digits[count - 1] == '0')
        count--;
    digits[count] = '\0';
    *value = text_hash(0, digits);
    return whole ? KIND_NAME : KIND_FIGURE;
}

/* 0 for a cell that says nothing. */
static char read_cell(const char *cell, uint64_t *value) {
    if (numeral_kind(cell))
        return count_numbers(cell) ? read_number(cell, value) : 0;
    if (word_missing(cell))
        return 0;
    char kind = count_numbers(cell) > 1 && (isdigit((unsigned char)*cell) || strchr(cell, ' '))
                    ? read_date(cell, value)
                    : 0;
    if (kind)
        return kind;
    char folded[128];
    size_t count = 0;
    for (const char *c = cell; *c; c++)
        if (!isspace((unsigned char)*c) && count < sizeof folded - 1)
            folded[count++] = (char)tolower(*c);
    folded[count] = '\0';
    bool clock = strchr(folded, ':') && !folded[strspn(folded, "0123456789:.,apm")];
    *value = clock && minute_of(folded) ? (uint64_t)minute_of(folded) : text_hash(0, folded);
    return clock && strpbrk(folded, ".,") ? KIND_FIGURE : KIND_NAME;
}

/* Whether the column holds each number from 0 or 1 up once, in any order. */
static bool counts_rows(const Table *table, int column) {
    bool *seen = allocate(table->rows + 1, sizeof *seen),
         counts = table->rows > 1 || !*table->names[column];
    for (int row = 0; counts && row < table->rows; row++) {
        double value;
        counts = numeral_read(table_cell(table, row, column), '.', &value) && value >= 0 &&
                 value <= table->rows && value == floor(value) && !seen[(int)value];
        seen[counts ? (int)value : 0] = true;
    }
    counts = counts && seen[0] != seen[table->rows];
    free(seen);
    return counts;
}

/* In a log, the other columns are other metrics, and only those that name the run count. Outside an
 * export, trial numbers may be another tool's. */
static bool is_bookkeeping(const Roles *roles, int column) {
    if (column == roles->trial)
        return roles->status < 0;
    return roles->run_name[column] ||
           (roles->epoch < 0 && (roles->spare[column] || roles_is_label(roles, column)));
}

Bookkeeping bookkeeping_find(const Table *table, const Roles *roles) {
    Bookkeeping found = {0};
    for (int c = 0, figures = 0; c < table->columns && found.count < MAX_DIGESTS; c++) {
        char kind = 0;
        uint64_t name = 0;
        for (int row = 0; is_bookkeeping(roles, c) && !kind && row < table->rows; row++)
            kind = read_cell(table_cell(table, row, c), &name);
        if (!kind || (kind == KIND_FIGURE && figures++ >= MAX_FIGURE_COLUMNS))
            continue;
        if (!read_cell(table->names[c], &name))
            name = 0;
        found.items[found.count].column = c;
        found.items[found.count].name = name;
        found.items[found.count++].counts_rows = counts_rows(table, c);
    }
    return found;
}

char *origin_of_row(const Bookkeeping *bookkeeping, const Table *table, int row) {
    char origin[HEAD + MAX_DIGESTS * DIGEST + 1], *end = origin + HEAD;
    memset(origin, '0', HEAD);
    for (int i = 0; i < bookkeeping->count; i++) {
        uint64_t value;
        char kind = read_cell(table_cell(table, row, bookkeeping->items[i].column), &value);
        if (!kind)
            continue;
        *end = ' ';
        put_hex(end + 1, bookkeeping->items[i].name, COLUMN);
        end[1 + COLUMN] = bookkeeping->items[i].counts_rows ? KIND_ROW_NUMBER : kind;
        put_hex(end + DIGEST - VALUE, value, VALUE);
        end += DIGEST;
    }
    *end = '\0';
    return origin[HEAD] ? duplicate_text(origin) : NULL;
}

/* A study's file may hold anything, so the length is checked. */
static const char *digests_of(const char *origin) {
    size_t length = origin ? strlen(origin) : 0;
    return length > HEAD && (length - HEAD) % DIGEST == 0 ? origin + HEAD : "";
}

char *origin_stamp(const char *origin, uint64_t series, uint64_t checksum) {
    const char *digests = digests_of(origin);
    char *stamped = allocate(HEAD + strlen(digests) + 1, 1);
    put_hex(stamped, series, NUMBER);
    stamped[NUMBER] = ' ';
    put_hex(stamped + NUMBER + 1, checksum, NUMBER);
    memcpy(stamped + HEAD, digests, strlen(digests) + 1);
    return stamped;
}

uint64_t origin_series(const char *origin) {
    return origin ? strtoull(origin, NULL, 16) : 0;
}

uint64_t origin_checksum(const char *origin) {
    return origin && strlen(origin) >= HEAD ? strtoull(origin + NUMBER, NULL, 16) : 0;
}

bool origin_has_digests(const char *origin) {
    return *digests_of(origin);
}

static char kind_of(const char *digest) {
    return digest[1 + COLUMN];
}

double origin_identity(const char *origin) {
    uint64_t identity = 0;
    for (const char *digest = digests_of(origin); *digest; digest += DIGEST) {
        char copy[DIGEST + 1] = "";
        memcpy(copy, digest, DIGEST);
        copy[1 + COLUMN] = ' ';
        if (kind_of(digest) != KIND_ROW_NUMBER && kind_of(digest) != KIND_FIGURE)
            identity += text_hash(0, copy);
    }
    return (double)(identity >> 12);
}

static bool is_date(char kind) {
    return kind == KIND_DATE || kind == KIND_DATE_MONTH_LESS || kind == KIND_DATE_MONTH_GREATER;
}

static bool dates_differ(const char *read, const char *stored) {
    enum { DAY = 6, MINUTE = VALUE - DAY };
    const char *a = read + DIGEST - VALUE, *b = stored + DIGEST - VALUE;
    bool ordered = kind_of(read) != KIND_DATE && kind_of(stored) != KIND_DATE;
    bool timed = strncmp(a + DAY, "0000", MINUTE) != 0 && strncmp(b + DAY, "0000", MINUTE) != 0;
    return strncmp(a, b, timed ? VALUE : DAY) != 0 || (ordered && kind_of(read) != kind_of(stored));
}

/* A spreadsheet may turn a date into a number or a time of day, so those say nothing of it. */
OriginDifference origins_compare(const char *read, const char *stored) {
    OriginDifference difference = {0};
    const char *others = digests_of(stored);
    for (const char *a = digests_of(read); *a; a += DIGEST) {
        bool found = false, differs = true, figure = false;
        for (const char *b = others; *b && kind_of(a) != KIND_ROW_NUMBER; b += DIGEST) {
            if (strncmp(a, b, 1 + COLUMN) != 0 || is_date(kind_of(a)) != is_date(kind_of(b)))
                continue;
            found = true;
            figure = kind_of(a) == KIND_FIGURE || kind_of(b) == KIND_FIGURE;
            differs = differs && (is_date(kind_of(a)) ? dates_differ(a, b)
                                                      : strncmp(a + DIGEST - VALUE,
                                                                b + DIGEST - VALUE, VALUE) != 0);
        }
        difference.anchored |= found && !differs && !figure;
        if (found && differs) {
            difference.any = true;
            difference.date |= is_date(kind_of(a));
            difference.name |= !is_date(kind_of(a)) && !figure;
        }
    }
    return difference;
}

bool cells_alike(const char *a, const char *b) {
    if (!strcmp(a, b))
        return true;
    double x, y;
    if (number_parse(a, &x) && number_parse(b, &y))
        return same_number(x, y) || same_number(y, x);
    uint64_t left = 0, right = 0;
    char kind = read_cell(a, &left), other = read_cell(b, &right);
    return left == right && (kind == other || (is_date(kind) && is_date(other) &&
                                               (kind == KIND_DATE || other == KIND_DATE)));
}
