#include "sessions/table/read/settings.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uninorm.h>

void setting_column_free(SettingColumn *column) {
    text_set_free(&column->labels);
    free(column->levels);
}

char *label_tidy(const char *text) {
    size_t size;
    char *tidy =
        (char *)u8_normalize(UNINORM_NFC, (const uint8_t *)text, strlen(text) + 1, NULL, &size);
    if (!tidy)
        return duplicate_text(text);
    text_narrow(tidy);
    return tidy;
}

/* A level to show in an example: one that is spelt much like `label`, or else the first. */
static const char *example_level(const Param *param, const char *label) {
    const char *example = NULL;
    for (int i = param->count - 1; i >= 0; i--)
        if (!param->levels[i].retired && !(example && names_alike(example, label)))
            example = param->levels[i].label;
    return example ? example : label;
}

static bool refuse_level(const Param *param, const char *label, Error *error) {
    error_set(error, STATUS_FAILED, "'%.80s' is not a level", label);
    if (!spec_advise_level(param, label, "to add it", error))
        error_set(error, STATUS_FAILED,
                  "'%.80s' is not a level; add it to the parameter's list first", label);
    return advise(error, REMEDY_READ, "if it is another name for one, such as this", "%s=%s", label,
                  example_level(param, label));
}

static bool find_level(const Param *param, const char *label, double *value, Error *error) {
    char *const *labels = param->count ? &param->levels->label : NULL;
    int level = name_find(labels, sizeof(Level), param->count, label);
    if (level < 0) {
        char *tidy = label_tidy(label);
        level = name_find(labels, sizeof(Level), param->count, tidy);
        size_t length = strlen(tidy);
        if (level == NAME_UNKNOWN && length > 1 && tidy[length - 1] == '.') {
            tidy[length - 1] = '\0';
            level = name_find(labels, sizeof(Level), param->count, tidy);
        }
        free(tidy);
    }
    /* pandas writes 5.0 for the level 5 of None,5,10. */
    double number, other;
    for (int i = 0; level == NAME_UNKNOWN && i < param->count && number_parse(label, &number); i++)
        if (number_parse(param->levels[i].label, &other) && other == number)
            level = i;
    *value = level < 0 ? NAN : level;
    if (level == NAME_AMBIGUOUS)
        return fail(error, "'%.80s' matches several levels that differ only in case", label) ||
               advise(error, REMEDY_READ, "to say which it is", "%s=%s", label,
                      example_level(param, label));
    return level >= 0 || refuse_level(param, label, error);
}

static bool read_label(SettingColumn *column, const char *cell, double *value, Error *error) {
    int known = column->labels.count, index = text_set_add(&column->labels, cell);
    if (index == known)
        APPEND(column->levels, known, NAN);
    bool found = !isnan(column->levels[index]) ||
                 find_level(column->param, cell, &column->levels[index], error);
    *value = column->levels[index];
    /* "None" and "-" are labels where there is such a level, and otherwise stand for nothing. */
    return found || word_among(cell, "-|n/a|na|nan|none|null");
}

bool setting_read(SettingColumn *column, int row, double *value, Error *error) {
    const Table *table = column->table;
    const char *cell = column->column < 0 ? "" : table_cell(table, row, column->column);
    *value = NAN;
    if (column->column >= 0 && column->param->kind == PARAM_CATEGORY) {
        const char *whole = table_cell_untrimmed(table, row, column->column);
        cell = whole != cell && param_find_label(column->param, whole) >= 0 ? whole : cell;
    }
    if (!*cell)
        return true;
    if (column->param->kind == PARAM_CATEGORY)
        return read_label(column, cell, value, error) ||
               table_blame(table, row, column->column, error);
    if (word_missing(cell))
        return true;
    if (!table_number(table, row, column->column, value, error))
        return false;
    if (!isinf(*value))
        return true;
    error_set(error, STATUS_FAILED, "a setting cannot be infinite");
    return table_blame(table, row, column->column, error);
}

/* `settable` says whether the caller takes values for the settings that a table lacks. */
static bool refuse_empty(const SettingColumn *column, int row, bool settable, Error *error) {
    const Table *table = column->table;
    const Param *param = column->param;
    if (column->column < 0) {
        error_set(error, STATUS_FAILED, "%s has no column for the parameter %.60s, only %s",
                  table->source, param->name,
                  name_list(table->names, sizeof(char *), table->columns).text);
    } else {
        error_set(error, STATUS_FAILED, "the setting is missing; fill it in");
        table_blame(table, row, column->column, error);
    }
    if (settable)
        error_advise(error, REMEDY_SET,
                     column->column < 0 ? "to say what it was, such as this"
                                        : "or to give every such cell one value, such as this",
                     "%s=%s", param->name,
                     param->kind == PARAM_CATEGORY ? example_level(param, "none")
                     : param->context ? "VALUE" /* A made-up number would be modelled. */
                                      : number_exact(isfinite(param->low) ? param->low : 0).text);
    return false;
}

bool settings_read(const Space *space, SettingColumn *columns, int row, const double *defaults,
                   double *point, Error *error) {
    for (int i = 0; i < space->count; i++) {
        if (!setting_read(&columns[i], row, &point[i], error))
            return false;
        if (isnan(point[i]) && defaults)
            point[i] = defaults[i];
    }
    for (int i = 0; i < space->count; i++)
        if (!param_applies(space, i, point))
            point[i] = NAN;
        else if (isnan(point[i]))
            return refuse_empty(&columns[i], row, defaults, error);
    return true;
}
