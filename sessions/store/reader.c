#include "sessions/store/reader.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/store/invariants.h"
#include "sessions/store/setup_json.h"
#include "sessions/store/trial_json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fails the transaction if there is a flaw. */
static bool sound(const RowReader *reader, const char *flaw) {
    if (flaw)
        database_damaged(reader->database, flaw);
    return !flaw;
}

/* A key or a word that is not known here may be a later release's, and must not be dropped. */
static bool known(const RowReader *reader, bool understood, const char *what) {
    if (!understood)
        database_fail(reader->database, "is damaged, or from a newer cairn", what);
    return understood;
}

SqlQuery *reader_query(const RowReader *reader, const char *sql) {
    return database_query(reader->database, sql, SQL_ROW(sql_integer(reader->from)));
}

bool reader_next(RowReader *reader, SqlQuery *query, SqlRow *row) {
    if (!database_next(reader->database, query, row))
        return false;
    reader->digest += reader->format->hash(row, reader->columns);
    int position = sql_count(&row->cells[0]);
    bool within = position > reader->from && position <= reader->history->position;
    return sound(reader, within ? NULL : "a row is out of place");
}

static void read_actions(RowReader *reader) {
    StudyHistory *history = reader->history;
    SqlQuery *query = reader_query(reader, "SELECT position, time, kind, summary, run, digest"
                                           " FROM history WHERE position > ? ORDER BY position");
    for (SqlRow row; database_next(reader->database, query, &row);) {
        const SqlValue *cells = row.cells;
        ActionKind kind = 0;
        while (cells[2].text && kind < ACTION_KIND_COUNT &&
               strcmp(cells[2].text, ACTION_NAMES[kind]) != 0)
            kind++;
        bool fits = cells[0].integer == history->position + 1 &&
                    (kind == ACTION_NEW) == !history->position && cells[3].text &&
                    text_is_utf8(cells[3].text) && sql_count(&cells[4]) >= 0;
        if (!sound(reader, fits ? NULL : "a row of its history is missing or malformed") ||
            !known(reader, kind < ACTION_KIND_COUNT, "it has an unknown kind of action"))
            return;
        Action action = {.time = cells[1].integer,
                         .kind = kind,
                         .summary = duplicate_text(cells[3].text),
                         .run = sql_count(&cells[4]),
                         .live = true};
        APPEND(history->steps, history->position,
               (HistoryStep){.action = action, .digest = cells[5].integer});
        row.count--;
        reader->digest += reader->format->hash(&row, reader->columns);
    }
}

static void read_flips(RowReader *reader) {
    StudyHistory *history = reader->history;
    SqlQuery *query = reader_query(reader, "SELECT position, target, live FROM flips"
                                           " WHERE position > ? ORDER BY position, target");
    int last = 0;
    for (SqlRow row; reader_next(reader, query, &row); last = sql_count(&row.cells[0])) {
        Flip flip = {.position = sql_count(&row.cells[0]),
                     .target = sql_count(&row.cells[1]),
                     .live = row.cells[2].integer};
        bool fits = flip.target > 1 && flip.target < flip.position && flip.position >= last &&
                    action_flips(&history->steps[flip.position - 1].action);
        if (!sound(reader, fits ? NULL : "an undo names no action"))
            return;
        APPEND(history->flips, history->flip_count, flip);
    }
}

static const char *unpack_candidates(const SqlValue *blob, SetupVersion *version) {
    Setup *setup = &version->setup;
    const Setup *before = version->previous ? &version->previous->setup : NULL;
    size_t row_size = setup->space.count * sizeof(double);
    if (blob->type == SQL_BLOB
            ? blob->size % row_size != 0 || blob->size / row_size > MAX_CANDIDATES
            : !before || (before->candidate_count && before->space.count != setup->space.count))
        return "its candidates are malformed";
    version->keeps_candidates = blob->type != SQL_BLOB;
    if (version->keeps_candidates) {
        setup->candidates = before->candidates;
        setup->candidate_count = before->candidate_count;
        return NULL;
    }
    setup->candidates = blob->size ? duplicate(blob->blob, blob->size, 1) : NULL;
    setup->candidate_count = blob->size / row_size;
    return points_flaw(&setup->space, setup->candidates, setup->candidate_count);
}

static void read_setup(RowReader *reader, const SqlRow *row, HistoryStep *step) {
    StudyHistory *history = reader->history;
    const SqlValue *cells = row->cells;
    SetupVersion *version = allocate(1, sizeof *version);
    version->position = sql_count(&cells[0]);
    version->source = row->count > 3 ? sql_count(&cells[3]) : 0;
    version->name = version->source ? duplicate_text(cells[4].text) : NULL;
    version->previous = version->source ? NULL : step->setup;
    const SetupVersion *last =
        history->setup_count ? history->setups[history->setup_count - 1] : NULL;
    APPEND(history->setups, history->setup_count, version);
    bool fits = version->source >= 0 && !action_flips(&step->action) &&
                (!last || last->position < version->position || last->source < version->source) &&
                (!version->name || text_is_utf8(version->name));
    if (!sound(reader, fits ? NULL : "a setup is out of place") ||
        (version->source && !version->name))
        return;
    if (known(reader, cells[1].text && setup_from_json(cells[1].text, &version->setup),
              "its setup is not understood") &&
        sound(reader, setup_flaw(&version->setup)) &&
        (!version->previous ||
         sound(reader, succession_flaw(&version->previous->setup, &version->setup))))
        sound(reader, unpack_candidates(&cells[2], version));
    if (!version->source)
        step->setup = version;
}

static const SetupVersion *last_live_setup(const StudyHistory *history) {
    for (int i = history->setup_count - 1; i >= 0; i--)
        if (!history->setups[i]->source &&
            history->steps[history->setups[i]->position - 1].action.live)
            return history->setups[i];
    return NULL;
}

/* Goes through the new actions in order, flipping as they did, as a setup and a trial mean what
 * they do under the setup that was in force when they were written. */
static void read_setups(RowReader *reader) {
    StudyHistory *history = reader->history;
    SqlQuery *query = reader_query(reader, reader->format->select_setups);
    SqlRow row;
    bool more = reader_next(reader, query, &row);
    int flip = history_flips_after(history, reader->from);
    for (int position = reader->from + 1; position <= history->position; position++) {
        HistoryStep *step = &history->steps[position - 1];
        for (; flip < history->flip_count && history->flips[flip].position == position; flip++)
            history->steps[history->flips[flip].target - 1].action.live = history->flips[flip].live;
        if (position > 1)
            step->setup = action_flips(&step->action) ? last_live_setup(history) : step[-1].setup;
        for (; more && row.cells[0].integer == position; more = reader_next(reader, query, &row))
            read_setup(reader, &row, step);
    }
    if (!history->position || !history->steps[0].setup)
        database_damaged(reader->database, "it has no setup");
}

/* A source's trials come with its setup. */
static const SetupVersion *setup_for(const StudyHistory *history, int position, int source) {
    if (!source)
        return history->steps[position - 1].setup;
    for (int i = history_setups_after(history, position - 1);
         i < history->setup_count && history->setups[i]->position == position; i++)
        if (history->setups[i]->source == source && history->setups[i]->name)
            return history->setups[i];
    return NULL;
}

TrialVersion *reader_add_trial(RowReader *reader, int position, int source, const SqlValue *id,
                               const SqlValue *status) {
    StudyHistory *history = reader->history;
    const SetupVersion *under = setup_for(history, position, source);
    Trial trial = {.id = sql_count(id)};
    while (status->text && trial.status < TRIAL_STATUS_COUNT &&
           strcmp(status->text, trial_status_name(trial.status)) != 0)
        trial.status++;
    bool fits =
        under && status->text &&
        (!history->trial_count || history->trials[history->trial_count - 1].position <= position);
    if (!sound(reader, fits ? NULL : "a trial is malformed") ||
        !known(reader, trial.status < TRIAL_STATUS_COUNT, "a trial has an unknown status"))
        return NULL;
    trial.point = reallocate(NULL, under->setup.space.count, sizeof(double));
    for (int i = 0; i < MAX_OUTCOMES; i++)
        trial.values[i] = NAN;
    APPEND(history->trials, history->trial_count,
           (TrialVersion){.position = position, .under = under, .trial = trial});
    return &history->trials[history->trial_count - 1];
}

static int count_or_zero(const SqlValue *cell) {
    return cell->type ? sql_count(cell) : 0;
}

static void unpack_trial(RowReader *reader, const SqlValue *cells, TrialVersion *version) {
    const Setup *setup = &version->under->setup;
    const SqlValue *params = cells + CELL_FIRST_PARAM, *values = params + reader->columns.params;
    Trial *trial = &version->trial;
    trial->excluded = cells[CELL_EXCLUDED].integer;
    trial->note = duplicate_text(cells[CELL_NOTE].text);
    trial->reason = duplicate_text(cells[CELL_REASON].text);
    trial->epochs_run = count_or_zero(&cells[CELL_EPOCHS_RUN]);
    trial->to_epoch = count_or_zero(&cells[CELL_TO_EPOCH]);
    trial->epochs_spent = count_or_zero(&cells[CELL_EPOCHS_SPENT]);
    trial->seconds = cells[CELL_SECONDS].real;
    trial->origin = duplicate_text(cells[CELL_ORIGIN].text);
    for (int i = 0; i < setup->space.count; i++)
        trial->point[i] = sql_number(&params[i]);
    for (int i = 0; i < setup->outcome_count; i++)
        trial->values[i] = sql_number(&values[setup->outcomes[i].number - 1]);
    const char *details = cells[CELL_DETAILS].text;
    known(reader, !details || trial_details_from_json(details, setup, trial),
          "a trial's details are not understood");
}

static bool same_version(const SqlRow *a, const SqlRow *b) {
    for (int i = CELL_POSITION; i <= CELL_TRIAL; i++)
        if (a->cells[i].integer != b->cells[i].integer)
            return false;
    return true;
}

static void read_trials(RowReader *reader) {
    char *names = schema_column_names(reader->columns);
    char *sql = format_text("SELECT %s FROM trial_versions WHERE position > ?"
                            " ORDER BY position, source, trial",
                            names);
    SqlQuery *trials = reader_query(reader, sql);
    SqlQuery *curves = reader_query(
        reader, "SELECT position, source, trial, outcome, epoch, value FROM curve_versions"
                " WHERE position > ? ORDER BY position, source, trial, outcome, epoch");
    free(names);
    free(sql);
    SqlRow row, at;
    bool more = reader_next(reader, curves, &at);
    while (reader_next(reader, trials, &row)) {
        const SqlValue *cells = row.cells;
        TrialVersion *version = reader_add_trial(reader, sql_count(&cells[CELL_POSITION]),
                                                 sql_count(&cells[CELL_SOURCE]), &cells[CELL_TRIAL],
                                                 &cells[CELL_STATUS]);
        if (!version)
            return;
        unpack_trial(reader, cells, version);
        for (; more && same_version(&at, &row); more = reader_next(reader, curves, &at)) {
            int outcome = setup_outcome_index(&version->under->setup, sql_count(&at.cells[3]));
            if (sound(reader, outcome < 0 ? "a curve has no outcome" : NULL))
                version_add_epoch(version, outcome,
                                  (CurvePoint){sql_count(&at.cells[4]), sql_number(&at.cells[5])});
        }
    }
}

const RowFormat PRESENT_FORMAT = {
    .select_setups = "SELECT position, setup, candidates, source, name FROM setups"
                     " WHERE position > ? ORDER BY position, source",
    .hash = schema_row_hash,
    .read_trials = read_trials,
};

/* Checks the new versions, and notes how far the trials' numbers have come. */
static void check_trials(RowReader *reader) {
    StudyHistory *history = reader->history;
    int next = history_trials_after(history, reader->from);
    int last = reader->from ? history->steps[reader->from - 1].last_trial : 0;
    for (int position = reader->from + 1; position <= history->position; position++) {
        for (; next < history->trial_count && history->trials[next].position == position; next++) {
            const TrialVersion *version = &history->trials[next];
            sound(reader, trial_flaw(&version->under->setup, &version->trial));
            if (!version->under->source)
                last = max_int(last, version->trial.id);
        }
        history->steps[position - 1].last_trial = last;
    }
}

void history_read(Database *database, const RowFormat *format, StudyHistory *history) {
    int from = history->position;
    RowReader reader = {.database = database,
                        .format = format,
                        .history = history,
                        .from = from,
                        .digest = from ? history->steps[from - 1].digest : 0};
    read_actions(&reader);
    if (from && history->position == from)
        return;
    read_flips(&reader);
    read_setups(&reader);
    if (database_ok(database)) {
        reader.columns = schema_columns(history, history->position);
        format->read_trials(&reader);
    }
    if (database_ok(database) && reader.digest != history->steps[history->position - 1].digest)
        database_damaged(database, "its contents do not match their checksum");
    if (database_ok(database))
        check_trials(&reader);
    if (!database_ok(database))
        history_cut(history, from);
}
