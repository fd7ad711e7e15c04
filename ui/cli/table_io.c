#include "ui/cli/table_io.h"

#include "models/support/memory.h"
#include "sessions/table/export/plate.h"
#include "sessions/table/export/save.h"
#include "ui/cli/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void remarks_print(Remarks *remarks, const Command *command, const Arguments *arguments,
                   FILE *stream) {
    Audience audience = command_audience(command, arguments);
    for (int i = 0; i < remarks->count; i++) {
        char *text = advice_text(&remarks->items[i], &audience);
        print_line(stream, "%s", text);
        free(text);
    }
    remarks_free(remarks);
}

bool table_output(const Study *study, ExportOptions options, const char *path, Error *error) {
    if (strcmp(path, "-") != 0)
        return save_table(study, options, path, error);
    if (!isatty(STDOUT_FILENO))
        return export_table(study, options, stdout, error);
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    bool written = export_table(study, options, out, error);
    fclose(out);
    text[size - written] = '\0';
    for (char *rest = text; written && rest;)
        print_line(stdout, "%s", strsep(&rest, "\n"));
    free(text);
    return written;
}

bool argument_plate(const Arguments *arguments, int *wells, Error *error) {
    *wells = 0;
    return !argument_text(arguments, "plate") ||
           (argument_int(arguments, "plate", 1, INT_MAX, wells, error) &&
            plate_check(*wells, error));
}

bool sheet_issue(Session *session, const int *ids, int count, int wells, const char *path,
                 Error *error) {
    ExportOptions options = {.sheet = true, .ids = ids, .count = count, .wells = wells};
    bool to_file = path && strcmp(path, "-") != 0;
    /* No well moves for a sheet that will not be written. */
    if (wells && ((to_file && !save_check(session_study(session), path, error)) ||
                  !plate_assign(session, ids, count, wells, error)))
        return false;
    return !path || table_output(session_study(session), options, path, error);
}
