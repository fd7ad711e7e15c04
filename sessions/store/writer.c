#include "sessions/store/writer.h"

#include "models/support/memory.h"
#include "sessions/store/schema.h"
#include "sessions/store/setup_json.h"
#include "sessions/store/trial_json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* SQLite seeks from the root for each statement, so epochs are inserted many at a time. */
enum { EPOCH_CELLS = 6, EPOCHS_AT_ONCE = 32 };

typedef struct {
    Database *database;
    TrialColumns columns;
    char *insert_trial, *insert_epochs;
    uint64_t digest;
    SqlValue epochs[EPOCHS_AT_ONCE * EPOCH_CELLS]; /* rows that are yet to be inserted */
    int epoch_count;
} RowWriter;

/* "INSERT INTO table VALUES (?,?),(?,?)". The caller frees it. */
static char *insert_sql(const char *table, int cells, int rows) {
    char *sql;
    size_t size;
    FILE *out = open_memstream(&sql, &size);
    fprintf(out, "INSERT INTO %s VALUES (?", table);
    for (int i = 1; i < cells * rows; i++)
        fputs(i % cells ? ",?" : "),(?", out);
    fputc(')', out);
    fclose(out);
    return sql;
}

static void write_epoch(RowWriter *writer, const SqlRow *row) {
    writer->digest += schema_row_hash(row, writer->columns);
    memcpy(&writer->epochs[writer->epoch_count++ * EPOCH_CELLS], row->cells,
           EPOCH_CELLS * sizeof(SqlValue));
    if (writer->epoch_count == EPOCHS_AT_ONCE) {
        database_run(writer->database, writer->insert_epochs,
                     &(SqlRow){writer->epochs, COUNT_OF(writer->epochs)});
        writer->epoch_count = 0;
    }
}

static void write_row(RowWriter *writer, const char *sql, const SqlRow *row) {
    database_run(writer->database, sql, row);
    writer->digest += schema_row_hash(row, writer->columns);
}

static void write_setup(RowWriter *writer, const SetupVersion *version) {
    const Setup *setup = &version->setup;
    char *json = version->source && !version->name ? NULL : setup_to_json(setup);
    SqlValue candidates = sql_blob(setup->candidates, (size_t)setup->candidate_count *
                                                          setup->space.count * sizeof(double));
    write_row(writer, "INSERT INTO setups VALUES (?, ?, ?, ?, ?)",
              SQL_ROW(sql_integer(version->position), sql_text(json),
                      version->keeps_candidates ? (SqlValue){0} : candidates,
                      sql_integer(version->source), sql_text(version->name)));
    free(json);
}

/* Fills all cells but the position and the source. The caller frees the text that is returned. */
static char *pack_trial(const Setup *setup, const Trial *trial, TrialColumns columns,
                        SqlValue *cells) {
    char *details = trial_details_to_json(setup, trial);
    cells[CELL_TRIAL] = sql_integer(trial->id);
    cells[CELL_STATUS] = sql_text(trial_status_name(trial->status));
    cells[CELL_EXCLUDED] = sql_integer(trial->excluded);
    cells[CELL_NOTE] = sql_text(trial->note);
    cells[CELL_REASON] = sql_text(trial->reason);
    cells[CELL_EPOCHS_RUN] = setup->epochs ? sql_integer(trial->epochs_run) : (SqlValue){0};
    cells[CELL_TO_EPOCH] = setup->epochs ? sql_integer(trial->to_epoch) : (SqlValue){0};
    cells[CELL_EPOCHS_SPENT] = setup->epochs ? sql_integer(trial->epochs_spent) : (SqlValue){0};
    cells[CELL_SECONDS] = trial->seconds ? sql_real(trial->seconds) : (SqlValue){0};
    cells[CELL_ORIGIN] = sql_text(trial->origin);
    cells[CELL_DETAILS] = sql_text(details);
    SqlValue *params = cells + CELL_FIRST_PARAM, *values = params + columns.params;
    memset(params, 0, (columns.params + columns.outcomes) * sizeof *params);
    for (int i = 0; i < setup->space.count; i++)
        params[i] = setup->space.params[i].kind == PARAM_CATEGORY && !isnan(trial->point[i])
                        ? sql_integer((int)trial->point[i])
                        : sql_real(trial->point[i]);
    for (int i = 0; i < setup->outcome_count; i++)
        values[setup->outcomes[i].number - 1] =
            sql_real(setup->outcomes[i].formula ? NAN : trial->values[i]);
    return details;
}

bool same_trial_row(const Setup *setup, const Trial *a, const Trial *b) {
    TrialColumns columns = {.params = setup->space.count, .outcomes = setup->outcome_count};
    SqlValue left[MAX_TRIAL_CELLS], right[MAX_TRIAL_CELLS];
    char *texts[] = {pack_trial(setup, a, columns, left), pack_trial(setup, b, columns, right)};
    bool same = true;
    for (int i = CELL_TRIAL; same && i < CELL_FIRST_PARAM + columns.params + columns.outcomes; i++)
        same = left[i].type == right[i].type && left[i].integer == right[i].integer &&
               left[i].real == right[i].real &&
               (!left[i].text || !strcmp(left[i].text, right[i].text));
    free(texts[0]);
    free(texts[1]);
    return same;
}

static void write_trial(RowWriter *writer, const TrialVersion *version) {
    const Setup *setup = &version->under->setup;
    TrialColumns columns = writer->columns;
    SqlValue cells[MAX_TRIAL_CELLS];
    cells[CELL_POSITION] = sql_integer(version->position);
    cells[CELL_SOURCE] = sql_integer(version->under->source);
    char *details = pack_trial(setup, &version->trial, columns, cells);
    write_row(writer, writer->insert_trial,
              &(SqlRow){cells, CELL_FIRST_PARAM + columns.params + columns.outcomes});
    free(details);
    for (int i = 0; i < setup->outcome_count; i++) {
        OutcomeCurve curve = trial_curve(&version->trial, i);
        for (const CurvePoint *at = curve.points; curve.count--; at++)
            write_epoch(writer, SQL_ROW(cells[CELL_POSITION], cells[CELL_SOURCE], cells[CELL_TRIAL],
                                        sql_integer(setup->outcomes[i].number),
                                        sql_integer(at->epoch), sql_real(at->value)));
    }
}

static void write_action(RowWriter *writer, int position, const Action *action) {
    SqlValue cells[6] = {sql_integer(position), sql_integer(action->time),
                         sql_text(ACTION_NAMES[action->kind]), sql_text(action->summary),
                         sql_integer(action->run)};
    writer->digest += schema_row_hash(&(SqlRow){cells, 5}, writer->columns);
    cells[5] = sql_integer((int64_t)writer->digest);
    database_run(writer->database, "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)",
                 &(SqlRow){cells, 6});
}

static char *insert_trial_sql(TrialColumns columns) {
    char *names = schema_column_names(columns), *table = format_text("trial_versions (%s)", names);
    char *sql = insert_sql(table, CELL_FIRST_PARAM + columns.params + columns.outcomes, 1);
    free(table);
    free(names);
    return sql;
}

uint64_t history_write(Database *database, const StudyHistory *history, int from, int until) {
    TrialColumns columns = schema_columns(history, until);
    RowWriter writer = {.database = database,
                        .columns = columns,
                        .insert_trial = insert_trial_sql(columns),
                        .insert_epochs = insert_sql("curve_versions", EPOCH_CELLS, EPOCHS_AT_ONCE),
                        .digest = from ? history->steps[from - 1].digest : 0};
    if (from)
        schema_widen(database, schema_columns(history, from), columns);
    else
        schema_create(database, columns);
    int flip = history_flips_after(history, from), setup = history_setups_after(history, from),
        trial = history_trials_after(history, from);
    for (int position = from + 1; position <= until; position++) {
        for (; flip < history->flip_count && history->flips[flip].position == position; flip++)
            write_row(&writer, "INSERT INTO flips VALUES (?, ?, ?)",
                      SQL_ROW(sql_integer(position), sql_integer(history->flips[flip].target),
                              sql_integer(history->flips[flip].live)));
        while (setup < history->setup_count && history->setups[setup]->position == position)
            write_setup(&writer, history->setups[setup++]);
        while (trial < history->trial_count && history->trials[trial].position == position)
            write_trial(&writer, &history->trials[trial++]);
        write_action(&writer, position, &history->steps[position - 1].action);
    }
    for (int i = 0; i < writer.epoch_count; i++)
        database_run(database, "INSERT INTO curve_versions VALUES (?, ?, ?, ?, ?, ?)",
                     &(SqlRow){&writer.epochs[i * EPOCH_CELLS], EPOCH_CELLS});
    free(writer.insert_epochs);
    free(writer.insert_trial);
    return writer.digest;
}
