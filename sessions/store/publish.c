#include "sessions/store/publish.h"

#include "models/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_create(const char *path, Error *error) {
    if (errno == EEXIST)
        return fail(error, "%.250s already exists; choose another name", path);
    return fail(error, "cannot create %.250s: %s", path, strerror(errno));
}

static bool check_vacant(const char *path, Error *error) {
    struct stat status;
    if (!lstat(path, &status)) {
        errno = EEXIST;
        return cannot_create(path, error);
    }
    /* SQLite would roll such a journal back into the new file, and its own study may need it. */
    char *journal = format_text("%s-journal", path);
    bool ok = lstat(journal, &status)
                  ? errno == ENOENT || cannot_create(path, error)
                  : fail(error, "%.250s belongs to an earlier study of that name; move it first",
                         journal);
    free(journal);
    return ok;
}

/* NFS cannot rename without replacing, and FAT cannot link. */
static bool give_name(const char *draft, const char *path, Error *error) {
    return !renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) || !link(draft, path) ||
           cannot_create(path, error);
}

bool database_publish(Database *database, const char *path, Error *error) {
    if (!check_vacant(path, error))
        return false;
    uint64_t tag;
    sqlite3_randomness(sizeof tag, &tag);
    char *copy = duplicate_text(path), *folder = dirname(copy);
    char *draft = format_text("%s%s/.cairn-%llx", *folder == '/' ? "" : "./", folder,
                              (unsigned long long)tag);
    int made = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool ok = (made >= 0 && !close(made)) || cannot_create(path, error);
    ok = ok && database_copy_to(database, draft, path, error) && give_name(draft, path, error);
    if (made >= 0)
        unlink(draft);
    /* As in SQLite, a folder that cannot be synced is no failure: some file systems never can. */
    int entries = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (entries >= 0) {
        fsync(entries);
        close(entries);
    }
    free(draft);
    free(copy);
    return ok;
}
