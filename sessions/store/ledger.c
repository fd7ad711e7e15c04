/* The reading half of ledger.h. */
#include "sessions/store/ledger.h"

#include "models/support/memory.h"
#include "models/support/stats.h"
#include "sessions/store/invariants.h"
#include "sessions/store/setup_json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Setup setup;
    bool keeps_candidates; /* those of the setup before it */
    int position;
} SetupVersion;

typedef struct {
    Trial trial; /* its curve holds only the epochs that changed */
    int position;
} TrialVersion;

struct News {
    Ledger ledger; /* its study is NULL, and it has only the actions after `from` */
    int from;      /* 0 if the study is to be built afresh */
    SetupVersion *setups;
    int setup_count;
    TrialVersion *trials;
    int trial_count;
};

typedef struct {
    News *news;
    Database *database;
    const Study *study; /* at news->from, or NULL */
    uint64_t digest;    /* of the rows read so far */
} Reader;

const char *action_kind_name(ActionKind kind) {
    static const char *const NAMES[ACTION_KIND_COUNT] = {
        "new",  "ask",  "tell", "report", "add",   "import", "edit", "exclude", "include",
        "note", "drop", "thaw", "freeze", "space", "rewind", "undo", "redo"};
    return NAMES[kind];
}

static void free_actions(Action *actions, int count) {
    for (int i = 0; i < count; i++)
        free(actions[i].summary);
    free(actions);
}

void ledger_free(Ledger *ledger) {
    study_free(ledger->study);
    free_actions(ledger->actions, ledger->position);
    memset(ledger, 0, sizeof *ledger);
}

void news_free(News *news) {
    if (!news)
        return;
    free_actions(news->ledger.actions, news->ledger.position - news->from);
    for (int i = 0; i < news->setup_count; i++)
        setup_free(&news->setups[i].setup);
    for (int i = 0; i < news->trial_count; i++)
        trial_free(&news->trials[i].trial);
    free(news->setups);
    free(news->trials);
    free(news);
}

/* Reading */

/* Fails the transaction if there is a flaw. */
static bool sound(const Reader *reader, const char *flaw) {
    if (flaw)
        database_damaged(reader->database, flaw);
    return !flaw;
}

static Query *query_news(const Reader *reader, const char *sql) {
    const News *news = reader->news;
    return database_query(reader->database, sql,
                          SQL_ROW(sql_integer(news->from), sql_integer(news->ledger.position)));
}

/* The next row of such a query, whose first cell is a position within the news. */
static bool next_row(Reader *reader, Query *query, SqlRow *row) {
    if (!database_next(reader->database, query, row))
        return false;
    reader->digest += row_hash(row);
    int position = sql_count(&row->cells[0]);
    bool within = position > reader->news->from && position <= reader->news->ledger.position;
    return sound(reader, within ? NULL : "a row is out of place");
}

static Action *action_at(const Reader *reader, int64_t position) {
    return &reader->news->ledger.actions[position - reader->news->from - 1];
}

static void read_history(Reader *reader, int until) {
    Ledger *ledger = &reader->news->ledger;
    Query *query = database_query(reader->database,
                                  "SELECT position, time, kind, summary, run, digest FROM history"
                                  " WHERE position > ? AND position <= ? ORDER BY position",
                                  SQL_ROW(sql_integer(ledger->position), sql_integer(until)));
    int count = 0;
    for (SqlRow row; database_next(reader->database, query, &row); ledger->position++) {
        const SqlValue *cells = row.cells;
        ActionKind kind = 0;
        while (cells[2].text && kind < ACTION_KIND_COUNT &&
               strcmp(cells[2].text, action_kind_name(kind)) != 0)
            kind++;
        bool fits = cells[0].integer == ledger->position + 1 && kind < ACTION_KIND_COUNT &&
                    (kind == ACTION_NEW) == !ledger->position && cells[3].text &&
                    text_is_utf8(cells[3].text) && sql_count(&cells[4]) >= 0;
        if (!sound(reader, fits ? NULL : "a row of its history is missing or malformed"))
            return;
        APPEND(ledger->actions, count,
               (Action){cells[1].integer, kind, duplicate_text(cells[3].text), sql_count(&cells[4]),
                        true});
        ledger->digest = cells[--row.count].integer;
        reader->digest += row_hash(&row);
    }
}

static void read_flips(Reader *reader) {
    Query *query = query_news(reader, "SELECT position, target, live FROM flips"
                                      " WHERE position > ? AND position <= ? ORDER BY position");
    for (SqlRow row; next_row(reader, query, &row);) {
        int target = sql_count(&row.cells[1]);
        bool fits = target > max_int(1, reader->news->from) && target < row.cells[0].integer;
        if (!sound(reader, fits ? NULL : "an undo names no action"))
            return;
        action_at(reader, target)->live = row.cells[2].integer;
        reader->news->ledger.setup_position = row.cells[0].integer;
    }
}

/* The setup in force after the first `count` of the new ones; NULL before any. */
static const Setup *setup_after(const Reader *reader, int count) {
    if (count)
        return &reader->news->setups[count - 1].setup;
    return reader->study ? &reader->study->setup : NULL;
}

static const char *unpack_setup(const SqlRow *row, const Setup *before, SetupVersion *version) {
    Setup *setup = &version->setup;
    const SqlValue *candidates = &row->cells[2];
    if (!row->cells[1].text || !setup_from_json(row->cells[1].text, setup))
        return "its setup is malformed";
    size_t row_size = max_int(setup->space.count, 1) * sizeof(double);
    version->keeps_candidates = candidates->type != SQL_BLOB;
    if (version->keeps_candidates
            ? !before || (before->candidate_count && before->space.count != setup->space.count)
            : candidates->size % row_size != 0)
        return "its candidates are malformed";
    if (candidates->blob) {
        setup->candidates = duplicate(candidates->blob, candidates->size, 1);
        setup->candidate_count = candidates->size / row_size;
    }
    const char *flaw = setup_flaw(setup);
    if (version->keeps_candidates)
        setup->candidate_count = before->candidate_count;
    return flaw || !before ? flaw : succession_flaw(before, setup);
}

static void read_setups(Reader *reader) {
    News *news = reader->news;
    Query *query = query_news(reader, "SELECT position, setup, candidates FROM setups"
                                      " WHERE position > ? AND position <= ? ORDER BY position");
    for (SqlRow row; next_row(reader, query, &row);) {
        SetupVersion version = {.position = row.cells[0].integer};
        if (!action_at(reader, version.position)->live)
            continue;
        sound(reader, unpack_setup(&row, setup_after(reader, news->setup_count), &version));
        APPEND(news->setups, news->setup_count, version);
        news->ledger.setup_position = max_int(news->ledger.setup_position, version.position);
    }
    if (!reader->study && (!news->setup_count || news->setups[0].position != 1))
        database_damaged(reader->database, "it has no setup");
}

/* False unless the cell holds exactly so many. */
static bool holds_doubles(const SqlValue *cell, int count) {
    return cell->blob && cell->size == count * sizeof(double);
}

static bool unpack_trial(const SqlValue *cells, const Setup *setup, Trial *trial) {
    int width = setup->space.count;
    *trial = (Trial){.id = sql_count(&cells[1]),
                     .excluded = cells[3].integer,
                     .epochs_run = sql_count(&cells[9]),
                     .to_epoch = sql_count(&cells[10]),
                     .epochs_spent = sql_count(&cells[11])};
    if (!cells[2].text || !holds_doubles(&cells[4], width) ||
        (cells[5].type && !holds_doubles(&cells[5], width)) ||
        !holds_doubles(&cells[6], setup->outcome_count))
        return false;
    while (trial->status < TRIAL_STATUS_COUNT &&
           strcmp(cells[2].text, trial_status_name(trial->status)) != 0)
        trial->status++;
    trial->point = duplicate(cells[4].blob, width, sizeof(double));
    trial->planned = cells[5].type ? duplicate(cells[5].blob, width, sizeof(double)) : NULL;
    for (int i = 0; i < MAX_OUTCOMES; i++)
        trial->values[i] = NAN;
    memcpy(trial->values, cells[6].blob, cells[6].size);
    trial->note = duplicate_text(cells[7].text);
    trial->reason = duplicate_text(cells[8].text);
    return true;
}

static void read_trials(Reader *reader) {
    News *news = reader->news;
    Query *trials = query_news(
        reader, "SELECT position, trial, status, excluded, point, planned, outcomes, note, reason,"
                " epochs_run, to_epoch, epochs_spent FROM trials"
                " WHERE position > ? AND position <= ? ORDER BY position, trial");
    Query *curves =
        query_news(reader, "SELECT position, trial, epoch, value FROM curves"
                           " WHERE position > ? AND position <= ? ORDER BY position, trial, epoch");
    SqlRow row, at;
    bool more = next_row(reader, curves, &at);
    for (int setups = 0; next_row(reader, trials, &row);) {
        TrialVersion version = {.position = row.cells[0].integer};
        Trial *trial = &version.trial;
        while (setups < news->setup_count && news->setups[setups].position <= version.position)
            setups++;
        const Setup *setup = setup_after(reader, setups);
        bool live = action_at(reader, version.position)->live;
        bool whole = live && unpack_trial(row.cells, setup, trial);
        for (; more && at.cells[0].integer == version.position &&
               at.cells[1].integer == row.cells[1].integer;
             more = next_row(reader, curves, &at))
            if (live)
                APPEND(trial->curve, trial->curve_count,
                       (CurvePoint){sql_count(&at.cells[2]),
                                    at.cells[3].type ? at.cells[3].real : NAN});
        news->ledger.last_trial = max_int(news->ledger.last_trial, sql_count(&row.cells[1]));
        if (live) {
            sound(reader, whole ? trial_flaw(setup, trial) : "a trial is malformed");
            APPEND(news->trials, news->trial_count, version);
        }
    }
}

/* Whether the file goes on from the ledger with no undo, and is not some other copy by now. */
static bool goes_on(const Ledger *ledger, Database *database) {
    return ledger->position &&
           database_run(
               database,
               "SELECT digest = ?2 AND NOT EXISTS (SELECT 1 FROM flips WHERE position > ?1)"
               " FROM history WHERE position = ?1",
               SQL_ROW(sql_integer(ledger->position), sql_integer((int64_t)ledger->digest)));
}

News *ledger_read(const Ledger *ledger, Database *database, int until) {
    News *news = allocate(1, sizeof *news);
    Reader reader = {news, database};
    if (goes_on(ledger, database)) {
        news->ledger = *ledger;
        news->ledger.study = NULL;
        news->ledger.actions = NULL;
        news->from = ledger->position;
        reader.study = ledger->study;
        reader.digest = ledger->digest;
    }
    read_history(&reader, until);
    bool any = !reader.study || news->ledger.position > news->from;
    if (any) {
        read_flips(&reader);
        read_setups(&reader);
        read_trials(&reader);
        if (reader.digest != news->ledger.digest)
            database_damaged(database, "its contents do not match their checksum");
    }
    if (any && database_ok(database))
        return news;
    news_free(news);
    return NULL;
}

/* Taking in */

static void take_setup(Study *study, SetupVersion *version) {
    if (version->keeps_candidates) {
        version->setup.candidates = study->setup.candidates;
        study->setup.candidates = NULL;
    }
    study_replace_setup(study, &version->setup);
}

/* Swaps, leaving in `version` what is to be freed. */
static void take_trial(Study *study, Trial *version) {
    Trial *known = study_find(study, version->id);
    Trial *trial = known ? known : study_add(study, version->id, version->point), old = *trial;
    /* A stint that is asked and trained in one action is never pending, but it moves the stop. */
    bool pending = version->status == TRIAL_PENDING;
    if (version->to_epoch &&
        (version->to_epoch != old.to_epoch || (pending && old.status != TRIAL_PENDING)))
        study_add_stint(study, version->id, pending ? version->epochs_run : old.epochs_run,
                        version->to_epoch, version->reason);
    for (int i = 0; i < version->curve_count; i++)
        trial_set_epoch(&old, version->curve[i].epoch, version->curve[i].value);
    *trial = *version;
    trial->curve = old.curve;
    trial->curve_count = old.curve_count;
    while (trial->curve_count && trial->curve[trial->curve_count - 1].epoch > trial->epochs_run)
        trial->curve_count--;
    old.curve = version->curve;
    *version = old;
}

void ledger_take(Ledger *ledger, News *news) {
    if (!news)
        return;
    if (!news->from) {
        ledger_free(ledger);
        ledger->study = study_new(&(Setup){0});
    }
    for (int setup = 0, trial = 0; setup < news->setup_count || trial < news->trial_count;)
        if (trial == news->trial_count ||
            (setup < news->setup_count &&
             news->setups[setup].position <= news->trials[trial].position))
            take_setup(ledger->study, &news->setups[setup++]);
        else
            take_trial(ledger->study, &news->trials[trial++].trial);
    for (Action *action = news->ledger.actions; ledger->position < news->ledger.position;
         action++) {
        APPEND(ledger->actions, ledger->position, *action);
        action->summary = NULL;
    }
    ledger->digest = news->ledger.digest;
    ledger->last_trial = news->ledger.last_trial;
    ledger->setup_position = news->ledger.setup_position;
    news_free(news);
}
