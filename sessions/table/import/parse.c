#include "sessions/table/import/parse.h"

#include "models/support/memory.h"
#include "sessions/actions/entry.h"
#include "sessions/actions/results.h"
#include "sessions/table/import/curves.h"
#include "sessions/table/infer/blanks.h"

#include <math.h>
#include <string.h>

/* What the row's cells alone say: DONE, FAILED or PENDING. */
static bool read_values(const Rows *rows, int row, double *values, TrialStatus *status,
                        int *numbers, Error *error) {
    int count = rows->study->setup.outcome_count;
    bool failed = false;
    *numbers = 0;
    for (int i = 0; i < count; i++) {
        ResultKind kind;
        if (!rows_result(rows, row, rows->roles.outcomes[i], &kind, &values[i], error))
            return false;
        *numbers += isfinite(values[i]) != 0;
        failed = failed || (kind != RESULT_MISSING && !isfinite(values[i]));
    }
    *status = failed ? TRIAL_FAILED : *numbers == count ? TRIAL_DONE : TRIAL_PENDING;
    return true;
}

/* In a sheet that is filled in with a text editor, 78,5 spills into the note. An export, which has
 * a status, means what it says. */
static bool check_spill(const Rows *rows, int row, Error *error) {
    int note = rows->roles.note;
    int last = rows->roles.outcomes[rows->study->setup.outcome_count - 1];
    const char *whole = rows_cell(rows, row, last), *decimals = rows_cell(rows, row, note);
    if (rows->table->records.delimiter != ',' || rows->roles.trial < 0 || rows->roles.status >= 0 ||
        note != last + 1 || !text_is_digits(whole + (*whole == '-')) || !text_is_digits(decimals) ||
        strlen(decimals) > 3)
        return true;
    error_set(error, STATUS_FAILED,
              "is %s,%s one number? Write %s.%s; or if %s is a note, add a word to it", whole,
              decimals, whole, decimals, decimals);
    return table_blame(rows->table, row, last, error);
}

static bool read_row(Rows *rows, int row, Error *error) {
    const Setup *setup = &rows->study->setup;
    double values[MAX_OUTCOMES], point[MAX_PARAMS];
    TrialStatus status, said = TRIAL_PENDING;
    bool stated = false;
    int numbers;
    if (!check_spill(rows, row, error) ||
        !read_values(rows, row, values, &status, &numbers, error) ||
        !rows_status(rows, row, &said, &stated, error))
        return false;
    if (said != TRIAL_PENDING && said != TRIAL_DONE)
        status = said == TRIAL_FAILED || said == TRIAL_DIVERGED ? TRIAL_FAILED : TRIAL_DROPPED;
    /* What another tool shows for a trial that is still running, nan or a number, is no result. */
    const char *state = rows_cell(rows, row, rows->roles.status);
    if (said == TRIAL_PENDING && *state &&
        (word_running(state) || (!stated && status == TRIAL_FAILED))) {
        status = TRIAL_PENDING;
        numbers = 0;
    }
    bool blank = status == TRIAL_PENDING && !(stated && said == TRIAL_PENDING);
    rows->partial += status == TRIAL_PENDING && numbers;
    rows->unrun += blank && !numbers;
    if (blank && !rows_id(rows, row))
        return true;
    if (!rows_point(rows, row, point, error)) {
        bool unset = said != TRIAL_PENDING && said != TRIAL_DONE && rows_lacks_settings(rows, row);
        rows->unset += unset;
        return blank || unset;
    }
    Row *added = rows_add(rows, row, point);
    if (!rows_describe(rows, row, added, error))
        return false;
    added->trial.status = status;
    added->stated = stated && !blank;
    if (status == TRIAL_DONE)
        memcpy(added->trial.values, values, setup->outcome_count * sizeof *values);
    else if (status != TRIAL_PENDING)
        trial_note_values(setup, &added->trial, values);
    return true;
}

static bool check_outcomes(const Rows *rows, Error *error) {
    const Setup *setup = &rows->study->setup;
    const Table *table = rows->table;
    for (int i = 0; i < setup->outcome_count && !rows->roles.wide; i++)
        if (rows->roles.outcomes[i] < 0)
            return fail(error, "%s has no column for %.60s, only %s", table->source,
                        setup->outcomes[i].name,
                        name_list(table->names, sizeof(char *), table->columns).text);
    return true;
}

static bool read_all(Rows *rows, Error *error) {
    const Setup *setup = &rows->study->setup;
    if (!roles_find(setup, rows->table, &rows->roles, error) || !check_outcomes(rows, error))
        return false;
    for (int i = 0; i < setup->space.count; i++) {
        const Param *param = &setup->space.params[i];
        rows->settings[i] =
            (SettingColumn){.table = rows->table, .column = rows->roles.params[i], .param = param};
        rows->planned[i] =
            (SettingColumn){.table = rows->table, .column = rows->roles.planned[i], .param = param};
        rows->defaults[i] = NAN;
    }
    rows->bookkeeping = bookkeeping_find(rows->table, &rows->roles);
    Words settings = {.items = rows->options->settings, .count = rows->options->setting_count};
    if (!entry_settings(&setup->space, settings, rows->defaults, error))
        return false;
    blanks_fill(setup, rows->table, rows->roles.params, rows->defaults);
    if (setup->epochs)
        return curves_read(rows, error);
    for (int row = 0; row < rows->table->rows && rows->count <= MAX_TRIALS; row++)
        if (!read_row(rows, row, error))
            return false;
    return true;
}

Rows *rows_read(const Study *study, const Table *table, const ImportOptions *options,
                Error *error) {
    Rows *rows = allocate(1, sizeof *rows);
    rows->study = study;
    rows->table = table;
    rows->options = options;
    if (read_all(rows, error) &&
        (rows->count <= MAX_TRIALS ||
         fail(error, "%s goes past a study's limit of %d trials", table->source, MAX_TRIALS)))
        return rows;
    rows_free(rows);
    return NULL;
}
