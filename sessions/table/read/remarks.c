#include "sessions/table/read/remarks.h"

#include "core/space/spec.h"
#include "models/support/memory.h"

#include <stdlib.h>

static void add_list(Remarks *remarks, const char *lead, char **items, int count) {
    if (count)
        remarks_add(remarks, "%s: %s", lead, name_list(items, sizeof *items, count).text);
    list_free(items, count);
}

void remarks_add_columns(Remarks *remarks, const char *lead, const Table *table,
                         const bool *chosen) {
    char **names = NULL;
    int count = 0;
    for (int c = 0; c < table->columns; c++)
        if (chosen[c])
            APPEND(names, count,
                   *table->names[c] ? duplicate_text(table->names[c])
                                    : format_text("unnamed column %d", table->places[c]));
    add_list(remarks, lead, names, count);
}

void remarks_add_reading(Remarks *remarks, const Table *table) {
    if (table->records.encoding)
        remarks_add(remarks, "read as %s, since it is not UTF-8", table->records.encoding);
    if (table->records.other_worksheets)
        remarks_add(remarks, "read the worksheet %s, and not %s", table->records.worksheet,
                    table->records.other_worksheets);
    if (table->records.hidden_rows)
        remarks_add(remarks, "read %d hidden row%s too", table->records.hidden_rows,
                    plural(table->records.hidden_rows));
    char **lines = NULL;
    int count = 0;
    for (int i = 0; i < table->set_aside_count; i++)
        APPEND(lines, count, format_text("%d", table->set_aside[i]));
    add_list(remarks,
             table->records.worksheet
                 ? "passed over the rows with titles, units, totals or remarks"
                 : "passed over the lines with titles, units, totals or remarks",
             lines, count);
}
