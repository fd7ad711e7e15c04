#include "sessions/table/read/table.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/delimited.h"
#include "sessions/table/read/headers.h"
#include "sessions/table/read/layout.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/units.h"
#include "sessions/table/read/worksheet.h"
#include "sessions/table/workbook/reference.h"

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

TablePlace table_where(const Table *table, int line) {
    TablePlace place;
    if (table->records.worksheet)
        snprintf(place.text, sizeof place.text, "worksheet %.100s, row %d",
                 table->records.worksheet, line);
    else
        snprintf(place.text, sizeof place.text, "line %d", line);
    return place;
}

bool table_blame(const Table *table, int row, int column, Error *error) {
    const char *name = table->names[column], *open = *name ? " (" : "", *close = *name ? ")" : "";
    if (table->records.worksheet)
        error_prefix(error, "%s, worksheet %.100s, cell %s%d%s%.60s%s", table->source,
                     table->records.worksheet, column_letters(table->places[column] - 1).text,
                     table->lines[row], open, name, close);
    else
        error_prefix(error, "%s, line %d, column %d%s%.60s%s", table->source, table->lines[row],
                     table->places[column], open, name, close);
    return false;
}

static void blame_file(const char *source, const Records *records, Error *error) {
    if (records->worksheet)
        error_prefix(error, "%s, worksheet %.100s", source, records->worksheet);
    else
        error_prefix(error, "%s", source);
}

static bool is_typed_number(const Table *table, const char *cell) {
    int holds = records_holds(&table->records, cell);
    return holds == HOLDS_NUMBER || holds == HOLDS_ZERO_RESULT;
}

static bool refuse_formula(Error *error) {
    return fail(error, "the file holds its formula but not the result; open the workbook in a "
                       "spreadsheet, recalculate it and save it");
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
    char mark = is_typed_number(table, cell) ? '.' : table->marks[column];
    if (records_holds(&table->records, cell) == HOLDS_NO_VALUE)
        return refuse_formula(error);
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
    for (int i = 0; setup && i < setup->label_count; i++)
        if ((*labels = !strcmp(header, setup->labels[i])))
            return setup->labels[i];
    const Param *param;
    const char *name = header_meaning(header, setup, &param),
               *planned = strstr(header, PLANNED_PREFIX);
    if (planned && !(name && !strcmp(name, header)))
        name = header_meaning(planned + strlen(PLANNED_PREFIX), setup, &param);
    for (int i = 0; !name && setup && i < setup->label_count; i++)
        if ((*labels = header_match(header, setup->labels[i]) != HEADER_UNRELATED))
            return setup->labels[i];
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
        if (is_typed_number(table, cell)) {
            balance++;
            continue;
        }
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
 * between commas has a decimal point, and so it has in a worksheet, where only text has marks. */
static void find_marks(Table *table, const bool *labels, const TableOptions *options) {
    char delimiter = table->records.worksheet ? ',' : table->records.delimiter;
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

/* A number whose format shows a unit is a number, whatever the header says. The first known unit
 * is the column's if the header gives none, so that a column of mg and g is refused. */
static void take_format_units(Table *table, int column) {
    char **unit = &table->cell_units[column], last[sizeof(UnitSuffix){0}.unit] = "";
    bool known = false;
    for (int row = 0; row < table->rows; row++) {
        const char *cell = table_cell(table, row, column);
        size_t length = strspn(cell, "0123456789.-");
        char *own = cell[length] && is_typed_number(table, cell) ? (char *)cell + length : NULL;
        if (own && *own == 'e')
            (void)strtod(cell, &own);
        if (!own || !*own || !strcmp(own, "%"))
            continue;
        if (strcmp(own, last) != 0) {
            snprintf(last, sizeof last, "%s", own);
            known = unit_is_known(own) && !units_same(own, "°"); /* which may stand for °C */
            if (known && !(*unit && unit_is_known(*unit))) {
                free(*unit);
                *unit = duplicate_text(own + strspn(own, " "));
            }
        }
        if (!known)
            *own = '\0';
    }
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
        if (table->records.worksheet && !labels[c])
            take_format_units(table, c);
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

/* A cell that is merged down a column stands in each of its rows. */
static bool spread_merged(Table *table, const bool *data, Error *error) {
    const Records *records = &table->records;
    int *rows = allocate(records->count, sizeof *rows);
    int *columns = allocate(WORKSHEET_COLUMNS, sizeof *columns); /* from 1 */
    for (int i = 1; i < records->count; i++)
        rows[i] = rows[i - 1] + data[i - 1];
    for (int c = 0; c < table->columns && table->places[c] <= WORKSHEET_COLUMNS; c++)
        columns[table->places[c] - 1] = c + 1;
    long room = (long)table->rows * table->columns;
    for (int m = 0; m < records->merge_count && room >= 0; m++) {
        const MergedCells *merge = &records->merges[m];
        int top = records_from_line(records, merge->top + 1), c = columns[merge->left] - 1;
        if (c < 0 || top == records->count || !data[top] ||
            records->items[top].line != merge->top + 1)
            continue;
        char **cells = table->cells + c;
        for (int row = rows[top] + 1; row < table->rows && table->lines[row] <= merge->bottom + 1;
             row++, room--)
            cells[(size_t)row * table->columns] = cells[(size_t)rows[top] * table->columns];
    }
    free(rows);
    free(columns);
    return room >= 0 || fail_damaged(error, "its merged cells overlap");
}

/* A formula with no result must not pass for a label. It may stay in a column that the study does
 * not know, where table_number() refuses it if it is wanted after all. */
static bool check_formulas(const Table *table, const Setup *setup, Error *error) {
    for (int c = 0; c < table->columns; c++) {
        bool labels;
        const char *name = study_name(table->names[c], setup, &labels);
        if (!*table->names[c] || (setup && setup->space.count && !name && !labels))
            continue;
        for (int row = 0; row < table->rows; row++)
            if (records_holds(&table->records, table_cell(table, row, c)) == HOLDS_NO_VALUE) {
                refuse_formula(error);
                if (!name)
                    error_advise(error, REMEDY_IGNORE, "to do without the column", "%s",
                                 table->names[c]);
                return table_blame(table, row, c, error);
            }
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
    sound = sound && take_rows(table, records, heading.names, data, error) &&
            (!records->merge_count || spread_merged(table, data, error));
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
    if (!arrange(table, options, error))
        blame_file(source, &table->records, error);
    else if (!table->records.worksheet || check_formulas(table, options->setup, error))
        return table;
    table_free(table);
    return NULL;
}

/* What starts as a workbook is one, whatever its name. Instruments often give text the name .xls,
 * and that is read as text. */
static bool read_records(const char *source, const char *bytes, size_t size, char delimiter,
                         const TableOptions *options, Records *records, Error *error) {
    if (workbook_recognised(bytes, size))
        return worksheet_records(bytes, size, options->worksheet, options->setup, records, error);
    bool text = delimited_read(bytes, size, options->encoding, delimiter, records, error);
    const char *ending = strrchr(source, '.'), *first = records->count ? *records->cells : "";
    if (!size || !ending || !word_among(ending + 1, "xlsx|xlsm|xls|ods|numbers"))
        return text;
    if (!records->text)
        return fail(error, !strncmp(basename(source), "~$", 2)
                               ? "it is the lock that Excel keeps beside an open workbook"
                               : "it is a workbook in name only, or a damaged one");
    if (*first == '<')
        return fail(error, "it is HTML or XML that is named as a workbook; open it in a "
                           "spreadsheet, and save it as .xlsx or CSV");
    return word_among(ending + 1, "xls")
               ? text
               : fail(error,
                      "it is text that is named as a workbook; if it is CSV, end its name in .csv");
}

Table *table_parse(const char *source, const void *bytes, size_t size, const TableOptions *options,
                   Error *error) {
    options = options ? options : &(TableOptions){0};
    char delimiter;
    if (!read_options(options, &delimiter, error) || !check_size(source, size, error))
        return NULL;
    Records records = {0};
    if (read_records(source, bytes, size, delimiter, options, &records, error))
        return table_from_records(source, &records, options, error);
    blame_file(source, &records, error);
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
