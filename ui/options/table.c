#include "ui/options/table.h"

#include <stdlib.h>

bool argument_epoch_base(const Arguments *arguments, EpochBase *base, Error *error) {
    int first = -1;
    bool read = argument_int(arguments, "first-epoch", 0, 1, &first, error);
    *base = first < 0 ? EPOCHS_FROM_TABLE : EPOCHS_FROM_0 + first;
    return read;
}

TableOptions argument_table_options(const Arguments *arguments) {
    TableOptions options = {.encoding = argument_text(arguments, "encoding"),
                            .worksheet = argument_text(arguments, "worksheet"),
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
