#include "sessions/store/guard.h"

#include "models/support/memory.h"
#include "sessions/store/hash.h"

#include <errno.h>
#include <stdlib.h>

static FileGuard *guard_of(const sqlite3_file *file) {
    return (FileGuard *)file->pMethods;
}

static bool look(const FileGuard *guard, struct stat *now) {
    return !stat(guard->path, now) && now->st_dev == guard->seen.st_dev &&
           now->st_ino == guard->seen.st_ino;
}

bool guard_in_place(const FileGuard *guard) {
    return look(guard, &(struct stat){0});
}

bool guard_untouched(const FileGuard *guard) {
    struct stat now;
    return look(guard, &now) && now.st_size == guard->seen.st_size &&
           now.st_ctim.tv_sec == guard->seen.st_ctim.tv_sec &&
           now.st_ctim.tv_nsec == guard->seen.st_ctim.tv_nsec;
}

void guard_accept(FileGuard *guard) {
    struct stat now;
    if (look(guard, &now))
        guard->seen = now;
}

static int64_t size_of(const FileGuard *guard) {
    sqlite3_int64 size = -1;
    guard->real->xFileSize(guard->file, &size);
    return size;
}

/* Trips the guard if the file has changed. Returns SQLite's code. */
static int verify(FileGuard *guard) {
    enum { LARGEST_PAGE = 65536 };
    char *page = reallocate(NULL, LARGEST_PAGE, 1);
    int code = SQLITE_OK;
    bool same = true;
    for (int i = guard->read_count - 1; same && !code && i >= 0; i--) {
        const PageRead *read = &guard->reads[i];
        code = guard->real->xRead(guard->file, page, read->size, read->offset);
        same =
            code ? code != SQLITE_IOERR_SHORT_READ : hash_bytes(0, page, read->size) == read->hash;
    }
    free(page);
    guard->tripped = !same || size_of(guard) != guard->size || !guard_in_place(guard);
    guard->armed = false;
    return guard->tripped ? SQLITE_OK : code;
}

/* Forgets the reads, as this connection's own writes, even a rollback's, change those pages. */
static int before_writing(FileGuard *guard) {
    int code = guard->armed ? verify(guard) : SQLITE_OK;
    guard->read_count = 0;
    return code;
}

static int guarded_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    FileGuard *guard = guard_of(file);
    int code = before_writing(guard);
    /* No error if it has tripped, or SQLite would write its journal's pages into the file. */
    return code || guard->tripped ? code : guard->real->xWrite(file, bytes, size, offset);
}

static int guarded_truncate(sqlite3_file *file, sqlite3_int64 size) {
    FileGuard *guard = guard_of(file);
    int code = before_writing(guard);
    return code || guard->tripped ? code : guard->real->xTruncate(file, size);
}

static int guarded_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    FileGuard *guard = guard_of(file);
    int code = guard->real->xRead(file, bytes, size, offset);
    if (code == SQLITE_OK && guard->watching)
        APPEND(guard->reads, guard->read_count,
               (PageRead){.offset = offset, .size = size, .hash = hash_bytes(0, bytes, size)});
    return code;
}

static int guarded_lock(sqlite3_file *file, int level) {
    FileGuard *guard = guard_of(file);
    errno = 0;
    int code = guard->real->xLock(file, level);
    /* SQLite takes this for another process's lock, and would wait for it. */
    if (code == SQLITE_BUSY && errno == ENOLCK) {
        guard->lockless = true;
        return SQLITE_IOERR_LOCK;
    }
    if (code == SQLITE_OK && level == SQLITE_LOCK_SHARED) {
        guard->read_count = 0;
        guard->armed = false;
    } else if (code == SQLITE_OK && level == SQLITE_LOCK_RESERVED) {
        guard->size = size_of(guard);
        guard->armed = true;
    }
    return code;
}

void guard_attach(FileGuard *guard, sqlite3_file *file, const char *path, const struct stat *seen) {
    *guard = (FileGuard){.methods = *file->pMethods,
                         .real = file->pMethods,
                         .file = file,
                         .path = path,
                         .seen = *seen};
    guard->methods.xRead = guarded_read;
    guard->methods.xWrite = guarded_write;
    guard->methods.xTruncate = guarded_truncate;
    guard->methods.xLock = guarded_lock;
    file->pMethods = &guard->methods;
}

void guard_free(FileGuard *guard) {
    free(guard->reads);
    *guard = (FileGuard){0};
}
