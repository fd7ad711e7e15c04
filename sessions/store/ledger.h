/* The rows that make up a study, and the fold that turns them into one.
 *
 * An action appends a row to `history` and, under the same position, new versions of whatever it
 * changed. The study is what the live actions wrote, in order. Each history row ends in the sum of
 * the hashes of all rows so far, which shows a changed or lost row that SQLite cannot notice. */
#pragma once

#include "sessions/store/database.h"
#include "sessions/store/session.h"

/* What the rows up to a position add up to. A zeroed Ledger is before the first. */
typedef struct {
    Study *study;
    Action *actions; /* [position]; the one at position p is actions[p - 1] */
    int position;
    uint64_t digest;
    int last_trial;     /* the highest number ever given, undone or not */
    int setup_position; /* since here the setup has been the same */
} Ledger;

void ledger_free(Ledger *ledger);

/* Rows that have been read and checked. Taking them in cannot fail, so it can wait for a commit. */
typedef struct News News;

/* Within a transaction, reads the rows after the ledger's, up to position `until`. NULL if there
 * are none, or if the transaction has failed. */
News *ledger_read(const Ledger *ledger, Database *database, int until);
/* These free the news, which may be NULL. */
void ledger_take(Ledger *ledger, News *news);
void news_free(News *news);

/* Writes the rows of one action. Start from ledger_writer(), and end with write_action(). */
typedef struct {
    Database *database;
    int position;
    uint64_t digest;
    int rows;
} Writer;

Writer ledger_writer(const Ledger *ledger, Database *database);
/* These write nothing that is as it was `before`, which is NULL for something new. */
void write_setup(Writer *writer, const Setup *setup, const Setup *before);
void write_trial(Writer *writer, const Setup *setup, const Trial *trial, const Trial *before);
/* Turns the action at an earlier position on or off. */
void write_flip(Writer *writer, int target, bool live);
void write_action(Writer *writer, ActionKind kind, const char *summary, int run);

uint64_t row_hash(const SqlRow *row);
