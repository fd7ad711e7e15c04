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

static bool refuse_level(const Param *param, const char *label, Error *error) {
    char *spec = spec_write(param);
    const char *quote = strpbrk(label, ",:") ? "\"" : "";
    if (strlen(spec) > 160)
        error_set(error, STATUS_FAILED,
                  "'%.80s' is not a level; to add it, list it with the others in cairn space FILE "
                  "-p '%.60s=...', or give --read '%.80s=LEVEL' if it is one of them",
                  label, param->name, label);
    else
        error_set(error, STATUS_FAILED,
                  "'%.60s' is not a level; add it with cairn space FILE -p '%s,%s%.60s%s', or give "
                  "--read '%.60s=LEVEL' if it is one of the others",
                  label, spec, quote, label, quote, label);
    free(spec);
    return false;
}

static bool find_level(const Param *param, const char *label, double *value, Error *error) {
    char *const *labels = &param->levels->label;
    int level = name_find(labels, sizeof(Level), param->count, label);
    if (level < 0) {
        char *tidy = label_tidy(label);
        level = name_find(labels, sizeof(Level), param->count, tidy);
        free(tidy);
    }
    /* pandas writes 5.0 for the level 5 of None,5,10. */
    double number, other;
    for (int i = 0; level == NAME_UNKNOWN && i < param->count && number_parse(label, &number); i++)
        if (number_parse(param->levels[i].label, &other) && other == number)
            level = i;
    *value = level < 0 ? NAN : level;
    if (level == NAME_AMBIGUOUS)
        return fail(error,
                    "'%.80s' matches several levels that differ only in case; correct it, or give "
                    "--read '%.80s=LEVEL'",
                    label, label);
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
    if (!*cell)
        return true;
    if (column->param->kind == PARAM_CATEGORY)
        return read_label(column, cell, value, error) ||
               table_blame(table, row, column->column, error);
    if (!table_number(table, row, column->column, value, error))
        return word_missing(cell);
    if (!isinf(*value))
        return true;
    error_set(error, STATUS_FAILED, "a setting cannot be infinite");
    return table_blame(table, row, column->column, error);
}

static bool refuse_empty(const SettingColumn *column, int row, Error *error) {
    const Table *table = column->table;
    const char *name = column->param->name;
    if (column->column < 0)
        return fail(error,
                    "%s has no column for the parameter %.60s, only %s; give its value with --set "
                    "'%.60s=VALUE'",
                    table->source, name,
                    name_list(table->names, sizeof(char *), table->columns).text, name);
    error_set(error, STATUS_FAILED,
              "the setting is missing; fill it in, or import with --set '%.60s=VALUE'", name);
    return table_blame(table, row, column->column, error);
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
            return refuse_empty(&columns[i], row, error);
    return true;
}
