#include "sessions/table/export/save.h"

#include "sessions/table/export/output.h"
#include "sessions/table/import/import.h"

#include <string.h>

static bool holds_results(const Study *study, const char *path) {
    Table *table = table_read(path, &(TableOptions){.setup = &study->setup}, &(Error){0});
    bool holds = !table || table_find(table, "trial") < 0 || import_would_add(study, table);
    table_free(table);
    return holds;
}

static bool ends_in_xlsx(const char *path) {
    return strrchr(path, '.') && word_among(strrchr(path, '.') + 1, "xlsx");
}

bool save_check(const Study *study, const char *path, Error *error) {
    if (!check_not_study(path, error))
        return false;
    if (named_as_workbook(path) && !ends_in_xlsx(path))
        return fail(error, "cairn does not write that format; end %s in .xlsx or .csv", path);
    return !file_has_content(path) || !holds_results(study, path) ||
           fail(error, "%s holds what the study does not; import it first, or choose another name",
                path);
}

bool save_table(const Study *study, ExportOptions options, const char *path, Error *error) {
    Output output;
    options.workbook = ends_in_xlsx(path);
    if (!save_check(study, path, error) || !output_open(&output, path, error))
        return false;
    return export_table(study, options, output.out, error) ? output_finish(&output, path, error)
                                                           : output_discard(&output);
}
