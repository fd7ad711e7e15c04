#include "ui/cli/table_io.h"

#include "models/support/memory.h"
#include "sessions/table/export/export.h"
#include "sessions/table/export/save.h"
#include "ui/cli/output.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool argument_epoch_base(const Arguments *arguments, EpochBase *base, Error *error) {
    int first = -1;
    bool read = argument_int(arguments, "first-epoch", 0, 1, &first, error);
    *base = first < 0 ? EPOCHS_FROM_TABLE : EPOCHS_FROM_0 + first;
    return read;
}

TableOptions argument_table_options(const Arguments *arguments) {
    TableOptions options = {.encoding = argument_text(arguments, "encoding"),
                            .delimiter = argument_text(arguments, "delimiter"),
                            .decimal = argument_text(arguments, "decimal"),
                            .columns = argument_text(arguments, "columns"),
                            .ignore = argument_joined(arguments, "ignore")};
    options.readings = argument_list(arguments, "read", &options.reading_count);
    return options;
}

void argument_table_options_free(TableOptions *options) {
    free(options->readings);
    free((char *)options->ignore);
}

Table *argument_table(const Arguments *arguments, const char *path, const Setup *setup,
                      Error *error) {
    TableOptions options = argument_table_options(arguments);
    options.setup = setup;
    Table *table = table_read(path, &options, error);
    argument_table_options_free(&options);
    return table;
}

Audience command_audience(const Command *command, const Arguments *arguments) {
    Audience audience = {.command_line = true};
    if (arguments->word_count && strstr(command->usage, "FILE") &&
        !access(arguments->words[0], F_OK))
        audience.study = arguments->words[0];
    for (Remedy remedy = 0; remedy < REMEDY_COUNT; remedy++)
        for (const Option *option = command->options; option && option->name; option++)
            if (remedy_option(remedy) && !strcmp(option->name, remedy_option(remedy)))
                audience.inputs[remedy] = option->name;
    return audience;
}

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

void print_table(const Study *study, bool sheet, const int *ids, int count) {
    char *text = NULL;
    size_t size;
    FILE *out = isatty(STDOUT_FILENO) ? open_memstream(&text, &size) : stdout;
    if (sheet)
        export_sheet(study, ids, count, out);
    else
        export_csv(study, out);
    if (out == stdout)
        return;
    fclose(out);
    text[size - 1] = '\0';
    for (char *rest = text; rest;)
        print_line(stdout, "%s", strsep(&rest, "\n"));
    free(text);
}

bool sheet_save(const Study *study, const int *ids, int count, const char *path, Error *error) {
    if (strcmp(path, "-") != 0)
        return save_sheet(study, ids, count, path, error);
    print_table(study, true, ids, count);
    return true;
}
