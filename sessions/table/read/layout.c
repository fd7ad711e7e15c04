#include "sessions/table/read/layout.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/headers.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/units.h"
#include "sessions/table/read/words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_UNIT_ROWS = 2, MAX_FOOTERS = 8 };
/* In a header of two records, Optuna puts these over the names of their members. */
static const char PANDAS_GROUPS[] = "params|values|user_attrs";

static int count_numbers(const Records *records, const Record *record) {
    int numbers = 0;
    for (int c = 0; c < record->width; c++)
        numbers += numeral_kind(record_cell(records, record, c)) != NUMERAL_NONE;
    return numbers;
}

static bool holds_name(const Records *records, const Record *record, const char *name) {
    for (int c = 0; c < min_int(record->width, 2 * MAX_PARAMS); c++) {
        const char *cell = record_cell(records, record, c);
        if (numeral_kind(cell) ? !strcmp(cell, name) : header_match(cell, name) != HEADER_UNRELATED)
            return true;
    }
    return false;
}

/* Among data, one lone letter is more likely a label, as in a column of y and n. */
static int count_expected(const Records *records, const Record *record, const Setup *setup,
                          bool among_data) {
    int found = 0;
    size_t letters = 0;
    for (int i = 0; setup && i < setup->space.count + setup->outcome_count; i++) {
        int outcome = i - setup->space.count;
        const char *name =
            outcome < 0 ? setup->space.params[i].name : setup->outcomes[outcome].name;
        if (holds_name(records, record, name)) {
            found++;
            letters += strlen(name);
        }
    }
    return among_data && letters == 1 ? 0 : found;
}

static bool is_comment(const Records *records, const Record *record) {
    const char *first = record_cell(records, record, 0);
    return !strncmp(first, "# ", 2) || !strncmp(first, "```", 3);
}

/* Such as "Operator:", "JK", "Date:", "14 March", which may be as wide as the table below it. */
static bool is_preamble(const Records *records, const Record *record) {
    int keys = 0;
    for (int c = 0; c < record->width; c++) {
        const char *cell = record_cell(records, record, c);
        keys += *cell && cell[strlen(cell) - 1] == ':';
    }
    return 2 * keys == record->filled || is_comment(records, record);
}

/* The example has the study's names in their usual order, and makes up any others. */
static bool refuse_numbers(const Records *records, const Record *header, const Setup *setup,
                           Error *error) {
    char *names;
    size_t size;
    FILE *out = open_memstream(&names, &size);
    for (int c = 0; c < header->width; c++) {
        int outcome = setup ? c - header->width + setup->outcome_count : -1;
        const char *name = outcome >= 0                      ? setup->outcomes[outcome].name
                           : setup && c < setup->space.count ? setup->space.params[c].name
                                                             : NULL;
        fputs(c ? "," : "", out);
        if (name)
            fprintf(out, strchr(name, ',') ? "\"%s\"" : "%s", name);
        else
            fprintf(out, "column%d", c + 1);
    }
    fclose(out);
    error_set(error, STATUS_FAILED, "%s %d holds numbers where the columns' names should be",
              records_line_word(records), header->line);
    error_advise(error, REMEDY_COLUMNS, "if there is no header, and these are the columns in order",
                 "%s", names);
    free(names);
    return false;
}

/* Of the records down to the first full one that holds a number, the one with the most expected
 * names, and then the most words. */
bool layout_find_names(const Records *records, const Setup *setup, Heading *heading, Error *error) {
    int best = 0, best_score = -1, how_many, full = records_usual(records, true, &how_many);
    bool named = false;
    for (int i = 0, past = 0; i < min_int(records->count, SAMPLE_RECORDS); i++) {
        const Record *record = &records->items[i];
        int numbers = count_numbers(records, record);
        int expected = count_expected(records, record, setup, past);
        /* pandas leaves its index without a name. */
        int words =
            record->filled - numbers + (record->filled > 1 && !*record_cell(records, record, 0));
        int score = expected * 2 * MAX_TABLE_COLUMNS + (is_preamble(records, record) ? 0 : words);
        if (score > best_score && (!past || expected > named) &&
            (record->filled > 1 || full == 1)) {
            best = i;
            best_score = score;
            named = expected;
        }
        past += record->filled >= full && !is_preamble(records, record);
    }
    const Record *header = &records->items[best];
    /* Only a table of curves may have numbers, its epochs, for names. */
    if (!named && count_numbers(records, header) && !(setup && setup->epochs))
        return refuse_numbers(records, header, setup, error);
    for (const Record *above = records->items; above < header; above++)
        if (above->filled >= max_int(3, header->filled) && count_numbers(records, above) > 1)
            return fail(error, "%s %d looks like data, but the header is on %s %d",
                        records_line_word(records), above->line, records_line_word(records),
                        header->line);
    const Record *above = header - (best > 0);
    bool joined = best && above->filled > 1 && above->width == header->width &&
                  above->line + 1 == header->line && !count_numbers(records, above) &&
                  !is_comment(records, above);
    *heading = (Heading){.names = best, .first = best - joined, .end = best + 1};
    return true;
}

int layout_score(const Records *records, const Setup *setup) {
    Heading heading;
    if (!layout_find_names(records, setup, &heading, &(Error){0}))
        return 0;
    const Record *header = &records->items[heading.names];
    int outcomes = 0;
    for (int i = 0; setup && i < setup->outcome_count; i++)
        outcomes += holds_name(records, header, setup->outcomes[i].name);
    int names = count_expected(records, header, setup, false) - max_int(outcomes - 1, 0);
    return 2 * names + (heading.end < records->count && header->filled > 1);
}

typedef struct {
    const Records *records;
    const Setup *setup;
    int first, end; /* the records that may be data */
} Body;

static bool is_measure(const char *cell) {
    return numeral_kind(cell) || (unit_in_cell(cell) && !unit_is_known(cell));
}

static bool holds_measure(const Records *records, const Record *record) {
    for (int c = 0; c < record->width; c++)
        if (is_measure(record_cell(records, record, c)))
            return true;
    return false;
}

/* Whether the first of the other records that look like data have mostly numbers in a column. */
static bool column_is_numeric(const Body *body, int column, int except) {
    int numbers = 0, words = 0;
    for (int i = body->first; i < min_int(body->end, body->first + SAMPLE_RECORDS); i++) {
        const char *cell = record_cell(body->records, &body->records->items[i], column);
        if (i != except && !word_missing(cell) && !word_failed(cell) &&
            holds_measure(body->records, &body->records->items[i]))
            ++*(is_measure(cell) ? &numbers : &words);
    }
    return numbers > words;
}

/* Whether a cell's text is a level of the study, or recurs in its column. */
static bool is_label(const Body *body, int index, int column) {
    const Records *records = body->records;
    const char *cell = record_cell(records, &records->items[index], column);
    for (int p = 0; body->setup && p < body->setup->space.count; p++) {
        const Param *param = &body->setup->space.params[p];
        if (param->kind == PARAM_CATEGORY &&
            name_find(&param->levels->label, sizeof(Level), param->count, cell) != NAME_UNKNOWN)
            return true;
    }
    for (int i = body->first; i < body->end; i++)
        if (i != index && !strcmp(cell, record_cell(records, &records->items[i], column)))
            return true;
    return false;
}

/* The unit in a cell of the header: K, (K), Temp (K) or Temp / K. A, B and C may be the letters of
 * a design's factors. */
static UnitSuffix unit_named(const char *cell) {
    UnitSuffix suffix = unit_suffix(cell);
    if (!(suffix.certain && !suffix.stem) && (!*suffix.unit || unit_is_known(cell))) {
        snprintf(suffix.unit, sizeof suffix.unit, "%s", cell);
        suffix.certain = *cell < 'A' || *cell > 'J' || cell[1];
    }
    return suffix;
}

/* Units, or a second line of names: words above columns of numbers, and nothing like data. A word
 * above labels may be a new label, so then the rest of the record must be the more telling. */
static bool is_heading(const Body *body, const Heading *heading, int index) {
    const Records *records = body->records;
    const Record *record = &records->items[index];
    if (holds_measure(records, record) || record->width > 2 * MAX_PARAMS)
        return false;
    int numeric_columns = 0, filled = 0;
    const char *above_labels = NULL, *above_numbers = "";
    bool telling = heading->names < 0;
    for (int c = 0; c < record->width; c++) {
        const char *cell = record_cell(records, record, c);
        bool numeric = column_is_numeric(body, c, index);
        numeric_columns += numeric;
        filled += numeric && *cell;
        if (!*cell || strchr("-([", *cell) || word_among(cell, "unit|units"))
            continue;
        if (numeric ? word_missing(cell) || word_failed(cell) || word_censored(cell)
                    : is_label(body, index, c))
            return false;
        telling =
            telling || (numeric && unit_is_known(unit_named(cell).unit)) ||
            word_among(record_cell(records, &records->items[heading->names], c), PANDAS_GROUPS);
        *(numeric ? &above_numbers : &above_labels) = cell;
    }
    return filled && (!above_labels || telling || !strcmp(above_labels, above_numbers) ||
                      (filled > 1 && filled == numeric_columns));
}

static bool read_either(const char *cell, char mark, double *value) {
    return numeral_read(cell, mark, value) || numeral_read(cell, mark == '.' ? ',' : '.', value);
}

/* Whether the cell is the sum or the mean of the column above `end`, to the digits that it shows.
 */
static bool sums_up(const Body *body, int end, int column, const char *cell, char mark) {
    double sum = 0, value, shown;
    int count = 0;
    bool percentages = false;
    for (int i = body->first; i < end; i++) {
        const char *above = record_cell(body->records, &body->records->items[i], column);
        if (read_either(above, mark, &value)) {
            sum += value;
            count++;
            percentages = percentages || numeral_is_percent(above);
        }
    }
    if (count < 2 || !read_either(cell, mark, &shown))
        return false;
    const char *point = strrchr(cell, mark);
    double rounding = 0.51 * pow(10, point ? -(double)strspn(point + 1, "0123456789") : 0);
    double off = fmin(fabs(shown - sum), fabs(shown - sum / count));
    /* A total that lacks its column's per-cent format is a fraction. */
    if (percentages && point && !numeral_is_percent(cell))
        off = fmin(off, fmin(fabs(shown - sum / 100), fabs(shown - sum / count / 100)));
    return off <= rounding + 1e-9 * fabs(shown);
}

/* How many numbers the record has, if each sums up its column; otherwise 0. */
static int count_sums(const Body *body, int end, const Record *record) {
    int sums = 0;
    for (int c = 0; c < record->width; c++) {
        const char *cell = record_cell(body->records, record, c);
        if (!numeral_kind(cell))
            continue;
        if (!sums_up(body, end, c, cell, '.') && !sums_up(body, end, c, cell, ','))
            return 0;
        sums++;
    }
    return sums;
}

/* Whether the record is empty in a column that all those above `end` fill. A gap after its last
 * cell may be a result that is still to come, unless it has no number at all. */
static bool leaves_cells_out(const Body *body, int end, const Record *record) {
    int gaps = 0;
    for (int c = 0; end > body->first && c < body->records->items[body->first].width; c++) {
        bool gap = !*record_cell(body->records, record, c);
        if (gaps && !gap)
            return true;
        for (int i = body->first; gap && i < end; i++)
            gap = *record_cell(body->records, &body->records->items[i], c);
        gaps += gap;
    }
    return gaps > 1 && !count_numbers(body->records, record);
}

static int first_filled(const Records *records, const Record *record) {
    int column = 0;
    while (!*record_cell(records, record, column))
        column++;
    return column;
}

static bool names_a_statistic(const char *cell) {
    char word[32];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(cell, " :("), cell);
    return word_among(word,
                      "total|totals|grand|totale|totaal|summe|gesamt|somme|sum|mean|average|avg|"
                      "median|min|max|sd|std|stdev|count|mittelwert|moyenne");
}

/* Whether the record may be a total, an average or a remark: it starts with a word that stands
 * among numbers or that names a statistic, and that is no label. */
static bool may_be_footer(const Body *body, int index) {
    const Record *record = &body->records->items[index];
    int column = first_filled(body->records, record);
    const char *cell = record_cell(body->records, record, column);
    return !is_measure(cell) && !word_missing(cell) &&
           (names_a_statistic(cell) || column_is_numeric(body, column, index)) &&
           !is_label(body, index, column);
}

/* A word alone proves nothing, as "total" and "mean" may be levels: the record's shape or its
 * numbers must bear it out. `end` is where those that may be footers begin. */
static bool is_footer(const Body *body, int end, int index) {
    const Record *record = &body->records->items[index];
    int column = first_filled(body->records, record), how_many;
    bool named = names_a_statistic(record_cell(body->records, record, column));
    if (named && column_is_numeric(body, column, index))
        return true;
    if (named)
        return leaves_cells_out(body, end, record) || count_sums(body, end, record);
    return (record->filled == 1 && records_usual(body->records, true, &how_many) > 1) ||
           count_sums(body, end, record) > !leaves_cells_out(body, end, record);
}

static void cut_footers(Body *body) {
    int end = body->end;
    while (end > body->first && body->end - end < MAX_FOOTERS && may_be_footer(body, end - 1))
        end--;
    /* Once one is sure, a later Min or Max needs no proof of its own. */
    int cut = body->end;
    for (int i = body->end - 1; i >= end; i--) {
        const Record *record = &body->records->items[i];
        if (is_footer(body, end, i))
            cut = i;
        else if (!names_a_statistic(
                     record_cell(body->records, record, first_filled(body->records, record))))
            break;
    }
    body->end = cut;
}

/* Whether the cell is a whole number, one more than that above it, in a column that is no setting.
 */
static bool counts_rows(const Body *body, const Heading *heading, int index, int column) {
    const Record *items = body->records->items;
    const char *cell = record_cell(body->records, &items[index], column),
               *above = record_cell(body->records, &items[index - 1], column);
    return text_is_digits(cell) && text_is_digits(above) &&
           strtod(cell, NULL) == strtod(above, NULL) + 1 && heading->names >= 0 &&
           !header_meaning(record_cell(body->records, &items[heading->names], column), body->setup,
                           &(const Param *){0});
}

/* A row of a template that is yet to be used. It holds only what formulas make of empty cells, and
 * perhaps its number, if it lacks two or more cells that the first row has. */
static bool is_unused(const Body *body, const Heading *heading, int index) {
    const Records *records = body->records;
    const Record *record = &records->items[index];
    int numbering = 0;
    for (int c = 0; c < record->width; c++) {
        const char *cell = record_cell(records, record, c);
        int holds = records_holds(records, cell);
        if (*cell && holds != HOLDS_ZERO_RESULT && holds != HOLDS_NO_VALUE &&
            !word_among(cell, "#DIV/0!|#N/A|#VALUE!|#NUM!") &&
            (numbering++ || !counts_rows(body, heading, index, c)))
            return false;
    }
    return records->items[body->first].filled - record->filled >= (numbering ? 2 : 0);
}

static bool repeats(const Records *records, const Record *record, const Record *header) {
    bool same = record->filled == header->filled;
    for (int c = 0; same && c < header->width; c++)
        same = !strcmp(record_cell(records, record, c), record_cell(records, header, c));
    return same;
}

/* A number with a comma in it, unquoted among commas, pushes the cells after it one along. */
static bool check_width(const Records *records, const Record *record, int width, int usual,
                        Error *error) {
    bool spills = record->width > max_int(width, usual) && records->delimiter == ',' &&
                  text_is_digits(record_cell(records, record, width - 1));
    for (int c = width; c < record->width; c++)
        spills = spills || *record_cell(records, record, c);
    if (spills && records->worksheet)
        return fail(error, "row %d goes past the %d columns that are named, counting from A",
                    record->line, width);
    return !spills ||
           fail(error,
                "line %d has %d cells but there are %d columns; put quotes round a cell that "
                "holds the delimiter",
                record->line, record->width, width);
}

/* A title within the table, such as "Week 2", is alone in its row and merged across columns. */
static void drop_titles(const Records *records, bool *data) {
    for (int m = 0; m < records->merge_count; m++) {
        const MergedCells *merge = &records->merges[m];
        int index = records_from_line(records, merge->top + 1);
        const Record *record = &records->items[index];
        if (index < records->count && record->line == merge->top + 1 && record->filled == 1 &&
            merge->right > merge->left && *record_cell(records, record, merge->left) &&
            records_holds(records, record_cell(records, record, merge->left)) == HOLDS_TEXT)
            data[index] = false;
    }
}

bool layout_find_data(const Records *records, Heading *heading, int width, const Setup *setup,
                      bool *data, Error *error) {
    Body body = {.records = records, .setup = setup, .first = heading->end, .end = records->count};
    for (int i = 0; i < MAX_UNIT_ROWS && body.first < body.end; i++)
        body.first += is_heading(&body, heading, body.first);
    heading->end = body.first;
    cut_footers(&body);
    while (records->worksheet && body.end > body.first + 1 &&
           is_unused(&body, heading, body.end - 1))
        body.end--;
    int how_many, usual = records_usual(records, false, &how_many);
    for (int i = body.first; i < body.end; i++) {
        const Record *record = &records->items[i];
        data[i] = !is_comment(records, record) || (record->filled > 1 && record->width == usual);
        for (int h = heading->first; data[i] && h < heading->end; h++)
            data[i] = !repeats(records, record, &records->items[h]);
        if (data[i] && !check_width(records, record, width, usual, error))
            return false;
    }
    drop_titles(records, data);
    return true;
}

/* pandas writes params over lr for params_lr, and a spreadsheet's merged cell leaves the lower of
 * two records empty. */
char *layout_name(const Records *records, const Heading *heading, int column) {
    const char *name = record_cell(records, &records->items[heading->names], column);
    if (heading->first + 1 == heading->end)
        return duplicate_text(name);
    const char *upper = record_cell(records, &records->items[heading->first], column);
    const char *lower = record_cell(records, &records->items[heading->first + 1], column);
    if (*lower && word_among(upper, PANDAS_GROUPS))
        return format_text("%s_%s", upper, lower);
    return duplicate_text(
        *name || heading->first == heading->names || unit_is_known(upper) ? name : upper);
}

/* Where half of a record's words are known units, the others are units too. */
static bool gives_units(const Records *records, const Record *record) {
    int balance = 0;
    for (int c = 0; c < record->width; c++) {
        const char *cell = record_cell(records, record, c);
        balance += word_missing(cell) || word_among(cell, "unit|units") ? 0
                   : unit_is_known(cell)                                ? 1
                                                                        : -1;
    }
    return balance >= 0;
}

UnitSuffix layout_unit(const Records *records, const Heading *heading, int column) {
    for (int i = heading->end - 1; i >= heading->first; i--) {
        const char *cell = record_cell(records, &records->items[i], column);
        if (i == heading->names || word_missing(cell) || word_among(cell, "unit|units"))
            continue;
        UnitSuffix named = unit_named(cell);
        bool below = i > heading->names;
        if (unit_is_known(named.unit) ||
            (below && unit_is_possible(named.unit) && gives_units(records, &records->items[i])))
            return named;
    }
    return (UnitSuffix){0};
}
