#include "sessions/table/save.h"

#include "models/base/memory.h"
#include "sessions/report/report.h"
#include "sessions/table/export.h"
#include "sessions/table/import.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char *target, *temporary; /* no temporary for a pipe or a device */
    FILE *out;
} Draft;

static bool has_content(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size;
}

static bool starts_with(const char *path, const char *start) {
    char head[32] = "";
    FILE *file = has_content(path) ? fopen(path, "rbe") : NULL;
    bool starts =
        file && fgets(head, sizeof head, file) && !strncasecmp(head, start, strlen(start));
    if (file)
        fclose(file);
    return starts;
}

static bool check_not_study(const char *path, Error *error) {
    const char *ending = strrchr(path, '.');
    bool named = ending && (!strcmp(ending, ".cairn") || !strncmp(ending, ".cairn-", 7));
    return (!named && !starts_with(path, "SQLite format")) ||
           fail(error, "%s is a study, or is named as one; choose another name", path);
}

static bool draft_open(Draft *draft, const char *path, Error *error) {
    struct stat status;
    bool exists = !stat(path, &status);
    *draft = (Draft){0};
    if (!exists || S_ISREG(status.st_mode)) {
        draft->target = realpath(path, NULL);
        draft->target = draft->target ? draft->target : duplicate_text(path);
        draft->temporary = format_text("%s.%d.part", draft->target, getpid());
    }
    draft->out = draft->temporary ? fopen(draft->temporary, "wxe") : fopen(path, "we");
    if (draft->out && draft->temporary && exists)
        fchmod(fileno(draft->out), status.st_mode & 0777);
    if (draft->out)
        return true;
    error_set(error, STATUS_FAILED, "cannot write %s: %s", path, strerror(errno));
    free(draft->target);
    free(draft->temporary);
    return false;
}

static bool draft_finish(Draft *draft, const char *path, Error *error) {
    bool written = !ferror(draft->out);
    written = !fclose(draft->out) && written &&
              (!draft->temporary || !rename(draft->temporary, draft->target));
    if (!written)
        error_set(error, STATUS_FAILED, "cannot write %s: %s", path, strerror(errno));
    if (!written && draft->temporary)
        unlink(draft->temporary);
    free(draft->target);
    free(draft->temporary);
    return written;
}

static bool holds_results(const Study *study, const char *path) {
    Table *table = table_read(path, &(TableOptions){.setup = &study->setup}, &(Error){0});
    bool holds = !table || table_find(table, "trial") < 0 || import_would_add(study, table);
    table_free(table);
    return holds;
}

static bool open_table(Draft *draft, const Study *study, const char *path, Error *error) {
    if (!check_not_study(path, error))
        return false;
    if (named_as_workbook(path))
        return fail(error, "cairn writes CSV, which spreadsheets open; end %s in .csv", path);
    if (has_content(path) && holds_results(study, path))
        return fail(error,
                    "%s holds what the study does not; import it first, or choose another name",
                    path);
    return draft_open(draft, path, error);
}

bool save_sheet(const Study *study, const int *ids, int count, const char *path, Error *error) {
    Draft draft;
    if (!open_table(&draft, study, path, error))
        return false;
    export_sheet(study, ids, count, draft.out);
    return draft_finish(&draft, path, error);
}

bool save_table(const Study *study, const char *path, Error *error) {
    Draft draft;
    if (!open_table(&draft, study, path, error))
        return false;
    export_csv(study, draft.out);
    return draft_finish(&draft, path, error);
}

bool save_report(const Study *study, const char *title, const char *path, Error *error) {
    if (!check_not_study(path, error))
        return false;
    if (has_content(path) && !starts_with(path, "<!doctype html"))
        return fail(error, "%s exists and is not a web page; choose another name", path);
    Draft draft;
    if (!draft_open(&draft, path, error))
        return false;
    report_write(study, title, draft.out);
    return draft_finish(&draft, path, error);
}
