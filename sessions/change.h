/* What every action is made of: a decision taken under the write lock, saved all or nothing. */
#pragma once

#include "sessions/session.h"

typedef struct Change Change;

/* Reads `study`, which is up to date, and says through `change` what is to differ. Returning false
 * saves nothing. So does changing nothing, and the history then gets no row. */
typedef bool Decide(Change *change, const Study *study, void *context, Error *error);

/* One durable transaction. The setup and trials are checked before they are saved. */
bool session_change(Session *session, ActionKind kind, Decide *decide, void *context, Error *error);

/* These return working copies, which the change owns and which do not move. */

/* The same copy at every call. Parameters, levels and outcomes may only be appended. */
Setup *change_setup(Change *change);
/* The same copy at every call, also of a trial that this change added; NULL if there is no such
 * trial. Its point has the width that the working setup had when it was first asked for. */
Trial *change_trial(Change *change, int id, Error *error);
/* A new PENDING trial with the next number and a copy of `point`, in the working setup's space. A
 * pending freeze-thaw trial needs its to_epoch. */
Trial *change_add(Change *change, const double *point);
/* Makes `id` the next trial's number, if no trial has ever had it or a higher one. */
bool change_skip_to(Change *change, int id);

/* The line for the history. */
void change_describe(Change *change, const char *format, ...) __attribute__((format(printf, 2, 3)));
