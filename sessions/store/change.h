/* What every action is made of: a decision taken under the write lock, saved all or nothing. */
#pragma once

#include "core/simulation/demo.h"
#include "sessions/store/history.h"
#include "sessions/store/session.h"

typedef struct Change Change;

/* Reads `study`, which is up to date, and says through `change` what is to differ. Returning false
 * saves nothing. To change nothing fails too, except in an import, report or rewind, and the
 * history then gets no row. */
typedef bool Decide(Change *change, const Study *study, void *context, Error *error);

/* One durable transaction. The setup and trials are checked before they are saved. */
bool session_change(Session *session, ActionKind kind, Decide *decide, void *context, Error *error);

/* These return working copies, which the change owns and which do not move. */

/* The same copy at every call. Parameters, levels and outcomes may only be added, and the number of
 * epochs is fixed. A change that adds a parameter, or adds or moves an outcome, does so before it
 * adds trials, and leaves old trials alone until change_reshape(). */
Setup *change_setup(Change *change);
/* Makes the copies of old trials fit the new setup. Call it once that is finished, and before any
 * trial is asked for. */
void change_reshape(Change *change);
/* That copy if it was asked for, and else the study's. */
const Setup *change_working_setup(const Change *change);
/* The same copy at every call, also of a trial that this change added; NULL if there is no such
 * trial. */
Trial *change_trial(Change *change, int id, Error *error);
/* A new PENDING trial with the next number and a copy of `point`, in the working setup's space. A
 * pending freeze-thaw trial runs to the end unless given its to_epoch. */
Trial *change_add(Change *change, const double *point);
/* Likewise, but a copy of `trial` in all except its number. */
Trial *change_add_copy(Change *change, const Trial *trial);
/* Makes `id` the next trial's number, if no trial has ever had it or a higher one. */
bool change_skip_to(Change *change, int id);

/* Copies another study's setup and trials into this one, as a source. It replaces any of that name.
 */
bool change_add_source(Change *change, const char *name, const Study *source, Error *error);
bool change_remove_source(Change *change, int number, Error *error);
/* Turns an earlier action off or on. The change then fails if that touches a running trial. */
void change_flip(Change *change, int position, bool live);

/* For reading, and for the calls in leases.h that need a change. */
Session *change_session(const Change *change);
const StudyHistory *change_history(const Change *change);
/* Whether the setup is the one that was in force at `position`, so that points made then fit it. */
bool change_has_setup_of(const Change *change, int position);
/* The drawn task that is the study's objective, or NULL. The session keeps it. */
CurveDemo *change_demo(const Change *change);

/* Makes it a run's action instead of a user's. */
void change_by_run(Change *change, int run);
/* The line for the history. */
void change_describe(Change *change, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A text that was cut to fit a buffer may end in half a character: drops that. */
char *text_mend(char *text);
