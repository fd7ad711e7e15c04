#include "sessions/table/export/save.h"

#include "sessions/table/export/output.h"
#include "sessions/table/export/plate.h"
#include "sessions/table/import/import.h"

#include <string.h>

/* A run sheet with wells has their map beside it. Any other worksheet is the user's. */
static bool has_own_worksheets(const Table *table) {
    bool map = false;
    for (int c = 0; c < table->columns && table_find(table, "status") < 0; c++)
        for (int row = 0; row < table->rows && plate_is_label(table->names[c]); row++)
            map = map || *table_cell(table, row, c);
    return table->records.worksheet_count > 1 + map;
}

static bool holds_results(const Study *study, const char *path) {
    Table *table = table_read(path, &(TableOptions){.setup = &study->setup}, &(Error){0});
    bool holds = !table || table_find(table, "trial") < 0 || has_own_worksheets(table) ||
                 import_would_add(study, table);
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
