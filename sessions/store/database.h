/* A study's SQLite database: opening it, transactions and rows.
 *
 * The first failure in a transaction is kept, and makes later statements do nothing. So callers
 * need not check each one: database_commit() reports it. */
#pragma once

#include "models/support/error.h"

#include <stddef.h>
#include <stdint.h>

enum { FORMAT_VERSION = 2 };

typedef struct Database Database;

/* An empty one in memory. `name` is for messages. */
Database *database_new(const char *name);
/* The first transaction opens the file, and so does any that finds it replaced or changed. */
Database *database_at(const char *path);
void database_close(Database *database);
bool database_read_only(const Database *database);

/* Fills the empty file at `path`, and syncs it. `name` is for messages. */
bool database_copy_to(Database *database, const char *path, const char *name, Error *error);

/* A glance is a read that gives up soon if another process is saving; see database_busy(). */
typedef enum { ACCESS_GLANCE, ACCESS_READ, ACCESS_WRITE } Access;

/* Returns the file's format, which is at most FORMAT_VERSION unless the transaction has failed. */
int database_begin(Database *database, Access access);
/* Rolls back instead, and fills `error`, if anything failed. */
bool database_commit(Database *database, Error *error);
/* Ends a transaction that the caller refuses. A failure of the file is the deeper cause, so its
 * message replaces the one in `error`. Returns false. */
bool database_abandon(Database *database, Error *error);

bool database_ok(const Database *database);
/* Whether the last failure was a lock that another process held for too long. */
bool database_busy(const Database *database);
/* Whether it was that the file is missing, or does not hold what it should. */
bool database_unsound(const Database *database);
/* Fails the transaction with "NAME verdict: cause". */
void database_fail(Database *database, const char *verdict, const char *cause);
/* Likewise, because the file holds something that cairn would not have written. */
void database_damaged(Database *database, const char *cause);
/* Fails the transaction unless SQLite finds the file's structure sound. */
void database_check(Database *database);

typedef enum { SQL_NULL, SQL_INTEGER, SQL_REAL, SQL_TEXT, SQL_BLOB } SqlType;

/* The fields that its type does not use are zero. */
typedef struct {
    SqlType type;
    uint32_t size; /* of the text or the blob */
    int64_t integer;
    double real;
    const char *text;
    const void *blob; /* not aligned */
} SqlValue;

typedef struct {
    const SqlValue *cells;
    int count;
} SqlRow;

#define SQL_ROW(...)                                  \
    (&(const SqlRow){(const SqlValue[]){__VA_ARGS__}, \
                     sizeof((SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue)})

SqlValue sql_integer(int64_t value);
/* NAN and NULL give a null cell. */
SqlValue sql_real(double value);
SqlValue sql_text(const char *text);
SqlValue sql_blob(const void *bytes, size_t size);
/* An integer cell, or -1 if it is anything but one from 0 to INT_MAX. */
int sql_count(const SqlValue *cell);
/* NAN for a null cell. */
double sql_number(const SqlValue *cell);
/* Mixes a cell's type and value into a hash. */
uint64_t sql_hash(uint64_t hash, const SqlValue *cell);

/* Statements are kept by their text, so only one query of each runs at a time. */
typedef struct SqlQuery SqlQuery;

/* `parameters` may be NULL. Its texts and blobs must outlast the query. */
SqlQuery *database_query(Database *database, const char *sql, const SqlRow *parameters);
/* False at the end or on failure. The row lasts until the next one. */
bool database_next(Database *database, SqlQuery *query, SqlRow *row);
/* Runs a statement, and returns the first cell of its first row as an integer, or 0. */
int64_t database_run(Database *database, const char *sql, const SqlRow *parameters);
/* Runs statements that change the tables themselves, after ending every query. */
void database_execute(Database *database, const char *sql);
