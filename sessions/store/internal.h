/* What the parts of sessions/ share about a Session and a Change. Not for ui/. */
#pragma once

#include "core/simulation/demo.h"
#include "sessions/store/change.h"
#include "sessions/store/ledger.h"

struct Session {
    Database *database;
    char *path;
    char identity[17];
    Ledger ledger;
    CurveDemo *demo; /* opened on first use, if the objective is a drawn task */
};

/* A working copy, and the width of its point. */
typedef struct {
    Trial trial;
    int width;
} Draft;

struct Change {
    Session *session;
    Writer writer;
    int run; /* who acts: 0 for a user */
    char summary[400];
    Setup *setup;   /* NULL until it is asked for */
    Draft **drafts; /* [study->count]: NULL where untouched */
    Draft **added;
    int added_count;
    int last_trial;
};

/* Begins a transaction, and takes in what others have done. */
void session_begin(Session *session, Access access);

/* Within a transaction, fills `past` with the ledger at a position. Free it even on failure. */
bool ledger_at(Session *session, int position, Ledger *past, Error *error);

/* Fails if the setup has changed since `position`, as points made for it would mislead. */
bool change_expect_setup(const Change *change, int position, Error *error);

/* A text that was cut to fit a buffer may end in half a character: drops that. */
char *text_mend(char *text);

/* The following are in leases.c, and need a transaction. */

/* Fails, naming the trial, if it is running. */
bool check_idle(Session *session, int trial, Error *error);
/* The trials that are running. The caller frees them. */
int *running_trials(Session *session, int *count);
/* The position at which the oldest live run began, or 0 if there is none. */
int live_runs_began(Session *session);
/* Gives the trial to the change's run; or, from a user, makes it no run's. */
void change_lease(Change *change, int trial);
/* As lease_release(). */
void let_go(Session *session, int run, int trial);
/* For a copy of a study: no run is under way in it, and it names no host. */
void forget_runs(Session *session);
