/* `history`, `flips`, `runs`, `leases`, `file` and the setup's JSON are as in format 2. The rest:
 *
 *     setups (position, setup, candidates)
 *     trials (position, trial, status, excluded, point, planned, outcomes, note, reason,
 *             epochs_run, to_epoch, epochs_spent)
 *     curves (position, trial, epoch, value)
 *
 * `point`, `planned` and `outcomes` are blobs of doubles, with NAN where there is no value. */
#include "sessions/store/format1.h"

#include "core/space/point_set.h"
#include "models/support/memory.h"
#include "sessions/store/writer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t row_hash(const SqlRow *row, TrialColumns columns) {
    (void)columns;
    uint64_t hash = row->count;
    for (int i = 0; i < row->count; i++)
        hash = sql_hash(hash, &row->cells[i]);
    return hash;
}

static bool unpack_doubles(const SqlValue *cell, double *numbers, int count) {
    return cell->blob && cell->size == count * sizeof(double) &&
           memcpy(numbers, cell->blob, cell->size);
}

static bool unpack_trial(const SqlValue *cells, const Setup *setup, Trial *trial) {
    int width = setup->space.count;
    trial->excluded = cells[3].integer;
    trial->planned = cells[5].type ? allocate(width, sizeof(double)) : NULL;
    trial->note = duplicate_text(cells[7].text);
    trial->reason = duplicate_text(cells[8].text);
    trial->epochs_run = sql_count(&cells[9]);
    trial->to_epoch = sql_count(&cells[10]);
    trial->epochs_spent = sql_count(&cells[11]);
    return unpack_doubles(&cells[4], trial->point, width) &&
           (!trial->planned || unpack_doubles(&cells[5], trial->planned, width)) &&
           unpack_doubles(&cells[6], trial->values, setup->outcome_count);
}

static bool has_moved(const TrialVersion *before, const TrialVersion *after) {
    const Space *old = &before->under->setup.space, *space = &after->under->setup.space;
    if (space->count < old->count)
        return true;
    for (int i = old->count; i < space->count; i++)
        if (!isnan(after->trial.point[i]) && after->trial.point[i] != space->params[i].backfill)
            return true;
    return !point_equal(old, before->trial.point, after->trial.point);
}

/* Format 1 did not note which curves have no checkpoint, but its history shows it. Each version
 * follows from the one before it that was live at the time. */
static void mark_checkpoints(StudyHistory *history) {
    PointSet ids = {.width = 1};
    /* Indices of versions, plus one: each trial's latest, and the one before each version. */
    int *latest = allocate(history->trial_count, sizeof *latest);
    int *earlier = allocate(history->trial_count, sizeof *earlier);
    bool *live = allocate(history->position + 1, sizeof *live);
    for (int i = 0, flip = 0; i < history->trial_count; i++) {
        TrialVersion *version = &history->trials[i];
        for (; flip < history->flip_count && history->flips[flip].position < version->position;
             flip++)
            live[history->flips[flip].target] = history->flips[flip].live;
        live[version->position] = true;
        int *last = &latest[point_set_add(&ids, &(double){version->trial.id})], found = *last;
        earlier[i] = *last;
        *last = i + 1;
        while (found && !live[history->trials[found - 1].position])
            found = earlier[found - 1];
        const TrialVersion *before = found ? &history->trials[found - 1] : NULL;
        Trial *trial = &version->trial;
        trial->no_checkpoint = before && before->trial.no_checkpoint;
        trial->no_checkpoint = lacks_checkpoint(history->steps[version->position - 1].action.kind,
                                                before ? &before->trial : NULL, trial,
                                                before && has_moved(before, version));
    }
    free(live);
    free(earlier);
    free(latest);
    point_set_free(&ids);
}

static void read_trials(RowReader *reader) {
    SqlQuery *trials = reader_query(
        reader, "SELECT position, trial, status, excluded, point, planned, outcomes, note, reason,"
                " epochs_run, to_epoch, epochs_spent FROM trials"
                " WHERE position > ? ORDER BY position, trial");
    SqlQuery *curves = reader_query(reader, "SELECT position, trial, epoch, value FROM curves"
                                            " WHERE position > ? ORDER BY position, trial, epoch");
    SqlRow row, at;
    bool more = reader_next(reader, curves, &at);
    while (reader_next(reader, trials, &row)) {
        const SqlValue *cells = row.cells;
        TrialVersion *version =
            reader_add_trial(reader, sql_count(&cells[0]), 0, &cells[1], &cells[2]);
        if (!version || !unpack_trial(cells, &version->under->setup, &version->trial)) {
            database_damaged(reader->database, "a trial is malformed");
            return;
        }
        for (; more && at.cells[0].integer == cells[0].integer &&
               at.cells[1].integer == cells[1].integer;
             more = reader_next(reader, curves, &at))
            version_add_epoch(version, 0,
                              (CurvePoint){sql_count(&at.cells[2]), sql_number(&at.cells[3])});
    }
    if (database_ok(reader->database) && reader->history->steps[0].setup->setup.epochs)
        mark_checkpoints(reader->history);
}

const RowFormat FORMAT_1 = {
    .select_setups =
        "SELECT position, setup, candidates FROM setups WHERE position > ? ORDER BY position",
    .hash = row_hash,
    .read_trials = read_trials,
};

void format1_migrate(Database *database, const StudyHistory *history) {
    /* Even the tables that keep their columns are made anew, as they were STRICT. */
    database_execute(database, "CREATE TABLE format1_runs AS SELECT * FROM runs;"
                               "CREATE TABLE format1_leases AS SELECT * FROM leases;"
                               "CREATE TABLE format1_file AS SELECT * FROM file;"
                               "DROP TABLE runs; DROP TABLE leases; DROP TABLE file;"
                               "DROP TABLE history; DROP TABLE flips; DROP TABLE setups;"
                               "DROP TABLE trials; DROP TABLE curves");
    history_write(database, history, 0, history->position);
    database_execute(database,
                     "INSERT INTO runs SELECT * FROM format1_runs; DROP TABLE format1_runs;"
                     "INSERT INTO leases SELECT * FROM format1_leases; DROP TABLE format1_leases;"
                     "INSERT INTO file SELECT * FROM format1_file; DROP TABLE format1_file");
}
