#include "sessions/table/import/curves.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/import/compare.h"
#include "sessions/table/read/numerals.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* One cell of a curve. Epochs are the table's own until the runs are finished. */
typedef struct {
    int run, epoch, row, column;
    ResultKind kind;
    double value;
    int outcome;
} CurveCell;

/* The run that is now being read, of those with the same settings and names. */
typedef struct {
    int run, first_epoch, last_epoch;
} OpenRun;

typedef struct {
    Rows *rows;
    CurveCell *cells; /* of the outcome that is forecast, one for each row of a long table */
    int count;
    CurveCell *others; /* the numbers of the other outcomes; at epoch -1 if they have none */
    int other_count;
    PointSet keys;
    OpenRun *open_runs; /* [keys.count] */
    TextSet names;
    bool named; /* some column tells runs apart */
} CurveReader;

static bool add_cell(CurveReader *reader, int run, int epoch, int row, int column, Error *error) {
    CurveCell cell = {.run = run, .epoch = epoch, .row = row, .column = column};
    if (!rows_result(reader->rows, row, column, 0, &cell.kind, &cell.value, error))
        return false;
    if (epoch >= 0)
        APPEND(reader->cells, reader->count, cell);
    else if (cell.kind == RESULT_FAILED)
        reader->rows->items[run].trial.status = TRIAL_FAILED;
    else if (isfinite(cell.value)) {
        error_set(error, STATUS_FAILED, "this value has no epoch");
        return table_blame(reader->rows->table, row, column, error);
    }
    return true;
}

static bool add_others(CurveReader *reader, int run, int epoch, int row, Error *error) {
    const Rows *rows = reader->rows;
    for (int i = 1; i < rows->study->setup.outcome_count; i++) {
        CurveCell cell = {.run = run,
                          .epoch = epoch,
                          .row = row,
                          .column = rows->roles.outcomes[i],
                          .outcome = i};
        if (!rows_result(rows, row, cell.column, i, &cell.kind, &cell.value, error))
            return false;
        if (isfinite(cell.value))
            APPEND(reader->others, reader->other_count, cell);
    }
    return true;
}

/* Where nothing names the runs, one that comes back to its first epoch has started afresh. */
static int run_of(CurveReader *reader, int row, int epoch, double *key) {
    Rows *rows = reader->rows;
    int width = rows->study->setup.space.count, known = reader->keys.count;
    key[width++] = rows->lender ? rows->lender->id : 0;
    for (int c = 0; c < rows->table->columns; c++)
        if (rows->roles.run_name[c])
            key[width++] = text_set_add(&reader->names, table_cell(rows->table, row, c));
    int index = point_set_add(&reader->keys, key);
    if (index == known)
        APPEND(reader->open_runs, known, (OpenRun){.run = -1});
    OpenRun *open = &reader->open_runs[index];
    if (open->run < 0 || (!reader->named && !rows->lender && epoch >= 0 &&
                          epoch == open->first_epoch && epoch != open->last_epoch)) {
        *open = (OpenRun){.run = rows->count, .first_epoch = -1, .last_epoch = -1};
        rows_add(rows, row, key);
    }
    if (epoch >= 0) {
        open->first_epoch = open->first_epoch < 0 ? epoch : open->first_epoch;
        open->last_epoch = epoch;
    }
    return open->run;
}

static bool read_row(CurveReader *reader, int row, double *key, Error *error) {
    Rows *rows = reader->rows;
    const Roles *roles = &rows->roles;
    int epoch, to_epoch;
    if (!rows_count(rows, row, roles->epoch, &epoch, error) ||
        !rows_count(rows, row, roles->to_epoch, &to_epoch, error))
        return false;
    if (!rows_point(rows, row, key, error)) {
        bool unset = rows->options->lenient && rows_lacks_settings(rows, row);
        rows->unset += unset;
        return unset;
    }
    int run = roles->wide ? rows->count : run_of(reader, row, epoch, key);
    if (roles->wide)
        rows_add(rows, row, key);
    Trial *trial = &rows->items[run].trial;
    trial->to_epoch = max_int(trial->to_epoch, to_epoch);
    if (!rows_describe(rows, row, &rows->items[run], error) ||
        !add_others(reader, run, epoch, row, error))
        return false;
    if (!roles->wide)
        return add_cell(reader, run, epoch, row, roles->outcomes[0], error);
    for (int c = 0; c < rows->table->columns; c++)
        if (roles->wide[c] >= 0 && !add_cell(reader, run, roles->wide[c], row, c, error))
            return false;
    return true;
}

/* Epochs count from 1 unless there is an epoch 0. A table that starts later could be either, unless
 * it is one of ours or goes 5, 10, 15. */
static bool find_first_epoch(const CurveReader *reader, Error *error) {
    Rows *rows = reader->rows;
    int least = INT_MAX;
    for (int i = 0; i < reader->count; i++)
        least = min_int(least, reader->cells[i].epoch);
    bool multiples = true;
    for (int i = 0; least && i < reader->count; i++)
        multiples = multiples && reader->cells[i].epoch % least == 0;
    EpochBase base = rows->options->epoch_base;
    rows->first_epoch = base == EPOCHS_FROM_TABLE ? least > 0 : base == EPOCHS_FROM_1;
    return base != EPOCHS_FROM_TABLE || multiples || rows->roles.trial >= 0 ||
           fail(error, "%s starts at epoch %d, which does not show where it counts from",
                rows->table->source, least) ||
           advise(error, REMEDY_FIRST_EPOCH, "if from 0, as Keras and Lightning do", "0") ||
           advise(error, REMEDY_FIRST_EPOCH, "if from 1", "1");
}

static int by_run_and_epoch(const void *a, const void *b) {
    const CurveCell *left = a, *right = b;
    return left->run != right->run       ? left->run - right->run
           : left->epoch != right->epoch ? left->epoch - right->epoch
                                         : left->row - right->row;
}

static bool check_cell(const Rows *rows, const CurveCell *cell, const CurveCell *before,
                       const CurveCell *last_of_run, int epoch, Error *error) {
    int epochs = rows->study->setup.epochs;
    if (epoch > epochs) {
        error_set(error, STATUS_FAILED, "epoch %d is past the study's %d epochs%s", cell->epoch,
                  epochs, rows->first_epoch ? "" : ", counting from 0");
        if (cell->epoch == epochs && cell == last_of_run)
            error_advise(error, REMEDY_FIRST_EPOCH, "if epoch 0 is before any training", "1");
        error_advise(error, REMEDY_EPOCHS, "to take the whole run", "%d",
                     last_of_run->epoch + 1 - rows->first_epoch);
    } else if (before && before->epoch == cell->epoch && before->value != cell->value &&
               isfinite(cell->value) && rows->roles.step < 0 && !rows->options->overwrite) {
        error_set(error, STATUS_FAILED,
                  "%s has another value for epoch %d; tell runs apart with a column named run",
                  table_where(rows->table, rows->table->lines[before->row]).text, cell->epoch);
        error_advise(error, REMEDY_OVERWRITE, "or to keep the later value", NULL);
    } else {
        return true;
    }
    return table_blame(rows->table, cell->row, cell->column < 0 ? rows->roles.epoch : cell->column,
                       error);
}

static double step_of(const Rows *rows, const CurveCell *cell) {
    double step;
    return numeral_read(rows_cell(rows, cell->row, rows->roles.step), '.', &step) ? step : NAN;
}

static bool any_filled(const Rows *rows, const CurveCell *cells, int from, int to, int column) {
    while (from < to && !*rows_cell(rows, cells[from].row, column))
        from++;
    return from < to;
}

/* Lightning logs a test after training under the epoch that would have come next. Its rows take one
 * step at most where an epoch takes many, or have no value but fill columns that training never
 * did. Returns how many cells come before them. */
static int without_test(const Rows *rows, const CurveCell *cells, int count) {
    int start = count - 1;
    while (start && cells[start - 1].epoch == cells[start].epoch)
        start--;
    if (!start || rows->roles.wide || rows->roles.outcomes[0] < 0 || rows->roles.trial >= 0)
        return count;
    double trained = step_of(rows, &cells[start - 1]),
           taken = step_of(rows, &cells[count - 1]) - trained;
    if (taken >= 0 && taken <= 1 && trained > 2.0 * (cells[start - 1].epoch + 1) &&
        cells[start - 1].row < cells[start].row)
        return start;
    if (any_filled(rows, cells, start, count, rows->roles.outcomes[0]))
        return count;
    for (int c = 0; c < rows->table->columns; c++)
        if (c != rows->roles.note && any_filled(rows, cells, start, count, c) &&
            !any_filled(rows, cells, 0, start, c))
            return start;
    return count;
}

/* In a log, a row shows that its epoch was run. In a sheet only a value or - does, and in a wide
 * table only a value. */
static bool was_run(const Rows *rows, const Row *row, const CurveCell *cell) {
    if (cell->kind != RESULT_MISSING || rows->roles.wide)
        return cell->kind != RESULT_MISSING;
    bool run =
        !row->trial.id || row->stated || word_among(rows_cell(rows, cell->row, cell->column), "-");
    const Setup *setup = &rows->study->setup;
    for (int i = 1; i < setup->outcome_count; i++)
        run = run || (!setup->outcomes[i].formula &&
                      !word_missing(rows_cell(rows, cell->row, rows->roles.outcomes[i])));
    return run;
}

/* Keras writes nan for an epoch without validation. So nan is divergence only where no value
 * follows, and it lasts longer than any such gap before it. */
static bool build_curve(const Rows *rows, const CurveCell *cells, int count, Row *row,
                        Error *error) {
    Trial *trial = &row->trial;
    const CurveCell *last = NULL; /* with a value */
    int gap = 0, longest_gap = 0, lost_at = 0, reached = 0;
    for (const CurveCell *cell = cells; cell < cells + count; cell++) {
        int epoch = cell->epoch + 1 - rows->first_epoch;
        if (!was_run(rows, row, cell))
            continue;
        if (!check_cell(rows, cell, last, &cells[count - 1], epoch, error))
            return false;
        if (epoch < 1)
            continue;
        reached = epoch;
        if (isfinite(cell->value)) {
            trial_set_epoch(trial, epoch, cell->value);
            longest_gap = max_int(longest_gap, gap);
            gap = lost_at = 0;
            last = cell;
        } else if (cell->kind == RESULT_FAILED || isinf(cell->value)) {
            const char *text = table_cell(rows->table, cell->row, cell->column);
            bool diverged = isinf(cell->value) || word_among(text, "diverged");
            trial->status = diverged ? TRIAL_DIVERGED : TRIAL_FAILED;
            reached -= !diverged && !(last && last->epoch == cell->epoch);
            break;
        } else if (cell->kind == RESULT_NUMBER && !(last && last->epoch == cell->epoch)) {
            lost_at = lost_at ? lost_at : epoch;
            gap = epoch - lost_at + 1;
        }
    }
    if (gap > longest_gap && trial->status != TRIAL_FAILED) {
        trial->status = TRIAL_DIVERGED;
        reached = lost_at;
    }
    trial->epochs_run = trial->epochs_spent = reached;
    return true;
}

/* A value without an epoch, or from the test after training, is one of the run's last epoch. */
static bool place_other(Rows *rows, const CurveCell *cell, const CurveCell *before, Error *error) {
    Row *row = &rows->items[cell->run];
    Trial *trial = &row->trial;
    const Trial *stored = row->named ? study_find(rows->study, trial->id) : row->labelled;
    if (cell->epoch < 0 && !trial->epochs_run && stored)
        trial->epochs_run = trial->epochs_spent = stored->epochs_run;
    int epoch = cell->epoch < 0 ? trial->epochs_run : cell->epoch + 1 - rows->first_epoch;
    if (cell->epoch < 0 && !epoch) {
        error_set(error, STATUS_FAILED, "this value has no epoch");
        return table_blame(rows->table, cell->row, cell->column, error);
    }
    if (epoch > trial->epochs_run &&
        (trial->status == TRIAL_DIVERGED || trial->status == TRIAL_FAILED))
        return true;
    epoch = min_int(epoch, trial->epochs_run);
    if (epoch > 0)
        trial_set_curve_value(trial, cell->outcome, epoch, cell->value);
    return !before || check_cell(rows, cell, before, cell, epoch, error);
}

static bool place_others(CurveReader *reader, Error *error) {
    if (reader->other_count)
        qsort(reader->others, reader->other_count, sizeof(CurveCell), by_run_and_epoch);
    const CurveCell *last[MAX_OUTCOMES] = {0};
    for (const CurveCell *cell = reader->others; cell < reader->others + reader->other_count;
         cell++) {
        const CurveCell *before = last[cell->outcome];
        if (!place_other(reader->rows, cell, before && before->run == cell->run ? before : NULL,
                         error))
            return false;
        last[cell->outcome] = cell;
    }
    return true;
}

static void settle_status(Rows *rows, Row *row) {
    Trial *trial = &row->trial;
    int epochs = rows->study->setup.epochs;
    bool waiting = row->stated && trial->status == TRIAL_PENDING && trial->epochs_run < epochs &&
                   (!trial->to_epoch || trial->epochs_run < trial->to_epoch);
    bool ended = trial->status != TRIAL_PENDING && trial->status != TRIAL_FROZEN;
    if (!waiting && !ended && (has_curves(trial) || row->stated))
        trial->status = trial->epochs_run < epochs ? TRIAL_FROZEN : TRIAL_DONE;
    trial->to_epoch = !waiting ? 0 : trial->to_epoch ? min_int(trial->to_epoch, epochs) : epochs;
    rows->unrun += row_is_blank(row) && !rows->annotates;
}

static bool build_curves(CurveReader *reader, Error *error) {
    Rows *rows = reader->rows;
    if (reader->count)
        qsort(reader->cells, reader->count, sizeof(CurveCell), by_run_and_epoch);
    for (int run = 0, first = 0; run < rows->count; run++) {
        int end = first;
        while (end < reader->count && reader->cells[end].run == run)
            end++;
        if (end > first && !build_curve(rows, reader->cells + first,
                                        without_test(rows, reader->cells + first, end - first),
                                        &rows->items[run], error))
            return false;
        first = end;
    }
    bool sound = place_others(reader, error);
    for (int run = 0; run < rows->count; run++)
        settle_status(rows, &rows->items[run]);
    return sound;
}

bool curves_read(Rows *rows, Error *error) {
    const Table *table = rows->table;
    if (rows->roles.epoch < 0 && !rows->roles.wide && rows->roles.outcomes[0] >= 0)
        return fail(error,
                    "%s has no column named epoch, nor a column for each epoch such as 1, 2, 3",
                    table->source);
    CurveReader reader = {.rows = rows, .keys.width = rows->study->setup.space.count + 1};
    for (int c = 0; c < table->columns; c++)
        reader.keys.width += rows->roles.run_name[c];
    reader.named = reader.keys.width > rows->study->setup.space.count + 1;
    double *key = allocate(reader.keys.width, sizeof *key);
    bool sound = true;
    for (int row = 0; sound && row < table->rows && rows->count <= MAX_TRIALS; row++)
        sound = read_row(&reader, row, key, error);
    sound = sound && find_first_epoch(&reader, error) && build_curves(&reader, error);
    free(key);
    free(reader.cells);
    free(reader.others);
    free(reader.open_runs);
    point_set_free(&reader.keys);
    text_set_free(&reader.names);
    return sound;
}
