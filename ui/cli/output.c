#include "ui/cli/output.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <stdlib.h>

void print_point(const char *lead, const Space *space, const double *point) {
    char *text = point_write(space, point);
    print_line(stdout, "%s%s", lead, text);
    free(text);
}

void print_taken(FILE *stream, char *text) {
    char *safe = printable(text);
    fprintf(stream, "%s\n", safe);
    free(safe);
    free(text);
}

void columns_take(Columns *columns, char *text) {
    bool safe = !text[safe_length(text)];
    APPEND(columns->cells, columns->cell_count, safe ? text : printable(text));
    if (!safe)
        free(text);
}

void columns_add_pair(void *columns, const char *first, const char *second) {
    columns_add(columns, "%s", first);
    columns_add(columns, "%s", second);
}

void columns_print(Columns *columns, FILE *stream) {
    enum { GAP = 2, WIDEST = 60 }; /* one longer cell must not push every row apart */
    int count = columns->count, *widths = allocate(count, sizeof *widths);
    for (int i = columns->cell_count - 1; i >= 0; i--)
        if (*columns->cells[i] && (i >= count || widths[i] || columns->cell_count == count))
            widths[i % count] =
                clamp_int(text_width(columns->cells[i]), max_int(widths[i % count], 1), WIDEST);
    int owed = columns->indent; /* spaces, printed only if text follows them */
    for (int i = 0; i < columns->cell_count; i++) {
        char *cell = columns->cells[i];
        if (widths[i % count]) {
            for (; *cell && owed; owed--)
                fputc_unlocked(' ', stream);
            fputs_unlocked(cell, stream);
            owed += max_int(widths[i % count] - text_width(cell), 0) + GAP;
        }
        if (i % count == count - 1) {
            fputc('\n', stream);
            owed = columns->indent;
        }
        free(cell);
    }
    free(widths);
    free(columns->cells);
    *columns = (Columns){.count = count, .indent = columns->indent};
}
