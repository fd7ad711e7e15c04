#include "ui/tui/file_fields.h"

#include "models/support/memory.h"

#include <stdlib.h>
#include <string.h>

char *typed_path(const char *text) {
    const char *home = getenv("HOME");
    if (home && !strncmp(text, "~/", 2))
        return format_text("%s%s", home, text + 1);
    /* On the command line this is standard input or output, which here is the screen. */
    return duplicate_text(strcmp(text, "-") != 0 ? text : "./-");
}

char *typed_study_path(const char *text) {
    char *path = typed_path(text);
    char *whole = format_text("%s%s", path, strchr(basename(path), '.') ? "" : ".cairn");
    free(path);
    return whole;
}

enum { READINGS, IGNORE, DECIMAL, DELIMITER, ENCODING, COLUMNS, WORKSHEET, TABLE_FIELDS };

static const char SHOWN[] = "as the file shows";
static const Field FIELDS[TABLE_FIELDS] = {
    [WORKSHEET] = {.label = "worksheet",
                   .placeholder = SHOWN,
                   .help = "Which of a workbook's holds the table.",
                   .remedy = REMEDY_WORKSHEET},
    [READINGS] = {.label = "read as",
                  .placeholder = "CELL=TEXT ...",
                  .help = "How to read odd cells, such as <LOD=0.",
                  .remedy = REMEDY_READ},
    [IGNORE] = {.label = "ignore",
                .placeholder = "A,B,...",
                .help = "Columns to leave out.",
                .remedy = REMEDY_IGNORE},
    [DECIMAL] = {.label = "decimal mark",
                 .placeholder = SHOWN,
                 .help = "A point or a comma.",
                 .remedy = REMEDY_DECIMAL},
    [DELIMITER] = {.label = "delimiter",
                   .placeholder = SHOWN,
                   .help = "The character between cells, or tab.",
                   .remedy = REMEDY_DELIMITER},
    [ENCODING] = {.label = "encoding",
                  .placeholder = SHOWN,
                  .help = "Such as UTF-8 or WINDOWS-1252.",
                  .remedy = REMEDY_ENCODING},
    [COLUMNS] = {.label = "columns",
                 .placeholder = SHOWN,
                 .help = "Their names, as A,B,..., if the table has no header.",
                 .remedy = REMEDY_COLUMNS},
};

void add_table_fields(Form *form) {
    for (int i = 0; i < TABLE_FIELDS; i++)
        form_add(form, FIELDS[i]);
}

bool typed_table_options(Form *form, TableOptions *options, Error *error) {
    int first = form_count(form) - TABLE_FIELDS;
    Words readings;
    if (!form_words(form, first + READINGS, &readings, error))
        return false;
    *options = (TableOptions){.encoding = form_given(form, first + ENCODING),
                              .worksheet = form_given(form, first + WORKSHEET),
                              .delimiter = form_given(form, first + DELIMITER),
                              .decimal = form_given(form, first + DECIMAL),
                              .columns = form_given(form, first + COLUMNS),
                              .ignore = form_given(form, first + IGNORE),
                              .readings = (const char **)readings.items,
                              .reading_count = readings.count};
    return true;
}

Table *typed_table(Form *form, int field, const Setup *setup, Error *error) {
    TableOptions options;
    if (!typed_table_options(form, &options, error))
        return NULL;
    options.setup = setup;
    char *path = typed_path(form_text(form, field));
    Table *table = table_read(path, &options, error);
    free(path);
    return table;
}

static const char *const PLATES[] = {"none", "24 wells", "96 wells", "384 wells", NULL};

void add_plate_field(Form *form) {
    form_add(form,
             (Field){.label = "plate",
                     .help = "Gives each pending trial a well, which stays with it as a label.",
                     .choices = PLATES});
}

int typed_wells(Form *form, int field) {
    return (int)strtol(PLATES[form_choice(form, field)], NULL, 10);
}
