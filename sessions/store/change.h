/* What every action is made of: a decision taken under the write lock, saved all or nothing. */
#pragma once

#include "sessions/store/session.h"

typedef struct Change Change;

/* Reads `study`, which is up to date, and says through `change` what is to differ. Returning false
 * saves nothing. To change nothing fails too, except in an import, report or rewind, and the
 * history then gets no row. */
typedef bool Decide(Change *change, const Study *study, void *context, Error *error);

/* One durable transaction. The setup and trials are checked before they are saved. */
bool session_change(Session *session, ActionKind kind, Decide *decide, void *context, Error *error);

/* These return working copies, which the change owns and which do not move. */

/* The same copy at every call. Parameters and levels may only be appended, and the number of
 * outcomes and epochs is fixed. A change that adds a parameter does so before it adds trials, and
 * leaves old trials alone. */
Setup *change_setup(Change *change);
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

/* The line for the history. */
void change_describe(Change *change, const char *format, ...) __attribute__((format(printf, 2, 3)));
