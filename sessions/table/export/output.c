#include "sessions/table/export/output.h"

#include "models/support/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_has_content(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size;
}

bool file_starts_with(const char *path, const char *start) {
    char head[32] = "";
    FILE *file = file_has_content(path) ? fopen(path, "rbe") : NULL;
    bool starts =
        file && fgets(head, sizeof head, file) && !strncasecmp(head, start, strlen(start));
    if (file)
        fclose(file);
    return starts;
}

bool check_not_study(const char *path, Error *error) {
    const char *ending = strrchr(path, '.');
    bool named = ending && (!strcmp(ending, ".cairn") || !strncmp(ending, ".cairn-", 7));
    return (!named && !file_starts_with(path, "SQLite format")) ||
           fail(error, "%s is a study, or is named as one; choose another name", path);
}

bool output_open(Output *output, const char *path, Error *error) {
    struct stat status;
    bool exists = !stat(path, &status);
    *output = (Output){0};
    if (!exists || S_ISREG(status.st_mode)) {
        output->target = realpath(path, NULL);
        output->target = output->target ? output->target : duplicate_text(path);
        output->temporary = format_text("%s.%d.part", output->target, getpid());
    }
    output->out = output->temporary ? fopen(output->temporary, "wxe") : fopen(path, "we");
    if (output->out && output->temporary && exists)
        fchmod(fileno(output->out), status.st_mode & 0777);
    if (output->out)
        return true;
    error_set(error, STATUS_FAILED, "cannot write %s: %s", path, strerror(errno));
    free(output->target);
    free(output->temporary);
    return false;
}

bool output_finish(Output *output, const char *path, Error *error) {
    bool written = !ferror(output->out);
    written = !fclose(output->out) && written &&
              (!output->temporary || !rename(output->temporary, output->target));
    if (!written)
        error_set(error, STATUS_FAILED, "cannot write %s: %s", path, strerror(errno));
    if (!written && output->temporary)
        unlink(output->temporary);
    free(output->target);
    free(output->temporary);
    return written;
}

bool output_discard(Output *output) {
    fclose(output->out);
    if (output->temporary)
        unlink(output->temporary);
    free(output->target);
    free(output->temporary);
    return false;
}
