/* Follows share/doc/laboratory.md, command by command, on the example files. */
#include "models/support/memory.h"
#include "sessions/table/read/table.h"
#include "sessions/table/workbook/writer.h"
#include "tests/support/support.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

TestSuite(tutorial, .timeout = 300);

/* Does what the reader is told to do in a spreadsheet. */
static void fill_in_yields(const char *path) {
    Error error;
    Table *sheet = table_read(path, &(TableOptions){0}, &error);
    cr_assert(sheet, "%s", error.message);
    cr_assert_eq(sheet->rows, 6);
    WorkbookWriter *writer = workbook_create();
    workbook_add_worksheet(writer, "Monday", 1, 0);
    for (int row = -1; row < sheet->rows; row++) {
        for (int column = 0; column < sheet->columns; column++) {
            const char *name = sheet->names[column];
            if (row >= 0 && !strcmp(name, "yield"))
                workbook_put_number(writer, 60 + 3 * row, CELL_PLAIN);
            else if (row >= 0 && !strcmp(name, "ELN"))
                workbook_put_text(writer, until_end(format_text("AB-%d", 111 + row)), CELL_PLAIN);
            else
                workbook_put_text(writer, row < 0 ? name : table_cell(sheet, row, column),
                                  CELL_PLAIN);
        }
        workbook_end_row(writer);
    }
    FILE *out = fopen(path, "w");
    cr_assert(workbook_finish(writer, out, &error), "%s", error.message);
    fclose(out);
    table_free(sheet);
}

static const char *run_command(const char *command) {
    char *script = until_end(format_text("cairn() { \"$0\" \"$@\" 2>&1; }; %s", command));
    Ran ran = run_program((const char *[]){"sh", "-c", script, build_path("cairn"), NULL});
    cr_assert_eq(ran.status, 0, "%s\n%s", command, ran.out);
    return ran.out;
}

/* What the text says of a command, as a part of the command and a part of its output. */
static const char *const CLAIMS[][2] = {
    {"--from suzuki.xlsx", "ELN, Date"},
    {"cairn status", "await"},
    {"cairn list", "AB-117"},
    {"cairn insight", "humidity=52"},
    {"--learn-from", "iodide.csv"},
    {"ask chloride.cairn", "by the sources alone"},
};

Test(tutorial, the_laboratory_campaign_runs_as_it_is_written) {
    run_command(
        until_end(format_text("cp '%s'/* .", (char *)until_end(realpath("share/examples", NULL)))));
    char *rest = until_end(duplicate_text(file_content("share/doc/laboratory.md", NULL)));
    int claims = 0;
    for (char *command; (command = strstr(rest, "\n    cairn "));) {
        for (rest = strchr(++command, '\n'); rest[-1] == '\\';)
            rest = strchr(rest + 1, '\n');
        command = until_end(strndup(command, rest - command));
        if (strstr(command, "import suzuki.cairn monday.xlsx"))
            fill_in_yields(temp_path("monday.xlsx"));
        const char *seed = strstr(command, "cairn new") ? " --seed 1" : "";
        const char *out = run_command(until_end(format_text("%s%s", command, seed)));
        for (int i = 0; i < COUNT_OF(CLAIMS); i++)
            if (strstr(command, CLAIMS[i][0])) {
                assert_contains(out, CLAIMS[i][1]);
                claims++;
            }
    }
    cr_assert_eq(claims, COUNT_OF(CLAIMS));

    Error error;
    Session *session = session_open(temp_path("suzuki.cairn"), &error);
    cr_assert(session, "%s", error.message);
    const Study *study = session_study(session);
    cr_assert_eq(study->count, 19);
    const Trial *plated = study_find(study, 11), *own = study_find(study, 18);
    cr_assert_eq(plated->values[setup_find_outcome(&study->setup, "yield")], 60);
    cr_assert_eq(plated->values[setup_find_outcome(&study->setup, "impurity")], 0.8);
    cr_assert_str_eq(trial_label(plated, "ELN"), "AB-111");
    cr_assert_eq(own->values[setup_find_outcome(&study->setup, "cost")], 9);
    session_close(session);
}
