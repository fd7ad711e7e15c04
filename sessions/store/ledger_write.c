/* The writing half of ledger.h. */
#include "sessions/store/ledger.h"

#include "models/support/stats.h"
#include "sessions/store/setup_json.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Part of the format, so it must never change; hence not models/base's mix_bits(). */
static uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

static uint64_t hash_bytes(uint64_t hash, const char *bytes, size_t size) {
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = hash_word(hash, word);
    }
    word = 0;
    if (size)
        memcpy(&word, bytes, size);
    return hash_word(hash, word);
}

uint64_t row_hash(const SqlRow *row) {
    uint64_t hash = row->count;
    for (const SqlValue *cell = row->cells; cell < row->cells + row->count; cell++) {
        uint64_t word = cell->integer + cell->size;
        if (cell->type == SQL_REAL)
            memcpy(&word, &cell->real, sizeof word);
        hash = hash_word(hash_word(hash, cell->type), word);
        if (cell->size)
            hash = hash_bytes(hash, cell->text ? cell->text : cell->blob, cell->size);
    }
    return hash;
}

Writer ledger_writer(const Ledger *ledger, Database *database) {
    return (Writer){database, ledger->position + 1, ledger->digest};
}

static void write_row(Writer *writer, const char *sql, const SqlRow *row) {
    database_run(writer->database, sql, row);
    writer->digest += row_hash(row);
    writer->rows++;
}

static bool same_cell(const SqlValue *a, const SqlValue *b) {
    return a->type == b->type && a->integer == b->integer && a->size == b->size &&
           (!a->size || !memcmp(a->text ? a->text : a->blob, b->text ? b->text : b->blob, a->size));
}

/* Empty, not null, if there are none. */
static SqlValue candidates_cell(const Setup *setup) {
    static const double NONE[1];
    return sql_doubles(setup->candidate_count ? setup->candidates : NONE,
                       (size_t)setup->candidate_count * setup->space.count);
}

void write_setup(Writer *writer, const Setup *setup, const Setup *before) {
    char *json = setup_to_json(setup), *old_json = before ? setup_to_json(before) : NULL;
    SqlValue candidates = candidates_cell(setup),
             old = before ? candidates_cell(before) : (SqlValue){0};
    bool kept = same_cell(&candidates, &old);
    if (!kept || !json || !old_json || strcmp(json, old_json) != 0)
        write_row(writer, "INSERT INTO setups VALUES (?, ?, ?)",
                  SQL_ROW(sql_integer(writer->position), sql_text(json ? json : ""),
                          kept ? (SqlValue){0} : candidates));
    free(json);
    free(old_json);
}

static void write_curve(Writer *writer, const Trial *trial, const Trial *before) {
    int old_count = before ? before->curve_count : 0;
    for (int i = 0, j = 0; i < trial->curve_count || j < old_count;) {
        int epoch = min_int(i < trial->curve_count ? trial->curve[i].epoch : INT_MAX,
                            j < old_count ? before->curve[j].epoch : INT_MAX);
        bool has = i < trial->curve_count && trial->curve[i].epoch == epoch;
        bool had = j < old_count && before->curve[j].epoch == epoch;
        double value = has ? trial->curve[i++].value : NAN;
        if (value != (had ? before->curve[j++].value : NAN))
            write_row(writer, "INSERT INTO curves VALUES (?, ?, ?, ?)",
                      SQL_ROW(sql_integer(writer->position), sql_integer(trial->id),
                              sql_integer(epoch), sql_real(value)));
    }
}

static SqlRow trial_row(int position, const Setup *setup, const Trial *trial) {
    return *SQL_ROW(sql_integer(position), sql_integer(trial->id),
                    sql_text(trial_status_name(trial->status)), sql_integer(trial->excluded),
                    sql_doubles(trial->point, setup->space.count),
                    sql_doubles(trial->planned, setup->space.count),
                    sql_doubles(trial->values, setup->outcome_count), sql_text(trial->note),
                    sql_text(trial->reason), sql_integer(trial->epochs_run),
                    sql_integer(trial->to_epoch), sql_integer(trial->epochs_spent));
}

void write_trial(Writer *writer, const Setup *setup, const Trial *trial, const Trial *before) {
    int rows = writer->rows;
    write_curve(writer, trial, before);
    SqlRow row = trial_row(writer->position, setup, trial);
    bool same = before && writer->rows == rows;
    if (same) {
        SqlRow old = trial_row(writer->position, setup, before);
        for (int i = 0; i < row.count; i++)
            same = same && same_cell(&row.cells[i], &old.cells[i]);
    }
    if (!same)
        write_row(writer, "INSERT INTO trials VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", &row);
}

void write_flip(Writer *writer, int target, bool live) {
    write_row(writer, "INSERT INTO flips VALUES (?, ?, ?)",
              SQL_ROW(sql_integer(writer->position), sql_integer(target), sql_integer(live)));
}

void write_action(Writer *writer, ActionKind kind, const char *summary, int run) {
    SqlRow row = *SQL_ROW(sql_integer(writer->position), sql_integer(time(NULL)),
                          sql_text(action_kind_name(kind)), sql_text(summary), sql_integer(run));
    writer->digest += row_hash(&row);
    row.cells[row.count++] = sql_integer((int64_t)writer->digest);
    database_run(writer->database, "INSERT INTO history VALUES (?, ?, ?, ?, ?, ?)", &row);
}
