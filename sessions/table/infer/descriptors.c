#include "sessions/table/infer/infer.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool find_labels(const Space *space, const char *name, const Table *table, int *param,
                        int *column, Error *error) {
    *param = name ? space_find(space, name, error) : -1;
    if (name && *param < 0)
        return false;
    for (int i = 0; i < space->count && *param < 0; i++)
        if (space->params[i].kind == PARAM_CATEGORY &&
            table_find(table, space->params[i].name) >= 0)
            *param = i;
    if (*param < 0)
        return fail_usage(error, "no column of %s is named after a category; give PARAM=TABLE",
                          table->source);
    *column = table_find(table, space->params[*param].name);
    *column = *column < 0 ? 0 : *column;
    if (!table->rows || table->columns < 2)
        return fail(error, "%s needs a row for each level, with its label and numbers",
                    table->source);
    return space->params[*param].kind == PARAM_CATEGORY ||
           fail_usage(error, "%s is a number, and only labels have descriptors",
                      space->params[*param].name);
}

/* rows[level] is the level's row. The table may describe other things too. */
static bool find_rows(const Param *param, const Table *table, int column, int *rows, Error *error) {
    char **labels = allocate(table->rows, sizeof *labels);
    for (int row = 0; row < table->rows; row++)
        labels[row] = label_tidy(table_cell(table, row, column));
    bool sound = true;
    for (int i = 0; sound && i < param->count; i++) {
        char *label = label_tidy(param->levels[i].label);
        int row = rows[i] = name_find(labels, sizeof *labels, table->rows, label);
        bool twice = row == NAME_AMBIGUOUS;
        for (int later = row + 1; row >= 0 && later < table->rows; later++)
            twice = twice || !strcmp(labels[later], labels[row]);
        /* A row that is exactly one level's is not another's by letter case. */
        int owner =
            row < 0 ? row
                    : name_find(&param->levels->label, sizeof(Level), param->count, labels[row]);
        bool absent = row < 0 || (owner >= 0 && owner != i);
        if (twice || (absent && !param->levels[i].retired))
            sound = fail(error, "%s has %s for the level '%.80s' of %.60s", table->source,
                         twice ? "more than one row" : "no row", label, param->name);
        free(label);
    }
    list_free(labels, table->rows);
    return sound;
}

/* Columns of names or SMILES, and a row number without a header, describe nothing. */
static bool is_descriptor(const Table *table, int column) {
    int numbers = 0;
    for (int row = 0; row < table->rows; row++)
        numbers += numeral_kind(table_cell(table, row, column)) != NUMERAL_NONE;
    return *table->names[column] && 2 * numbers >= table->rows;
}

static bool read_values(Param *param, const Table *table, const int *rows, const int *columns,
                        int count, Error *error) {
    double *values = allocate(param->count, count * sizeof *values);
    bool sound = true;
    for (int k = 0; sound && k < param->count * count; k++) {
        int row = rows[k / count], column = columns[k % count];
        /* A retired level that the table lacks is never suggested, and has none. */
        if (row < 0)
            continue;
        sound = table_number(table, row, column, &values[k], error);
        if (sound && !isfinite(values[k])) {
            error_set(error, STATUS_FAILED, "a descriptor must be a finite number");
            sound = table_blame(table, row, column, error);
        }
    }
    char *names[MAX_DESCRIPTORS];
    for (int k = 0; k < count; k++)
        names[k] = table->names[columns[k]];
    if (sound) {
        param_describe(param, values, count);
        param_name_descriptors(param, names);
    }
    for (int i = 0; sound && i < param->count; i++)
        if (rows[i] < 0) {
            free(param->levels[i].descriptors);
            param->levels[i].descriptors = NULL;
        }
    free(values);
    return sound;
}

bool infer_descriptors(Setup *setup, const char *param, const Table *table, Error *error) {
    int index, labels, rows[MAX_LEVELS] = {0}, columns[MAX_DESCRIPTORS], count = 0;
    if (!find_labels(&setup->space, param, table, &index, &labels, error) ||
        !find_rows(&setup->space.params[index], table, labels, rows, error))
        return false;
    for (int c = 0; c < table->columns; c++) {
        if (c == labels || !is_descriptor(table, c))
            continue;
        if (count == MAX_DESCRIPTORS)
            return fail(error, "%s has more than the limit of %d descriptors", table->source,
                        MAX_DESCRIPTORS);
        columns[count++] = c;
    }
    return count ? read_values(&setup->space.params[index], table, rows, columns, count, error)
                 : fail(error, "%s has no column of numbers", table->source);
}
