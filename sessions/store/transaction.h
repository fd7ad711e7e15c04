/* The inside of a Session, and the transactions that keep it in step with its file. */
#pragma once

#include "core/simulation/demo.h"
#include "sessions/store/database.h"
#include "sessions/store/history.h"

typedef struct Session Session;

struct Session {
    Database *database;
    char *path;
    char identity[17];
    int format;           /* of the rows that `history` was read from */
    StudyHistory history; /* only ever extended */
    Study *study;         /* the history, replayed */
    bool attached;        /* the file was this study at the last look */
    bool checked;         /* SQLite has found the file's structure sound */
    CurveDemo *demo;      /* opened on first use, if the objective is a drawn task */
};

/* Takes over the database, and reads and checks all of it. */
Session *session_load(Database *database, const char *path, Error *error);
void session_unload(Session *session);

/* Begins a transaction, and takes in what others have done. It fails unless the file goes on from
 * the session's history. One that writes first brings an old file to the present format. */
void session_begin(Session *session, Access access);
/* Within one, saves the action that has just been added to the history, and takes it in. */
void session_write_last(Session *session);
/* Within one, whether the file has the last action of the history. */
bool session_in_file(const Session *session);
/* Forgets what came after `position`, as the transaction that wrote it has failed. */
void session_take_back(Session *session, int position);
