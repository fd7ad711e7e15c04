#include "tests/sessions/store/disk.h"

#include <sqlite3.h>
#include <unistd.h>

DiskHooks disk_hooks;
static bool in_hook;

static struct {
    Fault fault;
    int countdown; /* 0 while the disk is well */
    bool struck;
} disk;

static bool strikes(bool applies) {
    if (!applies || !disk.countdown)
        return false;
    if (disk.countdown > 1) {
        disk.countdown--;
        return false;
    }
    if (disk.fault == FAULT_KILL)
        _exit(KILLED);
    disk.countdown = disk.fault == FAULT_LASTING || disk.fault == FAULT_FULL;
    return disk.struck = true;
}

static bool write_strikes(void) {
    return strikes(disk.fault != FAULT_FULL && disk.fault != FAULT_READING);
}

static sqlite3_vfs *real_vfs;
static const sqlite3_io_methods *real; /* a study and its journal differ only in how they lock */

static int faulty_read(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset) {
    return strikes(disk.fault == FAULT_READING) ? SQLITE_IOERR_READ
                                                : real->xRead(file, bytes, size, offset);
}

/* A write that fails has written half. */
static int faulty_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset) {
    if (!strikes(disk.fault != FAULT_READING))
        return real->xWrite(file, bytes, size, offset);
    if (size > 1)
        real->xWrite(file, bytes, size / 2, offset);
    return disk.fault == FAULT_FULL ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

static int faulty_sync(sqlite3_file *file, int flags) {
    if (disk_hooks.sync && !in_hook) {
        in_hook = true;
        disk_hooks.sync();
        in_hook = false;
    }
    return write_strikes() ? SQLITE_IOERR_FSYNC : real->xSync(file, flags);
}

static int faulty_truncate(sqlite3_file *file, sqlite3_int64 size) {
    return write_strikes() ? SQLITE_IOERR_TRUNCATE : real->xTruncate(file, size);
}

static void before_locking(int level) {
    if (disk_hooks.lock && !in_hook) {
        in_hook = true;
        disk_hooks.lock(level);
        in_hook = false;
    }
}

static int hooked_lock(sqlite3_file *file, int level) {
    before_locking(level);
    return real->xLock(file, level);
}

static int hooked_unlock(sqlite3_file *file, int level) {
    before_locking(level);
    return real->xUnlock(file, level);
}

static int faulty_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags,
                       int *out) {
    (void)vfs;
    static sqlite3_io_methods kinds[2];
    int code = real_vfs->xOpen(real_vfs, name, file, flags, out);
    if (code != SQLITE_OK)
        return code;
    sqlite3_io_methods *methods = &kinds[!(flags & SQLITE_OPEN_MAIN_DB)];
    *methods = *file->pMethods;
    if (flags & SQLITE_OPEN_MAIN_DB) {
        real = file->pMethods;
        methods->xLock = hooked_lock;
        methods->xUnlock = hooked_unlock;
    }
    methods->xRead = faulty_read;
    methods->xWrite = faulty_write;
    methods->xSync = faulty_sync;
    methods->xTruncate = faulty_truncate;
    file->pMethods = methods;
    return SQLITE_OK;
}

static int faulty_delete(sqlite3_vfs *vfs, const char *name, int sync) {
    (void)vfs;
    int code = write_strikes() ? SQLITE_IOERR_DELETE : real_vfs->xDelete(real_vfs, name, sync);
    return code == SQLITE_OK && sync && write_strikes() ? SQLITE_IOERR_DIR_FSYNC : code;
}

void use_faulty_disk(void) {
    static sqlite3_vfs vfs;
    real_vfs = sqlite3_vfs_find(NULL);
    vfs = *real_vfs;
    vfs.zName = "faulty";
    vfs.xOpen = faulty_open;
    vfs.xDelete = faulty_delete;
    sqlite3_vfs_register(&vfs, true);
}

void break_disk(Fault fault, int nth) {
    disk.fault = fault;
    disk.countdown = nth;
    disk.struck = false;
}

bool mend_disk(void) {
    disk.countdown = 0;
    return disk.struck;
}
