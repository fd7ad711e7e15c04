#include "sessions/table/read/table.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/delimited.h"
#include "sessions/table/read/headers.h"
#include "sessions/table/read/layout.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/units.h"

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
    const char *text = error->message;
    while (*text && !(*text & 0x80))
        text++;
    if (table->records.encoding && *text)
        error_advise(error, REMEDY_ENCODING,
                     "if its letters look wrong and it is, say, Central European", "WINDOWS-1250");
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
    error_set(error, STATUS_FAILED, "among percentages, '%.60s' could be %s%% or %s%%", cell,
              share.text, same.text);
    error_advise(error, REMEDY_READ, "for the first", "%s=%s%%", cell, share.text);
    error_advise(error, REMEDY_READ, "for the second", "%s=%s%%", cell, same.text);
    return table_blame(table, row, column, error);
}

static bool refuse_unit(const char *cell, const char *unit, Error *error) {
    return fail(error, "'%.60s' is not in %s, and cairn does not convert units", cell, unit);
}

/* For an example: 20 for "about 20", 99 for >99, -5 for an accountant's (5), and 0 for <0.5. */
static double likely_number(const char *cell, const char *unit) {
    if (word_among(cell, "rt|r.t|room temp|room temperature|ambient"))
        return unit && units_same(unit, "K") ? 298 : unit && units_same(unit, "°F") ? 77 : 25;
    const char *digits = strpbrk(cell, "0123456789");
    if (!digits || strchr("<#", *cell))
        return 0;
    double number = fmin(strtod(digits, NULL), 1e300);
    return strchr("-(", *cell) || cell[strlen(cell) - 1] == '-' ? -number : number;
}

static bool refuse_text(const char *cell, const char *unit, Error *error) {
    const char *own = unit_in_cell(cell);
    if (unit && own && unit_is_known(own) && !units_same(own, unit))
        return refuse_unit(cell, unit, error);
    return fail(error, "'%.60s' %s", cell,
                word_censored(cell) ? "gives no number" : "is not a number") ||
           advise(error, REMEDY_READ, "to take it as one", "%s=%s", cell,
                  number_exact(likely_number(cell, unit)).text);
}

static bool read_number(const Table *table, int column, const char *cell, double *value,
                        Error *error) {
    const char *unit = table->cell_units[column];
    char mark = table->marks[column];
    if (!mark && numeral_kind(cell) == NUMERAL_EITHER)
        return fail(error, "'%s' could have a decimal mark or a thousands separator", cell) ||
               advise(error, REMEDY_DECIMAL, "if decimals follow a point", ".") ||
               advise(error, REMEDY_DECIMAL, "if they follow a comma", ",");
    if (!numeral_read(cell, mark == ',' ? ',' : '.', value) &&
        !numeral_read(cell, mark == ',' ? '.' : ',', value))
        return refuse_text(cell, unit, error);
    return !unit || !numeral_is_percent(cell) || strchr(unit, '%') || !unit_is_known(unit) ||
           units_same(unit, "%") || refuse_unit(cell, unit, error);
}

bool table_number(const Table *table, int row, int column, double *value, Error *error) {
    if (!read_number(table, column, table_cell(table, row, column), value, error))
        return table_blame(table, row, column, error);
    return check_share(table, row, column, *value, error);
}

/* What the cells of a column, or of the table, show of the decimal mark. */
typedef struct {
    bool point, comma;
    bool open_comma; /* there is a cell such as 1,234 */
} MarksSeen;

/* The study's name for a column, or NULL. `*labels` says whether its cells are text, in which
 * 64,32 says nothing of the decimal mark and 5 mm keeps its unit. */
static const char *study_name(const char *header, const Setup *setup, bool *labels) {
    const Param *param;
    const char *name = header_meaning(header, setup, &param),
               *planned = strstr(header, PLANNED_PREFIX);
    if (planned && !(name && !strcmp(name, header)))
        name = header_meaning(planned + strlen(PLANNED_PREFIX), setup, &param);
    *labels =
        name ? param && param->kind == PARAM_CATEGORY
             : word_among(strrchr(header, ':') ? strrchr(header, ':') + 1 : header, NOTE_NAMES);
    return name;
}

static MarksSeen weigh_column(const Table *table, int column) {
    MarksSeen evidence = {0};
    int balance = 0;
    for (int row = 0; row < table->rows; row++) {
        const char *cell = table_cell(table, row, column);
        NumeralKind kind = numeral_kind(cell);
        if (kind == NUMERAL_PLAIN || (!kind && !strpbrk(cell, ".,")))
            continue;
        balance += kind ? 1 : -!word_censored(cell);
        evidence.point |= kind == NUMERAL_POINT;
        evidence.comma |= kind == NUMERAL_COMMA;
        evidence.open_comma |= kind == NUMERAL_EITHER && strchr(cell, ',');
    }
    return balance > 0 ? evidence : (MarksSeen){0};
}

/* Whether any cell may hold this sign, narrow or full-width. It saves looking at each. */
static bool may_hold(const Table *table, char sign) {
    return table->reading_count || memchr(table->records.text, sign, table->records.text_size) ||
           memchr(table->records.text, 0xef, table->records.text_size);
}

/* A column goes by its own numbers, or else by the table's. Where nothing shows the mark, 1.234
 * between commas has a decimal point. */
static void find_marks(Table *table, const bool *labels, const TableOptions *options) {
    char delimiter = table->records.delimiter;
    table->marks = allocate(table->columns, 1);
    if (options->decimal || (delimiter == ',' && !may_hold(table, ','))) {
        memset(table->marks, options->decimal ? *options->decimal : '.', table->columns);
        return;
    }
    MarksSeen *columns = allocate(table->columns, sizeof *columns), all = {0};
    for (int c = 0; c < table->columns; c++) {
        if (!labels[c])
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
    int rows = may_hold(table, '%') ? table->rows : 0;
    for (int row = 0; row < rows; row++)
        for (int c = 0; c < table->columns; c++) {
            const char *cell = table_cell(table, row, c);
            double percent;
            if (numeral_is_percent(cell) &&
                (numeral_read(cell, '.', &percent) || numeral_read(cell, ',', &percent)))
                table->fractions[c] = fmax(table->fractions[c], clamp(fabs(percent) / 80, 1, 2));
        }
}

/* A bracket that holds no known unit, as in "yield (isolated)", gives way to one that does. */
static char *choose_unit(UnitSuffix row_unit, const char *header, const char *name) {
    UnitSuffix units[] = {row_unit, unit_suffix(header), unit_suffix(name ? name : "")};
    for (int known = 1; known >= 0; known--)
        for (int i = 0; i < COUNT_OF(units); i++)
            if (units[i].certain && (known ? unit_is_known : unit_is_possible)(units[i].unit))
                return duplicate_text(units[i].unit);
    return NULL;
}

/* Under "Temp (°C)", 20 °C is 20. A cell that is a number as it stands is never cut. */
static void cut_units(Table *table, int column) {
    const char *unit = table->cell_units[column];
    char accepted[sizeof(UnitSuffix){0}.unit] = "";
    for (int row = 0; unit && row < table->rows; row++) {
        char *own = (char *)unit_in_cell(table_cell(table, row, column));
        if (own && (!strcmp(own, accepted) || units_same(own, unit))) {
            snprintf(accepted, sizeof accepted, "%s", own);
            *own = '\0';
        }
    }
}

static bool copy_readings(Table *table, const TableOptions *options, Error *error) {
    for (int i = 0; i < options->reading_count; i++) {
        const char *sign = strrchr(options->readings[i], '=');
        if (!sign || !text_is_utf8(options->readings[i]))
            return fail_usage(error, "'%.60s' is not CELL=TEXT", options->readings[i]) ||
                   advise(error, REMEDY_READ, "for example", "<LOD=0");
        char *spaced = duplicate_text(sign + 1);
        APPEND(table->readings, table->reading_count, duplicate_text(text_trim(spaced)));
        free(spaced);
    }
    return true;
}

static void apply_readings(Table *table, const TableOptions *options) {
    for (int i = 0; i < options->reading_count; i++) {
        const char *reading = options->readings[i];
        size_t length = strrchr(reading, '=') - reading;
        for (size_t k = 0; k < (size_t)table->rows * table->columns; k++)
            if (!strncmp(table->cells[k], reading, length) && !table->cells[k][length] &&
                !is_reading(table, table->cells[k]))
                table->cells[k] = table->readings[i];
    }
}

/* A reading may name a cell as the file has it, or as a message does, without its unit. */
static void interpret_cells(Table *table, const TableOptions *options) {
    find_fractions(table);
    apply_readings(table, options);
    bool *labels = allocate(table->columns, sizeof *labels);
    for (int c = 0; c < table->columns; c++) {
        const char *name = study_name(table->names[c], options->setup, &labels[c]);
        table->cell_units[c] =
            labels[c] ? NULL : choose_unit(table->units[c], table->names[c], name);
        cut_units(table, c);
    }
    apply_readings(table, options);
    find_marks(table, labels, options);
    free(labels);
}

/* Finds the header, and marks data[records.count]. */
static bool name_columns(Table *table, const TableOptions *options, Heading *heading, bool *data,
                         Error *error) {
    const Records *records = &table->records;
    if (options->columns)
        table->names = list_split(options->columns, &table->columns, error);
    else if (layout_find_names(records, options->setup, heading, error))
        table->names =
            allocate(table->columns = records->items[heading->names].width, sizeof(char *));
    if (!table->names ||
        !layout_find_data(records, heading, table->columns, options->setup, data, error))
        return false;
    table->places = allocate(table->columns, sizeof *table->places);
    for (int c = 0; c < table->columns; c++) {
        table->places[c] = c + 1;
        table->names[c] = options->columns ? table->names[c] : layout_name(records, heading, c);
    }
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

static bool arrange(Table *table, const TableOptions *options, Error *error) {
    const Records *records = &table->records;
    if (!records->count)
        return fail(error, "it is empty");
    Heading heading = {.names = -1};
    bool *data = allocate(records->count, sizeof *data);
    bool sound = copy_readings(table, options, error) &&
                 name_columns(table, options, &heading, data, error) &&
                 (!options->ignore || mark_ignored(table, options->ignore, error));
    if (sound)
        drop_columns(table, records, data);
    sound = sound && take_rows(table, records, heading.names, data, error);
    free(data);
    if (!sound)
        return false;
    table->units = allocate(table->columns, sizeof *table->units);
    table->cell_units = allocate(table->columns, sizeof *table->cell_units);
    for (int c = 0; c < table->columns; c++)
        table->units[c] = layout_unit(records, &heading, table->places[c] - 1);
    interpret_cells(table, options);
    return true;
}

static bool read_options(const TableOptions *options, char *delimiter, Error *error) {
    const char *given = options->delimiter ? options->delimiter : "";
    *delimiter = word_among(given, "tab|\\t") ? '\t' : *given;
    if (*delimiter != '\t' && *given && (given[1] || strchr("\"\r\n", *given) || *given & 0x80))
        return fail_usage(error, "a delimiter is one character, or tab") ||
               advise(error, REMEDY_DELIMITER, "for example", ";");
    if (options->decimal && !word_among(options->decimal, ".|,"))
        return fail_usage(error, "a decimal mark is a point or a comma") ||
               advise(error, REMEDY_DECIMAL, "for example", ",");
    return true;
}

static bool check_size(const char *source, size_t size, Error *error) {
    return size <= MAX_TABLE_BYTES ||
           fail(error, "%s is larger than the limit of %d MiB", source, MAX_TABLE_BYTES >> 20);
}

Table *table_from_records(const char *source, Records *records, const TableOptions *options,
                          Error *error) {
    Table *table = allocate(1, sizeof *table);
    *table = (Table){.source = duplicate_text(source), .records = *records};
    *records = (Records){0};
    bool sound = arrange(table, options, error);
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
    free(table->units);
    list_free(table->cell_units, table->cell_units ? table->columns : 0);
    records_free(&table->records);
    free(table->fractions);
    free(table->source);
    free(table->cells);
    free(table->lines);
    free(table->places);
    free(table->marks);
    free(table->set_aside);
    free(table);
}
