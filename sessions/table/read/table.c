#include "sessions/table/read/table.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/delimited.h"
#include "sessions/table/read/layout.h"
#include "sessions/table/read/numerals.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

int table_find(const Table *table, const char *name) {
    int found = NAME_UNKNOWN;
    for (int exact = 1; exact >= 0 && found == NAME_UNKNOWN; exact--)
        for (int c = 0; c < table->columns; c++)
            if (exact ? !strcmp(table->names[c], name) : names_alike(table->names[c], name))
                found = found == NAME_UNKNOWN ? c : NAME_AMBIGUOUS;
    return found;
}

bool table_blame(const Table *table, int row, int column, Error *error) {
    const char *name = table->names[column];
    error_prefix(error, "%s, line %d, column %d%s%.60s%s", table->source, table->lines[row],
                 table->places[column], *name ? " (" : "", name, *name ? ")" : "");
    return false;
}

bool table_doubt(const Table *table, Error *error) {
    if (!table->encoding)
        return false;
    Error cause = *error;
    error_set(error, cause.status,
              "%s (read as %s; if that garbles it, give --encoding, such as %s)", cause.message,
              table->encoding,
              strcmp(table->encoding, "WINDOWS-1252") ? "WINDOWS-1252" : "WINDOWS-1250");
    return false;
}

static bool is_reading(const Table *table, const char *cell) {
    for (int i = 0; i < table->reading_count; i++)
        if (cell == table->readings[i])
            return true;
    return false;
}

/* A spreadsheet saves 62% as 0.62 from a cell that has lost its format. */
static bool check_share(const Table *table, int row, int column, double value, Error *error) {
    const char *cell = table_cell(table, row, column);
    if (!value || !(fabs(value) <= table->fractions[column]) || numeral_is_percent(cell) ||
        is_reading(table, cell))
        return true;
    Numeral share = number_rounded(100 * value, 14), same = number_exact(value);
    error_set(
        error, STATUS_FAILED,
        "among percentages, '%.60s' could be %s%% or %s%%; write it with a %%, or give --read "
        "'%.60s=%s%%'",
        cell, share.text, same.text, cell, share.text);
    return table_blame(table, row, column, error);
}

bool table_number(const Table *table, int row, int column, double *value, Error *error) {
    const char *cell = table_cell(table, row, column);
    char mark = table->marks[column];
    if (!mark && numeral_kind(cell) == NUMERAL_EITHER)
        error_set(error, STATUS_FAILED,
                  "'%s' could have a decimal mark or a thousands separator; say which mark is "
                  "the decimal one with --decimal . or --decimal ,",
                  cell);
    else if (numeral_read(cell, mark == ',' ? ',' : '.', value) ||
             numeral_read(cell, mark == ',' ? '.' : ',', value))
        return check_share(table, row, column, *value, error);
    else if (word_censored(cell))
        error_set(error, STATUS_FAILED,
                  "'%.60s' gives no number; say what to take it as, with --read '%.60s=NUMBER' or "
                  "--read '%.60s=failed'",
                  cell, cell, cell);
    else
        error_set(error, STATUS_FAILED,
                  "'%.60s' is not a number; correct it, or give --read '%.60s=NUMBER'", cell, cell);
    return table_blame(table, row, column, error);
}

/* What the cells of a column, or of the table, show of the decimal mark. */
typedef struct {
    bool point, comma;
    bool open_comma; /* there is a cell such as 1,234 */
} MarksSeen;

/* A label such as 64,32 says nothing of the decimal mark. */
static bool holds_labels(const char *header, const Setup *setup) {
    const char *planned = strstr(header, PLANNED_PREFIX);
    for (int p = 0; setup && p < setup->space.count; p++) {
        const Param *param = &setup->space.params[p];
        if (param->kind == PARAM_CATEGORY &&
            (names_alike(param->name, header) ||
             (planned && !strcmp(param->name, planned + strlen(PLANNED_PREFIX)))))
            return true;
    }
    return word_among(header, NOTE_NAMES);
}

static MarksSeen weigh_column(const Table *table, int column) {
    MarksSeen evidence = {0};
    int balance = 0;
    for (int row = 0; row < table->rows; row++) {
        const char *cell = table_cell(table, row, column);
        if (!strpbrk(cell, ".,"))
            continue;
        NumeralKind kind = numeral_kind(cell);
        balance += kind ? 1 : -!word_censored(cell);
        evidence.point |= kind == NUMERAL_POINT;
        evidence.comma |= kind == NUMERAL_COMMA;
        evidence.open_comma |= kind == NUMERAL_EITHER && strchr(cell, ',');
    }
    return balance > 0 ? evidence : (MarksSeen){0};
}

/* A column goes by its own numbers, or else by the table's. Where nothing shows the mark, 1.234
 * between commas has a decimal point. */
static void find_marks(Table *table, char delimiter, const TableOptions *options) {
    table->marks = allocate(table->columns, 1);
    if (options->decimal) {
        memset(table->marks, *options->decimal, table->columns);
        return;
    }
    MarksSeen *columns = allocate(table->columns, sizeof *columns), all = {0};
    for (int c = 0; c < table->columns; c++) {
        if (!holds_labels(table->names[c], options->setup))
            columns[c] = weigh_column(table, c);
        all.point |= columns[c].point;
        all.comma |= columns[c].comma;
    }
    for (int c = 0; c < table->columns; c++) {
        MarksSeen seen = columns[c].point || columns[c].comma ? columns[c] : all;
        if (seen.point != seen.comma && (seen.point || columns[c].comma || delimiter != ','))
            table->marks[c] = seen.point ? '.' : ',';
        else if (!seen.comma && delimiter == ',' && !columns[c].open_comma)
            table->marks[c] = '.';
    }
    free(columns);
}

/* Fractions go up to 1, or a little further in a column that nears or passes 100%. */
static void find_fractions(Table *table) {
    table->fractions = allocate(table->columns, sizeof *table->fractions);
    for (int row = 0; row < table->rows; row++)
        for (int c = 0; c < table->columns; c++) {
            const char *cell = table_cell(table, row, c);
            double percent;
            if (numeral_is_percent(cell) &&
                (numeral_read(cell, '.', &percent) || numeral_read(cell, ',', &percent)))
                table->fractions[c] = fmax(table->fractions[c], clamp(fabs(percent) / 80, 1, 2));
        }
}

/* Under "Temp (°C)", 20 °C is 20. A lone % stays, as numbers may have it. */
static void cut_units(Table *table, int column) {
    size_t length;
    const char *unit = name_unit(table->names[column], &length);
    if (!unit || (length == 1 && *unit == '%'))
        return;
    for (int row = 0; row < table->rows; row++) {
        char *cell = table->cells[(size_t)row * table->columns + column];
        size_t size = strlen(cell);
        if (size <= length || strncmp(cell + size - length, unit, length) != 0)
            continue;
        char *number = format_text("%.*s", (int)(size - length), cell);
        if (numeral_kind(text_trim(number)))
            cell[strlen(number)] = '\0';
        free(number);
    }
}

static bool apply_readings(Table *table, const TableOptions *options, Error *error) {
    for (int i = 0; i < options->reading_count; i++) {
        const char *reading = options->readings[i], *sign = strrchr(reading, '=');
        if (!sign || !text_is_utf8(reading))
            return fail_usage(error, "--read takes CELL=TEXT, such as '<LOD=0'");
        size_t length = sign - reading;
        char *spaced = duplicate_text(sign + 1), *text = duplicate_text(text_trim(spaced));
        free(spaced);
        APPEND(table->readings, table->reading_count, text);
        for (size_t k = 0; k < (size_t)table->rows * table->columns; k++)
            if (!strncmp(table->cells[k], reading, length) && !table->cells[k][length])
                table->cells[k] = text;
    }
    return true;
}

static bool name_columns(Table *table, const Records *records, int header, const char *names,
                         Error *error) {
    if (names) {
        table->names = list_split(names, &table->columns, error);
        if (!table->names)
            return false;
    } else {
        table->columns = records->items[header].width;
        table->names = allocate(table->columns, sizeof *table->names);
        for (int c = 0; c < table->columns; c++)
            table->names[c] = duplicate_text(record_cell(records, &records->items[header], c));
    }
    table->places = allocate(table->columns, sizeof *table->places);
    for (int c = 0; c < table->columns; c++)
        table->places[c] = c + 1;
    return true;
}

/* Gives an ignored column the place 0. */
static bool mark_ignored(Table *table, const char *ignore, Error *error) {
    int count;
    char **names = list_split(ignore, &count, error);
    if (!names)
        return false;
    bool known = true;
    for (int i = 0; i < count && known; i++) {
        int column = table_find(table, names[i]);
        for (int c = 0; c < table->columns; c++)
            if (c == column || (column == NAME_AMBIGUOUS && names_alike(table->names[c], names[i])))
                table->places[c] = 0;
        known = column != NAME_UNKNOWN ||
                fail(error, "there is no column '%s' to ignore, only %s", names[i],
                     name_list(table->names, sizeof *table->names, table->columns).text);
    }
    list_free(names, count);
    return known;
}

static void drop_columns(Table *table, const Records *records, const bool *data) {
    bool *used = allocate(table->columns, sizeof *used);
    for (int i = 0; i < records->count; i++)
        for (int c = 0; data[i] && c < min_int(table->columns, records->items[i].width); c++)
            used[c] = used[c] || *record_cell(records, &records->items[i], c);
    int kept = 0;
    for (int c = 0; c < table->columns; c++)
        if (table->places[c] && (used[c] || *table->names[c])) {
            table->names[kept] = table->names[c];
            table->places[kept++] = table->places[c];
        } else {
            free(table->names[c]);
        }
    table->columns = kept;
    free(used);
}

static bool take_rows(Table *table, const Records *records, int header, const bool *data,
                      Error *error) {
    if ((double)(records->count - 1) * table->columns > MAX_TABLE_CELLS)
        return fail(error, "it goes past the limit of %d cells", MAX_TABLE_CELLS);
    table->cells = allocate((size_t)records->count * table->columns, sizeof *table->cells);
    table->lines = allocate(records->count, sizeof *table->lines);
    for (int i = 0; i < records->count; i++) {
        const Record *record = &records->items[i];
        char **cells = table->cells + (size_t)table->rows * table->columns;
        for (int c = 0; data[i] && c < table->columns; c++)
            cells[c] = record_cell(records, record, table->places[c] - 1);
        if (data[i])
            table->lines[table->rows++] = record->line;
        else if (i != header)
            APPEND(table->set_aside, table->set_aside_count, record->line);
    }
    return true;
}

static bool arrange(Table *table, const Records *records, const TableOptions *options,
                    Error *error) {
    if (!records->count)
        return fail(error, "it is empty");
    int header = options->columns ? -1 : layout_header(records, options->setup, error);
    if ((!options->columns && header < 0) ||
        !name_columns(table, records, header, options->columns, error))
        return false;
    bool *data = allocate(records->count, sizeof *data);
    bool sound = layout_data(records, header, table->columns, options->setup, data, error) &&
                 (!options->ignore || mark_ignored(table, options->ignore, error));
    if (sound)
        drop_columns(table, records, data);
    sound = sound && take_rows(table, records, header, data, error);
    if (sound)
        find_fractions(table);
    sound = sound && apply_readings(table, options, error);
    for (int c = 0; sound && c < table->columns; c++)
        if (!holds_labels(table->names[c], options->setup))
            cut_units(table, c);
    if (sound)
        find_marks(table, records->delimiter, options);
    free(data);
    return sound;
}

static bool read_options(const TableOptions *options, char *delimiter, Error *error) {
    const char *given = options->delimiter ? options->delimiter : "";
    *delimiter = word_among(given, "tab|\\t") ? '\t' : *given;
    if (*delimiter != '\t' && *given && (given[1] || strchr("\"\r\n", *given) || *given & 0x80))
        return fail_usage(error, "--delimiter takes one character, or tab");
    if (options->decimal && !word_among(options->decimal, ".|,"))
        return fail_usage(error, "--decimal takes . or ,");
    return true;
}

static bool check_size(const char *source, size_t size, Error *error) {
    return size <= MAX_TABLE_BYTES ||
           fail(error, "%s is larger than the limit of %d MiB", source, MAX_TABLE_BYTES >> 20);
}

Table *table_from_records(const char *source, Records *records, const TableOptions *options,
                          Error *error) {
    Table *table = allocate(1, sizeof *table);
    *table = (Table){.source = duplicate_text(source),
                     .encoding = duplicate_text(records->encoding),
                     .delimiter = records->delimiter,
                     .text = records->text};
    bool sound = arrange(table, records, options, error);
    records->text = NULL;
    records_free(records);
    if (sound)
        return table;
    error_prefix(error, "%s", source);
    table_free(table);
    return NULL;
}

Table *table_parse(const char *source, const void *bytes, size_t size, const TableOptions *options,
                   Error *error) {
    options = options ? options : &(TableOptions){0};
    char delimiter;
    if (!read_options(options, &delimiter, error) || !check_size(source, size, error))
        return NULL;
    Records records = {0};
    if (delimited_read(bytes, size, options->encoding, delimiter, &records, error))
        return table_from_records(source, &records, options, error);
    if (!records.text && named_as_workbook(source))
        error_set(error, STATUS_FAILED, "it is a workbook; in the spreadsheet, save it as CSV");
    error_prefix(error, "%s", source);
    records_free(&records);
    return NULL;
}

/* Reads at most a little more than the limit, so that an endless stream is refused too. */
static char *read_all(FILE *file, size_t *size) {
    char *bytes = NULL;
    *size = 0;
    for (size_t room = 1 << 16; *size <= MAX_TABLE_BYTES && !feof(file) && !ferror(file);
         room = room < MAX_TABLE_BYTES ? 2 * room : room + 1) {
        bytes = reallocate(bytes, room, 1);
        *size += fread(bytes + *size, 1, room - *size, file);
    }
    return bytes;
}

Table *table_read(const char *path, const TableOptions *options, Error *error) {
    bool piped = !strcmp(path, "-");
    const char *source = piped ? "standard input" : path;
    FILE *file = piped ? stdin : fopen(path, "rbe");
    struct stat status;
    size_t size = 0;
    char *bytes = NULL;
    Table *table = NULL;
    bool opened = file && !fstat(fileno(file), &status);
    if (opened && check_size(source, status.st_size, error))
        bytes = read_all(file, &size);
    if (!opened || ferror(file))
        error_set(error, STATUS_FAILED, "cannot read %s: %s", source, strerror(errno));
    else if (bytes)
        table = table_parse(source, bytes, size, options, error);
    free(bytes);
    if (file && !piped)
        fclose(file);
    return table;
}

void table_free(Table *table) {
    if (!table)
        return;
    list_free(table->names, table->names ? table->columns : 0);
    list_free(table->readings, table->reading_count);
    free(table->text);
    free(table->fractions);
    free(table->source);
    free(table->encoding);
    free(table->cells);
    free(table->lines);
    free(table->places);
    free(table->marks);
    free(table->set_aside);
    free(table);
}
