#include "ui/cli/output.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdlib.h>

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
            if (*cell) {
                fprintf(stream, "%*s%s", owed, "", cell);
                owed = 0;
            }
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

void print_json_text(FILE *stream, const char *text) {
    if (!text) {
        fputs("null", stream);
        return;
    }
    fputc('"', stream);
    for (Character next; *text; text += next.length) {
        next = character_at(text);
        if (next.code == '"' || next.code == '\\')
            fputc('\\', stream);
        if (next.safe)
            fwrite(text, 1, next.length, stream);
        else
            fprintf(stream, "\\u%04x", next.code);
    }
    fputc('"', stream);
}

void print_json_number(FILE *stream, double value) {
    fputs(isfinite(value) ? number_exact(value).text : "null", stream);
}

static void print_key(FILE *stream, const char *name, bool first) {
    fputs(first ? "" : ",", stream);
    print_json_text(stream, name);
    fputc(':', stream);
}

void print_json_point(FILE *stream, const Space *space, const double *point) {
    fputc('{', stream);
    for (int i = 0, printed = 0; i < space->count; i++) {
        const Param *param = &space->params[i];
        if (isnan(point[i]))
            continue;
        print_key(stream, param->name, !printed++);
        if (param->kind == PARAM_CATEGORY)
            print_json_text(stream, param->levels[(int)point[i]].label);
        else
            print_json_number(stream, point[i]);
    }
    fputc('}', stream);
}

void print_json_values(FILE *stream, const Setup *setup, const double *values) {
    fputc('{', stream);
    for (int i = 0; i < setup->outcome_count; i++) {
        print_key(stream, setup->outcomes[i].name, !i);
        print_json_number(stream, values[i]);
    }
    fputc('}', stream);
}

void print_json_field(FILE *stream, const char *name, double value) {
    print_key(stream, name, false);
    print_json_number(stream, value);
}
