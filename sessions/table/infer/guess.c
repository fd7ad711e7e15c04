#include "sessions/table/infer/guess.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/remarks.h"
#include "sessions/table/read/settings.h"
#include "sessions/table/read/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* So few values, each tried several times, are the levels of a design rather than a range. */
enum { FEW_LEVELS = 5, USES_OF_A_LEVEL = 3, MIXTURE_ROWS = 8 };
/* Parts that were rounded one by one miss their sum by about this share. */
static const double MIXTURE_SLACK = 0.021;

/* The distinct numbers of a column, ascending. The caller frees them. */
static double *read_numbers(const Table *table, int column, int *count, Error *error) {
    SettingColumn reader = {table, column, &(Param){.kind = PARAM_RANGE}};
    double *numbers = allocate(table->rows, sizeof *numbers);
    TextSet cells = {0};
    int found = 0;
    bool sound = true;
    for (int row = 0; sound && row < table->rows; row++) {
        int before = cells.count;
        if (text_set_add(&cells, table_cell(table, row, column)) < before)
            continue;
        sound = setting_read(&reader, row, &numbers[found], error);
        found += !isnan(numbers[found]);
    }
    text_set_free(&cells);
    if (!sound) {
        free(numbers);
        return NULL;
    }
    sort_ascending(numbers, found);
    *count = 0;
    for (int i = 0; i < found; i++)
        if (!*count || numbers[i] != numbers[*count - 1])
            numbers[(*count)++] = numbers[i];
    return numbers;
}

/* The odd word among numbers is a slip, to be reported; words that recur, as in 8, 16, auto, make
 * a category. */
static bool holds_numbers(const Table *table, int column) {
    TextSet numerals = {0};
    int numbers = 0, words = 0;
    for (int row = 0; row < table->rows; row++) {
        const char *cell = table_cell(table, row, column);
        if (numeral_kind(cell)) {
            numbers++;
            text_set_add(&numerals, cell);
        } else {
            words += *cell && !word_among(cell, "-|n/a|na");
        }
    }
    int distinct = numerals.count;
    text_set_free(&numerals);
    return numbers && (!words || (numbers > words && (words == 1 || 20 * words < numbers ||
                                                      distinct > 4 * FEW_LEVELS)));
}

static bool put_numbers(Space *space, const char *name, const double *numbers, int count,
                        Error *error) {
    char **labels = allocate(count, sizeof *labels);
    for (int i = 0; i < count; i++)
        labels[i] = duplicate_text(number_exact(numbers[i]).text);
    Param param;
    bool sound = param_from_labels(name, labels, count, &param, error);
    list_free(labels, count);
    return sound && space_put(space, &param, error);
}

static bool put_range(Space *space, const char *name, const double *numbers, int count,
                      Error *error) {
    double low = numbers[0], high = numbers[count - 1], middle = quantile_of(numbers, count, 0.5);
    bool whole = fmax(-low, high) < 1e12;
    for (int i = 0; i < count; i++)
        whole = whole && numbers[i] == floor(numbers[i]);
    /* The median is nearer the geometric middle than the arithmetic one. */
    bool by_ratio =
        low > 0 && high >= 30 * low && middle < (sqrt(low * high) + (low + high) / 2) / 2;
    Param param = {.name = duplicate_text(name),
                   .low = low,
                   .high = high,
                   .step = whole,
                   .log = by_ratio,
                   .backfill = NAN};
    return space_put(space, &param, error);
}

/* Whether two labels that differ only in case are one word typed two ways, as DMF and dmf are.
 * Case tells apart short symbols (CO, Co), and the letters that SMILES uses for aromatic atoms. */
static bool same_word(const char *a, const char *b) {
    bool differs = false;
    for (size_t i = 0; a[i] && b[i]; i++)
        differs = differs || (a[i] != b[i] && !strchr("bcnopsBCNOPS", a[i]));
    return differs && strlen(a) > 2;
}

/* The distinct labels of a column, after those that `known` has. The caller frees the list. */
static char **read_labels(const Table *table, int column, const Param *known, int *count,
                          Remarks *remarks) {
    char **labels = NULL;
    *count = 0;
    for (int i = 0; known && i < known->count; i++)
        APPEND(labels, *count, duplicate_text(known->levels[i].label));
    TextSet cells = {0};
    int joined = 0;
    for (int row = 0; row < table->rows && *count <= MAX_LEVELS; row++) {
        const char *cell = table_cell(table, row, column);
        int before = cells.count;
        if (!*cell || text_set_add(&cells, cell) < before)
            continue;
        char *label = label_tidy(cell);
        int found = labels ? name_find(labels, sizeof *labels, *count, label) : NAME_UNKNOWN;
        bool listed =
            found >= 0 && (!strcmp(labels[found], label) || (known && found < known->count));
        bool retyped = found >= 0 && !listed && same_word(labels[found], label);
        if (retyped && joined++ < FEW_LEVELS)
            remarks_add(remarks, "took %.80s for %.80s", label, labels[found]);
        if (listed || retyped)
            free(label);
        else
            APPEND(labels, *count, label);
    }
    text_set_free(&cells);
    return labels;
}

static bool put_labels(Space *space, const char *name, const Param *known, const Table *table,
                       int column, Remarks *remarks, Error *error) {
    int count;
    char **labels = read_labels(table, column, known, &count, remarks);
    Param param;
    bool sound =
        count <= MAX_LEVELS
            ? param_from_labels(name, labels, count, &param, error)
            : fail(error, "%s: the column %.60s has more than %d labels; give --ignore for it",
                   table->source, name, MAX_LEVELS);
    list_free(labels, count);
    return sound && space_put(space, &param, error);
}

bool guess_param(Space *space, const char *name, const Table *table, int column, bool listed,
                 Remarks *remarks, Error *error) {
    if (!holds_numbers(table, column))
        return put_labels(space, name, NULL, table, column, remarks, error);
    int count;
    double *numbers = read_numbers(table, column, &count, error);
    if (!numbers)
        return false;
    bool levels = count < 2 || (listed && count <= 4 * FEW_LEVELS) ||
                  (count <= FEW_LEVELS && count * USES_OF_A_LEVEL <= table->rows);
    bool sound = (levels ? put_numbers : put_range)(space, name, numbers, count, error);
    free(numbers);
    return sound;
}

bool guess_cover(Space *space, int index, const Table *table, int column, Remarks *remarks,
                 Error *error) {
    Param *param = &space->params[index];
    if (param->kind == PARAM_CATEGORY)
        return put_labels(space, param->name, param, table, column, remarks, error);
    int count;
    double *numbers = read_numbers(table, column, &count, error);
    if (!numbers)
        return false;
    bool sound = true;
    if (count && param->kind == PARAM_ORDERED) {
        sound = (count <= MAX_LEVELS ? put_numbers : put_range)(space, param->name, numbers, count,
                                                                error);
    } else if (count && param->log && numbers[0] <= 0) {
        sound = fail(error, "%s: %.60s holds %s, so it cannot be :log", table->source, param->name,
                     number_exact(numbers[0]).text);
    } else if (count) {
        param->low = fmin(param->low, numbers[0]);
        param->high = fmax(param->high, numbers[count - 1]);
    }
    free(numbers);
    return sound;
}

/* Sets the child's condition if the parent's value decides whether it is filled. */
static bool try_parent(SettingColumn *parent, const bool *filled, Param *child) {
    enum { FILLED = 1, EMPTY = 2 };
    const Param *param = parent->param;
    int seen[MAX_LEVELS] = {0};
    for (int row = 0; row < parent->table->rows; row++) {
        double value;
        if (!setting_read(parent, row, &value, &(Error){0}) || (isnan(value) && filled[row]))
            return false;
        for (int i = 0; i < param->count; i++)
            if (param_choice(param, i) == value &&
                (seen[i] |= filled[row] ? FILLED : EMPTY) == (FILLED | EMPTY))
                return false;
    }
    for (int i = 0; i < param->count; i++)
        if (seen[i] == FILLED)
            APPEND(child->when, child->when_count, param_choice(param, i));
    return true;
}

void guess_condition(Space *space, int index, const Table *table, const int *columns) {
    Param *child = &space->params[index];
    SettingColumn reader = {table, columns[index], child};
    bool *filled = allocate(table->rows, sizeof *filled);
    int empty = 0;
    for (int row = 0; row < table->rows; row++) {
        double value;
        filled[row] = !setting_read(&reader, row, &value, &(Error){0}) || !isnan(value);
        empty += !filled[row];
    }
    /* One empty cell is more likely a slip than a rule. */
    for (int i = 0; empty > 1 && i < space->count && !child->when_count; i++) {
        const Param *param = &space->params[i];
        SettingColumn parent = {table, columns[i], param};
        if (i != index && param->kind != PARAM_RANGE && !param->when_count &&
            2 * param->count <= table->rows && try_parent(&parent, filled, child))
            child->parent = i;
        setting_column_free(&parent);
    }
    setting_column_free(&reader);
    free(filled);
}

/* How many parameters from `first` on sum to `total` in every row; 0 if none do. */
static int parts_summing_to(const Space *space, int first, double total, const Table *table,
                            const int *columns) {
    double *sums = allocate(table->rows, sizeof *sums);
    int parts = 0;
    bool possible = true;
    for (int i = first; possible && i < space->count; i++) {
        const Param *param = &space->params[i];
        SettingColumn reader = {table, columns[i], param};
        possible = param->kind != PARAM_CATEGORY && param->low >= 0 && param->low < param->high;
        bool whole = true;
        for (int row = 0; possible && row < table->rows; row++) {
            double value;
            possible = setting_read(&reader, row, &value, &(Error){0}) &&
                       (sums[row] += value) <= total * (1 + MIXTURE_SLACK);
            whole = whole && sums[row] >= total * (1 - MIXTURE_SLACK);
        }
        if (possible && whole) {
            parts = i - first + 1;
            break;
        }
    }
    free(sums);
    return parts;
}

bool guess_mixture(Setup *setup, const Table *table, const int *columns, Error *error) {
    const Space *space = &setup->space;
    for (int first = 0; table->rows >= MIXTURE_ROWS && first < space->count; first++)
        for (int total = 1; total <= 100; total *= 100) {
            int parts = parts_summing_to(space, first, total, table, columns);
            if (parts < 3)
                continue;
            char *sum = duplicate_text(space->params[first].name);
            for (int i = 1; i <= parts; i++) {
                char *before = sum;
                sum = i < parts ? format_text("%s + %s", before, space->params[first + i].name)
                                : format_text("%s == %d", before, total);
                free(before);
            }
            bool sound = setup_add_constraint(setup, sum, error);
            free(sum);
            return sound;
        }
    return true;
}
