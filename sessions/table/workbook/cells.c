#include "sessions/table/workbook/cells.h"

#include "core/space/text.h"
#include "models/support/memory.h"
#include "sessions/table/workbook/reference.h"
#include "sessions/table/workbook/xml.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum { TYPE_NUMBER, TYPE_SHARED, TYPE_TEXT, TYPE_BOOLEAN, TYPE_DATE } CellType;

typedef struct {
    const Workbook *workbook;
    Worksheet *worksheet;
    int rows_left;
    bool in_data, in_cell, phonetic, row_hidden;
    /* The cell under way, or else the last one. */
    int row, column;
    CellType type;
    const NumberFormat *format;
    bool formula, has_value;
    /* A library that cannot calculate stores 0 for a formula, and asks the spreadsheet to do it. So
     * in such a file, 0 is believed only in a column where some formula has another result. */
    bool calculated[WORKSHEET_COLUMNS];
    int *zero_formulas; /* [zero_count]: their places among the worksheet's cells */
    int zero_count;
} CellReader;

static bool add_cell(XmlReader *reader, char holds, const char *text) {
    CellReader *state = reader->context;
    Worksheet *worksheet = state->worksheet;
    if (!*text)
        return true;
    int last = worksheet->count ? worksheet->cells[worksheet->count - 1].row : -1;
    if (state->row < last)
        return fail_damaged(reader->error, "its rows are out of order");
    reader->satisfied = state->row > last && !state->rows_left--;
    if (reader->satisfied)
        return false;
    if (worksheet->count == MAX_WORKBOOK_CELLS)
        return fail(reader->error, "it goes past the limit of %d cells", MAX_WORKBOOK_CELLS);
    worksheet->hidden_rows += state->row > last && state->row_hidden;
    WorksheetCell cell = {.row = state->row, .column = state->column};
    if (!text_pool_add(&worksheet->text, holds, text, &cell.offset, reader->error))
        return false;
    APPEND(worksheet->cells, worksheet->count, cell);
    return true;
}

/* Whether the number can stay as it is written. Excel writes 8.2 as 8.1999999999999993, and Google
 * Sheets 8 as 8.0. */
static bool is_tidy(const char *text) {
    const char *start = text + (*text == '-'), *point = NULL, *end = start;
    for (; (*end >= '0' && *end <= '9') || (*end == '.' && !point); end++)
        point = *end == '.' ? end : point;
    if (*end || end == start || point == start || end - start > 24)
        return false;
    if (!point)
        return *start != '0' || !text[1];
    return end[-1] > '0' && (end - start < 16 || !(strstr(point, "00") || strstr(point, "99")));
}

static bool add_number(XmlReader *reader, const char *text) {
    static const NumberFormat GENERAL = {0}, DAY = {.date = true},
                              MOMENT = {.date = true, .time = true, .seconds = true};
    CellReader *state = reader->context;
    const NumberFormat *format = state->format ? state->format : &GENERAL;
    bool calendar = format->date || format->time, iso = state->type == TYPE_DATE;
    bool zero = state->formula && !strcmp(text, "0");
    if (zero && format->date) /* a copy of an empty cell */
        return true;
    if (zero && state->workbook->asks_to_calculate)
        APPEND(state->zero_formulas, state->zero_count, state->worksheet->count);
    char holds = zero ? HOLDS_ZERO_RESULT : HOLDS_NUMBER;
    if (!iso && !calendar && !format->percent && !format->digits && !*format->prefix &&
        !*format->unit && is_tidy(text))
        return add_cell(reader, holds, text);
    double value = iso ? days_from_iso(text, state->workbook->from_1904) : NAN;
    if ((!iso && !number_parse(text, &value)) || !isfinite(value))
        return add_cell(reader, HOLDS_TEXT, text);
    if (iso && !calendar)
        format = value == floor(value) ? &DAY : &MOMENT;
    else if (strlen(text) > 15 && (state->formula || state->workbook->by_spreadsheet))
        value = without_noise(value);
    FormattedNumber shown = number_format_apply(format, value, state->workbook->from_1904);
    return add_cell(reader, shown.number ? holds : HOLDS_TEXT, shown.text);
}

static bool add_shared(XmlReader *reader, const char *text) {
    const Workbook *workbook = ((CellReader *)reader->context)->workbook;
    char *end;
    long index = strtol(text, &end, 10);
    if (*end || index < 0 || index >= workbook->string_count)
        return fail_damaged(reader->error, "the cell's text is missing");
    return add_cell(reader, HOLDS_TEXT, workbook->strings.bytes + workbook->string_offsets[index]);
}

static bool end_cell(XmlReader *reader) {
    CellReader *state = reader->context;
    char *text = xml_take_text(reader);
    if (!text)
        return false;
    if (state->type != TYPE_TEXT)
        text = text_trim(text);
    if (state->formula) {
        if (state->type == TYPE_TEXT ? !state->has_value : !*text)
            return add_cell(reader, HOLDS_NO_VALUE, NO_VALUE_TEXT);
        state->calculated[state->column] |= strcmp(text, "0") != 0 || state->type != TYPE_NUMBER;
    }
    if (!*text || state->type == TYPE_TEXT)
        return add_cell(reader, HOLDS_TEXT, text);
    if (state->type == TYPE_BOOLEAN)
        return add_cell(reader, HOLDS_TEXT, strchr("0fF", *text) ? "FALSE" : "TRUE");
    return state->type == TYPE_SHARED ? add_shared(reader, text) : add_number(reader, text);
}

/* A cell or a row without a reference follows the last. */
static bool start_cell(XmlReader *reader, const char **attributes) {
    CellReader *state = reader->context;
    const Workbook *workbook = state->workbook;
    const char *reference = "", *type = "";
    long style = 0;
    for (; *attributes; attributes += 2)
        if (!strcmp(*attributes, "r"))
            reference = attributes[1];
        else if (!strcmp(*attributes, "t"))
            type = attributes[1];
        else if (!strcmp(*attributes, "s"))
            style = strtol(attributes[1], NULL, 10);
    if (*reference ? !reference_read(reference, &state->row, &state->column)
                   : state->row < 0 || ++state->column >= WORKSHEET_COLUMNS)
        return fail_damaged(reader->error, "a cell lies outside the worksheet");
    state->format = style >= 0 && style < workbook->style_count
                        ? &workbook->formats[workbook->styles[style]]
                        : NULL;
    state->type = !*type || *type == 'n' ? TYPE_NUMBER
                  : !strcmp(type, "s")   ? TYPE_SHARED
                  : *type == 'b'         ? TYPE_BOOLEAN
                  : *type == 'd'         ? TYPE_DATE
                                         : TYPE_TEXT;
    state->in_cell = true;
    state->formula = state->has_value = false;
    return true;
}

static bool start_row(XmlReader *reader, const char **attributes) {
    CellReader *state = reader->context;
    const char *reference = xml_attribute(attributes, "r");
    long number = *reference ? strtol(reference, NULL, 10) : state->row + 2;
    if (number < 1 || number > WORKSHEET_ROWS)
        return fail(reader->error, "it goes past a worksheet's limit of %d rows", WORKSHEET_ROWS);
    state->row = number - 1;
    state->column = -1;
    state->row_hidden = xml_flag(attributes, "hidden");
    return true;
}

static void add_merge(Worksheet *worksheet, const char *range) {
    MergedCells merge;
    range = reference_read(range, &merge.top, &merge.left);
    if (range && *range == ':' && reference_read(range + 1, &merge.bottom, &merge.right))
        APPEND(worksheet->merges, worksheet->merge_count, merge);
}

static bool start_element(XmlReader *reader, const char *name, const char **attributes) {
    CellReader *state = reader->context;
    if (!state->in_data) {
        state->in_data = !strcmp(name, "sheetData");
        if (!strcmp(name, "mergeCell"))
            add_merge(state->worksheet, xml_attribute(attributes, "ref"));
    } else if (!state->in_cell) {
        return !strcmp(name, "c") ? start_cell(reader, attributes)
                                  : strcmp(name, "row") != 0 || start_row(reader, attributes);
    } else if (!strcmp(name, "v") || !strcmp(name, "is")) {
        reader->length = 0;
        reader->keeping = *name == 'v';
        state->has_value = true;
        state->type = *name == 'v' ? state->type : TYPE_TEXT;
    } else {
        state->formula |= !strcmp(name, "f");
        xml_string_element(reader, name, true, &state->phonetic);
    }
    return true;
}

static bool end_element(XmlReader *reader, const char *name) {
    CellReader *state = reader->context;
    reader->keeping = false;
    if (!state->in_cell) {
        state->in_data &= strcmp(name, "sheetData") != 0;
    } else if (!strcmp(name, "c")) {
        state->in_cell = false;
        if (end_cell(reader))
            return true;
        if (!reader->satisfied)
            error_prefix(reader->error, "cell %s%d", column_letters(state->column).text,
                         state->row + 1);
        return false;
    } else if (*name != 'v') {
        xml_string_element(reader, name, false, &state->phonetic);
    }
    return true;
}

bool worksheet_read(const Workbook *workbook, int index, int most, Worksheet *worksheet,
                    Error *error) {
    CellReader state = {.workbook = workbook, .worksheet = worksheet, .rows_left = most, .row = -1};
    XmlReader reader = {
        .start = start_element, .end = end_element, .context = &state, .error = error};
    bool sound = xml_read(workbook->archive, workbook->worksheets[index].part, &reader);
    for (int i = 0; sound && !reader.satisfied && i < state.zero_count; i++) {
        WorksheetCell *cell = &worksheet->cells[state.zero_formulas[i]];
        sound =
            state.calculated[cell->column] ||
            text_pool_add(&worksheet->text, HOLDS_NO_VALUE, NO_VALUE_TEXT, &cell->offset, error);
    }
    free(state.zero_formulas);
    return sound;
}

void worksheet_free(Worksheet *worksheet) {
    free(worksheet->cells);
    free(worksheet->text.bytes);
    free(worksheet->merges);
    *worksheet = (Worksheet){0};
}
