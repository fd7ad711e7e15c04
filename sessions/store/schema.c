#include "sessions/store/schema.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/store/hash.h"

#include <stdio.h>
#include <stdlib.h>

char *const ACTION_NAMES[ACTION_KIND_COUNT] = {
    [ACTION_NEW] = "new",       [ACTION_ASK] = "ask",         [ACTION_TELL] = "tell",
    [ACTION_REPORT] = "report", [ACTION_ADD] = "add",         [ACTION_IMPORT] = "import",
    [ACTION_EDIT] = "edit",     [ACTION_EXCLUDE] = "exclude", [ACTION_INCLUDE] = "include",
    [ACTION_NOTE] = "note",     [ACTION_DROP] = "drop",       [ACTION_THAW] = "thaw",
    [ACTION_FREEZE] = "freeze", [ACTION_SETUP] = "space",     [ACTION_REWIND] = "rewind",
    [ACTION_UNDO] = "undo",     [ACTION_REDO] = "redo",
};

/* The application id spells "Crn1". The two large tables declare no types, which SQLite would check
 * cell by cell: the checksum covers them. */
static const char TABLES[] =
    "PRAGMA application_id = 0x43726e31; PRAGMA user_version = 2;"
    "CREATE TABLE history (position INTEGER PRIMARY KEY, time INTEGER, kind TEXT, summary TEXT,"
    " run INTEGER, digest INTEGER);"
    "CREATE TABLE flips (position INTEGER, target INTEGER, live INTEGER,"
    " PRIMARY KEY (position, target)) WITHOUT ROWID;"
    "CREATE TABLE setups (position INTEGER, setup TEXT, candidates BLOB, source INTEGER, name TEXT,"
    " PRIMARY KEY (position, source));"
    "CREATE TABLE curve_versions (position, source, trial, outcome, epoch, value,"
    " PRIMARY KEY (position, source, trial, outcome, epoch)) WITHOUT ROWID;"
    "CREATE TABLE runs (run INTEGER PRIMARY KEY, host TEXT, pid INTEGER, birth TEXT,"
    " position INTEGER, seen INTEGER);"
    "CREATE TABLE leases (trial INTEGER PRIMARY KEY, run INTEGER, held INTEGER);"
    "CREATE TABLE file (identity INTEGER);";

static const char *const FIXED[CELL_FIRST_PARAM] = {
    [CELL_POSITION] = "position", [CELL_SOURCE] = "source",
    [CELL_TRIAL] = "trial",       [CELL_STATUS] = "status",
    [CELL_EXCLUDED] = "excluded", [CELL_NOTE] = "note",
    [CELL_REASON] = "reason",     [CELL_EPOCHS_RUN] = "epochs_run",
    [CELL_TO_EPOCH] = "to_epoch", [CELL_EPOCHS_SPENT] = "epochs_spent",
    [CELL_SECONDS] = "seconds",   [CELL_ORIGIN] = "origin",
    [CELL_DETAILS] = "details",
};

TrialColumns schema_columns(const StudyHistory *history, int position) {
    TrialColumns columns = {0};
    for (int i = history_setups_after(history, position) - 1; i >= 0; i--) {
        const Setup *setup = &history->setups[i]->setup;
        columns.params = max_int(columns.params, setup->space.count);
        columns.outcomes = max_int(columns.outcomes, setup->outcome_count);
    }
    return columns;
}

char *schema_column_names(TrialColumns columns) {
    char *text = NULL;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < CELL_FIRST_PARAM; i++)
        fprintf(out, "%s%s", i ? ", " : "", FIXED[i]);
    for (int i = 1; i <= columns.params; i++)
        fprintf(out, ", p%d", i);
    for (int i = 1; i <= columns.outcomes; i++)
        fprintf(out, ", y%d", i);
    fclose(out);
    return text;
}

void schema_create(Database *database, TrialColumns columns) {
    char *list = schema_column_names(columns);
    char *sql = format_text("%sCREATE TABLE trial_versions (%s,"
                            " PRIMARY KEY (position, source, trial)) WITHOUT ROWID",
                            TABLES, list);
    database_execute(database, sql);
    free(sql);
    free(list);
}

static void add_columns(Database *database, char letter, int from, int to) {
    for (int i = from + 1; i <= to; i++) {
        char sql[80];
        snprintf(sql, sizeof sql, "ALTER TABLE trial_versions ADD COLUMN %c%d", letter, i);
        database_execute(database, sql);
    }
}

void schema_widen(Database *database, TrialColumns from, TrialColumns to) {
    add_columns(database, 'p', from.params, to.params);
    add_columns(database, 'y', from.outcomes, to.outcomes);
}

uint64_t schema_row_hash(const SqlRow *row, TrialColumns columns) {
    enum { PARAM_KEYS = 100000, OUTCOME_KEYS = 200000 };
    int first_outcome = CELL_FIRST_PARAM + columns.params;
    uint64_t sum = 0;
    for (int i = 0; i < row->count; i++) {
        int key = i < CELL_FIRST_PARAM ? i
                  : i < first_outcome  ? PARAM_KEYS + i - CELL_FIRST_PARAM
                                       : OUTCOME_KEYS + i - first_outcome;
        if (row->cells[i].type)
            sum += sql_hash(hash_word(1, key), &row->cells[i]);
    }
    return hash_word(hash_word(1, sum), 0);
}
