#include "sessions/table/read/remarks.h"

#include "core/space/spec.h"
#include "models/support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void remark(char **text, const char *format, ...) {
    char line[2000], *before = *text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    *text = format_text("%s%s%s", before ? before : "", before ? "\n" : "", line);
    free(before);
}

static void remark_list(char **text, const char *lead, char **items, int count) {
    if (count)
        remark(text, "%s: %s", lead, name_list(items, sizeof *items, count).text);
    list_free(items, count);
}

void remark_columns(char **text, const char *lead, const Table *table, const bool *chosen) {
    char **names = NULL;
    int count = 0;
    for (int c = 0; c < table->columns; c++)
        if (chosen[c])
            APPEND(names, count,
                   *table->names[c] ? duplicate_text(table->names[c])
                                    : format_text("unnamed column %d", table->places[c]));
    remark_list(text, lead, names, count);
}

void remark_reading(char **text, const Table *table) {
    if (table->encoding)
        remark(text, "read as %s; --encoding names another", table->encoding);
    char **lines = NULL;
    int count = 0;
    for (int i = 0; i < table->set_aside_count; i++)
        APPEND(lines, count, format_text("%d", table->set_aside[i]));
    remark_list(text, "passed over the lines with titles, units, totals or remarks", lines, count);
}
