#include "ui/cli/output.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

__attribute__((format(printf, 1, 0))) static char *format_printable(const char *format,
                                                                    va_list arguments) {
    char *raw = NULL;
    if (vasprintf(&raw, format, arguments) < 0)
        abort();
    char *text = printable(raw);
    free(raw);
    return text;
}

void print_line(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_printable(format, arguments);
    va_end(arguments);
    fprintf(stream, "%s\n", text);
    free(text);
}

void columns_add(Columns *columns, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    APPEND(columns->cells, columns->cell_count, format_printable(format, arguments));
    va_end(arguments);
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
