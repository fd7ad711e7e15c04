#include "sessions/table/import/rows.h"

#include "models/support/memory.h"
#include "sessions/actions/entry.h"
#include "sessions/actions/results.h"
#include "sessions/table/import/curves.h"
#include "sessions/table/read/words.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *cell_of(const Rows *rows, int row, int column) {
    return column < 0 ? "" : table_cell(rows->table, row, column);
}

bool rows_result(const Rows *rows, int row, int column, ResultKind *kind, double *value,
                 Error *error) {
    const char *cell = cell_of(rows, row, column);
    bool word = !(*cell >= '0' && *cell <= '9');
    *kind = word && word_missing(cell)  ? RESULT_MISSING
            : word && word_failed(cell) ? RESULT_FAILED
                                        : RESULT_NUMBER;
    *value = NAN;
    return *kind != RESULT_NUMBER || table_number(rows->table, row, column, value, error);
}

bool rows_count(const Rows *rows, int row, int column, int *count, Error *error) {
    *count = -1;
    double value;
    if (!*cell_of(rows, row, column))
        return true;
    if (!table_number(rows->table, row, column, &value, error))
        return false;
    if (!(value >= 0 && value < INT_MAX && value == floor(value))) {
        error_set(error, STATUS_FAILED, "'%.60s' is not a whole number from 0",
                  cell_of(rows, row, column));
        return table_blame(rows->table, row, column, error);
    }
    *count = (int)value;
    return true;
}

/* Other people's trials have names such as A7, which are no number of ours. */
static int id_of(const Rows *rows, int row) {
    int id;
    return rows_count(rows, row, rows->roles.trial, &id, &(Error){0}) && id > 0 ? id : 0;
}

/* A sheet may leave out settings, if those that it has are its trial's. */
static bool complete_from_trial(Rows *rows, int row, double *point) {
    const Space *space = &rows->study->setup.space;
    const Trial *trial = study_find(rows->study, id_of(rows, row));
    double defaults[MAX_PARAMS];
    for (int i = 0; trial && i < space->count; i++)
        defaults[i] = rows->roles.params[i] < 0 ? trial->point[i] : NAN;
    return trial && settings_read(space, rows->settings, row, defaults, point, &(Error){0}) &&
           (rows->options->overwrite || point_equal(space, point, trial->point));
}

bool rows_point(Rows *rows, int row, double *point, Error *error) {
    return settings_read(&rows->study->setup.space, rows->settings, row, rows->defaults, point,
                         error) ||
           complete_from_trial(rows, row, point);
}

Row *rows_add(Rows *rows, int row, const double *point) {
    Trial trial = {.id = id_of(rows, row),
                   .point = duplicate(point, rows->study->setup.space.count, sizeof *point)};
    for (int i = 0; i < MAX_OUTCOMES; i++)
        trial.values[i] = NAN;
    APPEND(rows->items, rows->count, (Row){.trial = trial, .line = rows->table->lines[row]});
    return &rows->items[rows->count - 1];
}

static bool read_status(const Rows *rows, int row, TrialStatus *status, bool *stated,
                        Error *error) {
    const char *cell = cell_of(rows, row, rows->roles.status);
    if (!*cell)
        return true;
    if (word_status(cell, status)) {
        /* Only an export lists our own pending trials. Other tools' are not ours to wait for. */
        *stated = *status != TRIAL_PENDING || rows->roles.trial >= 0;
        return true;
    }
    error_set(error, STATUS_FAILED,
              "'%.60s' is not a status; give --read '%.60s=done', or failed, dropped or pending",
              cell, cell);
    return table_blame(rows->table, row, rows->roles.status, error);
}

static bool read_excluded(const Rows *rows, int row, Trial *trial, Error *error) {
    const char *cell = cell_of(rows, row, rows->roles.excluded);
    if (word_among(cell, "yes|y|true|1|1.0|x|excluded"))
        trial->excluded = true;
    else if (*cell && !word_among(cell, "no|n|false|0|0.0|-")) {
        error_set(error, STATUS_FAILED, "'%.60s' is neither yes nor no", cell);
        return table_blame(rows->table, row, rows->roles.excluded, error);
    }
    return true;
}

static bool read_planned(Rows *rows, int row, Trial *trial, Error *error) {
    const Space *space = &rows->study->setup.space;
    bool any = false;
    for (int i = 0; i < space->count; i++)
        any = any || *cell_of(rows, row, rows->roles.planned[i]);
    double planned[MAX_PARAMS];
    if (!any || trial->planned)
        return true;
    if (!settings_read(space, rows->planned, row, trial->point, planned, error))
        return false;
    if (!point_equal(space, planned, trial->point))
        trial->planned = duplicate(planned, space->count, sizeof *planned);
    return true;
}

bool rows_describe(Rows *rows, int row, Row *into, Error *error) {
    Trial *trial = &into->trial;
    const char *note = cell_of(rows, row, rows->roles.note);
    if (*note && !trial->note)
        trial->note = duplicate_text(note);
    return read_status(rows, row, &trial->status, &into->stated, error) &&
           read_excluded(rows, row, trial, error) && read_planned(rows, row, trial, error);
}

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
    const char *whole = cell_of(rows, row, last), *decimals = cell_of(rows, row, note);
    if (rows->table->delimiter != ',' || rows->roles.trial < 0 || rows->roles.status >= 0 ||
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
        !read_status(rows, row, &said, &stated, error))
        return false;
    if (said != TRIAL_PENDING && said != TRIAL_DONE)
        status = said == TRIAL_FAILED || said == TRIAL_DIVERGED ? TRIAL_FAILED : TRIAL_DROPPED;
    else if (said == TRIAL_PENDING && !stated && *cell_of(rows, row, rows->roles.status) &&
             status == TRIAL_FAILED)
        status = TRIAL_PENDING; /* nan, in another tool's trial that is still running */
    bool blank = status == TRIAL_PENDING && !(stated && said == TRIAL_PENDING);
    rows->partial += status == TRIAL_PENDING && numbers;
    rows->unrun += blank && !numbers;
    if (blank && !id_of(rows, row))
        return true;
    if (!rows_point(rows, row, point, error))
        return blank;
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
        rows->settings[i] = (SettingColumn){rows->table, rows->roles.params[i], param};
        rows->planned[i] = (SettingColumn){rows->table, rows->roles.planned[i], param};
        rows->defaults[i] = NAN;
    }
    Words settings = {rows->options->settings, rows->options->setting_count};
    if (!entry_settings(&setup->space, settings, rows->defaults, error))
        return false;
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

void rows_free(Rows *rows) {
    for (int i = 0; i < MAX_PARAMS; i++) {
        setting_column_free(&rows->settings[i]);
        setting_column_free(&rows->planned[i]);
    }
    for (int i = 0; i < rows->count; i++)
        trial_free(&rows->items[i].trial);
    free(rows->items);
    roles_free(&rows->roles);
    free(rows);
}
