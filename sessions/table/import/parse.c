#include "sessions/table/import/parse.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/actions/entry.h"
#include "sessions/actions/results.h"
#include "sessions/table/import/curves.h"
#include "sessions/table/import/update.h"
#include "sessions/table/infer/blanks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* What the row's cells alone say. It is DONE with any number, and else FAILED with any failure. */
static bool read_values(const Rows *rows, int row, Trial *read, Error *error) {
    for (int i = 0; i < MAX_OUTCOMES; i++) {
        ResultKind kind = RESULT_MISSING;
        double value = NAN;
        if (i < rows->study->setup.outcome_count &&
            !rows_result(rows, row, rows->roles.outcomes[i], i, &kind, &value, error))
            return false;
        read->values[i] = isfinite(value) ? value : NAN;
        read->states[i] = isfinite(value) || kind == RESULT_MISSING ? VALUE_PLAIN : VALUE_FAILED;
        if (kind != RESULT_MISSING && read->status != TRIAL_DONE)
            read->status = isfinite(value) ? TRIAL_DONE : TRIAL_FAILED;
    }
    return true;
}

/* In a sheet that is filled in with a text editor, 78,5 spills into the note. An export, which has
 * a status, means what it says. */
static bool check_spill(const Rows *rows, int row, Error *error) {
    int note = rows->roles.note;
    int last = -1;
    for (int i = 0; i < rows->study->setup.outcome_count; i++)
        last = max_int(last, rows->roles.outcomes[i]);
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
    double point[MAX_PARAMS];
    Trial cells = {.status = TRIAL_PENDING};
    TrialStatus said = TRIAL_PENDING;
    bool stated = false;
    if (!check_spill(rows, row, error) || !read_values(rows, row, &cells, error) ||
        !rows_status(rows, row, &said, &stated, error))
        return false;
    TrialStatus status = cells.status;
    if (said != TRIAL_PENDING && said != TRIAL_DONE)
        status = said == TRIAL_FAILED || said == TRIAL_DIVERGED ? TRIAL_FAILED : TRIAL_DROPPED;
    /* What another tool shows for a trial that is still running, nan or a number, is no result. */
    const char *state = rows_cell(rows, row, rows->roles.status);
    if (said == TRIAL_PENDING && *state &&
        (word_running(state) || (!stated && status == TRIAL_FAILED)))
        status = TRIAL_PENDING;
    bool blank = status == TRIAL_PENDING && !(stated && said == TRIAL_PENDING);
    rows->unrun += blank && !rows->annotates;
    if (blank && !rows->annotates && !rows_id(rows, row) &&
        !(rows->key.trials && rows->key.trials[row] > 0))
        return true;
    if (!rows_point(rows, row, point, error)) {
        bool ended = said != TRIAL_PENDING && said != TRIAL_DONE;
        bool unset =
            (ended || (rows->options->lenient && !blank)) && rows_lacks_settings(rows, row);
        rows->unset += unset;
        return (blank && !rows->annotates) || unset;
    }
    Row *added = rows_add(rows, row, point);
    if (!rows_describe(rows, row, added, error))
        return false;
    added->trial.status = status;
    added->stated = stated && !blank;
    if (status == cells.status) {
        memcpy(added->trial.values, cells.values, sizeof cells.values);
        memcpy(added->trial.states, cells.states, sizeof cells.states);
    } else if (status != TRIAL_PENDING) {
        trial_note_values(setup, &added->trial, cells.values);
    }
    return true;
}

/* A table of late values may give each its own row. */
static bool merge_row(const Rows *rows, Row *into, Row *row, Error *error) {
    const Setup *setup = &rows->study->setup;
    Trial *trial = &into->trial, *read = &row->trial;
    if (!lacks_result(trial) && !lacks_result(read) && !same_results(setup, read, trial))
        return fail(error, "%s: %ss %d and %d give trial %d different results", rows->table->source,
                    table_line_word(rows->table), into->line, row->line, trial->id);
    for (int i = 0; i < setup->outcome_count; i++)
        if (has_value(read, i)) {
            trial->values[i] = read->values[i];
            trial->states[i] = read->states[i];
        }
    if (!lacks_result(read) && trial->status != TRIAL_DONE)
        trial->status = read->status;
    for (int i = 0; i < read->label_count; i++)
        if (!trial_label(trial, read->labels[i].name))
            trial_set_label(trial, read->labels[i].name, read->labels[i].text);
    note_join(trial, read->note);
    return true;
}

static bool merge_named(Rows *rows, Error *error) {
    Row **firsts = allocate(rows->study->count, sizeof(Row *));
    int kept = 0;
    bool sound = true;
    for (Row *row = rows->items; row < rows->items + rows->count; row++) {
        Row **first = row->named
                          ? &firsts[study_find(rows->study, row->trial.id) - rows->study->trials]
                          : NULL;
        if (first && *first) {
            sound = sound && merge_row(rows, *first, row, error);
            trial_free(&row->trial);
            continue;
        }
        rows->items[kept++] = *row;
        if (first)
            *first = &rows->items[kept - 1];
    }
    rows->count = kept;
    free(firsts);
    return sound;
}

/* A row with settings of its own is the trial that its labels name if the settings bear that out.
 * Where the trial came with all the same bookkeeping, it is matched as a revision instead. */
static void name_by_labels(const Setup *setup, Row *row) {
    const Trial *trial = row->labelled;
    Trial *read = &row->trial;
    if (!trial || read->id || !meets_plan(&setup->space, read, trial))
        return;
    bool late =
        !setup->epochs && fills_gaps(setup, read, trial) && !shared_values(setup, read, trial);
    bool revision = origin_identity(read->origin) &&
                    origin_identity(read->origin) == origin_identity(trial->origin);
    row->named = trial->status == TRIAL_PENDING || late ||
                 (shared_labels(read, trial) > 0 && (!revision || lacks_result(read)));
    read->id = row->named ? trial->id : 0;
}

/* A table may bring any of the outcomes, or only labels or context for trials that it names. But a
 * study that is made from it has more likely been given a wrong name for an objective. */
static bool check_outcomes(Rows *rows, Error *error) {
    const Setup *setup = &rows->study->setup;
    const Table *table = rows->table;
    const Roles *roles = &rows->roles;
    bool annotates = false, spare = memchr(roles->spare, true, table->columns);
    for (int i = 0; i < setup->label_count; i++)
        annotates = annotates || roles->labels[i] >= 0;
    for (int i = 0; i < setup->space.count; i++)
        annotates = annotates || (setup->space.params[i].context && roles->params[i] >= 0);
    bool results = roles->wide || roles_first_result(setup, roles) >= 0;
    rows->annotates = !results && annotates && !spare && (roles->trial >= 0 || rows->key.trials);
    bool useful = results || rows->annotates;
    for (int i = 0; i < setup->outcome_count; i++) {
        bool needed = !useful || (rows->options->inferred && i < setup_objectives(setup));
        if (needed && roles->outcomes[i] < 0 && !setup->outcomes[i].formula && (i || !roles->wide))
            return fail(error, "%s has no column for %.60s, only %s", table->source,
                        setup->outcomes[i].name,
                        name_list(table->names, sizeof(char *), table->columns).text);
    }
    return true;
}

static bool read_all(Rows *rows, Error *error) {
    const Setup *setup = &rows->study->setup;
    if (!roles_find(setup, rows->table, &rows->roles, error))
        return false;
    rows->key = label_key_find(rows->study, rows->table, &rows->roles);
    if (!check_outcomes(rows, error))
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
    bool sound = !setup->epochs || curves_read(rows, error);
    for (int row = 0;
         !setup->epochs && sound && row < rows->table->rows && rows->count <= MAX_TRIALS; row++)
        sound = read_row(rows, row, error);
    sound = sound && (setup->epochs || merge_named(rows, error));
    for (int i = 0; sound && !rows->options->again && i < rows->count; i++)
        name_by_labels(setup, &rows->items[i]);
    return sound;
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
