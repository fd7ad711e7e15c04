/* The only part that knows SQLite: opening and publishing files, transactions and rows.
 *
 * The first failure in a transaction is kept, and makes later statements do nothing. So callers
 * need not check each one: database_commit() reports it. */
#pragma once

#include "models/support/error.h"

#include <stddef.h>
#include <stdint.h>

enum { FORMAT_VERSION = 1, MAX_CELLS = 12 };

typedef struct Database Database;

/* Empty tables, in memory. `name` is for messages. */
Database *database_new(const char *name, Error *error);
Database *database_open(const char *path, Error *error);
void database_close(Database *database);
bool database_read_only(const Database *database);

/* A copy in memory. */
Database *database_copy(Database *database, Error *error);
/* Writes a database that is in memory to a new file, whole or not at all. */
bool database_publish(Database *database, const char *path, Error *error);

/* A glance is a read that gives up soon if another process is saving; see database_busy(). */
typedef enum { ACCESS_GLANCE, ACCESS_READ, ACCESS_WRITE } Access;

void database_begin(Database *database, Access access);
/* Rolls back instead, and fills `error`, if anything failed. */
bool database_commit(Database *database, Error *error);
/* Ends a transaction that the caller refuses. A failure of the file is the deeper cause, so its
 * message replaces the one in `error`. Returns false. */
bool database_abandon(Database *database, Error *error);

bool database_ok(const Database *database);
/* Whether the last failure was a lock that another process held for too long. */
bool database_busy(const Database *database);
/* Fails the transaction, because the file holds something that cairn would not have written. */
void database_damaged(Database *database, const char *what);
/* Fails the transaction unless SQLite finds the file's structure sound. */
void database_check(Database *database);

typedef enum { SQL_NULL, SQL_INTEGER, SQL_REAL, SQL_TEXT, SQL_BLOB } SqlType;

/* The fields that its type does not use are zero. */
typedef struct {
    SqlType type;
    int64_t integer;
    double real;
    const char *text;
    const void *blob; /* not aligned */
    size_t size;      /* of the text or the blob */
} SqlValue;

typedef struct {
    SqlValue cells[MAX_CELLS];
    int count;
} SqlRow;

#define SQL_ROW(...) \
    (&(const SqlRow){{__VA_ARGS__}, sizeof((SqlValue[]){__VA_ARGS__}) / sizeof(SqlValue)})

SqlValue sql_integer(int64_t value);
/* NAN and NULL give a null cell. */
SqlValue sql_real(double value);
SqlValue sql_text(const char *text);
SqlValue sql_doubles(const double *values, size_t count);
/* An integer cell, or -1 if it is anything but one from 0 to INT_MAX. */
int sql_count(const SqlValue *cell);

/* `sql` is a string literal, whose statement is kept: only one query of it runs at a time. */
typedef struct sqlite3_stmt Query;

/* `parameters` may be NULL. The texts and blobs must outlast the query. */
Query *database_query(Database *database, const char *sql, const SqlRow *parameters);
/* False at the end or on failure. The row lasts until the next one. */
bool database_next(Database *database, Query *query, SqlRow *row);
/* Runs a statement, and returns the first cell of its first row as an integer, or 0. */
int64_t database_run(Database *database, const char *sql, const SqlRow *parameters);
