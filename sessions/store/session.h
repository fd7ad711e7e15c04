/* A study on disk, and the same study in memory as it now stands.
 *
 * The file only grows: each action is a row of its history, numbered from 1, and that number is a
 * position. One thread uses a Session at a time; any number of sessions, in any processes, may
 * share a file. actions.h changes a study, and share/doc/format.md describes the file. */
#pragma once

#include "core/study/study.h"

typedef struct Session Session;

/* Makes the file whole or not at all, and refuses one that exists. A NULL path keeps the study in
 * memory. Checks and copies `setup` and the first `trials`, whose ids are kept where they ascend.
 */
Session *session_create(const char *path, const Setup *setup, const Trial *trials, int count,
                        Error *error);
/* A file that cannot be written opens for viewing. One that is missing, foreign, damaged or from a
 * newer cairn is refused by name and left untouched. */
Session *session_open(const char *path, Error *error);
/* NULL is allowed. */
void session_close(Session *session);

/* NULL for a study in memory. */
const char *session_path(const Session *session);
/* A random token that tells this file from a fork or a namesake; empty for a study in memory. */
const char *session_identity(const Session *session);
bool session_read_only(const Session *session);

/* Never NULL. It, and every pointer into it, lasts until the next refresh or action, even one that
 * fails: give other threads a study_copy(). */
const Study *session_study(const Session *session);
/* The last row of the history. It rises with every change, undo included. */
int session_position(const Session *session);
/* Takes in what others have done. Costs microseconds if that is nothing, and gives up after
 * 50 ms, finding no change, if another process is saving. `changed` may be NULL. */
bool session_refresh(Session *session, bool *changed, Error *error);

typedef enum {
    ACTION_NEW,
    ACTION_ASK,
    ACTION_TELL,
    ACTION_REPORT, /* from a run */
    ACTION_ADD,
    ACTION_IMPORT,
    ACTION_EDIT,
    ACTION_EXCLUDE,
    ACTION_INCLUDE,
    ACTION_NOTE,
    ACTION_DROP,
    ACTION_THAW,
    ACTION_FREEZE,
    ACTION_SETUP,
    ACTION_REWIND,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_KIND_COUNT,
} ActionKind;

const char *action_kind_name(ActionKind kind);

typedef struct {
    int64_t time; /* seconds since 1970 */
    ActionKind kind;
    char *summary; /* one line for the user, such as "told trial 7: yield=81.2" */
    int run;       /* who did it: a run's id, or 0 for a user */
    bool live;     /* false while it is undone or rewound past */
} Action;

/* The action at a position from 1 to session_position(). Lasts as session_study() does. After an
 * action, the summary at session_position() is the message to show. */
const Action *session_action(const Session *session, int position);
/* The study as it stood at a position. The caller frees it. */
Study *session_study_at(Session *session, int position, Error *error);

/* Copies the study and its history to a new file, as session_create() makes one; this is also how
 * a study in memory is saved. The copy is rewound to `position`, unless that is 0. */
bool session_fork(Session *session, const char *path, int position, Error *error);
