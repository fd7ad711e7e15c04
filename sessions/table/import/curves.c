#include "sessions/table/import/curves.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/table/read/words.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

/* One cell of a curve. Epochs are the table's own until the runs are finished. */
typedef struct {
    int run, epoch, row, column;
    ResultKind kind;
    double value;
} Sample;

/* The run that is now being read, of those with the same settings and names. */
typedef struct {
    int run, first_epoch, last_epoch;
} Strand;

typedef struct {
    Rows *rows;
    Sample *samples;
    int count;
    PointSet keys;
    Strand *strands; /* [keys.count] */
    TextSet names;
    bool named; /* some column tells runs apart */
} Curves;

static bool add_sample(Curves *curves, int run, int epoch, int row, int column, Error *error) {
    Sample sample = {run, epoch, row, column};
    if (!rows_result(curves->rows, row, column, &sample.kind, &sample.value, error))
        return false;
    if (epoch >= 0)
        APPEND(curves->samples, curves->count, sample);
    else if (sample.kind == RESULT_FAILED)
        curves->rows->items[run].trial.status = TRIAL_FAILED;
    else if (isfinite(sample.value)) {
        error_set(error, STATUS_FAILED, "this value has no epoch");
        return table_blame(curves->rows->table, row, column, error);
    }
    return true;
}

/* Where nothing names the runs, one that comes back to its first epoch has started afresh. */
static int run_of(Curves *curves, int row, int epoch, double *key) {
    Rows *rows = curves->rows;
    int width = rows->study->setup.space.count, known = curves->keys.count;
    for (int c = 0; c < rows->table->columns; c++)
        if (rows->roles.run_name[c])
            key[width++] = text_set_add(&curves->names, table_cell(rows->table, row, c));
    int index = point_set_add(&curves->keys, key);
    if (index == known)
        APPEND(curves->strands, known, (Strand){.run = -1});
    Strand *strand = &curves->strands[index];
    if (strand->run < 0 || (!curves->named && epoch >= 0 && epoch == strand->first_epoch &&
                            epoch != strand->last_epoch)) {
        *strand = (Strand){rows->count, -1, -1};
        rows_add(rows, row, key);
    }
    if (epoch >= 0) {
        strand->first_epoch = strand->first_epoch < 0 ? epoch : strand->first_epoch;
        strand->last_epoch = epoch;
    }
    return strand->run;
}

static bool read_row(Curves *curves, int row, double *key, Error *error) {
    Rows *rows = curves->rows;
    const Roles *roles = &rows->roles;
    int epoch, to_epoch;
    if (!rows_count(rows, row, roles->epoch, &epoch, error) ||
        !rows_count(rows, row, roles->to_epoch, &to_epoch, error) ||
        !rows_point(rows, row, key, error))
        return false;
    int run = roles->wide ? rows->count : run_of(curves, row, epoch, key);
    if (roles->wide)
        rows_add(rows, row, key);
    Trial *trial = &rows->items[run].trial;
    trial->to_epoch = max_int(trial->to_epoch, to_epoch);
    if (!rows_describe(rows, row, &rows->items[run], error))
        return false;
    if (!roles->wide)
        return add_sample(curves, run, epoch, row, roles->outcomes[0], error);
    for (int c = 0; c < rows->table->columns; c++)
        if (roles->wide[c] >= 0 && !add_sample(curves, run, roles->wide[c], row, c, error))
            return false;
    return true;
}

/* Epochs count from 1 unless there is an epoch 0. A table that starts later could be either, unless
 * it is one of ours or goes 5, 10, 15. */
static bool find_first_epoch(const Curves *curves, Error *error) {
    Rows *rows = curves->rows;
    int least = INT_MAX;
    for (int i = 0; i < curves->count; i++)
        least = min_int(least, curves->samples[i].epoch);
    bool multiples = true;
    for (int i = 0; least && i < curves->count; i++)
        multiples = multiples && curves->samples[i].epoch % least == 0;
    EpochBase base = rows->options->epoch_base;
    rows->first_epoch = base == EPOCHS_FROM_TABLE ? least > 0 : base == EPOCHS_FROM_1;
    return base != EPOCHS_FROM_TABLE || multiples || rows->roles.trial >= 0 ||
           fail(error,
                "%s starts at epoch %d; say where its epochs count from, with --first-epoch 0 or "
                "--first-epoch 1",
                rows->table->source, least);
}

static int by_run_and_epoch(const void *a, const void *b) {
    const Sample *left = a, *right = b;
    return left->run != right->run       ? left->run - right->run
           : left->epoch != right->epoch ? left->epoch - right->epoch
                                         : left->row - right->row;
}

static bool check_sample(const Rows *rows, const Sample *sample, const Sample *before, int epoch,
                         Error *error) {
    int epochs = rows->study->setup.epochs;
    if (epoch > epochs)
        error_set(error, STATUS_FAILED, "epoch %d is past the study's %d epochs%s", sample->epoch,
                  epochs,
                  rows->first_epoch ? ""
                                    : ", counting from 0; if epoch 0 is before any training, give "
                                      "--first-epoch 1");
    else if (before && before->epoch == sample->epoch && before->value != sample->value &&
             isfinite(sample->value) && !rows->roles.stepped && !rows->options->overwrite)
        error_set(error, STATUS_FAILED,
                  "line %d has another value for epoch %d; tell runs apart with a column named "
                  "run, or give --overwrite to keep the later value",
                  rows->table->lines[before->row], sample->epoch);
    else
        return true;
    return table_blame(rows->table, sample->row, sample->column, error);
}

/* In a log, a row shows that its epoch was run. In a sheet only a value or - does, and in a wide
 * table only a value. */
static bool was_run(const Rows *rows, const Row *row, const Sample *sample) {
    if (sample->kind != RESULT_MISSING || rows->roles.wide)
        return sample->kind != RESULT_MISSING;
    return !row->trial.id || row->stated ||
           word_among(table_cell(rows->table, sample->row, sample->column), "-");
}

/* Keras writes nan for an epoch without validation. So nan is divergence only where no value
 * follows, and it lasts longer than any such gap before it. */
static bool build_curve(const Rows *rows, const Sample *samples, int count, Row *row,
                        Error *error) {
    Trial *trial = &row->trial;
    const Sample *last = NULL; /* with a value */
    int gap = 0, longest_gap = 0, lost_at = 0, reached = 0;
    for (const Sample *sample = samples; sample < samples + count; sample++) {
        int epoch = sample->epoch + 1 - rows->first_epoch;
        if (!was_run(rows, row, sample))
            continue;
        if (!check_sample(rows, sample, last, epoch, error))
            return false;
        if (epoch < 1)
            continue;
        reached = epoch;
        if (isfinite(sample->value)) {
            trial_set_epoch(trial, epoch, sample->value);
            longest_gap = max_int(longest_gap, gap);
            gap = lost_at = 0;
            last = sample;
        } else if (sample->kind == RESULT_FAILED || isinf(sample->value)) {
            const char *cell = table_cell(rows->table, sample->row, sample->column);
            bool diverged = isinf(sample->value) || word_among(cell, "diverged");
            trial->status = diverged ? TRIAL_DIVERGED : TRIAL_FAILED;
            reached -= !diverged && !(last && last->epoch == sample->epoch);
            break;
        } else if (sample->kind == RESULT_NUMBER && !(last && last->epoch == sample->epoch)) {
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

static void settle_status(Rows *rows, Row *row) {
    Trial *trial = &row->trial;
    int epochs = rows->study->setup.epochs;
    bool waiting = row->stated && trial->status == TRIAL_PENDING && trial->epochs_run < epochs &&
                   (!trial->to_epoch || trial->epochs_run < trial->to_epoch);
    bool ended = trial->status != TRIAL_PENDING && trial->status != TRIAL_FROZEN;
    if (!waiting && !ended && (trial->curve_count || row->stated))
        trial->status = trial->epochs_run < epochs ? TRIAL_FROZEN : TRIAL_DONE;
    trial->to_epoch = !waiting ? 0 : trial->to_epoch ? min_int(trial->to_epoch, epochs) : epochs;
    rows->unrun += row_is_blank(row);
}

static bool build_curves(Curves *curves, Error *error) {
    Rows *rows = curves->rows;
    if (curves->count)
        qsort(curves->samples, curves->count, sizeof(Sample), by_run_and_epoch);
    for (int run = 0, first = 0; run < rows->count; run++) {
        int end = first;
        while (end < curves->count && curves->samples[end].run == run)
            end++;
        if (end > first &&
            !build_curve(rows, curves->samples + first, end - first, &rows->items[run], error))
            return false;
        settle_status(rows, &rows->items[run]);
        first = end;
    }
    return true;
}

bool curves_read(Rows *rows, Error *error) {
    const Table *table = rows->table;
    if (rows->roles.epoch < 0 && !rows->roles.wide)
        return fail(error,
                    "%s has no column named epoch, nor a column for each epoch such as 1, 2, 3",
                    table->source);
    Curves curves = {.rows = rows, .keys.width = rows->study->setup.space.count};
    for (int c = 0; c < table->columns; c++)
        curves.keys.width += rows->roles.run_name[c];
    curves.named = curves.keys.width > rows->study->setup.space.count;
    double *key = allocate(curves.keys.width, sizeof *key);
    bool sound = true;
    for (int row = 0; sound && row < table->rows && rows->count <= MAX_TRIALS; row++)
        sound = read_row(&curves, row, key, error);
    sound = sound && find_first_epoch(&curves, error) && build_curves(&curves, error);
    free(key);
    free(curves.samples);
    free(curves.strands);
    point_set_free(&curves.keys);
    text_set_free(&curves.names);
    return sound;
}
