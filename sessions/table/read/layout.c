#include "sessions/table/read/layout.h"

#include "models/support/stats.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/words.h"

#include <string.h>

enum { MAX_UNIT_ROWS = 2, MAX_SUMMARY_ROWS = 8 };

static int count_numbers(const Records *records, const Record *record) {
    int numbers = 0;
    for (int c = 0; c < record->width; c++)
        numbers += numeral_kind(record_cell(records, record, c)) != NUMERAL_NONE;
    return numbers;
}

static bool holds_name(const Records *records, const Record *record, const char *name) {
    for (int c = 0; c < min_int(record->width, 2 * MAX_PARAMS); c++)
        if (names_alike(record_cell(records, record, c), name))
            return true;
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

/* Of the records down to the first full one that holds a number, the one with the most expected
 * names, and then the most words. */
int layout_header(const Records *records, const Setup *setup, Error *error) {
    int best = 0, best_score = -1, how_many, full = records_usual(records, true, &how_many);
    bool named = false;
    for (int i = 0, past = 0; i < min_int(records->count, SAMPLE_RECORDS); i++) {
        const Record *record = &records->items[i];
        int numbers = count_numbers(records, record);
        int expected = count_expected(records, record, setup, past);
        /* pandas leaves its index without a name. */
        int words =
            record->filled - numbers + (record->filled > 1 && !*record_cell(records, record, 0));
        int score = expected * 2 * MAX_TABLE_COLUMNS + (is_comment(records, record) ? 0 : words);
        if (score > best_score && (!past || expected > named) &&
            (record->filled > 1 || full == 1)) {
            best = i;
            best_score = score;
            named = expected;
        }
        past += record->filled >= full && !is_comment(records, record);
    }
    const Record *header = &records->items[best];
    /* Only a table of curves may have numbers, its epochs, for names. */
    if (!named && count_numbers(records, header) && !(setup && setup->epochs)) {
        error_set(error, STATUS_FAILED,
                  "line %d holds numbers where the columns' names should be; if there is no "
                  "header, name the columns with --columns A,B,...",
                  header->line);
        return -1;
    }
    for (const Record *above = records->items; above < header; above++)
        if (above->filled >= max_int(3, header->filled) && count_numbers(records, above) > 1) {
            error_set(error, STATUS_FAILED, "line %d looks like data, but the header is on line %d",
                      above->line, header->line);
            return -1;
        }
    return best;
}

typedef struct {
    const Records *records;
    const Setup *setup;
    int first, end; /* the records that may be data */
} Body;

/* Whether the first of the other records have numbers in a column, and no words. */
static bool column_is_numeric(const Body *body, int column, int except) {
    int numbers = 0, words = 0;
    for (int i = body->first; i < min_int(body->end, body->first + SAMPLE_RECORDS); i++) {
        const char *cell = record_cell(body->records, &body->records->items[i], column);
        if (i != except && !word_missing(cell) && !word_failed(cell))
            ++*(numeral_kind(cell) ? &numbers : &words);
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

/* Units, or a second line of names: words above columns of numbers, and nothing like data. */
static bool is_units(const Body *body, int index, bool any_words) {
    const Record *record = &body->records->items[index];
    if (count_numbers(body->records, record) || record->width > 2 * MAX_PARAMS)
        return false;
    bool above_numbers = false;
    for (int c = 0; c < record->width; c++) {
        const char *cell = record_cell(body->records, record, c);
        bool numeric = column_is_numeric(body, c, index);
        bool filler = !*cell || strchr("-([", *cell) || word_among(cell, "unit|units");
        if (!filler && (word_missing(cell) || word_failed(cell) || word_censored(cell) ||
                        is_label(body, index, c) || !(numeric || any_words)))
            return false;
        above_numbers = above_numbers || (numeric && *cell);
    }
    return above_numbers;
}

/* A total or an average, or a remark. "mean" and "max" may well be labels, so they count only in a
 * column of numbers or where the row leaves cells out. */
static bool is_summary(const Body *body, int index) {
    const Records *records = body->records;
    const Record *record = &records->items[index];
    int c = 0, how_many, full = records_usual(records, true, &how_many);
    while (!*record_cell(records, record, c))
        c++;
    const char *cell = record_cell(records, record, c);
    if (numeral_kind(cell) || is_label(body, index, c))
        return false;
    bool numeric = column_is_numeric(body, c, index);
    if (word_among(cell, "total|total:|totals|grand total|totale|totaal|summe|gesamt|somme"))
        return true;
    if (word_among(cell,
                   "sum|mean|average|avg|median|min|max|sd|std|stdev|count|mittelwert|moyenne"))
        return numeric || record->filled < full;
    return numeric && record->filled == 1 && full > 1;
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
    return !spills ||
           fail(error,
                "line %d has %d cells but there are %d columns; put quotes round a cell that "
                "holds the delimiter, or give --delimiter",
                record->line, record->width, width);
}

bool layout_data(const Records *records, int header, int width, const Setup *setup, bool *data,
                 Error *error) {
    Body body = {.records = records, .setup = setup, .first = header + 1, .end = records->count};
    for (int i = 0; i < MAX_UNIT_ROWS && body.first < body.end; i++)
        body.first += is_units(&body, body.first, header < 0);
    for (int i = 0; i < MAX_SUMMARY_ROWS && body.first < body.end; i++)
        body.end -= is_summary(&body, body.end - 1);
    int how_many, usual = records_usual(records, false, &how_many);
    for (int i = body.first; i < body.end; i++) {
        const Record *record = &records->items[i];
        bool remark =
            is_comment(records, record) && (record->filled == 1 || record->width != usual);
        data[i] = !remark && !(header >= 0 && repeats(records, record, &records->items[header]));
        if (data[i] && !check_width(records, record, width, usual, error))
            return false;
    }
    return true;
}
