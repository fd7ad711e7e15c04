#include "ui/cli/output.h"

#include "models/support/memory.h"
#include "models/support/stats.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* Studies hold UTF-8 whatever the user's locale is. Returns the locale to go back to. */
static locale_t use_utf8(void) {
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    return uselocale(utf8);
}

/* The length of the character at `text`, or 0 if it is not UTF-8. Needs use_utf8(). */
static int decode(const char *text, wchar_t *code) {
    mbstate_t state = {0};
    size_t length = mbrtowc(code, text, strnlen(text, 4), &state);
    return length > 4 ? 0 : (int)length;
}

static bool is_control(wchar_t code) {
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

char *printable(const char *text) {
    char *copy = allocate(4 * strlen(text) + 1, 1), *end = copy;
    locale_t before = use_utf8();
    while (*text) {
        wchar_t code = (unsigned char)*text;
        int length = code < 0x80 ? 1 : decode(text, &code);
        if (length && !is_control(code))
            end = mempcpy(end, text, length);
        else if (length > 1)
            end += sprintf(end, "\\u%04x", (unsigned)code);
        else if (*text == '\n' || *text == '\t')
            end = stpcpy(end, *text == '\n' ? "\\n" : "\\t");
        else
            end += sprintf(end, "\\x%02x", (unsigned char)*text);
        text += max_int(length, 1);
    }
    uselocale(before);
    return reallocate(copy, end - copy + 1, 1);
}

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

static int width_of(const char *text) {
    int width = 0;
    while (*text) {
        wchar_t code = (unsigned char)*text;
        text += code < 0x80 ? 1 : max_int(decode(text, &code), 1);
        width += abs(wcwidth(code));
    }
    return width;
}

void columns_print(Columns *columns, FILE *stream) {
    enum { GAP = 2, WIDEST = 60 }; /* one longer cell must not push every row apart */
    int count = columns->count, *widths = allocate(count, sizeof *widths);
    locale_t before = use_utf8();
    for (int i = columns->cell_count - 1; i >= 0; i--)
        if (*columns->cells[i] && (i >= count || widths[i] || columns->cell_count == count))
            widths[i % count] =
                clamp_int(width_of(columns->cells[i]), max_int(widths[i % count], 1), WIDEST);
    int owed = columns->indent; /* spaces, printed only if text follows them */
    for (int i = 0; i < columns->cell_count; i++) {
        char *cell = columns->cells[i];
        if (widths[i % count]) {
            if (*cell) {
                fprintf(stream, "%*s%s", owed, "", cell);
                owed = 0;
            }
            owed += max_int(widths[i % count] - width_of(cell), 0) + GAP;
        }
        if (i % count == count - 1) {
            fputc('\n', stream);
            owed = columns->indent;
        }
        free(cell);
    }
    uselocale(before);
    free(widths);
    free(columns->cells);
    *columns = (Columns){.count = count, .indent = columns->indent};
}

void print_json_text(FILE *stream, const char *text) {
    if (!text) {
        fputs("null", stream);
        return;
    }
    locale_t before = use_utf8();
    fputc('"', stream);
    while (*text) {
        wchar_t code = (unsigned char)*text;
        int length = code < 0x80 ? 1 : decode(text, &code);
        if (code == '"' || code == '\\')
            fprintf(stream, "\\%c", *text);
        else if (!length || is_control(code))
            fprintf(stream, "\\u%04x", length ? (unsigned)code : 0xfffd);
        else
            fwrite(text, 1, length, stream);
        text += max_int(length, 1);
    }
    fputc('"', stream);
    uselocale(before);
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
