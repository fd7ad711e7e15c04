#include "sessions/table/export/save.h"

#include "sessions/table/export/export.h"
#include "sessions/table/export/output.h"
#include "sessions/table/import/import.h"

static bool holds_results(const Study *study, const char *path) {
    Table *table = table_read(path, &(TableOptions){.setup = &study->setup}, &(Error){0});
    bool holds = !table || table_find(table, "trial") < 0 || import_would_add(study, table);
    table_free(table);
    return holds;
}

static bool open_table(Output *output, const Study *study, const char *path, Error *error) {
    if (!check_not_study(path, error))
        return false;
    if (named_as_workbook(path))
        return fail(error, "cairn writes CSV, which spreadsheets open; end %s in .csv", path);
    if (file_has_content(path) && holds_results(study, path))
        return fail(error,
                    "%s holds what the study does not; import it first, or choose another name",
                    path);
    return output_open(output, path, error);
}

bool save_sheet(const Study *study, const int *ids, int count, const char *path, Error *error) {
    Output output;
    if (!open_table(&output, study, path, error))
        return false;
    export_sheet(study, ids, count, output.out);
    return output_finish(&output, path, error);
}

bool save_table(const Study *study, const char *path, Error *error) {
    Output output;
    if (!open_table(&output, study, path, error))
        return false;
    export_csv(study, output.out);
    return output_finish(&output, path, error);
}
