#include "tests/support/support.h"

#include "models/support/memory.h"

#include <criterion/criterion.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Criterion gives each test a process of its own. */
static char *folder;
static pid_t owner;
static void **kept;
static int kept_count;

void *until_end(void *memory) {
    APPEND(kept, kept_count, memory);
    return memory;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

__attribute__((destructor)) static void remove_folder(void) {
    if (folder && getpid() == owner)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *temp_path(const char *name) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        folder = format_text("%s/cairn-test-XXXXXX", parent ? parent : "/tmp");
        cr_assert(mkdtemp(folder));
        owner = getpid();
    }
    return until_end(format_text("%s/%s", folder, name));
}

const char *temp_file(const char *name, const char *content) {
    const char *path = temp_path(name);
    FILE *file = fopen(path, "we");
    cr_assert(file && fputs(content, file) >= 0 && !fclose(file), "cannot write %s", path);
    return path;
}

const char *file_content(const char *path, size_t *size) {
    FILE *file = fopen(path, "re");
    cr_assert(file && !fseek(file, 0, SEEK_END), "cannot read %s", path);
    size_t length = ftell(file);
    char *content = until_end(allocate(length + 1, 1));
    rewind(file);
    cr_assert_eq(fread(content, 1, length, file), length);
    fclose(file);
    if (size)
        *size = length;
    return content;
}

const char *build_path(const char *name) {
    const char *build = getenv("CAIRN_BUILD");
    char *absolute = until_end(realpath(build ? build : "build", NULL));
    cr_assert(absolute, "set CAIRN_BUILD to the build folder");
    return until_end(format_text("%s/%s", absolute, name));
}
