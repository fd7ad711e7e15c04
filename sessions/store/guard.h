/* Stands between SQLite and a study's file, because `cp` and sync clients take no locks.
 *
 * A transaction's first write goes ahead only if the path still names the file that was opened, and
 * every page that the transaction read is still as it was. Otherwise all its writes are discarded,
 * as they would corrupt whatever is there now. Timestamps could not tell: they are too coarse. */
#pragma once

#include <sqlite3.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

typedef struct {
    int64_t offset;
    int size;
    uint64_t hash;
} PageRead;

typedef struct {
    sqlite3_io_methods methods; /* first, so that a file leads to its guard */
    const sqlite3_io_methods *real;
    sqlite3_file *file;
    const char *path;
    struct stat seen; /* when it was opened, or last written by this connection */
    bool watching;    /* the transaction is one that writes */
    bool armed;       /* it holds the write lock, and has written nothing yet */
    bool tripped;     /* the file changed under it */
    bool lockless;    /* the file system has no locks */
    int64_t size;
    PageRead *reads;
    int read_count;
} FileGuard;

/* `seen` is from before the file was opened. The guard must not move, and outlasts the connection,
 * as `path` does. */
void guard_attach(FileGuard *guard, sqlite3_file *file, const char *path, const struct stat *seen);
void guard_free(FileGuard *guard);

/* Whether the path still names the file that was opened. */
bool guard_in_place(const FileGuard *guard);
/* Whether it also looks as it did, so that no other program is likely to have written to it. */
bool guard_untouched(const FileGuard *guard);
/* Takes its present look as this connection's own work. */
void guard_accept(FileGuard *guard);
