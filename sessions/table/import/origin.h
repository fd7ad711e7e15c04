/* What a trial keeps of the row that it came from, so that a later table can be told from a later
 * version of the same one. An origin is a text of three parts:
 *
 *   - the series: a number that all versions of one table share;
 *   - the checksum of the table that last changed the trial;
 *   - a digest of each of the row's bookkeeping cells, its labels and those that have no role.
 *
 * Digests survive a spreadsheet's way of saving dates and numbers. Only dates can be read back from
 * them. Every function takes a NULL origin as one with no digests, in series 0. */
#pragma once

#include "sessions/table/read/roles.h"

enum { MAX_DIGESTS = 16 };

/* The columns of one table that go into origins. */
typedef struct {
    struct {
        int column;
        uint64_t name;
        bool counts_rows; /* it numbers the rows, and so changes when they are sorted */
    } items[MAX_DIGESTS];
    int count;
} Bookkeeping;

Bookkeeping bookkeeping_find(const Table *table, const Roles *roles);
/* An origin with the row's digests alone; NULL if it has none. The caller frees it. */
char *origin_of_row(const Bookkeeping *bookkeeping, const Table *table, int row);
/* With the digests of `origin`. The caller frees it. */
char *origin_stamp(const char *origin, uint64_t series, uint64_t checksum);

/* Both have 48 bits. */
uint64_t origin_series(const char *origin);
uint64_t origin_checksum(const char *origin);
bool origin_has_digests(const char *origin);
/* A hash of the dates, names and whole numbers; 0 if there are none. */
double origin_identity(const char *origin);

/* The kinds of cell that differ, in the columns that both fill. */
typedef struct {
    bool any, date, name; /* a name is a word or a whole number */
    bool anchored;        /* some date or name is the same */
} OriginDifference;

OriginDifference origins_compare(const char *read, const char *stored);

/* Whether two cells say the same, though a spreadsheet may have saved one its own way. */
bool cells_alike(const char *a, const char *b);
