#include "sessions/table/import/rows.h"

#include "models/support/memory.h"
#include "sessions/table/import/compare.h"
#include "sessions/table/read/numerals.h"
#include "sessions/table/read/units.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *rows_cell(const Rows *rows, int row, int column) {
    return column < 0 ? "" : table_cell(rows->table, row, column);
}

bool rows_result(const Rows *rows, int row, int column, int outcome, ResultKind *kind,
                 double *value, Error *error) {
    const Outcome *about = &rows->study->setup.outcomes[outcome];
    const char *cell = about->formula ? "" : rows_cell(rows, row, column);
    bool word = !(*cell >= '0' && *cell <= '9');
    *kind = word && word_missing(cell)  ? RESULT_MISSING
            : word && word_failed(cell) ? RESULT_FAILED
                                        : RESULT_NUMBER;
    *value = NAN;
    if (*kind != RESULT_NUMBER)
        return true;
    if (table_number(rows->table, row, column, value, error))
        return !isfinite(*value) || outcome_check_value(about, *value, error) ||
               table_blame(rows->table, row, column, error);
    return !numeral_kind(cell) && !unit_in_cell(cell) &&
           advise(error, REMEDY_READ, "if the experiment went wrong", "%s=failed", cell);
}

bool rows_count(const Rows *rows, int row, int column, int *count, Error *error) {
    *count = -1;
    double value;
    if (!*rows_cell(rows, row, column))
        return true;
    if (!table_number(rows->table, row, column, &value, error))
        return false;
    if (!(value >= 0 && value < INT_MAX && value == floor(value))) {
        error_set(error, STATUS_FAILED, "'%.60s' is not a whole number from 0",
                  rows_cell(rows, row, column));
        return table_blame(rows->table, row, column, error);
    }
    *count = (int)value;
    return true;
}

int rows_id(const Rows *rows, int row) {
    int id;
    Error ignored;
    return rows_count(rows, row, rows->roles.trial, &id, &ignored) && id > 0 ? id : 0;
}

static const Trial *labelled_trial(const Rows *rows, int row) {
    return rows->key.trials ? study_find(rows->study, rows->key.trials[row]) : NULL;
}

/* A sheet may leave out settings, if those that it has are its trial's. An export has an empty cell
 * for one that did not apply when the trial was run. */
static bool complete_from_trial(Rows *rows, int row, const Trial *trial, double *point) {
    const Space *space = &rows->study->setup.space;
    bool same = true, whole = true;
    for (int i = 0; i < space->count; i++) {
        if (!setting_read(&rows->settings[i], row, &point[i], &(Error){0}))
            return false;
        if (rows->roles.params[i] < 0 || (space->params[i].context && isnan(point[i])))
            point[i] = isnan(rows->defaults[i]) || !space->params[i].context ? trial->point[i]
                                                                             : rows->defaults[i];
    }
    for (int i = 0; i < space->count; i++) {
        bool applies = param_applies(space, i, point);
        point[i] = applies ? point[i] : NAN;
        same = same &&
               (!applies || space->params[i].context || same_number(point[i], trial->point[i]) ||
                (trial->planned && same_number(point[i], trial->planned[i])));
        whole = whole && !(applies && isnan(point[i]));
    }
    return same || (whole && rows->options->overwrite);
}

/* In a table without settings, what is at fault is the cell that should name a trial. */
static bool refuse_name(const Rows *rows, int row, Error *error) {
    const Space *space = &rows->study->setup.space;
    bool by_number = rows->roles.trial >= 0 && (rows_id(rows, row) || !rows->key.trials);
    for (int i = 0; i < space->count; i++)
        if (rows->roles.params[i] >= 0 && !space->params[i].context)
            return false;
    if (!by_number && !rows->key.trials)
        return false;
    int column = by_number ? rows->roles.trial : rows->key.column;
    const char *cell = rows_cell(rows, row, column);
    if (!*cell)
        error_set(error, STATUS_FAILED, "the row has no settings, so it must name its trial");
    else if (by_number)
        error_set(error, STATUS_FAILED, "there is no trial %.60s, and the row has no settings",
                  cell);
    else if (rows->key.trials[row])
        error_set(error, STATUS_FAILED,
                  "several trials have the label %.60s; add a column named trial to say which",
                  cell);
    else
        error_set(error, STATUS_FAILED, "no trial has the label %.60s, and the row has no settings",
                  cell);
    return table_blame(rows->table, row, column, error);
}

bool rows_point(Rows *rows, int row, double *point, Error *error) {
    rows->lender = NULL;
    if (settings_read(&rows->study->setup.space, rows->settings, row, rows->defaults, point, error))
        return true;
    int id = rows_id(rows, row);
    const Trial *trial = id ? study_find(rows->study, id) : labelled_trial(rows, row);
    if (!trial)
        return refuse_name(rows, row, error);
    rows->lender = trial;
    return complete_from_trial(rows, row, trial, point);
}

bool rows_lacks_settings(Rows *rows, int row) {
    bool lacks = false;
    for (int i = 0; i < rows->study->setup.space.count; i++) {
        double value;
        if (!setting_read(&rows->settings[i], row, &value, &(Error){0}))
            return false;
        lacks = lacks || (isnan(value) && rows->roles.params[i] >= 0);
    }
    return lacks;
}

Row *rows_add(Rows *rows, int row, const double *point) {
    const Trial *lender = rows->lender;
    Trial trial = {.id = lender ? lender->id : rows_id(rows, row),
                   .origin = lender ? NULL : origin_of_row(&rows->bookkeeping, rows->table, row),
                   .point = duplicate(point, rows->study->setup.space.count, sizeof *point)};
    for (int i = 0; i < MAX_OUTCOMES; i++)
        trial.values[i] = NAN;
    bool alone = rows->key.trials && (rows->roles.epoch >= 0 || !rows->key.repeats[row]);
    APPEND(rows->items, rows->count,
           (Row){.trial = trial,
                 .line = rows->table->lines[row],
                 .named = lender,
                 .labelled = alone ? labelled_trial(rows, row) : NULL});
    return &rows->items[rows->count - 1];
}

bool rows_status(const Rows *rows, int row, TrialStatus *status, bool *stated, Error *error) {
    const char *cell = rows_cell(rows, row, rows->roles.status);
    if (!*cell)
        return true;
    if (word_status(cell, status)) {
        /* Only an export lists our own pending trials. Other tools' are not ours to wait for. */
        *stated = *status != TRIAL_PENDING || rows->roles.trial >= 0;
        return true;
    }
    error_set(error, STATUS_FAILED,
              "'%.60s' is not a status, as done, failed, dropped and pending are", cell);
    error_advise(error, REMEDY_READ, "if it means done", "%s=done", cell);
    return table_blame(rows->table, row, rows->roles.status, error);
}

static bool read_excluded(const Rows *rows, int row, Trial *trial, Error *error) {
    const char *cell = rows_cell(rows, row, rows->roles.excluded);
    if (word_among(cell, "yes|y|true|1|1.0|x|excluded"))
        trial->excluded = true;
    else if (*cell && !word_among(cell, "no|n|false|0|0.0|-")) {
        error_set(error, STATUS_FAILED, "'%.60s' is neither yes nor no", cell);
        error_advise(error, REMEDY_READ, "if it means yes", "%s=yes", cell);
        return table_blame(rows->table, row, rows->roles.excluded, error);
    }
    return true;
}

/* A trial's rows add up. */
static bool read_seconds(const Rows *rows, int row, Trial *trial, Error *error) {
    int column = rows->roles.seconds;
    double seconds;
    if (word_missing(rows_cell(rows, row, column)))
        return true;
    if (!table_number(rows->table, row, column, &seconds, error))
        return false;
    trial->seconds += seconds;
    if (seconds >= 0 && isfinite(trial->seconds))
        return true;
    error_set(error, STATUS_FAILED, "'%.60s' is not a duration", rows_cell(rows, row, column));
    return table_blame(rows->table, row, column, error);
}

static bool read_planned(Rows *rows, int row, Trial *trial, Error *error) {
    const Space *space = &rows->study->setup.space;
    bool any = false;
    for (int i = 0; i < space->count; i++)
        any = any || (rows->roles.planned[i] >= 0 &&
                      *table_cell_untrimmed(rows->table, row, rows->roles.planned[i]));
    double planned[MAX_PARAMS];
    if (!any || trial->planned)
        return true;
    if (!settings_read(space, rows->planned, row, trial->point, planned, error))
        return false;
    if (!point_equal(space, planned, trial->point))
        trial->planned = duplicate(planned, space->count, sizeof *planned);
    return true;
}

/* A decimal comma becomes a point, since the column may yet become an outcome or a context. */
static void read_labels(const Rows *rows, int row, bool exported, Trial *trial) {
    const Table *table = rows->table;
    for (int i = 0; i < rows->roles.label_count; i++) {
        const char *name = rows->study->setup.labels[i];
        int column = rows->roles.labels[i];
        if (column < 0 || trial_label(trial, name))
            continue;
        const char *cell = (exported ? table_cell_untrimmed : table_cell)(table, row, column);
        double value;
        bool comma = table->records.delimiter && table->records.delimiter != ',' &&
                     table->marks[column] == ',' && strchr(cell, ',') &&
                     numeral_read(cell, ',', &value);
        trial_set_label(trial, name, comma ? number_exact(value).text : cell);
    }
}

bool rows_describe(Rows *rows, int row, Row *into, Error *error) {
    Trial *trial = &into->trial;
    /* An export means its notes to the letter. W&B writes - for none. */
    bool exported = rows->roles.trial >= 0 && rows->roles.status >= 0;
    const char *note = rows_cell(rows, row, rows->roles.note);
    if (exported && rows->roles.note >= 0)
        note = table_cell_untrimmed(rows->table, row, rows->roles.note);
    if (*note && !trial->note && (exported || strcmp(note, "-") != 0))
        trial->note = duplicate_text(note);
    read_labels(rows, row, exported, trial);
    return rows_status(rows, row, &trial->status, &into->stated, error) &&
           read_excluded(rows, row, trial, error) && read_seconds(rows, row, trial, error) &&
           read_planned(rows, row, trial, error);
}

void rows_free(Rows *rows) {
    for (int i = 0; i < MAX_PARAMS; i++) {
        setting_column_free(&rows->settings[i]);
        setting_column_free(&rows->planned[i]);
    }
    for (int i = 0; i < rows->count; i++)
        trial_free(&rows->items[i].trial);
    free(rows->items);
    label_key_free(&rows->key);
    roles_free(&rows->roles);
    free(rows);
}
