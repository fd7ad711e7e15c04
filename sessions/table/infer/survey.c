#include "sessions/table/infer/survey.h"

#include "models/support/memory.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/text_set.h"
#include "sessions/table/read/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With fewer rows, a setting may well count 1, 2, 3 or never repeat a label. */
enum { MANY_ROWS = 20 };

typedef struct {
    int filled, numbers, whole, distinct;
    bool counts; /* up in ones from 0 or 1 */
} Contents;

static Contents contents_of(const Table *table, int column) {
    Contents contents = {.counts = true};
    TextSet seen = {0};
    double first = 0, value;
    for (int row = 0; row < table->rows; row++) {
        const char *cell = table_cell(table, row, column);
        bool number = numeral_read(cell, '.', &value) || numeral_read(cell, ',', &value);
        first = row || !number ? first : value;
        contents.counts =
            contents.counts && number && (first == 0 || first == 1) && value == first + row;
        contents.numbers += number;
        contents.whole += number && value == floor(value);
        contents.filled += number || (*cell && !word_among(cell, "pending"));
        text_set_add(&seen, cell);
    }
    contents.distinct = seen.count;
    text_set_free(&seen);
    return contents;
}

/* Whether one of a name's words is among these. */
static bool has_word(const char *name, const char *words) {
    char *copy = duplicate_text(name), *rest = copy;
    bool found = false;
    while (rest && !found)
        found = word_among(strsep(&rest, " _-/:.()[]"), words);
    free(copy);
    return found;
}

static bool is_bookkeeping(const Table *table, int column, Contents contents, bool candidates) {
    const char *name = table->names[column];
    if (!*name || !contents.filled || has_word(name, "unnamed|date|datetime|timestamp") ||
        word_among(name, "status|arm_name|generation_method|generation_node|priority|operator|"
                         "replicate|rep|repeat|" NOTE_NAMES))
        return true;
    bool unique = contents.distinct == table->rows, numeric = contents.numbers == table->rows;
    if (table->columns > 2 && contents.counts && table->rows >= MANY_ROWS && column == 0)
        return true;
    if (!numeric && candidates)
        return unique && contents.distinct > MAX_LEVELS;
    if (word_among(name,
                   "index|idx|id|entry|#|number|no|nr|run|row|experiment|exp|sample|well|name"))
        return unique;
    if (has_word(name, "index|idx|id|#|no|number"))
        return contents.counts ||
               (unique && (has_word(name, "id|idx") ||
                           (has_word(name, "index") && contents.whole == table->rows)));
    return unique && !contents.numbers && table->rows >= MANY_ROWS;
}

/* "yield_predicted_mean" beside "yield", or "objective_b" beside "objective_a". */
static bool named_as_outcome(const Setup *setup, const char *name) {
    for (int i = 0; i < setup->outcome_count; i++) {
        size_t length = strlen(setup->outcomes[i].name);
        if (!strncasecmp(name, setup->outcomes[i].name, length) &&
            has_word(name + length, "predicted|expected|mean|sd|std|sem|variance|error"))
            return true;
    }
    return !has_word(name,
                     "weight|scale|coef|size|split|fraction|ratio|target|threshold|steps|every") &&
           has_word(name, "objective|yield|conversion|selectivity|purity|ee|accuracy|acc|loss|"
                          "score|auc|f1|rmse|mse|mae|reward|cost|runtime");
}

/* Empty in just the rows that have no result. */
static bool filled_with_results(const Table *table, int column, int result) {
    int empty = 0;
    for (int row = 0; row < table->rows; row++) {
        bool missing = word_missing(table_cell(table, row, result));
        if (missing != word_missing(table_cell(table, row, column)))
            return false;
        empty += missing;
    }
    return empty > 0;
}

/* A setting stays the same from one epoch of a run to the next. */
static bool changes_with_epochs(const Table *table, const Roles *roles, int column) {
    int steps = 0, changes = 0;
    for (int row = 1; row < table->rows; row++) {
        bool step = strtod(table_cell(table, row, roles->epoch), NULL) >
                    strtod(table_cell(table, row - 1, roles->epoch), NULL);
        for (int c = 0; step && c < table->columns; c++)
            step = !roles->run_name[c] ||
                   !strcmp(table_cell(table, row, c), table_cell(table, row - 1, c));
        steps += step;
        changes +=
            step && strcmp(table_cell(table, row, column), table_cell(table, row - 1, column)) != 0;
    }
    return 3 * steps >= table->rows && 2 * changes > steps;
}

/* An export's record of what was planned for another column. */
static bool is_plan(const Table *table, const char *name) {
    name += strncmp(name, "cairn:", 6) ? 0 : 6;
    size_t length = strlen(PLANNED_PREFIX);
    return !strncasecmp(name, PLANNED_PREFIX, length) && table_find(table, name + length) >= 0;
}

static Use use_of(const Setup *setup, const Table *table, const Roles *roles, int column,
                  bool candidates) {
    const char *name = table->names[column];
    if (is_plan(table, name))
        return USE_NONE;
    if (roles->optuna)
        return !strncasecmp(name, OPTUNA_PREFIX, strlen(OPTUNA_PREFIX)) ? USE_SETTING
               : !strncasecmp(name, "value", 5)                         ? USE_OUTCOME
                                                                        : USE_BOOKKEEPING;
    Contents contents = contents_of(table, column);
    if (is_bookkeeping(table, column, contents, candidates))
        return USE_BOOKKEEPING;
    int result = roles->outcomes[0];
    /* A list of things to try has no results, so its cost or purity is a property of each. */
    bool measured = (result >= 0 || roles->wide) && 2 * contents.numbers > contents.filled &&
                    (named_as_outcome(setup, name) ||
                     (result >= 0 && filled_with_results(table, column, result)));
    return measured || (roles->epoch >= 0 && changes_with_epochs(table, roles, column))
               ? USE_OUTCOME
               : USE_SETTING;
}

void survey_columns(const Setup *setup, const Table *table, const Roles *roles, bool candidates,
                    Use *uses) {
    for (int c = 0; c < table->columns; c++)
        uses[c] = roles->spare[c] ? use_of(setup, table, roles, c, candidates) : USE_NONE;
}
