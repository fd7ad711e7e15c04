#include "sessions/table/import/admit.h"

#include "core/space/spec.h"
#include "models/support/memory.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/roles.h"
#include "sessions/table/read/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool exports_wells(const Table *table) {
    return table->columns > 2 && !strcmp(table->names[0], "trial") &&
           !strcmp(table->names[1], "status") && table_find(table, WELL_NAME) >= 0;
}

bool setup_may_grow(const Setup *setup, const Table *table) {
    return space_has_context(&setup->space) || exports_wells(table);
}

bool param_admit_column(Param *param, const Table *table, int column, Error *error) {
    SettingColumn reader = {.table = table, .column = column, .param = param};
    bool sound = true;
    for (int row = 0; sound && row < table->rows; row++) {
        const char *cell = table_cell(table, row, column);
        double value = NAN;
        if (param->count)
            setting_read(&reader, row, &value, &(Error){0});
        if (!isnan(value) || !*cell || word_among(cell, "-|n/a|na|nan|null"))
            continue;
        char *label = label_tidy(cell);
        sound = name_check(label, "a level", error) &&
                (param->count < MAX_LEVELS ||
                 fail(error, "a category can have at most %d levels", MAX_LEVELS));
        if (sound && param_find_label(param, label) < 0)
            param_add_level(param, label);
        sound = sound || table_blame(table, row, column, error);
        free(label);
    }
    setting_column_free(&reader);
    return sound;
}

static bool is_unused(const Study *study, int param) {
    for (int i = 0; study && i < study->count; i++)
        if (!isnan(study->trials[i].point[param]))
            return false;
    return true;
}

/* The first word of a column that has more words than numbers, or NULL. */
static const char *first_word(const Table *table, int column) {
    const char *word = NULL;
    int balance = 0;
    for (int row = table->rows - 1; row >= 0; row--) {
        const char *cell = table_cell(table, row, column);
        bool number =
            numeral_kind(cell) || table_number(table, row, column, &(double){0}, &(Error){0});
        balance += word_missing(cell) ? 0 : number ? -1 : 1;
        word = number || word_missing(cell) ? word : cell;
    }
    return balance > 0 ? word : NULL;
}

static bool admit_context(Param *param, bool unused, const Table *table, int column, Error *error) {
    const char *word = unused && param->kind != PARAM_CATEGORY ? first_word(table, column) : NULL;
    char *label = word ? label_tidy(word) : NULL;
    bool sound = !label || context_admit(param, label, true, error);
    free(label);
    return sound &&
           (param->kind != PARAM_CATEGORY || param_admit_column(param, table, column, error));
}

bool setup_admit(Setup *setup, const Study *study, const Table *table, const ImportOptions *options,
                 Error *error) {
    Space *space = &setup->space;
    Roles roles;
    bool sound = roles_find(setup, table, &roles, error);
    for (int i = 0; sound && i < space->count; i++) {
        int columns[] = {roles.params[i], roles.planned[i]};
        for (int k = 0; sound && space->params[i].context && k < COUNT_OF(columns); k++)
            sound = columns[k] < 0 || admit_context(&space->params[i], !k && is_unused(study, i),
                                                    table, columns[k], error);
    }
    for (int k = 0; sound && space->count && k < options->setting_count; k++) {
        const char *value;
        int i = assignment_find(&space->params->name, sizeof(Param), space->count,
                                options->settings[k], &value);
        sound = i < 0 || !space->params[i].context ||
                context_admit(&space->params[i], value, is_unused(study, i), error);
    }
    for (int c = 0; sound && study && exports_wells(table) && c < table->columns; c++)
        if (roles.spare[c] && word_among(table->names[c], PLATE_NAME "|" WELL_NAME))
            sound = setup_add_label(setup, table->names[c], error);
    roles_free(&roles);
    return sound;
}

static bool changes_in_a_run(const Table *table, const Roles *roles, int column) {
    for (int row = 1; roles->epoch >= 0 && row < table->rows; row++) {
        bool goes_on = strtod(table_cell(table, row, roles->epoch), NULL) >
                       strtod(table_cell(table, row - 1, roles->epoch), NULL);
        for (int c = 0; goes_on && c < table->columns; c++)
            goes_on = !roles->run_name[c] ||
                      !strcmp(table_cell(table, row, c), table_cell(table, row - 1, c));
        if (goes_on &&
            strcmp(table_cell(table, row, column), table_cell(table, row - 1, column)) != 0)
            return true;
    }
    return false;
}

void setup_keep_labels(Setup *setup, const Table *table) {
    Roles roles;
    bool sound = roles_find(setup, table, &roles, &(Error){0});
    for (int c = 0; sound && c < table->columns; c++) {
        char *name = duplicate_text(table->names[c]);
        for (char *at = name; (at = strpbrk(at, "\r\n\t"));) /* It is typed on one line. */
            *at = ' ';
        if ((roles.spare[c] || (roles.run_name[c] && c != roles.trial)) &&
            !word_among(name, "trial|status|epoch") && !changes_in_a_run(table, &roles, c))
            setup_add_label(setup, name, &(Error){0});
        free(name);
    }
    roles_free(&roles);
}
