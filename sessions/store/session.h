/* A study on disk, and the same study in memory as it now stands.
 *
 * The file only grows: each action is a row of its history, numbered from 1, and that number is a
 * position. One thread uses a Session at a time; any number of sessions, in any processes, may
 * share a file. actions.h changes a study, and share/doc/format.md describes the file.
 *
 * If the file is deleted, or replaced by one that does not go on from the session's history, every
 * refresh and action fails until it is back. The study and its history stay in memory, where they
 * can still be read and forked. */
#pragma once

#include "core/study/study.h"
#include "sessions/store/action.h"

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
/* A random token that tells this file from a fork or a namesake. */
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

/* The action at a position from 1 to session_position(). Lasts as session_study() does. After an
 * action, the summary at session_position() is the message to show. */
const Action *session_action(const Session *session, int position);
/* Fails unless the history has such a position. */
bool session_check_position(const Session *session, int position, Error *error);
/* The study as it stood at a position. The caller frees it. */
Study *session_study_at(const Session *session, int position, Error *error);

/* Copies the study and its history to a new file, as session_create() makes one; this is also how
 * a study in memory is saved. The copy ends at `position`, unless that is 0, and holds nothing that
 * came later. */
bool session_fork(const Session *session, const char *path, int position, Error *error);
